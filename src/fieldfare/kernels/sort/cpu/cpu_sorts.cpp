#include "fieldfare/kernels/sort/cpu/cpu_sorts.hpp"

#include "fieldfare/kernels/sort/sort.hpp"

namespace fieldfare::kernels::sorting {

const Network& tabulated_network(Index width) {
  static constexpr auto networks = [] {
    std::array<Network, cpu_network_size + 1> all;
    for (int i = 0; i <= cpu_network_size; ++i) all[i] = sorting_network(i);
    return all;
  }();
  return networks[width];
}

void share_tasks(int threads, Index count, const std::function<void(Index)>& task) {
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > 1)
  for (Index i = 0; i < count; ++i) task(i);
}

#define FF_INSTANTIATE_CPU_SORTS(Key, Value) template struct CpuSorts<OrderOf<Key, Value, Ascending>>
FF_FOR_EACH_NUMBER_SORT(FF_INSTANTIATE_CPU_SORTS);

}  // namespace fieldfare::kernels::sorting
