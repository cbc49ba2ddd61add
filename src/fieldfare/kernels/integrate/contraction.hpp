// On a straight cell, the block of an element matrix for nodes a and b is a contraction of two tensors: a few numbers
// from the cell's shape and medium, and a few from the reference cell that depend only on a and b.
//
// `V` is a number, or a pack of them for several b at once.
#pragma once

#include <bit>
#include <vector>

#include "fieldfare/kernels/integrate/frame.hpp"
#include "fieldfare/kernels/integrate/lanes.hpp"
#include "fieldfare/kernels/integrate/media.hpp"

namespace fieldfare::kernels {

template <class Medium, class Real, int kDim>
class GeometryTensor;

/// The reference terms are the means of d_m phi_a d_n phi_b for m <= n, each with its mirror image added, and last the
/// mean of phi_a phi_b.
template <class Real, int kDim>
class GeometryTensor<Diffusion, Real, kDim> {
 public:
  static constexpr int terms = kDim * (kDim + 1) / 2 + 1;

  GeometryTensor() = default;
  FF_HD GeometryTensor(const Frame<Real, kDim>& frame, const Diffusion& medium) {
    int term = 0;
    FF_ALWAYS_UNROLL for (int m = 0; m < kDim; ++m) {
      std::array<Real, kDim> flux;
      FF_ALWAYS_UNROLL for (int p = 0; p < kDim; ++p) {
        flux[p] = frame.measure * static_cast<Real>(medium.conductivity[p]) * frame.inverse[m][p];
      }
      FF_ALWAYS_UNROLL for (int n = m; n < kDim; ++n) {
        factors_[term++] = combine<kDim>(flux.data(), frame.inverse[n].data());
      }
    }
    factors_[term] = frame.measure * static_cast<Real>(medium.mass);
  }

  template <class V>
  FF_HD Square<V, 1> contract(const V* reference) const {
    return {{{combine<terms>(factors_, reference)}}};
  }

 private:
  Real factors_[terms];
};

/// A block of elasticity from the integrals of d_p phi_a d_q phi_b, at [p][q], and of phi_a phi_b.
template <int kDim, class Real, class V>
FF_HD Square<V, kDim> hooke(Real lambda, Real mu, Real mass, const Square<V, kDim>& gradients, const V& values) {
  V trace = gradients[0][0];
  FF_ALWAYS_UNROLL for (int p = 1; p < kDim; ++p) trace = trace + gradients[p][p];
  const V diagonal = mu * trace + mass * values;
  Square<V, kDim> block;
  FF_ALWAYS_UNROLL for (int p = 0; p < kDim; ++p) {
    FF_ALWAYS_UNROLL for (int q = 0; q < kDim; ++q) {
      block[p][q] =
          p == q ? (lambda + mu) * gradients[p][p] + diagonal : lambda * gradients[p][q] + mu * gradients[q][p];
    }
  }
  return block;
}

/// The reference terms are the means of d_m phi_a d_n phi_b for all m and n, and last the mean of phi_a phi_b.
/// The tensor stays in its factors: multiplied out, it has kDim^4 numbers and takes longer to contract.
template <class Real, int kDim>
class GeometryTensor<Elasticity, Real, kDim> {
 public:
  static constexpr int terms = kDim * kDim + 1;

  GeometryTensor() = default;
  FF_HD GeometryTensor(const Frame<Real, kDim>& frame, const Elasticity& medium)
      : lambda_(frame.measure * static_cast<Real>(medium.lambda)),
        mu_(frame.measure * static_cast<Real>(medium.mu)),
        mass_(frame.measure * static_cast<Real>(medium.mass)) {
    FF_ALWAYS_UNROLL for (int p = 0; p < kDim; ++p) {
      FF_ALWAYS_UNROLL for (int m = 0; m < kDim; ++m) by_axis_[p][m] = frame.inverse[m][p];
    }
  }

  template <class V>
  FF_HD Square<V, kDim> contract(const V* reference) const {
    Square<V, kDim> gradients;
    FF_ALWAYS_UNROLL for (int q = 0; q < kDim; ++q) {
      V half[kDim];
      FF_ALWAYS_UNROLL for (int m = 0; m < kDim; ++m) half[m] = combine<kDim>(by_axis_[q], reference + Index{m} * kDim);
      FF_ALWAYS_UNROLL for (int p = 0; p < kDim; ++p) gradients[p][q] = combine<kDim>(by_axis_[p], half);
    }
    return hooke<kDim>(lambda_, mu_, mass_, gradients, reference[terms - 1]);
  }

 private:
  Real by_axis_[kDim][kDim];  ///< At [p][m], the derivative of reference coordinate m along axis p.
  Real lambda_, mu_, mass_;
};

/// The reference terms of all pairs of nodes, at [a][b][term].
template <class Medium, int kDim>
std::vector<double> reference_terms(int order);

/// The same for `contract`. A pack holds one term of consecutive pairs, and its width must divide their number.
template <class Medium, int kDim, class Real, class V = Real>
std::vector<V> reference_tensor(int order) {
  constexpr Index terms = GeometryTensor<Medium, Real, kDim>::terms, lanes = lane_count<Real, V>;
  const std::vector<double> means = reference_terms<Medium, kDim>(order);
  std::vector<V> tensor(means.size() / lanes);
  for (Index i = 0; i < std::ssize(tensor); ++i) {
    std::array<Real, lanes> pack;
    for (Index lane = 0; lane < lanes; ++lane) pack[lane] = means[(i / terms * lanes + lane) * terms + i % terms];
    tensor[i] = std::bit_cast<V>(pack);
  }
  return tensor;
}

}  // namespace fieldfare::kernels
