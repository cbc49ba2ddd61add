#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/run/engine.hpp"

namespace fieldfare::run {

inline constexpr std::string_view report_file = "report.html", check_file = "check.html";

/// The folder that takes the results of one model file. It is made only when there are results. No file is lost in it
/// but those that an earlier run listed as its own: any other that is in the way gets another name.
class OutputFolder {
 public:
  /// Throws InputError if the folder could not be written, so that no solve is wasted.
  OutputFolder(std::filesystem::path folder, std::filesystem::path model_file);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }

  /// Keeps files that the model reads from being removed or overwritten.
  void protect(const std::set<std::filesystem::path>& inputs);
  /// Counts files that the model names as results. Throws InputError if one is the model file or a file of ours.
  void claim(std::vector<std::string> names);
  /// Removes what an earlier run wrote, so that it cannot pass for the results of this one. Other files stay.
  /// Only the first call does anything.
  void remove_old_results();

  void create() const { create_directories(folder_); }
  /// Sets the run's total time. results.json comes last, so a folder that has it is complete.
  void write(Solution& solution, const Stopwatch& clock);
  void write_drawing(const std::string& page);
  /// One for each file that was renamed.
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  [[nodiscard]] bool is_model_file(std::string_view name) const;
  void move_aside(std::string_view name);
  void put(std::string_view name, const std::string& bytes);
  void write_network_tables(const Results& results);
  void write_monitor_tables(const Model& model, const Results& results);

  std::filesystem::path folder_;
  std::filesystem::path model_file_;
  std::vector<std::filesystem::path> inputs_{model_file_};
  std::vector<std::string> claimed_;
  std::vector<std::string> written_;
  std::vector<Warning> warnings_;
  bool cleared_ = false;
};

}  // namespace fieldfare::run
