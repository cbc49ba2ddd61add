#include "fieldfare/solvers/cycles.hpp"

#include <algorithm>
#include <array>

#include "fieldfare/kernels/require.hpp"

namespace fieldfare::solvers::krylov {
namespace {

/// A residual that has grown so much has lost all the digits that it would need to come back.
constexpr double divergence = 1 / epsilon;
constexpr int least_patience = 100;

/// Unlike std::max, it keeps a NaN.
double worse(double a, double b) { return a > b || std::isnan(a) ? a : b; }

/// Outcomes are declared from best to worst.
KrylovReport worse(const KrylovReport& a, const KrylovReport& b) {
  return {std::max(a.outcome, b.outcome), std::max(a.iterations, b.iterations), worse(a.residual, b.residual),
          worse(a.backward_error, b.backward_error)};
}

}  // namespace

template <class T>
Cycles<T>::Cycles(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner, const T* b, T* x,
                  int count, const KrylovOptions& options)
    : stream_(stream),
      matrix_(matrix),
      preconditioner_(preconditioner),
      b_(in_kernel(b)),
      x_(in_kernel(x)),
      count_(count),
      options_(options),
      passes_(stream, matrix.size(), count),
      r_(new_vectors()),
      z_(new_vectors()),
      q_(new_vectors()),
      sides_(stream, count),
      fetched_(count),
      b_norms_(count),
      referees_(count, Referee(options)),
      least_estimates_(count) {}

template <class T>
KrylovReport Cycles<T>::run(const std::function<void()>& cycle) {
  begin();
  const S* residuals = options_.has_guess ? r() : b_;
  while (!std::ranges::all_of(referees_, [](const Referee& referee) { return referee.outcome().has_value(); })) {
    begin_cycle(residuals);
    cycle();
    judge_cycle();
    residuals = r();
  }
  return report();
}

template <class T>
bool Cycles<T>::proceed() {
  fetch_sides();
  ++iterations_;
  bool any_running = false, diverged = false;
  double worst = 0;
  for (int j = 0; j < count_; ++j) {
    const Side<S>& side = fetched_[j];
    worst = worse(worst, referees_[j].residual() * side.estimate);
    if (!side.running()) continue;
    any_running = true;
    diverged |= side.estimate > divergence;
    if (side.estimate < least_estimates_[j]) {
      least_estimates_[j] = side.estimate;
      last_gain_ = iterations_;
    }
  }
  if (options_.progress && !options_.progress({iterations_, worst})) {
    interruption_ = Outcome::cancelled;
  } else if (iterations_ >= options_.max_iterations) {
    interruption_ = Outcome::iteration_limit;
  } else if (any_running &&
             (diverged || iterations_ - last_gain_ > std::max(least_patience, options_.max_iterations / 2))) {
    interruption_ = Outcome::stagnated;
  }
  return any_running && !interruption_;
}

template <class T>
void Cycles<T>::apply(const Operator<T>& map, const S* from, S* to) const {
  const Index entries = rows() * count_;
  map.apply(stream_, {reinterpret_cast<const T*>(from), entries}, {reinterpret_cast<T*>(to), entries}, count_);
}

template <class T>
void Cycles<T>::fetch_sides() {
  stream_.copy(fetched_.data(), sides_.data(), count_ * Index{sizeof(Side<S>)});
  stream_.wait();
}

template <class T>
double Cycles<T>::relative_norm(int side) const {
  return b_norms_[side] == 0 ? 0 : fetched_[side].norm / b_norms_[side];
}

template <class T>
void Cycles<T>::measure_residuals() {
  multiply(x_, r());
  pass(TrueResidual<S>{b_, r()});
  fetch_sides();
}

template <class T>
void Cycles<T>::begin() {
  pass(Measure<S>{b_});
  fetch_sides();
  std::ranges::transform(fetched_, b_norms_.begin(), &Side<S>::norm);
  if (options_.has_guess) {
    if (std::ranges::contains(b_norms_, 0.0)) pass(ClearIdle<S>{x_});
    measure_residuals();
  } else {
    stream_.zero(x_, rows() * count_ * Index{sizeof(S)});
  }
  for (int j = 0; j < count_; ++j) referees_[j].begin(relative_norm(j));
}

template <class T>
void Cycles<T>::begin_cycle(const S* residuals) {
  const S one = from_real<S>(1);
  for (int j = 0; j < count_; ++j) {
    const Referee& referee = referees_[j];
    fetched_[j] = referee.outcome() ? Side<S>{.state = State::reached, .estimate = 1}
                                    : Side<S>{.state = State::running,
                                              .norm = referee.residual() * b_norms_[j],
                                              .target = referee.target() / referee.residual(),
                                              .estimate = 1,
                                              .curvature = one,
                                              .alpha = one};
  }
  sides_.upload(fetched_);
  pass(Normalise<S>{residuals, r()});
  std::ranges::fill(least_estimates_, divergence);
  last_gain_ = iterations_;
}

template <class T>
void Cycles<T>::judge_cycle() {
  measure_residuals();
  std::array<double, most_vectors_in_pass> residuals{};
  bool suspicious = false;
  for (int j = 0; j < count_; ++j) {
    residuals[j] = relative_norm(j);
    suspicious |= referees_[j].suspects_rounding(fetched_[j].state, residuals[j]);
  }
  if (suspicious) {
    pass(Scramble<S>{x_, z()});
    multiply(z(), q());
    pass(Measure<S>{q()});
    fetch_sides();
  }
  for (int j = 0; j < count_; ++j) {
    if (suspicious && std::isfinite(relative_norm(j))) referees_[j].set_terms(relative_norm(j));
    referees_[j].judge(fetched_[j].state, residuals[j], interruption_);
  }
}

template <class T>
KrylovReport Cycles<T>::report() const {
  KrylovReport all;
  for (const Referee& referee : referees_) {
    all = worse(all, {*referee.outcome(), iterations_, referee.residual(), referee.backward_error()});
  }
  return all;
}

template <class T>
KrylovReport solve_in_batches(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner,
                              Span<const T> b, Span<T> x, const KrylovOptions& options, int batch,
                              const std::function<KrylovReport(Cycles<T>&)>& method) {
  using S = kernels::InKernel<T>;
  const Index rows = matrix.size(), count = rows > 0 ? b.size() / rows : 0;
  kernels::require(preconditioner.size() == rows && b.size() == rows * count && x.size() == b.size(),
                   "A matrix of order {} does not go with a preconditioner of order {}, {} numbers in B and {} in X.",
                   rows, preconditioner.size(), b.size(), x.size());
  kernels::require(options.tolerance >= 0 && options.max_iterations > 0 && options.restart > 0,
                   "The tolerance cannot be negative, and the limits on iterations must be positive.");
  if (count == 0) return {};
  kernels::require(b.data() != x.data(), "X needs memory of its own, since B is read until the end.");
  const auto solve = [&](const T* sides, T* answers, int width) {
    Cycles<T> cycles(stream, matrix, preconditioner, sides, answers, width, options);
    return method(cycles);
  };
  if (count <= batch) return solve(b.data(), x.data(), count);

  const int widest = divide_up(count, divide_up<Index>(count, batch));
  Buffer<T> sides(stream, rows * widest, unset), answers(stream, rows * widest, unset);
  if (!options.has_guess) stream.zero(x.data(), x.size() * Index{sizeof(T)});  // In case of a cancellation.
  KrylovReport all;
  for (Index first = 0; first < count && all.outcome != Outcome::cancelled; first += widest) {
    const int width = std::min<Index>(widest, count - first);
    const auto copy = [&](const T* from, Index from_count, T* to, Index to_count) {
      for_each(stream, rows, CopyVectors<S>{in_kernel(from), from_count, in_kernel(to), to_count, width});
    };
    copy(b.data() + first, count, sides.data(), width);
    if (options.has_guess) copy(x.data() + first, count, answers.data(), width);
    all = worse(all, solve(sides.data(), answers.data(), width));
    copy(answers.data(), width, x.data() + first, count);
  }
  return all;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FF_CYCLES(T)                                                                                              \
  template class Cycles<T>;                                                                                       \
  template KrylovReport solve_in_batches(Stream&, const Operator<T>&, const Operator<T>&, Span<const T>, Span<T>, \
                                         const KrylovOptions&, int, const std::function<KrylovReport(Cycles<T>&)>&)
// NOLINTEND(bugprone-macro-parentheses)
FF_CYCLES(double);
FF_CYCLES(Complex);

}  // namespace fieldfare::solvers::krylov
