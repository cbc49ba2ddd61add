#pragma once

#include "fieldfare/base/span.hpp"
#include "fieldfare/device/stream.hpp"
#include "fieldfare/kernels/sort/pivots.hpp"

namespace fieldfare::kernels::sorting {

/// Defined in sort.cuh. A link error here means that a .cu file needs FF_CUDA_SORT or FF_CUDA_SORT_PAIRS for the types.
template <class Order>
struct GpuSorts {
  using Arrays = typename Order::Arrays;

  static void sort(Stream& stream, const Order& order, Arrays items, Index size);
  static void sort_in_two_phases(Stream& stream, const Order& order, Arrays items, Index size);
  static void sort_segments(Stream& stream, const Order& order, Arrays items, Index size, Span<const Index> offsets);
  static void select(Stream& stream, const Order& order, Arrays items, Index size, Interval ranks, Arrays selected);
};

}  // namespace fieldfare::kernels::sorting
