#include "fieldfare/kernels/inverse/host.hpp"

#include <functional>
#include <utility>

#include "fieldfare/device/instruction_set.hpp"
#include "fieldfare/kernels/dense/blas.hpp"
#include "fieldfare/kernels/inverse/lapack.hpp"

namespace fieldfare::kernels::inversion {
namespace {

/// Of a matrix in working memory.
template <class T>
FF_HD double one_norm(const T* matrix, int order, Index leading) {
  RealOf<T> norm = 0;
  for (int column = 0; column < order; ++column) {
    RealOf<T> sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int row = 0; row < order; ++row) sum += magnitude(matrix[row + column * leading]);
    norm = larger_norm(norm, sum);
  }
  return norm;
}

template <class T>
FF_HD void get_column(const Square<const T>& matrix, int column, T* to) {
  std::memcpy(to, static_cast<const void*>(matrix.values + column * matrix.column_step), matrix.order * sizeof(T));
}

template <class T>
FF_HD void set_column(const Square<T>& matrix, int column, const T* from) {
  if (matrix.row_step == 1) {
    std::memcpy(static_cast<void*>(matrix.values + column * matrix.column_step), from, matrix.order * sizeof(T));
  } else {
    for (int row = 0; row < matrix.order; ++row) matrix.set(row, column, from[row]);
  }
}

template <class T>
InverseReport mark_singular(const Square<T>& inverse, int pivot) {
  for (int column = 0; column < inverse.order; ++column) {
    for (int row = 0; row < inverse.order; ++row) inverse.set(row, column, not_a_number<T>());
  }
  return singular_report(pivot);
}

/// Gauss-Jordan, with columns padded to runs of `kRun` rows, each of which is a few vector instructions.
template <class T, int kRun>
struct InvertUnblocked {
  static constexpr int most = largest_unblocked_order<T>;

  FF_HD static void run(const Square<const T>& matrix, const Square<T>& inverse, InverseReport* report) {
    const int order = matrix.order, rows = divide_up(order, kRun) * kRun;
    alignas(cache_line) T work[most * most];
    int origins[most];
    for (int column = 0; column < order; ++column) {
      std::fill_n(work + (column + 1) * rows - kRun, kRun, T{});
      get_column(matrix, column, work + column * rows);
      origins[column] = column;
    }
    const double norm = one_norm(work, order, rows);
    for (int step = 0; step < order; ++step) {
      const T* leader = work + step * rows;
      const int row = find_pivot(leader, step, order);
      const T scale = reciprocal(leader[row]);
      if (!is_usable(scale)) {
        *report = mark_singular(inverse, step);
        return;
      }
      std::swap(origins[step], origins[row]);
      take_step(work, order, rows, step, row, scale);
    }
    for (int column = 0; column < order; ++column) set_column(inverse, origins[column], work + column * rows);
    *report = regular_report(norm, one_norm(work, order, rows));
  }

  FF_HD static int find_pivot(const T* column, int from, int to) {
    int best = from;
    RealOf<T> largest = 0;
    for (int row = from; row < to; ++row) {
      best = magnitude(column[row]) > largest ? row : best;
      largest = std::max(largest, magnitude(column[row]));
    }
    return best;
  }

