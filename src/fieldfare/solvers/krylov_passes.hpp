// The vector passes of the Krylov methods. Each run of a method between two true residuals, a cycle, starts from a
// residual of norm one, so that neither its sums nor a single-precision preconditioner depend on the problem's units.
#pragma once

#include <limits>

#include "fieldfare/solvers/scalars.hpp"
#include "fieldfare/solvers/vector_pass.hpp"

namespace fieldfare::solvers::krylov {

using namespace scalars;

enum class State { running, reached, indefinite, breakdown, not_finite };

/// The scalars of one right side, on the device. One that has stopped takes steps of length zero.
template <class S>
struct Side {
  State state;
  int steps;        ///< Of GMRES, in this cycle.
  double norm;      ///< Of the true residual that the cycle began with.
  double target;    ///< Relative to `norm`, as is the estimate.
  double estimate;  ///< Of the residual, by the method's recurrence.
  S rho, curvature, alpha, beta, omega;

  FF_HD bool running() const { return state == State::running; }
  FF_HD void stop(State why) {
    state = why;
    alpha = beta = omega = S{};
  }
  /// Stops unless the method can divide by this number, and says whether it goes on.
  FF_HD bool admit(S divisor, bool must_be_positive = false) {
    if (!running()) return false;
    if (!std::isfinite(modulus(divisor))) {
      stop(State::not_finite);
    } else if (divisor == S{}) {
      stop(State::breakdown);
    } else if (must_be_positive && real(divisor) < 0) {
      stop(State::indefinite);
    }
    return running();
  }
  FF_HD void record(double residual) {
    if (!running()) return;
    estimate = residual;
    if (!std::isfinite(residual)) stop(State::not_finite);
    if (residual <= target) stop(State::reached);
  }
};

// What all methods share.

/// norm = |v|, or not a number if its square is out of range.
template <class S>
struct Measure {
  const S* v;

  FF_HD Totals<double, 2> visit(Entry e, const Side<S>& /*side*/) const {
    return {square(v[e.at]), v[e.at] == S{} ? 0.0 : 1.0};
  }
  FF_HD void finish(int /*vector*/, Side<S>& side, Totals<double, 2> sums) const {
    constexpr double least_square = 1e-250;  // The square of a residual must not underflow either.
    side.norm = sums[1] > 0 && sums[0] < least_square ? std::numeric_limits<double>::quiet_NaN() : std::sqrt(sums[0]);
  }
};

/// r = b - r, and norm = |r|.
template <class S>
struct TrueResidual {
  const S* b;
  S* r;

  FF_HD Totals<double, 1> visit(Entry e, const Side<S>& /*side*/) const {
    return {square(r[e.at] = b[e.at] - r[e.at])};
  }
  FF_HD void finish(int /*vector*/, Side<S>& side, Totals<double, 1> sums) const { side.norm = std::sqrt(sums[0]); }
};

/// to = from / norm for the sides that run, and zero for the others.
template <class S>
struct Normalise {
  const S* from;
  S* to;

  FF_HD void visit(Entry e, const Side<S>& side) const {
    to[e.at] = side.running() ? scaled(1 / side.norm, from[e.at]) : S{};
  }
};

/// x = 0 where the norm is zero.
template <class S>
struct ClearIdle {
  S* x;

  FF_HD void visit(Entry e, const Side<S>& side) const {
    if (side.norm == 0) x[e.at] = S{};
  }
};

/// Gives each entry a random sign, so that a product with it has no cancellation to speak of.
template <class S>
struct Scramble {
  const S* from;
  S* to;

  FF_HD void visit(Entry e, const Side<S>& /*side*/) const { to[e.at] = noise(e.row) < 0 ? -from[e.at] : from[e.at]; }
};

/// x += alpha p and r -= alpha q, where q = A p.
template <class S>
struct Advance {
  const S *p, *q;
  S *x, *r;

  FF_HD Totals<double, 1> visit(Entry e, const Side<S>& side) const {
    const S residual = r[e.at] - side.alpha * q[e.at];
    x[e.at] = x[e.at] + scaled(side.norm, side.alpha) * p[e.at];
    r[e.at] = residual;
    return {square(residual)};
  }
  FF_HD void finish(int /*vector*/, Side<S>& side, Totals<double, 1> sums) const { side.record(std::sqrt(sums[0])); }
};

/// Copies some of the interleaved vectors of one array into another. For `for_each`.
template <class S>
struct CopyVectors {
  static constexpr Index grain = 4096;

  const S* from;
  Index from_count;
  S* to;
  Index to_count;
  int count;

