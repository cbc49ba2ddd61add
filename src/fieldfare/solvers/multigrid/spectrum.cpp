#include "fieldfare/solvers/multigrid/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace fieldfare::solvers::multigrid {
namespace {

/// Enough to find, among 1e7 eigenvalues, a lone one that lies a third above the rest.
constexpr int lanczos_steps = 10;

/// Whether the Lanczos matrix has no eigenvalue above the bound: bound - T then has positive pivots.
bool bounds_spectrum(const std::vector<LanczosSums>& steps, double bound) {
  constexpr double exhausted = 1e-8;  // A smaller square is what rounding leaves of an invariant subspace.
  double pivot = 1;
  for (Index k = 0; k < std::ssize(steps) && steps[k][0] > exhausted; ++k) {
    pivot = bound - steps[k][1] / steps[k][0] - (k > 0 ? steps[k][0] / pivot : 0);
    if (pivot <= 0) return false;
  }
  return true;
}

/// At least one, the diagonal of a scaled matrix.
double largest_ritz_value(const std::vector<LanczosSums>& steps) {
  double low = 1;
  while (!bounds_spectrum(steps, 2 * low)) low *= 2;
  double high = 2 * low;
  for (int halving = 0; halving < 12; ++halving) {
    const double middle = (low + high) / 2;
    (bounds_spectrum(steps, middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace

double spectral_radius(Stream& stream, const kernels::Mcto<float>& matrix) {
  const Index size = matrix.rows();
  Buffer<float> before(stream, size), v(stream, size, unset), av(stream, size, unset);
  Buffer<LanczosSums> sums(stream, lanczos_steps, unset);
  Buffer<LanczosFactors> factors(stream, 1, unset);
  for_each(stream, size, FillWithNoise{v.data()});
  for (int step = 0;; ++step) {
    matrix.multiply(stream, v.view(), av.view());
    sum_each(stream, size, LanczosTerms{v.data(), av.data()}, Span{sums.data() + step, 1});
    if (step + 1 == lanczos_steps) break;
    for_each(stream, 1, FindLanczosFactors{sums.data(), step, factors.data()});
    for_each(stream, size, NextLanczosVector{factors.data(), before.data(), v.data(), av.data()});
    std::swap(before, v);
    std::swap(v, av);
  }
  const std::vector<LanczosSums> steps = to_host(sums);
  if (!std::ranges::all_of(steps, [](const LanczosSums& step) { return std::isfinite(step[0] + step[1]); })) {
    throw SolveError("Multigrid needs a positive definite matrix, but an entry is not finite, or dwarfs the diagonal.");
  }
  return largest_ritz_value(steps);
}

}  // namespace fieldfare::solvers::multigrid
