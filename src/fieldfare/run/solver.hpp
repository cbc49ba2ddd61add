// Chooses the device for a request, and calls the engine on it.
#pragma once

#include <future>

#include "fieldfare/run/engine.hpp"

namespace fieldfare::run {

/// The first GPU of the survey if it has one. Throws InputError if it has none and the choice is a GPU.
Device choose_device(DeviceChoice choice, int threads, const GpuSurvey& gpus);

class Solver {
 public:
  /// Starts the GPU's driver, which takes a few tenths of a second, so read the model after this.
  explicit Solver(Request request);

  /// Moves to the CPU if the model does not fit a GPU that was not asked for by name. The listener gets each warning
  /// once, and the results hold them all.
  Solution solve(const Model& model, const Listener& listener, const FrameSink& frames = {});

  /// The same choice, without solving.
  io::report::Preview forecast(const Model& model, const Listener& listener);

  /// Runs since construction.
  [[nodiscard]] const Stopwatch& clock() const { return clock_; }

 private:
  /// Gives `work` the model's engine and a placement, and `warn` what it has to say of them.
  template <class Work, class Warn>
  auto where_it_fits(const Model& model, const Listener& listener, Work work, Warn warn);

  Request request_;
  Stopwatch clock_;
  std::shared_future<GpuSurvey> gpus_;
};

}  // namespace fieldfare::run
