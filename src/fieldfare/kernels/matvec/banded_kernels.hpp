// A banded product as a filter: result i is the sum over taps k of a weight times x[i + k - shift].
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/kernels/matvec/matvec.hpp"
#include "fieldfare/kernels/matvec/sums.hpp"

namespace fieldfare::kernels::products {

template <class T>
struct Band {
  const T* values;
  Index origin, result_stride, tap_stride;  ///< Where the weights are.
  Index results, inputs, taps, shift;
  bool skewed;  ///< The weights of a result lie in different columns of the band.
  Vectors<T> vectors;

  FF_HD const T* weight(Index result, Index tap) const {
    return values + (origin + result * result_stride + tap * tap_stride);
  }
};

template <class T>
Band<InKernel<T>> band_of(const BandedMatrix<T>& a, const T* x, T* y, const Product<T>& product) {
  const bool by_columns = a.band.order() == Order::column_major;
  const Index down = by_columns ? 1 : a.band.leading(), along = by_columns ? a.band.leading() : 1, taps = a.band.rows();
  const auto* values = reinterpret_cast<const InKernel<T>*>(a.band.data());
  const auto vectors = kernel_vectors(x, y, product.alpha, product.beta, product.operation == Operation::adjoint);
  if (product.operation != Operation::plain) {
    return {values, 0, along, down, a.columns(), a.rows, taps, a.above, false, vectors};
  }
  const Index origin = (taps - 1) * down - a.below() * along;
  return {values, origin, along, along - down, a.rows, a.columns(), taps, a.below(), true, vectors};
}

/// For a band stored by diagonals, on either processor: neighbouring results read neighbouring weights.
template <class T>
struct DiagonalsProduct {
  Band<T> band;

  FF_HD void operator()(Index result) const {
    const Index start = result - band.shift;
    const Index first = start < 0 ? -start : 0, end = band.inputs - start < band.taps ? band.inputs - start : band.taps;
    T sum{};
    for (Index tap = first; tap < end; ++tap) {
      sum = multiply_add(*band.weight(result, tap), band.vectors.factor(start + tap), sum);
    }
    band.vectors.deliver(result, sum);
  }
};

/// For a band stored by columns. A block copies the weights of its results into shared memory, in the order in which
/// they lie, and its threads then share the results and, if there are more threads, the taps.
template <class T>
struct ColumnsProduct {
  static constexpr int threads = 256;
  static constexpr int blocks_per_multiprocessor = 4;

  Band<T> band;
  int tile_results = threads;  ///< A power of two.
  int tile_taps = 0;           ///< At most one more than that.

  explicit ColumnsProduct(const Band<T>& given) : band(given) {
    constexpr int most_bytes = 36 << 10;  // Several blocks then share a multiprocessor: some copy while others add.
    const auto taps = [&] { return divide_up(band.taps, divide_up<Index>(band.taps, tile_results + 1)); };
    while (tile_results * taps() * Index{sizeof(T)} > most_bytes) tile_results /= 2;
    tile_taps = static_cast<int>(taps());
  }

  [[nodiscard]] int shared_bytes() const { return (tile_results * pitch() + 2 * threads) * int{sizeof(T)}; }

  FF_DEVICE void operator()() const {
    const Index first = Index{block_index()} * tile_results;
    const int own = thread_index() & (tile_results - 1), slices = threads / tile_results;
    admit_next_kernel();
    await_earlier_kernel();
    T sum{};
    for (Index tap = 0; tap < band.taps; tap += tile_taps) {
      const int taps = band.taps - tap < tile_taps ? static_cast<int>(band.taps - tap) : tile_taps;
      stage(first, tap, taps);
      await_copies();
      sync_block();
      for (int k = thread_index() / tile_results; k < taps; k += slices) {
        sum = multiply_add(weights()[own * pitch() + k], conjugate_if(band.vectors.conjugates, inputs()[own + k]), sum);
      }
      sync_block();
    }
    if (slices > 1) {
      inputs()[thread_index()] = sum;
      sync_block();
      for (int slice = 1; slice < slices; ++slice) sum = sum + inputs()[own + slice * tile_results];
    }
    if (thread_index() < tile_results && first + own < band.results) band.vectors.deliver(first + own, sum);
  }

 private:
  /// Odd, so that the results fall in different banks.
  FF_HD int pitch() const { return tile_taps | 1; }
  FF_DEVICE static T* inputs() { return reinterpret_cast<T*>(shared_memory()); }
  FF_DEVICE static T* weights() { return inputs() + 2 * threads; }

  /// In a skewed band the weights form a parallelogram, whose two ragged ends are read as if they were one piece.
  FF_DEVICE void stage(Index first, Index first_tap, int taps) const {
    const Index start = first + first_tap - band.shift;
    constexpr Index beyond = Index{2} * threads;
    const auto within_tile = [](Index i) { return static_cast<int>(i < 0 ? 0 : (i < beyond ? i : beyond)); };
    const int low = within_tile(-start), high = within_tile(band.inputs - start),
              results = within_tile(band.results - first);
    for (int i = thread_index(); i < tile_results + taps - 1; i += threads) {
      const bool valid = i >= low && i < high;
      copy_async(inputs() + i, valid ? band.vectors.x + (start + i) : band.vectors.x, valid);
    }
    const int more_columns = threads / taps, more_rows = threads % taps;
    for (int column = thread_index() / taps, row = thread_index() % taps; column < tile_results;) {
      const int tap = band.skewed ? taps - 1 - row : row;
      const int result = band.skewed ? (column - tap) & (tile_results - 1) : column;
      const bool valid = result < results && result + tap >= low && result + tap < high;
      copy_async(weights() + result * pitch() + tap, valid ? band.weight(first + result, first_tap + tap) : band.values,
                 valid);
      column += more_columns, row += more_rows;
      if (row >= taps) ++column, row -= taps;
    }
  }
};

}  // namespace fieldfare::kernels::products
