#include "fieldfare/kernels/inverse/host.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "fieldfare/device/instruction_set.hpp"
#include "fieldfare/kernels/dense/blas.hpp"
#include "fieldfare/kernels/inverse/lapack.hpp"

namespace fieldfare::kernels::inversion {
namespace {

/// Of a matrix in working memory.
template <class T>
FF_HD double one_norm(const T* matrix, int order, int columns, Index leading) {
  RealOf<T> norm = 0;
  for (int column = 0; column < columns; ++column) {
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
  static constexpr int most = largest_unblocked_order;

  FF_HD static void run(const Square<const T>& matrix, const Square<T>& inverse, InverseReport* report) {
    const int order = matrix.order, rows = divide_up(order, kRun) * kRun;
    alignas(cache_line) T work[most * most];
    int origins[most];
    for (int column = 0; column < order; ++column) {
      std::fill_n(work + (column + 1) * rows - kRun, kRun, T{});
      get_column(matrix, column, work + column * rows);
      origins[column] = column;
    }
    const double norm = one_norm(work, order, order, rows);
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
    *report = regular_report(norm, one_norm(work, order, order, rows));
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

/// Stores U^-1 L^-1, with column k as column `origins[k]`, and gives its norm. Each thread solves for whole blocks of
/// columns, skipping the zeros above their diagonal: the work of getri, but without its many meetings of threads.
template <class T>
double solve_for_identity(Stream& stream, const T* factors, const std::vector<int>& origins, const Square<T>& inverse) {
  const int threads = stream.device().threads();
  // Enough blocks to balance the threads, and to skip most of the zeros.
  const int order = inverse.order, width = std::min(divide_up(order, 16 * std::max(6, 4 * threads)) * 16, 384);
  const int blocks = divide_up(order, width), team = std::min(threads, blocks);
  Buffer<T> room(stream, Index{team} * width * order, unset);
  std::vector<double> norms(blocks);
#pragma omp parallel for num_threads(team) schedule(dynamic)
  for (int block = 0; block < blocks; ++block) {
    const Index first = Index{block} * width, count = std::min<Index>(width, order - first);
    T* sides = room.data() + Index{omp_get_thread_num()} * width * order;
    std::fill_n(sides, count * order, T{});
    for (Index k = 0; k < count; ++k) sides[first + k * (order + 1)] = from_real<T>(1);
    Lapack<T>::trsm(Triangle::unit_lower, order - first, factors + first * (order + 1), order, sides + first, count,
                    order);
    Lapack<T>::trsm(Triangle::upper, order, factors, order, sides, count, order);
    for (Index k = 0; k < count; ++k) set_column(inverse, origins[first + k], sides + k * order);
    norms[block] = one_norm(sides, order, count, order);
  }
  return std::ranges::fold_left(norms, 0.0, [](double a, double b) { return larger_norm(a, b); });
}

}  // namespace

template <class T>
InverseReport invert_unblocked(const Square<const T>& matrix, const Square<T>& inverse) {
  FF_ASSERT(matrix.order <= largest_unblocked_order);
  if (matrix.order <= 12) return invert_by_runs<T, 4>(matrix, inverse);
  return invert_by_runs<T, smaller(16, 128 / sizeof(T))>(matrix, inverse);
}

template <class T>
InverseReport invert_by_lapack(const Device& device, const Square<const T>& matrix, const Square<T>& inverse) {
  const int order = matrix.order;
  Stream stream(order < 200 ? Device::cpu(1) : device);  // Threads would cost more than they save.
  const BlasThreads threads(stream.device());
  Buffer<T> factors(stream, Index{order} * order, unset);
  double norm = 0;
  for (int column = 0; column < order; ++column) {
    T* copy = factors.data() + Index{column} * order;
    get_column(matrix, column, copy);
    norm = larger_norm(norm, one_norm(copy, order, 1, order));
  }
  std::vector<int> exchanges(order), origins(order);
  Lapack<T>::getrf(order, order, factors.data(), order, exchanges.data());
  std::ranges::iota(origins, 0);
  for (int step = 0; step < order; ++step) {
    if (!is_usable(reciprocal(factors.data()[step * Index{order + 1}]))) return mark_singular(inverse, step);
    std::swap(origins[step], origins[exchanges[step] - 1]);
  }
  return regular_report(norm, solve_for_identity(stream, factors.data(), origins, inverse));
}

template <class T>
void invert_batch_on_host(const Device& device, const Batch<T>& batch) {
  const Device for_one = batch.count > 1 ? Device::cpu(1) : device;
  const int chunk = divide_up(4096, std::clamp(batch.order, 1, 64) * std::max(batch.order, 1));
#pragma omp parallel for num_threads(device.threads()) schedule(dynamic, chunk) if (batch.count > 1)
  for (Index i = 0; i < batch.count; ++i) {
    const auto item = batch[i];
    const Square<const T> matrix{item.matrix, item.order, 1, item.leading};
    const Square<T> inverse{item.inverse, item.order, 1, item.leading};
    *item.report = item.order <= largest_unblocked_order ? invert_unblocked(matrix, inverse)
                                                         : invert_by_lapack(for_one, matrix, inverse);
  }
}

#define FF_HOST_INVERSIONS(T)                                                                       \
  template InverseReport invert_unblocked(const Square<const T>&, const Square<T>&);                \
  template InverseReport invert_by_lapack(const Device&, const Square<const T>&, const Square<T>&); \
  template void invert_batch_on_host(const Device&, const Batch<T>&)
FF_FOR_EACH_KERNEL_SCALAR(FF_HOST_INVERSIONS);

}  // namespace fieldfare::kernels::inversion
