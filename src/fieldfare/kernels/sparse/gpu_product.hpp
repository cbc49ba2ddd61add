// The product on a GPU: a warp takes a slice and up to four vectors.
#pragma once

#include <bit>

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/sparse/layout.hpp"

namespace fieldfare::kernels::sparse {

inline constexpr int vectors_of_a_warp = 4;
static_assert(window_pages == warp_size, "Each lane holds one page of its window.");

template <class T, int kSide, int kVectors>
struct SliceProduct {
  static constexpr int area = kSide * kSide;
  /// Steps whose loads are in flight together: as many as leave registers for enough warps.
  static constexpr int batch = [] {
    const unsigned registers_a_step = 1 + sizeof(T) / 4 * (area + kSide * kVectors);
    return static_cast<int>(std::bit_floor((kVectors == 1 ? 36 : 48) / registers_a_step));
  }();
  static constexpr int threads = 256;
  static constexpr int blocks_per_multiprocessor = kVectors > 1 ? 2 : area * sizeof(T) == 8 ? 5 : 4;

  using Block = T[kSide][kVectors];  ///< Of a vector: the numbers that meet one entry, or that it adds to.

  PatternView pattern;
  const T* values;
  Index slice_count;
  Operands<T> operands;
  int groups;     ///< Of vectors. A slice's warps are neighbours, so all but one find it in a cache.
  bool packed;    ///< A warp's vectors can be read 16 bytes at a time.
  T* piece_sums;  ///< A block row of results for each slice, if any are pieces.

  FF_DEVICE void operator()() const {
    const unsigned warp =
        static_cast<unsigned>(block_index()) * (threads / warp_size) + uniform(thread_index() / warp_size);
    const Index index = kVectors == 1 ? warp : warp / groups;
    if (index >= slice_count) return;
    const int first_vector = kVectors == 1 ? 0 : static_cast<int>(warp % groups) * kVectors;
    const Slice slice = pattern.slices[index];
    const int rank = lane() >> slice.lane_bits;
    const bool has_row = rank < slice.rows;
    const SortedRow row = pattern.sorted_rows[slice.first_row + (has_row ? rank : 0)];
    const int steps = has_row ? slice.steps_of(row) : 0;
    const Index first_result = (Index{slice.window()} * window_rows + row.row) * kSide * count() + first_vector;
    if (operands.u != nullptr) prefetch(operands.u + first_result);
    if (operands.v != nullptr) prefetch(operands.v + first_result);

    Block sums = {};
    if (slice.far_start < 0) {
      add_steps<false>(slice, steps, first_vector, sums);
    } else {
      add_steps<true>(slice, steps, first_vector, sums);
    }
    for (int distance = (1 << slice.lane_bits) / 2; distance > 0; distance /= 2) {
      for_block([&](int i, int j) FF_DEVICE_INLINED { sums[i][j] = sums[i][j] + shuffle_xor(sums[i][j], distance); });
    }
    if (!has_row || lane() != rank << slice.lane_bits) return;
    for_block([&](int i, int j) FF_DEVICE_INLINED {
      if (first_vector + j >= count()) return;
      if (slice.part == Part::whole_rows) return operands.finish(first_result + Index{i} * count() + j, sums[i][j]);
      piece_sums[(index * kSide + i) * count() + first_vector + j] = sums[i][j];
    });
  }

  FF_DEVICE static int lane() { return thread_index() & (warp_size - 1); }
  [[nodiscard]] FF_DEVICE int count() const { return kVectors == 1 ? 1 : operands.count; }

  template <class Work>
  FF_DEVICE static void for_block(Work work) {
    FF_UNROLL for (int i = 0; i < kSide; ++i) { FF_UNROLL for (int j = 0; j < kVectors; ++j) work(i, j); }
  }

