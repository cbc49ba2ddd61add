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
    int leading;
  };

  const T* matrices;
  T* inverses;
  InverseReport* reports;
  Index count;
  int order;  ///< The largest.
  int leading;
  Index stride;
  const MixedBatch::Member* members = nullptr;  ///< If null, the batch is uniform.

  FF_HD Item operator[](Index i) const {
    const bool mixed = members != nullptr;
    const MixedBatch::Member member = mixed ? members[i] : MixedBatch::Member{i * stride, static_cast<int>(i), order};
    return {matrices + member.offset, inverses + member.offset, reports + member.index, member.order,
            mixed ? member.order : leading};
  }

  [[nodiscard]] Batch part(Index first, Index part_count) const {
    if (members != nullptr) return {matrices, inverses, reports, part_count, order, leading, stride, members + first};
    return {matrices + first * stride, inverses + first * stride, reports + first, part_count, order, leading, stride};
  }
};

}  // namespace fieldfare::kernels::inversion