  FF_HD static void take_step(T* work, int order, int rows, int step, int row, T scale) {
    T* leader = work + step * rows;
    T pivot_row[most];
    for (int column = 0; column < order; ++column) {
      pivot_row[column] = std::exchange(work[row + column * rows], work[step + column * rows]);
      work[step + column * rows] = {};
    }
    leader[step] = from_real<T>(-1);
    pivot_row[step] = from_real<T>(1);
    for (int top = 0; top < rows; top += kRun) {
      T multipliers[kRun];
#pragma GCC unroll 16
      for (int i = 0; i < kRun; ++i) multipliers[i] = std::exchange(leader[top + i], T{}) * -scale;
      for (int column = 0; column < order; ++column) {
        T* entries = work + top + column * rows;
        const T factor = pivot_row[column];
#pragma GCC unroll 16
        for (int i = 0; i < kRun; ++i) entries[i] = multiply_add(multipliers[i], factor, entries[i]);
      }
    }
  }
};

template <class T, int kRun>
InverseReport invert_by_runs(const Square<const T>& matrix, const Square<T>& inverse) {
  static const bool has_avx2 = supported_instruction_sets().back() >= InstructionSet::avx2;
  InverseReport report;
  if (has_avx2) {
    CpuLauncher<InstructionSet::avx2>::run<InvertUnblocked<T, kRun>>(matrix, inverse, &report);
  } else {
    CpuLauncher<InstructionSet::baseline>::run<InvertUnblocked<T, kRun>>(matrix, inverse, &report);
  }
  return report;
}

/// Whether LAPACK can work in the inverse's own memory, without spoiling a part of the matrix that is still unread.
template <class T>
bool can_work_in(const Square<T>& inverse, const Square<const T>& matrix) {
  const auto end_of = [](const auto& square) {
    return square.values + (square.order - 1) * square.column_step + square.order;
  };
  const bool same = inverse.values == matrix.values && inverse.column_step == matrix.column_step;
  const bool apart =
      std::less_equal{}(end_of(matrix), inverse.values) || std::less_equal{}(end_of(inverse), matrix.values);
  return inverse.row_step == 1 && (same || apart) && std::in_range<int>(inverse.column_step) &&
         reinterpret_cast<std::uintptr_t>(inverse.values) % alignof(T) == 0;
}

}  // namespace

template <class T>
InverseReport invert_unblocked(const Square<const T>& matrix, const Square<T>& inverse) {
  FF_ASSERT(matrix.order <= largest_unblocked_order<T>);
  if (matrix.order <= 12) return invert_by_runs<T, 4>(matrix, inverse);
  return invert_by_runs<T, smaller(16, 128 / sizeof(T))>(matrix, inverse);
}

template <class T>
InverseReport invert_by_lapack(const Square<const T>& matrix, const Square<T>& inverse) {
  const int order = matrix.order;
  const auto room = can_work_in(inverse, matrix) ? nullptr : std::make_unique_for_overwrite<T[]>(Index{order} * order);
  T* work = room ? room.get() : inverse.values;
  const Index leading = room ? order : inverse.column_step;
  for (int column = 0; column < order && work != matrix.values; ++column)
    get_column(matrix, column, work + column * leading);
  const double norm = one_norm(work, order, leading);
  std::vector<int> exchanges(order);
  Lapack<T>::getrf(order, order, work, leading, exchanges.data());
  for (int step = 0; step < order; ++step) {
    if (!is_usable(reciprocal(work[step + step * leading]))) return mark_singular(inverse, step);
  }
  Lapack<T>::getri(order, work, leading, exchanges.data());
  for (int column = 0; column < order && room; ++column) set_column(inverse, column, work + column * leading);
  return regular_report(norm, one_norm(work, order, leading));
}

template <class T>
void invert_batch_on_host(const Device& device, const Batch<T>& batch) {
  const BlasThreads threads(device);
  const int chunk = divide_up(4096, std::clamp(batch.order, 1, 64) * std::max(batch.order, 1));
#pragma omp parallel for schedule(dynamic, chunk) if (batch.count > 1)
  for (Index i = 0; i < batch.count; ++i) {
    const auto item = batch[i];
    const auto invert = item.order <= largest_unblocked_order<T> ? invert_unblocked<T> : invert_by_lapack<T>;
    *item.report = invert({item.matrix, item.order, 1, item.leading}, {item.inverse, item.order, 1, item.leading});
  }
}

#define FF_HOST_INVERSIONS(T)                                                        \
  template InverseReport invert_unblocked(const Square<const T>&, const Square<T>&); \
  template InverseReport invert_by_lapack(const Square<const T>&, const Square<T>&); \
  template void invert_batch_on_host(const Device&, const Batch<T>&)
FF_FOR_EACH_KERNEL_SCALAR(FF_HOST_INVERSIONS);

}  // namespace fieldfare::kernels::inversion
