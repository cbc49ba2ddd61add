#pragma once

#include "fieldfare/device/reduce.hpp"
#include "fieldfare/kernels/sparse/mcto.hpp"
#include "fieldfare/solvers/multigrid/scramble.hpp"

namespace fieldfare::solvers::multigrid {

/// Estimates the largest eigenvalue of a scaled matrix by the Lanczos method, which approaches it from below. Throws
/// SolveError if the matrix is not finite.
[[nodiscard]] double spectral_radius(Stream& stream, const kernels::Mcto<float>& matrix);

struct FillWithNoise {
  static constexpr Index grain = 4096;

  float* v;

  FF_HD void operator()(Index i) const { v[i] = static_cast<float>(scrambled(i)) * 0x1p-30F - 1; }
};

/// Cubes a vector of about unit length, which singles out its peaks.
struct SharpenPeaks {
  static constexpr Index grain = 4096;

  float* v;
  float root_of_size;

  FF_HD void operator()(Index i) const {
    const float value = root_of_size * v[i];
    v[i] = value * value * value;
  }
};

/// v.v and v.Av, for a Lanczos vector v before it is normalised.
using LanczosSums = SumSet<double, 2>;

struct LanczosTerms {
  const float* v;
  const float* av;

  FF_HD LanczosSums operator()(Index i) const { return {double{v[i]} * v[i], double{v[i]} * av[i]}; }
};

/// A vector with a smaller square is what rounding leaves of an invariant subspace.
inline constexpr double exhausted_square = 1e-8;

/// Turns A v into A q - alpha q - beta p, where q and p are this vector and the one before it, normalised.
struct LanczosFactors {
  float of_av, of_v, of_before;
};

struct FindLanczosFactors {
  const LanczosSums* sums;
  int step;
  LanczosFactors* factors;

  FF_HD void operator()(Index /*item*/) const {
    const double square = sums[step][0];
    const double scale = square > exhausted_square ? 1 / std::sqrt(square) : 0;
    const double back = step > 0 && scale > 0 ? std::sqrt(square / sums[step - 1][0]) : 0;
    *factors = {static_cast<float>(scale), static_cast<float>(-sums[step][1] * scale * scale * scale),
                static_cast<float>(-back)};
  }
};

struct NextLanczosVector {
  static constexpr Index grain = 4096;

  const LanczosFactors* factors;
  const float* before;
  const float* v;
  float* av;

  FF_HD void operator()(Index i) const {
    av[i] = factors->of_av * av[i] + factors->of_v * v[i] + factors->of_before * before[i];
  }
};

}  // namespace fieldfare::solvers::multigrid
