#pragma once

#include <array>

#include "fieldfare/base/portable.hpp"

namespace fieldfare::kernels {

template <class Real, int kDim>
using Square = std::array<std::array<Real, kDim>, kDim>;

/// The sum of factors times values, which may be packs.
template <int kCount, class Real, class V>
FF_HD V combine(const Real* factors, const V* values) {
  V sum = factors[0] * values[0];
  FF_ALWAYS_UNROLL for (int i = 1; i < kCount; ++i) sum = sum + factors[i] * values[i];
  return sum;
}

/// What integration needs of the map from the reference cell, at one point. A straight cell has one for all points.
template <class Real, int kDim>
struct Frame {
  Square<Real, kDim> inverse;  ///< Of the Jacobian. Row m is the gradient of reference coordinate m.
  Real measure;                ///< The area or volume of a straight cell with this Jacobian, whichever its hand.

  /// From a gradient by the reference coordinates.
  FF_HD std::array<Real, kDim> gradient(const std::array<Real, kDim>& reference) const {
    std::array<Real, kDim> result;
    FF_ALWAYS_UNROLL for (int p = 0; p < kDim; ++p) {
      result[p] = reference[0] * inverse[0][p];
      FF_ALWAYS_UNROLL for (int m = 1; m < kDim; ++m) result[p] += reference[m] * inverse[m][p];
    }
    return result;
  }
};

/// Tangent m is the derivative of the position by reference coordinate m: in a straight cell, the edge from corner 0
/// to corner m + 1.
template <class Real, int kDim>
FF_HD Frame<Real, kDim> frame_of(const Square<Real, kDim>& tangents) {
  Frame<Real, kDim> frame;
  auto& cofactors = frame.inverse;
  if constexpr (kDim == 2) {
    cofactors = {{{tangents[1][1], -tangents[1][0]}, {-tangents[0][1], tangents[0][0]}}};
  } else {
    FF_ALWAYS_UNROLL for (int m = 0; m < 3; ++m) {
      const auto &a = tangents[(m + 1) % 3], &b = tangents[(m + 2) % 3];
      cofactors[m] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    }
  }
  const Real determinant = combine<kDim>(tangents[0].data(), cofactors[0].data());
  const Real reciprocal = 1 / determinant;
  FF_ALWAYS_UNROLL for (int m = 0; m < kDim; ++m) {
    FF_ALWAYS_UNROLL for (int p = 0; p < kDim; ++p) cofactors[m][p] *= reciprocal;
  }
  frame.measure = (determinant < 0 ? -determinant : determinant) * (Real{1} / (kDim == 2 ? 2 : 6));
  return frame;
}

}  // namespace fieldfare::kernels
