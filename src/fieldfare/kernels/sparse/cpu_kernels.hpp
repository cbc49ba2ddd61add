// The product on a CPU. A thread sums a window's rows into its cache, and then finishes them in their own order.
#pragma once

#include <cstring>
#include <utility>

#include "fieldfare/kernels/sparse/cpu_columns.hpp"

namespace fieldfare::kernels::sparse {

template <class Real, int kCount>
struct Simd {
  typedef Real Type __attribute__((vector_size(kCount * sizeof(Real))));  // NOLINT(modernize-use-using): GCC needs it.
};

template <class T, int kSide>
struct DecodedSlice {
  static constexpr Index step_values = Index{cpu_lanes} * kSide * kSide;

  const unsigned* columns;
  const T* values;
  int steps;

  /// Asks for the values of a later step, since the processor's own prefetching does not keep the memory busy.
  /// Each of `kPasses` over the slice asks for its share.
  template <int kPasses = 1>
  FF_HD void look_ahead(Index step, int pass = 0) const {
    constexpr Index distance = 4096;
    constexpr Index share = step_values * Index{sizeof(T)} / kPasses;
    const char* first = reinterpret_cast<const char*>(values) + distance + (Index{pass} * steps + step) * share;
    FF_ALWAYS_UNROLL for (Index at = 0; at < share; at += cache_line) __builtin_prefetch(first + at);
  }
};

/// Sums for each lane, each row of a block, and each vector.
template <class T, int kSide, int kVectors>
using LaneSums = T[kSide][cpu_lanes][kVectors];

/// One real vector: the lanes of the slice lie across a SIMD register.
template <int kBytes, class T, int kSide>
FF_HD void sum_across_lanes(const DecodedSlice<T, kSide>& slice, const T* x, LaneSums<T, kSide, 1>& result) {
  constexpr int width = kBytes / sizeof(T);
  constexpr int registers = cpu_lanes / width;
  using Vector = Simd<T, width>::Type;
  Vector sums[kSide][registers] = {};
  for (Index step = 0; step < slice.steps; ++step) {
    // Blocks of doubles stream faster without.
    if constexpr (kSide == 1 || sizeof(T) == sizeof(float)) slice.look_ahead(step);
    FF_ALWAYS_UNROLL for (int part = 0; part < registers; ++part) {
      const unsigned* columns = slice.columns + step * cpu_lanes + Index{part} * width;
      FF_ALWAYS_UNROLL for (int j = 0; j < kSide; ++j) {
        Vector inputs;
        [&]<int... kLane>(std::integer_sequence<int, kLane...>) FF_INLINED {
          inputs = Vector{x[Index{columns[kLane]} * kSide + j]...};
        }(std::make_integer_sequence<int, width>{});
        FF_ALWAYS_UNROLL for (int i = 0; i < kSide; ++i) {
          Vector entries;
          std::memcpy(&entries, slice.values + step * slice.step_values + (i * kSide + j) * cpu_lanes + part * width,
                      kBytes);
          sums[i][part] += entries * inputs;
        }
      }
    }
  }
  std::memcpy(result, sums, sizeof sums);
}

/// Several vectors, or complex ones: they lie across a SIMD register, and each real number of an entry scales it.
template <int kVectors, class T, int kSide>
FF_HD void sum_across_vectors(const DecodedSlice<T, kSide>& slice, const T* x, Index count,
                              LaneSums<T, kSide, kVectors>& result) {
  using Real = RealOf<T>;
  constexpr int parts = is_complex<T> ? 2 : 1;
  constexpr int together = kSide > 1 ? 2 : cpu_lanes / parts;  // Lanes whose sums fit in the registers.
  using Vector = Simd<Real, kVectors * parts>::Type;
  for (int first = 0; first < cpu_lanes; first += together) {
    Vector sums[together][kSide][parts] = {};
    for (Index step = 0; step < slice.steps; ++step) {
      slice.template look_ahead<cpu_lanes / together>(step, first / together);
      const unsigned* columns = slice.columns + step * cpu_lanes + first;
      const auto* entries = reinterpret_cast<const Real*>(slice.values + step * slice.step_values + first);
      FF_ALWAYS_UNROLL for (int lane = 0; lane < together; ++lane) {
        FF_ALWAYS_UNROLL for (int j = 0; j < kSide; ++j) {
          Vector inputs;
          std::memcpy(&inputs, x + (Index{columns[lane]} * kSide + j) * count, sizeof inputs);
          FF_ALWAYS_UNROLL for (int n = 0; n < kSide * parts; ++n) {
            const int i = n / parts;
            sums[lane][i][n % parts] += entries[((i * kSide + j) * cpu_lanes + lane) * parts + n % parts] * inputs;
          }
        }
      }
    }
    FF_ALWAYS_UNROLL for (int n = 0; n < together * kSide; ++n) {
      const auto& own = sums[n / kSide][n % kSide];
      T* to = result[n % kSide][first + n / kSide];
      if constexpr (is_complex<T>) {
        FF_ALWAYS_UNROLL for (int j = 0; j < kVectors; ++j) {
          to[j] = {own[0][2 * j] - own[1][2 * j + 1], own[0][2 * j + 1] + own[1][2 * j]};
        }
      } else {
        std::memcpy(to, &own[0], sizeof(Vector));
      }
    }
  }
}

template <class T>
struct CpuProduct {
  PatternView pattern;
  const T* values;
  Index rows;
  Operands<T> operands;
};

/// Takes the vectors `kVectors` at a time, of which there are at least as many.
template <InstructionSet kSet, class T, int kSide, int kVectors>
struct WindowProduct {
  static constexpr int bytes = vector_bytes(kSet);

