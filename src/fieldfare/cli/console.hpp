// All that the program prints about a run.
#pragma once

#include <optional>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/run/linear_system.hpp"
#include "fieldfare/run/run.hpp"

namespace fieldfare::cli {

/// Progress and warnings, on standard error: a bar on a terminal, and an occasional line elsewhere.
class Console {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  ~Console() { clear_bar(); }

  void show(const Progress& progress);
  /// On a terminal only, until anything else is shown.
  void announce(std::string_view work);
  void warn(const Warning& warning);

 private:
  void clear_bar();

  bool quiet_;
  bool terminal_;
  bool bar_showing_ = false;
  std::optional<Stopwatch> solving_;
  double first_done_ = 0;
  double last_shown_ = 0;
};

/// These go to standard output.
void print_summary(const run::Outcome& outcome);
void print_forecast(const run::Checked& checked);
void print_solution(const run::SystemRequest& request, const run::SystemOutcome& outcome);
void print_info();

}  // namespace fieldfare::cli
