// What the Krylov methods share: their vectors and scalars, and the loop that restarts them from the true residual.
#pragma once

#include "fieldfare/solvers/referee.hpp"

namespace fieldfare::solvers::krylov {

/// A system with few enough right sides for one pass.
template <class T>
class Cycles {
 public:
  using S = kernels::InKernel<T>;

  Cycles(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner, const T* b, T* x, int count,
         const KrylovOptions& options);

  /// Calls `cycle` until every side is done. A cycle finds a unit residual in `r`, adds to `x`, and calls `proceed`
  /// after each iteration.
  KrylovReport run(const std::function<void()>& cycle);
  /// Waits for the stream, reports progress, and says whether the cycle should go on.
  bool proceed();

  template <class Pass>
  void pass(const Pass& pass) {
    passes_.run(pass, sides_.data());
  }
  void multiply(const S* from, S* to) const { apply(matrix_, from, to); }
  void precondition(const S* from, S* to) const { apply(preconditioner_, from, to); }

  [[nodiscard]] Stream& stream() const { return stream_; }
  [[nodiscard]] Index rows() const { return matrix_.size(); }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] Buffer<S> new_vectors(Index sets = 1) const { return {stream_, sets * rows() * count_, unset}; }
  [[nodiscard]] const Side<S>* sides() const { return sides_.data(); }
  [[nodiscard]] S* x() { return x_; }
  [[nodiscard]] S* r() { return r_.data(); }
  /// Two more vectors for each side, which do not outlast a cycle.
  [[nodiscard]] S* z() { return z_.data(); }
  [[nodiscard]] S* q() { return q_.data(); }

 private:
  void apply(const Operator<T>& map, const S* from, S* to) const;
  void fetch_sides();
  /// The norm that the last pass measured, over that of the right side.
  [[nodiscard]] double relative_norm(int side) const;
  void measure_residuals();
  void begin();
  void begin_cycle(const S* residuals);
  void judge_cycle();
  [[nodiscard]] KrylovReport report() const;

  Stream& stream_;
  const Operator<T>&matrix_, &preconditioner_;
  const S* b_;
  S* x_;
  int count_;
  const KrylovOptions& options_;
  VectorPasses passes_;
  Buffer<S> r_, z_, q_;
  Buffer<Side<S>> sides_;
  std::vector<Side<S>> fetched_;
  std::vector<double> b_norms_;
  std::vector<Referee> referees_;
  int iterations_ = 0;
  std::vector<double> least_estimates_;  ///< In this cycle.
  int last_gain_ = 0;                    ///< The iteration that last lowered one of them.
  std::optional<Outcome> interruption_;
};

/// Checks the sizes, and gives `method` the right sides in batches of at most `batch`.
template <class T>
KrylovReport solve_in_batches(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner,
                              Span<const T> b, Span<T> x, const KrylovOptions& options, int batch,
                              const std::function<KrylovReport(Cycles<T>&)>& method);

}  // namespace fieldfare::solvers::krylov
