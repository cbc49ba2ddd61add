#include "fieldfare/kernels/poisson/solvability.hpp"

#include <algorithm>
#include <format>
#include <limits>

#include "fieldfare/device/launch.hpp"

namespace fieldfare::kernels::poisson {
namespace {

constexpr Index few_parts = 1024;

/// Far above the rounding of a mean that was taken out, and far below any mean that was meant.
template <class Real>
bool is_balanced(const Sums& means) {
  return std::isfinite(means.of_values) &&
         std::abs(means.of_values) <= std::sqrt(std::numeric_limits<Real>::epsilon()) * means.of_magnitudes;
}

Sums total(Stream& stream, const Buffer<Sums>& parts) {
  std::vector<Sums> on_host(parts.size());
  stream.copy(on_host.data(), parts.data(), parts.size() * Index{sizeof(Sums)});
  stream.wait();
  Sums sums;
  for (const Sums& part : on_host) sums.of_values += part.of_values, sums.of_magnitudes += part.of_magnitudes;
  return sums;
}

}  // namespace

template <class Real>
Survey<Real>::Survey(Stream& stream, const Layout& layout, const Tables<Real>& tables)
    : size_(layout.cells[0] * layout.cells[1] * layout.cells[2]),
      plane_size_(size_ / tables.shares.size()),
      sample_parts_(stream, std::min(few_parts, size_), unset) {
  if (!layout.eliminates) return;
  weighting_.weights = tables.shares.data();
  weighting_.weight_run = layout.cell_strides[layout.order[2]];
  weighting_.weight_count = tables.shares.size();
}

template <class Real>
Sums Survey<Real>::means(Stream& stream, const Real* f, Index one_in, Buffer<Sums>& parts) const {
  WeightedSums<Real> kernel = weighting_;
  kernel.values = f, kernel.stride = 1, kernel.size = size_, kernel.parts = parts.data();
  kernel.terms = divide_up(size_, parts.size() * one_in);
  // A GPU's threads read side by side, and a CPU's each read a run.
  const bool interleaved = stream.device().is_gpu();
  kernel.part_gap = interleaved ? 1 : kernel.terms * one_in;
  kernel.term_gap = interleaved ? parts.size() * one_in : 1;
  for_each(stream, parts.size(), kernel);
  const Sums sums = total(stream, parts);
  const auto count = static_cast<double>(kernel.weights != nullptr ? plane_size_ : size_);
  return {sums.of_values / count, sums.of_magnitudes / count};
}

template <class Real>
void Survey<Real>::require_solvable(Stream& stream, const Real* f) {
  const Index most_parts = stream.device().is_gpu() ? 48 * few_parts : few_parts;
  Buffer<Sums> parts(stream, std::clamp<Index>(size_ / 1024, std::min(few_parts, size_), most_parts), unset);
  const Sums found = means(stream, f, 1, parts);
  if (is_balanced<Real>(found)) return;
  throw NoSolution(std::format(
      "The right side has no solution: with no Dirichlet wall its mean must be zero, but it is {:.3g}, where the mean "
      "magnitude is {:.3g}.\nSubtract the mean, or call apply_inverse, which does.",
      found.of_values, found.of_magnitudes));
}

template <class Real>
bool Survey<Real>::is_clearly_solvable(Stream& stream, const Real* f, const Buffer<Sums>& column_parts) {
  const double least_magnitude = means(stream, f, 256, sample_parts_).of_magnitudes;
  const double mean = total(stream, column_parts).of_values / (4 * static_cast<double>(plane_size_));
  return is_balanced<Real>({mean, least_magnitude});
}

template class Survey<float>;
template class Survey<double>;

}  // namespace fieldfare::kernels::poisson
