// What the studies have in common.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/fem/binding/problem.hpp"
#include "fieldfare/fem/studies/cost.hpp"
#include "fieldfare/post/progress.hpp"
#include "fieldfare/post/results.hpp"
#include "fieldfare/solvers/iteration.hpp"

namespace fieldfare::fem {

/// Tells the caller how far a run has come. Throws SolveError if the caller ends it.
class Reporter {
 public:
  enum class Stage { ordering, assembling, preconditioning, solving, evaluating };

  Reporter(Stream& stream, ProgressSink sink) : stream_(stream), sink_(std::move(sink)) {}

  /// Waits for the stage before.
  void begin(Stage stage);
  /// For a method whose residual must fall from about 1 to the tolerance.
  [[nodiscard]] solvers::ProgressFunction iterating(double tolerance);
  /// Counts the iterations of a method, and throws SolveError unless it succeeded.
  void conclude(std::string_view method, solvers::Outcome outcome, int iterations, double residual);

  [[nodiscard]] int iterations() const { return iterations_; }
  /// The largest residual at which a method stopped because rounding let it go no lower.
  [[nodiscard]] double rounding_floor() const { return rounding_floor_; }
  /// Until the first iteration.
  [[nodiscard]] double setup_seconds() const { return setup_seconds_.value_or(0); }
  [[nodiscard]] double seconds() const { return clock_.seconds(); }

 private:
  bool tell(double done, int iterations);

  Stream& stream_;
  ProgressSink sink_;
  Stopwatch clock_;
  std::optional<double> setup_seconds_;
  Stage stage_ = Stage::ordering;
  int iterations_ = 0;
  double done_ = 0;
  double rounding_floor_ = 0;
};

/// What a finer mesh would still change.
struct ErrorEstimate {
  double relative = 0;        ///< Of the study's chief result; the largest if it has several.
  Buffer<double> indicators;  ///< Each cell's part of that, summed over the results.
};

/// A study that has been bound and checked, but not solved. It borrows its problem.
class Analysis {
 public:
  virtual ~Analysis() = default;

  [[nodiscard]] virtual Workload workload() const = 0;
  /// Fills in the study's own results.
  virtual ErrorEstimate run(Reporter& reporter, Results& results) = 0;
};

// Each throws InputError if its problem does not have exactly one solution.
std::unique_ptr<Analysis> plan_electrostatics(Problem& problem);
std::unique_ptr<Analysis> plan_heat(Problem& problem);
std::unique_ptr<Analysis> plan_elasticity(Problem& problem);
/// It may find that it needs more modes than it planned for, and then checks the budget again.
std::unique_ptr<Analysis> plan_vibration(Problem& problem, const MemoryBudget& budget);

}  // namespace fieldfare::fem