  FF_HD void operator()(Index row) const {
    for (int j = 0; j < count; ++j) to[row * to_count + j] = from[row * from_count + j];
  }
};

// Conjugate gradients. The form is Hermitian and definite, or else bilinear.

template <class S>
FF_HD S form(bool definite, S u, S v) {
  return (definite ? conjugate(u) : u) * v;
}

/// beta makes the next direction conjugate to the last. It is the flexible one, -(q, z) / (p, q), which holds even if
/// the preconditioner rounds coarsely.
template <class S>
struct ChooseBeta {
  const S *z, *r, *q;
  bool definite;

  FF_HD Totals<S, 2> visit(Entry e, const Side<S>& /*side*/) const {
    return {form(definite, z[e.at], r[e.at]), form(definite, q[e.at], z[e.at])};
  }
  FF_HD void finish(int /*vector*/, Side<S>& side, Totals<S, 2> sums) const {
    if (!side.admit(sums[0], definite)) return;
    side.rho = sums[0];
    side.beta = -quotient(sums[1], side.curvature);
  }
};

/// p = z + beta p
template <class S>
struct Turn {
  const S* z;
  S* p;

  FF_HD void visit(Entry e, const Side<S>& side) const { p[e.at] = z[e.at] + side.beta * p[e.at]; }
};

template <class S>
struct ChooseAlpha {
  const S *p, *q;
  bool definite;

  FF_HD Totals<S, 1> visit(Entry e, const Side<S>& /*side*/) const { return {form(definite, p[e.at], q[e.at])}; }
  FF_HD void finish(int /*vector*/, Side<S>& side, Totals<S, 1> sums) const {
    if (!side.admit(sums[0], definite)) return;
    side.curvature = sums[0];
    side.alpha = quotient(side.rho, sums[0]);
  }
};

// BiCGStab. Its shadow residual is noise, which needs no memory and, unlike the first residual, is not orthogonal to
// later ones when the right side is sparse or the matrix skew.

/// p = r
template <class S>
struct BeginShadow {
  const S* r;
  S* p;

  FF_HD Totals<S, 1> visit(Entry e, const Side<S>& /*side*/) const { return {scaled(noise(e.row), p[e.at] = r[e.at])}; }
  FF_HD void finish(int /*vector*/, Side<S>& side, Totals<S, 1> sums) const {
    if (side.admit(sums[0])) side.rho = sums[0];
  }
};

template <class S>
struct ChooseShadowAlpha {
  const S* v;

  FF_HD Totals<S, 1> visit(Entry e, const Side<S>& /*side*/) const { return {scaled(noise(e.row), v[e.at])}; }
  FF_HD void finish(int /*vector*/, Side<S>& side, Totals<S, 1> sums) const {
    if (side.admit(sums[0])) side.alpha = quotient(side.rho, sums[0]);
  }
};

/// The step along t that lowers the residual most, but lengthened where the two are nearly orthogonal, since a tiny
/// step would drown the next coefficients in rounding (Sleijpen and van der Vorst).
template <class S>
struct ChooseOmega {
  const S *t, *r;

  FF_HD Totals<S, 2> visit(Entry e, const Side<S>& /*side*/) const {
    return {conjugate(t[e.at]) * r[e.at], from_real<S>(square(t[e.at]))};
  }
  FF_HD void finish(int /*vector*/, Side<S>& side, Totals<S, 2> sums) const {
    constexpr double least_cosine = 0.7;
    if (!side.admit(sums[1])) return;
    const double length = std::sqrt(real(sums[1])), overlap = modulus(sums[0]);
    const S phase = overlap > 0 ? scaled(1 / overlap, sums[0]) : from_real<S>(1);
    side.omega = scaled(std::fmax(overlap / length, least_cosine * side.estimate) / length, phase);
  }
};

/// x += omega y and r -= omega t, where t = A y.
template <class S>
struct Stabilise {
  const S *y, *t;
  S *x, *r;

  FF_HD Totals<S, 2> visit(Entry e, const Side<S>& side) const {
    const S residual = r[e.at] - side.omega * t[e.at];
    x[e.at] = x[e.at] + scaled(side.norm, side.omega) * y[e.at];
    r[e.at] = residual;
    return {from_real<S>(square(residual)), scaled(noise(e.row), residual)};
  }
  FF_HD void finish(int /*vector*/, Side<S>& side, Totals<S, 2> sums) const {
    side.record(std::sqrt(real(sums[0])));
    if (!side.admit(sums[1])) return;
    side.beta = quotient(sums[1], side.rho) * quotient(side.alpha, side.omega);
    side.rho = sums[1];
  }
};

/// p = r + beta (p - omega v)
template <class S>
struct TurnStabilised {
  const S *r, *v;
  S* p;

