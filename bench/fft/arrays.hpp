// Makes and compares large arrays on their own device.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/device/launch.hpp"

namespace fieldfare::bench::spectral {

/// Even in [-1, 1), and as good as independent for each i.
FF_HD double noise(Index i) {
  auto bits = static_cast<std::uint64_t>(i + 1);
  for (int round = 0; round < 3; ++round) bits *= 0x9E3779B97F4A7C15, bits ^= bits >> 29;
  return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

template <class Real>
struct FillWithNoise {
  Real* values;
  FF_HD void operator()(Index i) const { values[i] = static_cast<Real>(noise(i)); }
};

template <class Real>
struct Difference {
  const Real *a, *b;
  FF_HD double operator()(Index i) const { return static_cast<double>(a[i]) - b[i]; }
};

template <class Term>
struct SumSquares {
  static constexpr Index run = 1 << 13;  ///< Terms in each sum.
  Term term;
  Index size;
  int group;  ///< So many neighbouring sums take their terms in turn.
  double* sums;

  FF_HD void operator()(Index part) const {
    const Index first = part / group * group * run + part % group;
    double sum = 0;
    for (Index i = first; i < size && i < first + group * run; i += group) {
      const double value = term(i);
      sum += value * value;
    }
    sums[part] = sum;
  }
};

/// Of term(i), for i below `size`.
template <class Term>
double root_mean_square(Stream& stream, Index size, const Term& term) {
  const int group = stream.device().is_gpu() ? 32 : 1;
  Buffer<double> sums(stream, divide_up(size, group * SumSquares<Term>::run) * group, unset);
  for_each(stream, sums.size(), SumSquares<Term>{term, size, group, sums.data()});
  double total = 0;
  for (const double sum : to_host(sums)) total += sum;
  return std::sqrt(total / static_cast<double>(size));
}

}  // namespace fieldfare::bench::spectral
