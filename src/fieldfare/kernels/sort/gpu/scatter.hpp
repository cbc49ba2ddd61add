#pragma once

#include "fieldfare/kernels/sort/gpu/classify.hpp"

namespace fieldfare::kernels::sorting {

/// The last kernel of a pass. A block moves a tile's items to their buckets, grouped by bucket so that its writes
/// coalesce. The items are copied to shared memory as they lie, while their labels are ranked into a list of moves.
template <class Arrays>
struct Scatter {
  static constexpr int threads = most_buckets;
  static constexpr int blocks_per_multiprocessor = blocks_that_fit(3, threads);
  static constexpr int items_per_thread = 16, largest_tile = threads * items_per_thread;
  static constexpr Index stride = threads;  ///< Between a thread's items.
  /// Each bucket has 8 to 32 counters, which the lanes share out. Otherwise ordered input would queue at one.
  static constexpr int counters_per_thread = 8, counter_count = threads * counters_per_thread;

  struct alignas(16) CounterGroup {
    int counts[counters_per_thread];
  };
  /// The moves follow, in the place that the counters had before them; then the keys and the values.
  struct alignas(16) Shared {
    Index shifts[most_buckets];  ///< From a place in the list of moves to one in the target.
    int starts[most_buckets + 1];
    int partials[threads / warp_size];
  };

  FF_HD static constexpr int list_bytes(int tile_size) { return 4 * larger(tile_size, counter_count); }
  static constexpr int shared_bytes(int tile_size) {
    return sizeof(Shared) + list_bytes(tile_size) + tile_size * (Arrays::key_bytes + Arrays::value_bytes);
  }

  Arrays from, to;
  PassTables tables;
  const BucketLabel* labels;
  int tile_size;

  /// All that it reads at first is older than the kernel before it, so the two overlap.
  FF_DEVICE void operator()() const {
    admit_next_kernel();
    if (block_index() >= tables.counters->tiles) return await_earlier_kernel();
    const Tile tile = tables.tiles[block_index()];
    auto& shared = shared_as<Shared>();
    char* const list = shared_memory() + sizeof(Shared);
    auto* const keys = reinterpret_cast<typename Arrays::Key*>(list + list_bytes(tile_size));
    const Arrays staged{keys, reinterpret_cast<typename Arrays::Value*>(keys + tile_size)};

    unsigned marks[items_per_thread];
    const BucketLabel* const own_labels = settled(labels + (tile.begin + thread_index()));
    for_own(tile, [&](int i, bool exists) { marks[i] = exists ? own_labels[i * stride] : 0; });
    stage(staged.keys, from.keys + tile.begin, tile);
    if constexpr (Arrays::has_values) stage(staged.values, from.values + tile.begin, tile);
    rank(tile, marks, reinterpret_cast<int*>(list), shared);

    await_earlier_kernel();
    const Index shift = reserve(tile, shared);
    auto* const moves = reinterpret_cast<unsigned*>(list);
    for_own(tile, [&](int i, bool exists) {
      if (exists) moves[marks[i] >> 16] = (i * threads + thread_index()) << 16 | (marks[i] & 0xffff);
    });
    shared.shifts[thread_index()] = shift;
    await_copies();
    sync_block();
    const Arrays target = to + thread_index();
    for_own(tile, [&](int i, bool exists) {
      const unsigned move = exists ? moves[i * threads + thread_index()] : 0;
      const Index place = shared.shifts[move & 0xffff];
      target.store(place + i * stride, staged.load(move >> 16), exists && place >= -largest_tile);
    });
  }

  /// Calls `visit(i, exists)` for the thread's items, which are at `i * threads + thread_index()`. It goes four at a
  /// time, past the end if need be, so that their accesses overlap.
  template <class Visit>
  FF_DEVICE static void for_own(const Tile& tile, const Visit& visit) {
    const int left = tile.size - thread_index();
    FF_UNROLL for (int group = 0; group < items_per_thread; group += 4) {
      if (group * threads >= tile.size) return;
      FF_UNROLL for (int i = group; i < group + 4; ++i) visit(i, i * threads < left);
    }
  }

  template <class Element>
  FF_DEVICE static void stage(Element* to, const Element* from, const Tile& tile) {
    to += thread_index();
    from = settled(from + thread_index());
    for_own(tile, [&](int i, bool exists) {
      FF_UNROLL for (int word = 0; word < int{sizeof(Element) / sizeof(typename Element::Word)}; ++word) {
        if (exists) copy_async(to[i * stride].words + word, from[i * stride].words + word, true);
      }
    });
  }

  /// Puts each item's place in the grouped tile above the label in its mark.
  FF_DEVICE static void rank(const Tile& tile, unsigned (&marks)[items_per_thread], int* counters, Shared& shared) {
    const int copies = smaller(warp_size, counter_count >> tile.depth);
    int* const own_counters = counters + (thread_index() & (copies - 1));
    const auto counter_of = [&](unsigned bucket) -> int& { return at_byte(own_counters, bucket * (4 * copies)); };
    CounterGroup& own_group = reinterpret_cast<CounterGroup*>(counters)[thread_index()];
    own_group = {};
    sync_block();
    for_own(tile, [&](int i, bool exists) { marks[i] += take_from(counter_of(marks[i]), exists << 16); });
    sync_block();

    CounterGroup group = own_group;
    int sum = 0;
    FF_UNROLL for (int& count : group.counts) count = (sum += count) - count;
    const int before = block_scan<threads>(sum, shared.partials).before;
    FF_UNROLL for (int& count : group.counts) count += before;
    own_group = group;
    shared.starts[thread_index()] = before >> 16;
    if (thread_index() == 0) shared.starts[threads] = tile.size;
    sync_block();
    for_own(tile, [&](int i, bool /*exists*/) { marks[i] += counter_of(marks[i] & 0xffff); });
    sync_block();
  }

  /// Takes room in the bucket that has this thread's number.
  FF_DEVICE Index reserve(const Tile& tile, const Shared& shared) const {
    const int bucket = thread_index();
    if (bucket >= 1 << tile.depth) return 0;
    const int groups = smaller(warp_size / counters_per_thread, threads >> tile.depth);
    const int start = shared.starts[bucket * groups], count = shared.starts[(bucket + 1) * groups] - start;
    return count == 0 ? 0 : take_from(tables.cursors[tile.first_bucket + bucket], Index{count}) - start;
  }
};

}  // namespace fieldfare::kernels::sorting