  FF_HD void visit(Entry e, const Side<S>& side) const {
    p[e.at] = r[e.at] + side.beta * (p[e.at] - side.omega * v[e.at]);
  }
};

// GMRES. Dense products want each side's vectors whole, so its basis is not interleaved.

/// The vectors of the sides lie `stride` apart.
template <class S>
struct Separate {
  S* values;
  Index stride;

  FF_HD S& operator[](Entry e) const { return values[e.vector * stride + e.row]; }
};

template <class S>
struct Deinterleave {
  const S* from;
  Separate<S> to;

  FF_HD void visit(Entry e, const Side<S>& /*side*/) const { to[e] = from[e.at]; }
};

/// Makes w the next vector of the basis, and interleaves a copy. alpha is one over its norm.
template <class S>
struct ExtendBasis {
  Separate<S> w, next;
  S* copy;

  FF_HD void visit(Entry e, const Side<S>& side) const { copy[e.at] = next[e] = scaled(real(side.alpha), w[e]); }
};

/// One side's least-squares problem, which Givens rotations keep triangular.
template <class S>
struct LeastSquares {
  S* memory;
  int restart;

  FF_HD static Index size(int restart) { return Index{restart} * (restart + 3) + 1; }
  FF_HD LeastSquares of(int vector) const { return {memory + vector * size(restart), restart}; }
  FF_HD S* column(int k) const { return memory + Index{k} * restart; }
  FF_HD S* cosines() const { return column(restart); }
  FF_HD S* sines() const { return column(restart + 1); }
  FF_HD S* right_side() const { return column(restart + 2); }
};

/// Measures w, which was made orthogonal to the basis in two rounds, and adds a column to the triangle.
template <class S>
struct AddColumn {
  Separate<S> w;
  const S *first_overlaps, *second_overlaps;
  LeastSquares<S> problems;

  FF_HD Totals<double, 1> visit(Entry e, const Side<S>& /*side*/) const { return {square(w[e])}; }
  FF_HD void finish(int vector, Side<S>& side, Totals<double, 1> sums) const {
    if (!side.running()) return;
    const LeastSquares<S> problem = problems.of(vector);
    const int k = side.steps;
    S *h = problem.column(k), *c = problem.cosines(), *s = problem.sines(), *g = problem.right_side();
    double column_square = sums[0];
    for (int i = 0; i <= k; ++i) {
      h[i] = first_overlaps[vector * (k + 1) + i] + second_overlaps[vector * (k + 1) + i];
      column_square += square(h[i]);
    }
    for (int i = 0; i < k; ++i) {
      const S upper = conjugate(c[i]) * h[i] + s[i] * h[i + 1];
      h[i + 1] = c[i] * h[i + 1] - s[i] * h[i];
      h[i] = upper;
    }
    const double below = std::sqrt(sums[0]), diagonal = std::hypot(modulus(h[k]), below);
    if (!side.admit(from_real<S>(diagonal <= epsilon * std::sqrt(column_square) ? 0 : diagonal))) return;
    c[k] = scaled(1 / diagonal, h[k]);
    s[k] = from_real<S>(below / diagonal);
    h[k] = from_real<S>(diagonal);
    const S left = k == 0 ? from_real<S>(1) : g[k];
    g[k] = conjugate(c[k]) * left;
    g[k + 1] = -s[k] * left;
    side.steps = k + 1;
    side.record(modulus(g[k + 1]));
    if (side.running()) side.alpha = from_real<S>(1 / below);
  }
};

/// Turns each right side of the triangle into the weights of the directions. For `for_each`.
template <class S>
struct SubstituteBack {
  static constexpr Index grain = most_vectors_in_pass;

  LeastSquares<S> problems;
  const Side<S>* sides;

  FF_HD void operator()(Index vector) const {
    const LeastSquares<S> problem = problems.of(vector);
    S* y = problem.right_side();
    for (int k = sides[vector].steps - 1; k >= 0; --k) {
      const S* h = problem.column(k);
      y[k] = scaled(1 / real(h[k]), y[k]);
      for (int i = 0; i < k; ++i) y[i] = y[i] - h[i] * y[k];
    }
  }
};

template <class S>
struct AddDirections {
  LeastSquares<S> problems;
  const S* directions;
  Index entries;  ///< From one direction to the next.
  S* x;

  FF_HD void visit(Entry e, const Side<S>& side) const {
    const S* y = problems.of(e.vector).right_side();
    S sum{};
    for (int k = 0; k < side.steps; ++k) sum = sum + y[k] * directions[k * entries + e.at];
    x[e.at] = x[e.at] + scaled(side.norm, sum);
  }
};

}  // namespace fieldfare::solvers::krylov
