// The console lines and the statistics of openEMS, in the forms that scripts read.
#pragma once

#include <optional>
#include <string>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/fdtd/engine.hpp"

namespace fieldfare::run {

class OpenemsLog {
 public:
  explicit OpenemsLog(const Model& model);

  /// The size of the grid, the timestep and the length of the signal.
  [[nodiscard]] std::string opening(double timestep) const;
  /// The opening at the first call, then a line every few seconds, and otherwise nothing.
  std::string progress(const Progress& state);
  [[nodiscard]] static std::string closing(const Results& results);

  /// openEMS_run_stats.txt: a row for each line of progress.
  [[nodiscard]] const std::string& run_statistics() const { return rows_; }
  /// openEMS_stats.txt
  [[nodiscard]] static std::string statistics(const Results& results);

 private:
  const Model& model_;
  Index cells_ = 1;
  std::optional<Stopwatch> stepping_;
  double last_seconds_ = 0;
  Index last_step_ = 0;
  Index measured_step_ = 0;
  double peak_energy_ = 0;
  std::string rows_ = "%time\ttimestep\tspeed\tenergy\n";
};

}  // namespace fieldfare::run
