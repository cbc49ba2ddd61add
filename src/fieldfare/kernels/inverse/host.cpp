#include "fieldfare/kernels/inverse/host.hpp"

#include <functional>
#include <numeric>
#include <utility>

#include "fieldfare/kernels/dense/blas.hpp"
#include "fieldfare/kernels/inverse/lapack.hpp"

namespace fieldfare::kernels::inversion {
namespace {

/// Copies a matrix and gives its norm. Column k goes to `target(k)`.
template <class From, class T>
double copy_measuring(const Square<From>& from, const Square<T>& to, auto target) {
  RealOf<T> norm = 0;
  for (int column = 0; column < from.order; ++column) {
    RealOf<T> sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int row = 0; row < from.order; ++row) {
      const T value = from.get(row, column);
      to.set(row, target(column), value);
      sum += magnitude(value);
    }
    norm = larger_norm(norm, sum);
  }
  return norm;
}

template <class T>
InverseReport mark_singular(const Square<T>& inverse, int pivot) {
  for (int column = 0; column < inverse.order; ++column) {
    for (int row = 0; row < inverse.order; ++row) inverse.set(row, column, not_a_number<T>());
  }
  return singular_report(pivot);
}

/// With columns padded to a fixed length, so that their loops unroll into vector instructions.
template <int kRows, class T>
InverseReport invert_padded(const Square<const T>& matrix, const Square<T>& inverse) {
  const int order = matrix.order;
  T columns[kRows][kRows];
  int origins[kRows];
  const Square<T> work{columns[0], order, 1, kRows};
  for (int column = 0; column < order; ++column) std::ranges::fill(columns[column], T{});
  std::ranges::iota(origins, 0);
  const double norm = copy_measuring(matrix, work, std::identity{});
  for (int step = 0; step < order; ++step) {
    T* leader = columns[step];
    const int row = std::ranges::max_element(leader + step, leader + order, {}, magnitude<T>) - leader;
    const T scale = reciprocal(leader[row]);
    if (!is_usable(scale)) return mark_singular(inverse, step);
    std::swap(origins[step], origins[row]);
    T pivot_row[kRows], multipliers[kRows];
    for (int column = 0; column < order; ++column) {
      pivot_row[column] = std::exchange(columns[column][row], columns[column][step]);
      columns[column][step] = {};
    }
    for (int i = 0; i < kRows; ++i) multipliers[i] = -std::exchange(leader[i], T{}) * scale;
    multipliers[step] = scale;
    pivot_row[step] = from_real<T>(1);
    for (int column = 0; column < order; ++column) {
#pragma GCC unroll 16
      for (int i = 0; i < kRows; ++i) {
        columns[column][i] = multiply_add(multipliers[i], pivot_row[column], columns[column][i]);
      }
    }
  }
  return regular_report(norm, copy_measuring(work, inverse, [&](int column) { return origins[column]; }));
}

}  // namespace

template <class T>
InverseReport invert_unblocked(const Square<const T>& matrix, const Square<T>& inverse) {
  FF_ASSERT(matrix.order <= largest_unblocked_order);
  if (matrix.order <= 4) return invert_padded<4>(matrix, inverse);
  if (matrix.order <= 8) return invert_padded<8>(matrix, inverse);
  if (matrix.order <= 16) return invert_padded<16>(matrix, inverse);
  return invert_padded<largest_unblocked_order>(matrix, inverse);
}

template <class T>
InverseReport invert_by_lapack(const Square<const T>& matrix, const Square<T>& inverse) {
  const int order = matrix.order;
  const auto room = std::make_unique_for_overwrite<T[]>(Index{order} * order);
  const Square<T> work{room.get(), order, 1, order};
  const double norm = copy_measuring(matrix, work, std::identity{});
  std::vector<int> exchanges(order);
  Lapack<T>::getrf(order, order, work.values, order, exchanges.data());
  for (int step = 0; step < order; ++step) {
    if (!is_usable(reciprocal(work.get(step, step)))) return mark_singular(inverse, step);
  }
  Lapack<T>::getri(order, work.values, order, exchanges.data());
  return regular_report(norm, copy_measuring(work, inverse, std::identity{}));
}

template <class T>
void invert_batch_on_host(const Device& device, const Batch<T>& batch) {
  const BlasThreads threads(device);
  const int chunk = divide_up(4096, std::clamp(batch.order, 1, 64) * std::max(batch.order, 1));
#pragma omp parallel for schedule(dynamic, chunk) if (batch.count > 1)
  for (Index i = 0; i < batch.count; ++i) {
    const auto item = batch[i];
    const auto invert = item.order <= largest_unblocked_order ? invert_unblocked<T> : invert_by_lapack<T>;
    *item.report = invert({item.matrix, item.order, 1, item.leading}, {item.inverse, item.order, 1, item.leading});
  }
}

#define FF_HOST_INVERSIONS(T)                                                        \
  template InverseReport invert_unblocked(const Square<const T>&, const Square<T>&); \
  template InverseReport invert_by_lapack(const Square<const T>&, const Square<T>&); \
  template void invert_batch_on_host(const Device&, const Batch<T>&)
FF_FOR_EACH_KERNEL_SCALAR(FF_HOST_INVERSIONS);

}  // namespace fieldfare::kernels::inversion
