#include "fieldfare/solvers/multigrid/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace fieldfare::solvers::multigrid {
namespace {

constexpr Index lanczos_steps = 6;

/// Whether the Lanczos matrix has no eigenvalue above the bound: bound - T then has positive pivots.
bool bounds_spectrum(std::span<const LanczosSums> steps, double bound) {
  double pivot = 1;
  for (Index k = 0; k < std::ssize(steps) && steps[k][0] > exhausted_square; ++k) {
    pivot = bound - steps[k][1] / steps[k][0] - (k > 0 ? steps[k][0] / pivot : 0);
    if (pivot <= 0) return false;
  }
  return true;
}

/// At least one, the diagonal of a scaled matrix.
double largest_ritz_value(std::span<const LanczosSums> steps) {
  double low = 1;
  while (!bounds_spectrum(steps, 2 * low)) low *= 2;
  double high = 2 * low;
  for (int halving = 0; halving < 12; ++halving) {
    const double middle = (low + high) / 2;
    (bounds_spectrum(steps, middle) ? high : low) = middle;
  }
  return high;
}

/// Replaces v by the last Lanczos vector.
void run_lanczos(Stream& stream, const kernels::Mcto<float>& matrix, Buffer<float>& v, LanczosSums* sums) {
  Buffer<float> before(stream, v.size()), av(stream, v.size(), unset);
  Buffer<LanczosFactors> factors(stream, 1, unset);
  for (int step = 0; step < lanczos_steps; ++step) {
    matrix.multiply(stream, v.view(), av.view());
    sum_each(stream, v.size(), LanczosTerms{v.data(), av.data()}, Span{sums + step, 1});
    for_each(stream, 1, FindLanczosFactors{sums, step, factors.data()});
    for_each(stream, v.size(), NextLanczosVector{factors.data(), before.data(), v.data(), av.data()});
    std::swap(before, v);
    std::swap(v, av);
  }
}

}  // namespace

// One bad element can put an eigenvalue above all the others, and a smoother that misses it is not definite. Among
// millions of unknowns its vector has too small a share of the noise for a few steps to find it. But they raise it to a
// peak, from which a second run starts.
double spectral_radius(Stream& stream, const kernels::Mcto<float>& matrix) {
  Buffer<float> v(stream, matrix.rows(), unset);
  Buffer<LanczosSums> sums(stream, 2 * lanczos_steps, unset);
  for_each(stream, v.size(), FillWithNoise{v.data()});
  run_lanczos(stream, matrix, v, sums.data());
  for_each(stream, v.size(), SharpenPeaks{v.data(), std::sqrt(static_cast<float>(v.size()))});
  run_lanczos(stream, matrix, v, sums.data() + lanczos_steps);

  const std::vector<LanczosSums> steps = to_host(sums);
  if (!std::ranges::all_of(steps, [](const LanczosSums& step) { return std::isfinite(step[0] + step[1]); })) {
    throw SolveError("Multigrid needs a positive definite matrix, but an entry is not finite, or dwarfs the diagonal.");
  }
  const std::span both(steps);
  return std::max(largest_ritz_value(both.first(lanczos_steps)), largest_ritz_value(both.last(lanczos_steps)));
}

}  // namespace fieldfare::solvers::multigrid
