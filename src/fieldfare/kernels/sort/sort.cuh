// Compiles the sorts of sort.hpp for the GPU. The library has done so for numbers, with values of 4 or 8 bytes.
#pragma once

#include "fieldfare/device/launch.cuh"
#include "fieldfare/kernels/sort/gpu/drivers.hpp"
#include "fieldfare/kernels/sort/gpu/two_phase.hpp"
#include "fieldfare/kernels/sort/sort.hpp"

namespace fieldfare::kernels::sorting {

inline GpuLauncher launcher_of(const Stream& stream) { return {cuda::limits(stream.device().ordinal())}; }

template <class Order>
auto planner(const GpuLauncher& launcher) {
  return [&](Index size, Index longest) { return plan_for<Order>(launcher.limits, size, longest); };
}

template <class Order>
void GpuSorts<Order>::sort(Stream& stream, const Order& order, Arrays items, Index size) {
  const GpuLauncher launcher = launcher_of(stream);
  sort_on_gpu(stream, launcher, planner<Order>(launcher), order, items, size);
}

template <class Order>
void GpuSorts<Order>::sort_in_two_phases(Stream& stream, const Order& order, Arrays items, Index size) {
  const GpuLauncher launcher = launcher_of(stream);
  TwoPhase(stream, launcher, order, two_phase_plan(launcher.limits, size), items).sort(size);
}

template <class Order>
void GpuSorts<Order>::sort_segments(Stream& stream, const Order& order, Arrays items, Index size,
                                    Span<const Index> offsets) {
  const GpuLauncher launcher = launcher_of(stream);
  sort_segments_on_gpu(stream, launcher, planner<Order>(launcher), order, items, size, offsets);
}

template <class Order>
void GpuSorts<Order>::select(Stream& stream, const Order& order, Arrays items, Index size, Interval ranks,
                             Arrays selected) {
  const GpuLauncher launcher = launcher_of(stream);
  select_on_gpu(stream, launcher, planner<Order>(launcher), order, items, size, ranks, selected);
}

}  // namespace fieldfare::kernels::sorting

/// FF_CUDA_SORT_PAIRS(Key, Value, Less), at global scope.
#define FF_CUDA_SORT_PAIRS(...) \
  template struct fieldfare::kernels::sorting::GpuSorts<fieldfare::kernels::sorting::OrderOf<__VA_ARGS__>>

/// FF_CUDA_SORT(Key, Less), at global scope.
#define FF_CUDA_SORT(Key, ...) FF_CUDA_SORT_PAIRS(Key, fieldfare::kernels::sorting::NoValue, __VA_ARGS__)