  /// `sums` has room for the results of a window.
  FF_HD static void run(const CpuProduct<T>& product, Index window, T* sums) {
    const PatternView& pattern = product.pattern;
    ColumnDecoder decoder(pattern, window, kSet);
    const int count = kVectors == 1 && sizeof(T) < bytes ? 1 : product.operands.count;
    for (Index index = pattern.window_slices[window]; index < pattern.window_slices[window + 1]; ++index) {
      const Slice slice = pattern.slices[index];
      const DecodedSlice<T, kSide> decoded{
          decoder.decode(slice), product.values + Index{slice.start} * cpu_lanes * kSide * kSide, slice.steps};
      for (int done = 0; done < count; done += kVectors) {
        const int first = smaller(done, count - kVectors);  // The last group overlaps the one before.
        LaneSums<T, kSide, kVectors> lanes;
        if constexpr (kVectors == 1 && !is_complex<T>) {
          sum_across_lanes<bytes>(decoded, product.operands.x, lanes);
        } else {
          sum_across_vectors<kVectors>(decoded, product.operands.x + first, count, lanes);
        }
        collect(slice, pattern.sorted_rows + slice.first_row, lanes, done - first, count, sums + first);
      }
    }
    const Index first_row = window * window_rows;
    const Index results = Index{kSide} * count;
    finish(product.operands, first_row * results, std::min<Index>(window_rows, product.rows - first_row) * results,
           sums);
  }

  /// Adds up the lanes of each row. The first `repeated` vectors have been collected before.
  FF_HD static void collect(const Slice& slice, const SortedRow* rows, const LaneSums<T, kSide, kVectors>& lanes,
                            int repeated, Index count, T* sums) {
    const auto place = [&](int rank, int i) FF_INLINED { return sums + (Index{rows[rank].row} * kSide + i) * count; };
    if (slice.rows == cpu_lanes) {
      FF_ALWAYS_UNROLL for (int rank = 0; rank < cpu_lanes; ++rank) {
        FF_ALWAYS_UNROLL for (int i = 0; i < kSide; ++i)
            std::memcpy(place(rank, i), lanes[i][rank], sizeof lanes[0][0]);
      }
      return;
    }
    for (int rank = 0; rank < slice.rows; ++rank) {
      for (int i = 0; i < kSide; ++i) {
        for (int j = repeated; j < kVectors; ++j) {
          T sum = slice.part == Part::later_piece ? place(rank, i)[j] : T{};
          for (int lane = 0; lane < 1 << slice.lane_bits; ++lane)
            sum = sum + lanes[i][(rank << slice.lane_bits) + lane][j];
          place(rank, i)[j] = sum;
        }
      }
    }
  }

  FF_HD static void finish(const Operands<T> operands, Index first, Index size, const T* sums) {
    if (operands.u == nullptr) return finish_with<0>(operands, first, size, sums);
    if (operands.v == nullptr) return finish_with<1>(operands, first, size, sums);
    finish_with<2>(operands, first, size, sums);
  }

  template <int kTerms>
  FF_HD static void finish_with(const Operands<T>& operands, Index first, Index size, const T* sums) {
    FF_SIMD for (Index i = 0; i < size; ++i) operands.template finish_with<kTerms>(first + i, sums[i]);
  }
};

}  // namespace fieldfare::kernels::sparse
