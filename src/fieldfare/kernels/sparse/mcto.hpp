// The fast sparse product. docs/sparse.md describes the format.
#pragma once

#include "fieldfare/kernels/sparse/csr.hpp"
#include "fieldfare/kernels/sparse/layout.hpp"

namespace fieldfare::kernels {

/// y = alpha A x + beta u + gamma v, in the pass that reads the matrix. A term whose factor is zero is not read.
/// u and v have the size of y. Each may be y itself, or x. So the residual is `{.alpha = -1, .beta = 1, .u = b}`, and
/// a Jacobi sweep on a unit diagonal is `{.alpha = -w, .beta = w, .u = b, .gamma = 1, .v = x}`.
template <class T>
struct Ending {
  T alpha = 1;
  T beta = 0;
  Span<const T> u;
  T gamma = 0;
  Span<const T> v;
};

/// A sparse matrix of float, double or Complex, laid out for products on the device that it was built on.
/// It holds all that it needs, so the CSR matrix may go. Bad arguments throw std::invalid_argument.
template <class T>
class Mcto {
 public:
  Mcto() = default;
  /// Of any shape and any blocks. The matrix must be valid. It waits for the stream a few times.
  Mcto(Stream& stream, CsrView<const T> matrix);
  /// Uses the matrix up, which lowers the peak of memory by its columns.
  Mcto(Stream& stream, CsrMatrix<T>&& matrix);
  /// `scale` times the matrix, rounded to single precision. The scale is there to bring it into range.
  Mcto(Stream& stream, CsrView<const double> matrix, double scale)
    requires std::is_same_v<T, float>;

  /// In numbers, not blocks.
  [[nodiscard]] Index rows() const { return matrix_.pattern.rows * matrix_.pattern.side; }
  [[nodiscard]] Index columns() const { return columns_; }
  /// Of device memory. A product reads nearly all of them once.
  [[nodiscard]] Index bytes() const;

  /// For `count` vectors in one read of the matrix: number i of vector j lies at i * count + j. x and y do not overlap.
  /// The work is queued without waiting.
  void multiply(Stream& stream, Span<const T> x, Span<T> y, int count = 1, const Ending<T>& ending = {}) const;

 private:
  Index columns_ = 0;
  sparse::SlicedMatrix<InKernel<T>> matrix_;
};

}  // namespace fieldfare::kernels
