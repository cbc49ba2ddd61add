// Kernels that make matrices and check their inverses where they lie.
#pragma once

#include <cstdint>

#include "fieldfare/kernels/inverse/batch.hpp"

namespace fieldfare::bench {

/// Uniform in [-1, 1), by SplitMix64 of the index.
template <class Real>
FF_HD Real noise_at(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<Real>(static_cast<double>(static_cast<std::int64_t>(bits ^ bits >> 31)) * 0x1p-63);
}

template <class Real>
struct FillWithNoise {
  Real* values;

  FF_HD void operator()(Index i) const { values[i] = noise_at<Real>(i); }
};

template <class T>
struct FillWithIdentity {
  T* values;
  Index order;

  FF_HD void operator()(Index i) const { values[i] = kernels::inversion::from_real<T>(i % (order + 1) == 0); }
};

/// Checks that v X A = v for a vector v of noise, in two passes: the first leaves v X in `products`.
template <class T>
struct ProbeInverses {
  using Real = kernels::RealOf<T>;
  kernels::inversion::Batch<T> batch;
  T* products;  ///< `batch.order` for each matrix.
  int* failed;
  bool second_pass;

  FF_HD void operator()(Index i) const {
    using namespace kernels::inversion;
    const auto item = batch[i / batch.order];
    const int column = i % batch.order;
    if (column >= item.order) return;
    const T* entries = (second_pass ? item.matrix : item.inverse) + column * item.leading;
    T sum{};
    for (int row = 0; row < item.order; ++row) {
      sum = sum + entries[row] * (second_pass ? products[i - column + row] : from_real<T>(noise_at<Real>(row)));
    }
    if (!second_pass) {
      products[i] = sum;
      return;
    }
    // Rounding errors have random signs, so they grow more slowly than the bound of n eps cond(A).
    const Real tolerance =
        4 * std::sqrt(Real(item.order)) * std::numeric_limits<Real>::epsilon() * item.report->condition;
    if (!(magnitude(sum - from_real<T>(noise_at<Real>(column))) <= tolerance)) *failed = 1;
  }
};

}  // namespace fieldfare::bench
