#include "fieldfare/post/contraction.hpp"

#include <algorithm>

namespace fieldfare {
namespace {

/// The real and the imaginary part in one register. Compilers do not pair them by themselves.
using Parts [[gnu::vector_size(sizeof(Complex))]] = double;
constexpr std::size_t sums_at_once = 8;  ///< They stay in registers.

}  // namespace

std::vector<Complex> contract(std::span<const Complex> values, std::span<const double> weights, std::size_t length) {
  const std::size_t rows = values.size() / length;
  const std::size_t count = weights.size() / length;
  std::vector<Complex> sums(count * rows);
  std::vector<std::array<Parts, sums_at_once>> side_by_side(length);
  for (std::size_t first = 0; first < count; first += sums_at_once) {
    const std::size_t width = std::min(sums_at_once, count - first);
    for (std::size_t sum = 0; sum < width; ++sum) {
      for (std::size_t i = 0; i < length; ++i) side_by_side[i][sum] = Parts{} + weights[(first + sum) * length + i];
    }
    for (std::size_t row = 0; row < rows; ++row) {
      std::array<Parts, sums_at_once> totals{};
      for (std::size_t i = 0; i < length; ++i) {
        const Parts value{values[row * length + i].real(), values[row * length + i].imag()};
#pragma GCC unroll 8
        for (std::size_t sum = 0; sum < sums_at_once; ++sum) totals[sum] += side_by_side[i][sum] * value;
      }
      for (std::size_t sum = 0; sum < width; ++sum) sums[(first + sum) * rows + row] = {totals[sum][0], totals[sum][1]};
    }
  }
  return sums;
}

}  // namespace fieldfare
