// Products of a matrix and a vector. All memory is on the stream's device, and the work is queued on the stream.
// Sizes that do not match, or a result that overlaps an input, throw std::invalid_argument.
#pragma once

#include "fieldfare/device/stream.hpp"
#include "fieldfare/kernels/dense/matrix_view.hpp"

namespace fieldfare::kernels {

enum class Operation { plain, transpose, adjoint };

/// y = alpha op(A) x + beta y. If beta is zero, y is not read.
template <class T>
struct Product {
  Operation operation = Operation::plain;
  T alpha = 1;
  T beta = 0;
};

enum class Triangle { lower, upper };

/// A square matrix of which only one triangle is read.
template <class T>
struct SymmetricMatrix {
  MatrixView<const T> values;
  Triangle triangle = Triangle::lower;
  bool hermitian = false;
};

/// Entry (i, j) is `band(above + i - j, j)`. A band in column-major order is LAPACK's form, and one in row-major order
/// is stored by diagonals. Its corners, which lie outside the matrix, are not read.
template <class T>
struct BandedMatrix {
  MatrixView<const T> band;
  Index rows = 0;
  Index above = 0;  ///< The diagonals above the main one.

  [[nodiscard]] Index columns() const { return band.columns(); }
  [[nodiscard]] Index below() const { return band.rows() - above - 1; }
};

/// Matrices of one shape, `stride` numbers apart within the values of the first.
template <class T>
struct StridedMatrices {
  MatrixView<const T> first;
  Index count = 1;
  Index stride = 0;
};

/// The type of the result decides T, so that the other arguments may convert.
template <class T>
using Given = std::type_identity_t<T>;

template <Scalar T>
void matvec(Stream& stream, Given<MatrixView<const T>> a, Given<Span<const T>> x, Span<T> y,
            Given<Product<T>> product = {});

/// The vectors of each side lie end to end.
template <Scalar T>
void matvec_batched(Stream& stream, Given<StridedMatrices<T>> a, Given<Span<const T>> x, Span<T> y,
                    Given<Product<T>> product = {});

/// y = alpha A x + beta y
template <Scalar T>
void matvec_symmetric(Stream& stream, Given<SymmetricMatrix<T>> a, Given<Span<const T>> x, Span<T> y,
                      Given<T> alpha = 1, Given<T> beta = 0);

template <Scalar T>
void matvec_banded(Stream& stream, Given<BandedMatrix<T>> a, Given<Span<const T>> x, Span<T> y,
                   Given<Product<T>> product = {});

/// `ax` = A x and `aty` = op(A) y, in one read of A. The operation is the transpose or the adjoint.
template <Scalar T>
void matvec_pair(Stream& stream, Given<MatrixView<const T>> a, Given<Span<const T>> x, Span<T> ax,
                 Given<Span<const T>> y, Span<T> aty, Operation operation = Operation::transpose);

}  // namespace fieldfare::kernels
