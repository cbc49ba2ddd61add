#include "cub_sorts.hpp"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "fieldfare/device/cuda_check.cuh"

namespace fieldfare::bench {

template <class Key>
Index CubSorts<Key>::merge(Stream& stream, Span<char> workspace, Span<Key> keys, Span<Key> values) {
  std::size_t bytes = workspace.size();
  const int size = keys.size();
  const ::cuda::std::less<> less;
  cuda::check(values.size() == 0
                  ? cub::DeviceMergeSort::SortKeys(workspace.data(), bytes, keys.data(), size, less, stream.handle())
                  : cub::DeviceMergeSort::SortPairs(workspace.data(), bytes, keys.data(), values.data(), size, less,
                                                    stream.handle()),
              "run CUB's merge sort");
  return bytes;
}

template <class Key>
Index CubSorts<Key>::radix(Stream& stream, Span<char> workspace, Span<const Key> keys, Span<const Key> values,
                           Span<Key> sorted_keys, Span<Key> sorted_values) {
  std::size_t bytes = workspace.size();
  const int size = keys.size(), bits = 8 * sizeof(Key);
  cuda::check(values.size() == 0 ? cub::DeviceRadixSort::SortKeys(workspace.data(), bytes, keys.data(),
                                                                  sorted_keys.data(), size, 0, bits, stream.handle())
                                 : cub::DeviceRadixSort::SortPairs(
                                       workspace.data(), bytes, keys.data(), sorted_keys.data(), values.data(),
                                       sorted_values.data(), size, 0, bits, stream.handle()),
              "run CUB's radix sort");
  return bytes;
}

template <class Key>
Index CubSorts<Key>::segmented(Stream& stream, Span<char> workspace, Span<const Key> keys, Span<const int> offsets,
                               Span<Key> sorted_keys) {
  std::size_t bytes = workspace.size();
  cuda::check(
      cub::DeviceSegmentedSort::SortKeys(workspace.data(), bytes, keys.data(), sorted_keys.data(), keys.size(),
                                         offsets.size() - 1, offsets.data(), offsets.data() + 1, stream.handle()),
      "run CUB's segmented sort");
  return bytes;
}

template struct CubSorts<std::uint32_t>;
template struct CubSorts<std::uint64_t>;

}  // namespace fieldfare::bench
