#include "fieldfare/kernels/inverse/lapack.hpp"

#include "fieldfare/kernels/dense/blas.hpp"
#include "fieldfare/kernels/inverse/pivoting.hpp"

// lapacke.h takes its complex types from these.
#define lapack_complex_float fieldfare::kernels::KernelComplex<float>
#define lapack_complex_double fieldfare::kernels::KernelComplex<double>
#include <lapacke.h>

namespace fieldfare::kernels::inversion {
namespace {

CBLAS_TRANSPOSE blas_operation(bool transposed) { return transposed ? CblasTrans : CblasNoTrans; }

}  // namespace

template <class T>
void Lapack<T>::gemm(const Gemm<T>& product) {
  const auto& [m, n, k, alpha, a, b, beta, c, c_leading] = product;
  form_for<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
      CblasColMajor, blas_operation(a.transposed), blas_operation(b.transposed), m, n, k, blas_factor(alpha), a.values,
      a.leading, b.values, b.leading, blas_factor(beta), c, c_leading);
}

template <class T>
void Lapack<T>::getrf(int rows, int columns, T* matrix, int leading, int* exchanges) {
  form_for<T>(LAPACKE_sgetrf_work, LAPACKE_dgetrf_work, LAPACKE_cgetrf_work, LAPACKE_zgetrf_work)(
      LAPACK_COL_MAJOR, rows, columns, matrix, leading, exchanges);
}

template <class T>
void Lapack<T>::trsm(Triangle triangle, int order, const T* matrix, int leading, T* sides, int count,
                     int sides_leading) {
  const bool upper = triangle == Triangle::upper;
  const T one = from_real<T>(1);
  form_for<T>(cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm)(
      CblasColMajor, CblasLeft, upper ? CblasUpper : CblasLower, CblasNoTrans, upper ? CblasNonUnit : CblasUnit, order,
      count, blas_factor(one), matrix, leading, sides, sides_leading);
}

template <class T>
void Lapack<T>::trtri(Triangle triangle, int order, T* matrix, int leading) {
  const bool upper = triangle == Triangle::upper;
  form_for<T>(LAPACKE_strtri_work, LAPACKE_dtrtri_work, LAPACKE_ctrtri_work, LAPACKE_ztrtri_work)(
      LAPACK_COL_MAJOR, upper ? 'U' : 'L', upper ? 'N' : 'U', order, matrix, leading);
}

#define FF_LAPACK(T) template struct Lapack<T>
FF_FOR_EACH_KERNEL_SCALAR(FF_LAPACK);

}  // namespace fieldfare::kernels::inversion
