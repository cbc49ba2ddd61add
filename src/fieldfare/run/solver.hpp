// Chooses the device for a request, and calls the engine on it.
#pragma once

#include <future>
#include <utility>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/run/run.hpp"

namespace fieldfare::run {

struct Solution {
  Model resolved;
  Results results;
};

class Solver {
 public:
  /// Starts the GPU's driver, which takes a few tenths of a second, so read the model after this.
  explicit Solver(Request request);

  /// Moves to the CPU if the model does not fit a GPU that was not asked for by name. The listener gets each warning
  /// once, and the results hold them all.
  Solution solve(const Model& model, const Listener& listener, const FrameSink& frames = {});

  /// The same choice, without stepping.
  std::pair<fdtd::Forecast, Device> forecast(const Model& model);

  /// Waits for the driver. Throws InputError if a GPU was asked for and none can be used.
  fdtd::StepperOptions options();
  /// Runs since construction.
  [[nodiscard]] const Stopwatch& clock() const { return clock_; }

 private:
  template <class Work, class Warn>
  auto where_it_fits(Work work, Warn warn);

  Request request_;
  Stopwatch clock_;
  std::shared_future<GpuSurvey> gpus_;
};

}  // namespace fieldfare::run
