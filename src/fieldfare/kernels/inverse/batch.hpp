#pragma once

#include "fieldfare/kernels/inverse/pivoting.hpp"

namespace fieldfare::kernels::inversion {

/// A run of matrices, uniform or mixed, as kernels see it. Its sizes have been checked.
template <class T>
struct Batch {
  struct Item {
    const T* matrix;
    T* inverse;
    InverseReport* report;
    int order;
    Index leading;
  };

  const T* matrices;
  T* inverses;
  InverseReport* reports;
  Index count;
  int order;  ///< The largest.
  Index leading, stride;
  const MixedBatch::Member* members = nullptr;  ///< If null, the batch is uniform.

  FF_HD Item operator[](Index i) const {
    if (members == nullptr) return {matrices + i * stride, inverses + i * stride, reports + i, order, leading};
    const MixedBatch::Member member = members[i];
    return {matrices + member.offset, inverses + member.offset, reports + member.index, member.order, member.order};
  }

  [[nodiscard]] Batch part(Index first, Index part_count) const {
    if (members != nullptr) return {matrices, inverses, reports, part_count, order, leading, stride, members + first};
    return {matrices + first * stride, inverses + first * stride, reports + first, part_count, order, leading, stride};
  }
};

}  // namespace fieldfare::kernels::inversion
