#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::run {

inline constexpr std::string_view report_file = "report.html", check_file = "check.html";

/// The folder that takes the results of one model file. It is made only when there are results, and the files of
/// the model are safe in it.
class OutputFolder {
 public:
  /// Throws InputError if the folder could not be written, so that no solve is wasted.
  OutputFolder(std::filesystem::path folder, std::filesystem::path model_file);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }

  /// Keeps files that the model includes from being removed or overwritten.
  void protect(const std::set<std::filesystem::path>& included);
  /// Counts files that the model names as results. Throws InputError if one is the model file or a file of ours.
  void claim(std::vector<std::string> names);
  /// Removes what an earlier run wrote, so that it cannot pass for the results of this one. Other files stay.
  /// Only the first call does anything.
  void remove_old_results();

  void create() const { create_directories(folder_); }
  /// Sets the run's total time. results.json comes last, so a folder that has it is complete.
  void write(const Model& model, Results& results, const Stopwatch& clock) const;
  void put(std::string_view name, const std::string& bytes) const;

 private:
  [[nodiscard]] bool is_model_file(std::string_view name) const;
  void write_network_tables(const Results& results) const;
  void write_monitor_tables(const Model& model, const Results& results) const;

  std::filesystem::path folder_;
  std::filesystem::path model_file_;
  std::vector<std::filesystem::path> inputs_{model_file_};
  std::vector<std::string> claimed_;
  bool cleared_ = false;
};

}  // namespace fieldfare::run
