#include <cublas_v2.h>

#include "fieldfare/device/shared_library.hpp"
#include "matvec/peer.hpp"

namespace fieldfare::bench {
namespace {

using namespace kernels;

/// Calls the form of the routine for T, whose numbers it takes as its own type of the same layout.
#define FF_CUBLAS(real, complex, ...)                                                                  \
  static const auto routine =                                                                          \
      form_for<T>(FF_FUNCTION(library(), cublasS##real), FF_FUNCTION(library(), cublasD##real),        \
                  FF_FUNCTION(library(), cublasC##complex), FF_FUNCTION(library(), cublasZ##complex)); \
  require_success(routine(handle_, __VA_ARGS__))

const SharedLibrary& library() {
  static const SharedLibrary cublas("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR));
  return cublas;
}

void require_success(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error("cuBLAS failed with status " + std::to_string(status));
}

template <class T>
class CublasProducts : public PeerProducts<T> {
 public:
  explicit CublasProducts(Stream& stream) {
    require_success(FF_FUNCTION(library(), cublasCreate)(&handle_));
    require_success(FF_FUNCTION(library(), cublasSetStream)(handle_, stream.handle()));
    // Its symmetric product is faster with them, though its bits then vary.
    require_success(FF_FUNCTION(library(), cublasSetAtomicsMode)(handle_, CUBLAS_ATOMICS_ALLOWED));
  }
  ~CublasProducts() override { FF_FUNCTION(library(), cublasDestroy)(handle_); }

  void dense(const StridedMatrices<T>& a, bool transposed, const T* x, T* y) const override {
    const Index rows = a.first.rows(), columns = a.first.columns();
    if (a.count == 1) {
      FF_CUBLAS(gemv, gemv, operation(transposed), rows, columns, in(&one_), in(a.first.data()), a.first.leading(),
                in(x), 1, in(&zero_), out(y), 1);
    } else {
      FF_CUBLAS(gemvStridedBatched, gemvStridedBatched, operation(transposed), rows, columns, in(&one_),
                in(a.first.data()), a.first.leading(), a.stride, in(x), 1, transposed ? rows : columns, in(&zero_),
                out(y), 1, transposed ? columns : rows, a.count);
    }
  }
  void banded(const BandedMatrix<T>& a, bool transposed, const T* x, T* y) const override {
    FF_CUBLAS(gbmv, gbmv, operation(transposed), a.rows, a.columns(), a.below(), a.above, in(&one_), in(a.band.data()),
              a.band.leading(), in(x), 1, in(&zero_), out(y), 1);
  }
  void symmetric(const MatrixView<const T>& a, const T* x, T* y) const override {
    FF_CUBLAS(symv, hemv, CUBLAS_FILL_MODE_LOWER, a.rows(), in(&one_), in(a.data()), a.leading(), in(x), 1, in(&zero_),
              out(y), 1);
  }

 private:
  using Number = decltype(form_for<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

  static const Number* in(const T* values) { return reinterpret_cast<const Number*>(values); }
  static Number* out(T* values) { return reinterpret_cast<Number*>(values); }
  static cublasOperation_t operation(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

  alignas(Number) T one_ = 1, zero_ = 0;
  cublasHandle_t handle_ = nullptr;
};

}  // namespace

template <class T>
std::unique_ptr<PeerProducts<T>> make_cublas_products(Stream& stream) {
  return std::make_unique<CublasProducts<T>>(stream);
}

#define FF_PEER(T) template std::unique_ptr<PeerProducts<T>> make_cublas_products(Stream&)
FF_FOR_EACH_SCALAR(FF_PEER);

}  // namespace fieldfare::bench
