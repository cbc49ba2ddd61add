#pragma once

#include "fieldfare/kernels/integrate/contraction.hpp"
#include "fieldfare/kernels/integrate/lanes.hpp"

namespace fieldfare::kernels::integration {

/// The same place in every cell's matrix: the block of one pair of nodes, or with a pack for `V`, those of several
/// pairs in a row. It holds their reference terms, so they are read once for many cells.
template <class Medium, class Real, int kDim, class V>
class Slot {
 public:
  using Tensor = GeometryTensor<Medium, Real, kDim>;
  static constexpr int lanes = lane_count<Real, V>;
  static constexpr int components = Medium::components(kDim);
  static constexpr bool stores_packs = lanes > 1 && components == 1;

  FF_HD static int count(int nodes) { return nodes * nodes / lanes; }
  FF_HD static int matrix_size(int nodes) { return nodes * nodes * components * components; }

  FF_HD static Tensor tensor_of(const Real* edges, const Medium& medium) {
    Square<Real, kDim> tangents;
    FF_ALWAYS_UNROLL for (int m = 0; m < kDim; ++m) {
      FF_ALWAYS_UNROLL for (int p = 0; p < kDim; ++p) tangents[m][p] = *edges++;
    }
    return {frame_of<Real, kDim>(tangents), medium};
  }

  FF_HD Slot(const V* reference, int nodes, int slot) : row_length_(nodes * components) {
    FF_UNROLL for (int term = 0; term < Tensor::terms; ++term) terms_[term] = reference[slot * Tensor::terms + term];
    FF_ALWAYS_UNROLL for (int lane = 0; lane < lanes; ++lane) {
      const int pair = slot * lanes + lane;
      offsets_[lane] = components == 1 ? pair : (pair / nodes * row_length_ + pair % nodes) * components;
    }
  }

  /// On a GPU, a matrix must be aligned as a pack if the slot `stores_packs`.
  FF_HD void write(const Tensor& tensor, Real* matrix) const {
    const Square<V, components> blocks = tensor.contract(terms_);
    if constexpr (stores_packs) {
#ifdef __CUDA_ARCH__
      store(matrix + offsets_[0], blocks[0][0]);
#else
      __builtin_memcpy(matrix + offsets_[0], &blocks, sizeof blocks);
#endif
    } else {
      FF_ALWAYS_UNROLL for (int lane = 0; lane < lanes; ++lane) {
        FF_ALWAYS_UNROLL for (int p = 0; p < components; ++p) {
          FF_ALWAYS_UNROLL for (int q = 0; q < components; ++q) {
            matrix[offsets_[lane] + p * row_length_ + q] = lane_of(blocks[p][q], lane);
          }
        }
      }
    }
  }

 private:
  FF_HD static Real lane_of(Real value, int /*lane*/) { return value; }
  FF_HD static Real lane_of(const Lanes<Real>& pack, int lane) { return pack[lane]; }

  V terms_[Tensor::terms];
  int offsets_[lanes];
  int row_length_;
};

}  // namespace fieldfare::kernels::integration