  /// The whole warp takes every step of the slice. A lane whose own `steps` have ended reads nothing and adds zeros.
  template <bool kFar>
  FF_DEVICE void add_steps(const Slice& slice, int steps, int first_vector, Block& sums) const {
    const std::uint16_t* codes = held_as_base(pattern.codes + Index{slice.start} * warp_size + lane());
    const std::uint16_t* highs =
        kFar ? held_as_base(pattern.high_halves + Index{slice.far_start} * warp_size + lane()) : nullptr;
    const T* numbers = held_as_base(values + Index{slice.start} * warp_size * area + lane());
    const unsigned page = kFar ? 0 : pattern.pages[Index{slice.window()} * window_pages + lane()];
    const T* x = held_as_base(operands.x + first_vector);
    unsigned at = 0;
    FF_ROLLED for (int left = slice.steps; left > 0; left -= batch, steps -= batch) {
      unsigned columns[batch] = {};
      unsigned high[batch] = {};
      T entries[batch][area] = {};
      FF_UNROLL for (int k = 0; k < batch; ++k) {
        const bool alive = k < steps;
        const unsigned lanes = count_bits(ballot(alive));
        if (alive) columns[k] = load_passing(codes + at);
        if (alive && kFar) high[k] = load_passing(highs + at);
        FF_UNROLL for (int n = 0; n < area; ++n) {
          if (alive) entries[k][n] = load_passing(numbers + (at * area + n * lanes));
        }
        at += lanes;
      }
      sync_warp();  // Or the compiler would wait for the codes before it asks for the values.
      FF_UNROLL for (int k = 0; k < batch; ++k) {
        columns[k] += kFar ? high[k] << 16 : shuffle(page, static_cast<int>(columns[k] >> page_bits));
      }
      Block inputs[batch] = {};
      read_inputs(x, count() - first_vector, columns, steps, inputs);
      FF_UNROLL for (int k = 0; k < batch; ++k) {
        for_block([&](int i, int j) FF_DEVICE_INLINED {
          FF_UNROLL for (int n = 0; n < kSide; ++n) {
            sums[i][j] = multiply_add(entries[k][i * kSide + n], inputs[k][n][j], sums[i][j]);
          }
        });
      }
    }
  }

  FF_DEVICE void read_inputs(const T* x, int vectors_left, const unsigned (&columns)[batch], int steps_left,
                             Block (&inputs)[batch]) const {
    const auto row = [&](int k, int i) FF_DEVICE_INLINED { return x + (Index{columns[k]} * kSide + i) * count(); };
    if constexpr (kVectors > 1 && !is_complex<T>) {
      if (packed) {
        FF_UNROLL for (int k = 0; k < batch; ++k) {
          for_block([&](int i, int j) FF_DEVICE_INLINED {
            if (k >= steps_left || j % Pack<T>::width != 0) return;
            const auto pack = load_constant<Pack<T>>(row(k, i) + j);
            FF_UNROLL for (int n = 0; n < Pack<T>::width; ++n) inputs[k][i][(j + n) % kVectors] = pack[n];
          });
        }
        return;
      }
    }
    FF_UNROLL for (int k = 0; k < batch; ++k) {
      for_block([&](int i, int j) FF_DEVICE_INLINED {
        if (k < steps_left && j < vectors_left) inputs[k][i][j] = row(k, i)[j];
      });
    }
  }
};

/// An item for each of `piece_sums`.
template <class T>
struct JoinPieces {
  PatternView pattern;
  Index slice_count;
  Index results;  ///< Of a block row.
  const T* piece_sums;
  Operands<T> operands;

  FF_HD void operator()(Index item) const {
    const Index first = item / results;
    const Slice slice = pattern.slices[first];
    if (slice.part != Part::first_piece) return;
    T sum = piece_sums[item];
    for (Index i = first + 1; i < slice_count && pattern.slices[i].part == Part::later_piece; ++i) {
      sum = sum + piece_sums[i * results + item % results];
    }
    const Index row = Index{slice.window()} * window_rows + pattern.sorted_rows[slice.first_row].row;
    operands.finish(row * results + item % results, sum);
  }
};

template <class T, class Launcher>
void multiply_on_gpu(Stream& stream, const Launcher& launch, const SlicedMatrix<T>& matrix,
                     const Operands<T>& operands) {
  const SlicedPattern& pattern = matrix.pattern;
  const Index slices = pattern.slices.size();
  const Index results = Index{pattern.side} * operands.count;
  Buffer<T> piece_sums(stream, pattern.has_pieces ? slices * results : 0, unset);
  const int groups = divide_up(operands.count, vectors_of_a_warp);
  const bool packed =
      operands.count % vectors_of_a_warp == 0 && reinterpret_cast<std::uintptr_t>(operands.x) % pack_bytes == 0;
  const auto run = [&]<class Kernel>() {
    const LaunchShape shape{static_cast<int>(divide_up<Index>(slices * groups * warp_size, Kernel::threads))};
    launch(stream, shape,
           Kernel{pattern.view(), matrix.values.data(), slices, operands, groups, packed, piece_sums.data()});
  };
  with_side<T>(pattern.side, [&]<int kSide>() {
    if (operands.count == 1) return run.template operator()<SliceProduct<T, kSide, 1>>();
    run.template operator()<SliceProduct<T, kSide, vectors_of_a_warp>>();
  });
  if (!pattern.has_pieces) return;
  for_each(stream, piece_sums.size(), JoinPieces<T>{pattern.view(), slices, results, piece_sums.data(), operands});
}

}  // namespace fieldfare::kernels::sparse
