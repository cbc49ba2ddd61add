// What all studies share: a stepper with its clock, its progress reports and its watch for divergence.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/fdtd/engine.hpp"

namespace fieldfare::fdtd {

/// One run from no field.
struct Excitation {
  std::string stage;
  std::vector<Waveform> waveforms;
  std::optional<Index> source_steps;  ///< Absent if the source never ends.
  double share = 1;                   ///< Of the work that is still to do.
};

/// The next multiple of the number of steps that suits every schedule.
Index whole_passes(double steps);

class Simulation {
 public:
  /// The model, the scheme and the sink must outlive it.
  Simulation(const Model& model, const Scheme& scheme, const StepperOptions& options, const ProgressSink& progress);

  void start(Excitation excitation);
  /// `expected_end` is the step at which this run is now thought to end. Returns false if the caller has cancelled.
  bool advance_to(Index step, double expected_end);
  /// Waits for the steps, and books them and their time.
  void finish();

  /// In joules. Throws SolveError if it is not finite, or has grown since the source ended.
  double energy();
  /// Throws SolveError if the strongest field is more than the sources can have made.
  void require_bounded_fields();

  [[nodiscard]] Stepper& stepper() { return *stepper_; }
  [[nodiscard]] Index step() const { return stepper_->step(); }
  [[nodiscard]] double time() const { return static_cast<double>(step()) * scheme_.timestep; }
  [[nodiscard]] double timestep() const { return scheme_.timestep; }
  [[nodiscard]] const Excitation& excitation() const { return excitation_; }
  [[nodiscard]] bool source_has_ended() const {
    return excitation_.source_steps && step() >= *excitation_.source_steps;
  }
  [[nodiscard]] bool cancelled() const { return cancelled_; }
  [[nodiscard]] double peak_energy() const { return peak_energy_; }
  /// Where the field is strongest, for messages.
  std::string describe_peak();

  /// Adds this simulation's grid, steps, memory and times to those already in the results.
  void summarise(Results& results) const;

 private:
  [[noreturn]] void fail_diverged(const std::string& symptom);

  const Model& model_;
  const Scheme& scheme_;
  const ProgressSink& progress_;
  Stopwatch running_;
  std::unique_ptr<Stepper> stepper_;
  double setup_seconds_;
  Index cells_;
  Excitation excitation_;
  double seconds_ = 0;
  Index finished_steps_ = 0;
  double done_before_ = 0;  ///< The share of the solve that earlier runs have done.
  double done_ = 0;
  bool cancelled_ = false;
  double peak_energy_ = 0;
  std::optional<double> lowest_energy_;  ///< Since the source ended.
};

}  // namespace fieldfare::fdtd
