// The products on a CPU, by OpenBLAS. Arguments have been checked, and no matrix is empty.
#pragma once

#include "fieldfare/kernels/dense/blas.hpp"
#include "fieldfare/kernels/matvec/matvec.hpp"

// The product with a complex symmetric matrix belongs to LAPACK, and has no C interface.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
using SymmetricProduct = void(const char* triangle, const blasint* order, const void* alpha, const void* a,
                              const blasint* leading, const void* x, const blasint* x_step, const void* beta, void* y,
                              const blasint* y_step, std::size_t triangle_length);
SymmetricProduct ssymv_, dsymv_, csymv_, zsymv_;
}
// NOLINTEND(readability-identifier-naming)

namespace fieldfare::kernels::products {

template <class T>
class CpuProducts {
 public:
  explicit CpuProducts(const Device& device) : threads_(device.threads()), blas_threads_(device) {}

  void dense(const StridedMatrices<T>& a, const T* x, T* y, const Product<T>& product) const {
    const MatrixView<const T>& one = a.first;
    const blasint rows = blas_size(one.rows()), columns = blas_size(one.columns()), leading = blas_size(one.leading());
    const auto [inputs, results] =
        product.operation == Operation::plain ? std::pair(columns, rows) : std::pair(rows, columns);
    const auto multiply = [&](Index i) {
      gemv(order_of(one), operation_of(product), rows, columns, blas_factor(product.alpha), one.data() + i * a.stride,
           leading, x + i * inputs, 1, blas_factor(product.beta), y + i * results, 1);
    };
    if (a.count < threads_ || a.count == 1) {
      for (Index i = 0; i < a.count; ++i) multiply(i);
      return;
    }
#pragma omp parallel for num_threads(threads_)
    for (Index i = 0; i < a.count; ++i) multiply(i);
  }

  /// Panel by panel, so that the second product finds the matrix in the cache.
  void pair(const MatrixView<const T>& a, const T* x, T* ax, const T* y, T* aty, Operation operation) const {
    constexpr Index panel_bytes_per_thread = 2 << 20, least_side = 16;
    const bool by_rows = a.order() == Order::row_major;
    const Index numbers = panel_bytes_per_thread * threads_ / Index{sizeof(T)};
    const Index length = std::min(a.line_length(), numbers / least_side), lines = numbers / length;
    const auto [rows, columns] = by_rows ? std::pair(lines, length) : std::pair(length, lines);
    for (Index i = 0; i < a.rows(); i += rows) {
      for (Index j = 0; j < a.columns(); j += columns) {
        const T* corner = &a(i, j);
        const MatrixView<const T> panel({corner, a.values().size() - (corner - a.data())}, std::min(rows, a.rows() - i),
                                        std::min(columns, a.columns() - j), a.order(), a.leading());
        dense({panel}, x + j, ax + i, {.beta = T(j == 0 ? 0 : 1)});
        dense({panel}, y + i, aty + j, {.operation = operation, .beta = T(i == 0 ? 0 : 1)});
      }
    }
  }

  void symmetric(const SymmetricMatrix<T>& a, const T* x, T* y, T alpha, T beta) const {
    const blasint order = blas_size(a.values.rows()), leading = blas_size(a.values.leading()), step = 1;
    const bool lower = a.triangle == Triangle::lower;
    if constexpr (is_complex<T>) {
      if (a.hermitian) {
        return form_for<T>(nullptr, nullptr, cblas_chemv, cblas_zhemv)(order_of(a.values),
                                                                       lower ? CblasLower : CblasUpper, order, &alpha,
                                                                       a.values.data(), leading, x, 1, &beta, y, 1);
      }
    }
    const char* triangle = lower == (a.values.order() == Order::column_major) ? "L" : "U";
    form_for<T>(ssymv_, dsymv_, csymv_, zsymv_)(triangle, &order, &alpha, a.values.data(), &leading, x, &step, &beta, y,
                                                &step, 1);
  }

  void banded_by_columns(const BandedMatrix<T>& a, const T* x, T* y, const Product<T>& product) const {
    form_for<T>(cblas_sgbmv, cblas_dgbmv, cblas_cgbmv, cblas_zgbmv)(
        CblasColMajor, operation_of(product), blas_size(a.rows), blas_size(a.columns()), blas_size(a.below()),
        blas_size(a.above), blas_factor(product.alpha), a.band.data(), blas_size(a.band.leading()), x, 1,
        blas_factor(product.beta), y, 1);
  }

 private:
  static constexpr auto gemv = form_for<T>(cblas_sgemv, cblas_dgemv, cblas_cgemv, cblas_zgemv);

  static CBLAS_ORDER order_of(const MatrixView<const T>& a) {
    return a.order() == Order::column_major ? CblasColMajor : CblasRowMajor;
  }
  static CBLAS_TRANSPOSE operation_of(const Product<T>& product) {
    if (product.operation == Operation::plain) return CblasNoTrans;
    return product.operation == Operation::adjoint ? CblasConjTrans : CblasTrans;
  }

  int threads_;
  BlasThreads blas_threads_;
};

}  // namespace fieldfare::kernels::products
