// Whole inversions on the CPU.
#pragma once

#include "fieldfare/kernels/inverse/batch.hpp"

namespace fieldfare::kernels::inversion {

/// Up to this order, plain loops beat LAPACK.
inline constexpr int largest_unblocked_order = 80;

/// Gauss-Jordan, a column at a time. The matrix is column-major.
template <class T>
InverseReport invert_unblocked(const Square<const T>& matrix, const Square<T>& inverse);

/// LAPACK's LU factors, then triangular solves. The matrix is column-major, and the order is at least one.
template <class T>
InverseReport invert_by_lapack(const Device& device, const Square<const T>& matrix, const Square<T>& inverse);

/// Each thread takes whole matrices.
template <class T>
void invert_batch_on_host(const Device& device, const Batch<T>& batch);

}  // namespace fieldfare::kernels::inversion
