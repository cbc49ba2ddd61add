// What inversion asks of OpenBLAS, for each scalar type as kernels hold it. Matrices are column-major.
#pragma once

#include "fieldfare/device/cublas.hpp"
#include "fieldfare/kernels/dense/scalar.hpp"

namespace fieldfare::kernels::inversion {

enum class Triangle { unit_lower, upper };

template <class T>
struct Lapack {
  static void gemm(const Gemm<T>& product);
  /// P A = L U in place. Step k exchanged rows k and `exchanges[k] - 1`.
  static void getrf(int rows, int columns, T* matrix, int leading, int* exchanges);
  /// Multiplies `sides` from the left by the inverse of a triangle.
  static void trsm(Triangle triangle, int order, const T* matrix, int leading, T* sides, int count, int sides_leading);
  static void trtri(Triangle triangle, int order, T* matrix, int leading);
};

}  // namespace fieldfare::kernels::inversion
