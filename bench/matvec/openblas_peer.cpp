#include "fieldfare/kernels/dense/blas.hpp"
#include "matvec/peer.hpp"

namespace fieldfare::bench {
namespace {

using namespace kernels;

template <class T>
class OpenblasProducts : public PeerProducts<T> {
 public:
  explicit OpenblasProducts(const Device& device) : threads_(device) {}

  void dense(const StridedMatrices<T>& a, bool transposed, const T* x, T* y) const override {
    const Index rows = a.first.rows(), columns = a.first.columns();
    const auto multiply = [&](Index i) {
      form_for<T>(cblas_sgemv, cblas_dgemv, cblas_cgemv, cblas_zgemv)(
          CblasColMajor, operation(transposed), rows, columns, blas_factor(one_), a.first.data() + i * a.stride,
          a.first.leading(), x + i * (transposed ? rows : columns), 1, blas_factor(zero_),
          y + i * (transposed ? columns : rows), 1);
    };
    if (a.count == 1) return multiply(0);
#pragma omp parallel for
    for (Index i = 0; i < a.count; ++i) multiply(i);
  }
  void banded(const BandedMatrix<T>& a, bool transposed, const T* x, T* y) const override {
    form_for<T>(cblas_sgbmv, cblas_dgbmv, cblas_cgbmv, cblas_zgbmv)(
        CblasColMajor, operation(transposed), a.rows, a.columns(), a.below(), a.above, blas_factor(one_), a.band.data(),
        a.band.leading(), x, 1, blas_factor(zero_), y, 1);
  }
  void symmetric(const MatrixView<const T>& a, const T* x, T* y) const override {
    form_for<T>(cblas_ssymv, cblas_dsymv, cblas_chemv, cblas_zhemv)(
        CblasColMajor, CblasLower, a.rows(), blas_factor(one_), a.data(), a.leading(), x, 1, blas_factor(zero_), y, 1);
  }

 private:
  static CBLAS_TRANSPOSE operation(bool transposed) { return transposed ? CblasTrans : CblasNoTrans; }

  BlasThreads threads_;
  T one_ = 1, zero_ = 0;
};

}  // namespace

template <class T>
std::unique_ptr<PeerProducts<T>> make_openblas_products(const Device& device) {
  return std::make_unique<OpenblasProducts<T>>(device);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FF_PEER(T) template std::unique_ptr<PeerProducts<T>> make_openblas_products(const Device&)
FF_FOR_EACH_SCALAR(FF_PEER);

}  // namespace fieldfare::bench
