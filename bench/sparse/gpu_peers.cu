#include <cusparse.h>

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/device/launch.cuh"
#include "fieldfare/device/shared_library.hpp"
#include "sparse/cusparse.hpp"

namespace fieldfare::bench {
namespace {

/// Baskaran and Bordawekar's kernel: 16 lanes to a row, and a tree to add them.
template <class T>
struct CtoProduct {
  static constexpr int threads = 256;
  static constexpr int blocks_per_multiprocessor = 1;

  PaddedProduct<T> product;

  FF_DEVICE void operator()() const {
    const Index row = (Index{block_index()} * threads + thread_index()) / cto_lanes;
    const int lane = thread_index() % cto_lanes;
    const int* starts = product.matrix.starts;
    T sum = row < product.matrix.rows ? product.sum(starts[row] + lane, starts[row + 1], cto_lanes) : T{};
    FF_UNROLL for (int distance = cto_lanes / 2; distance > 0; distance /= 2) sum = sum + shuffle_xor(sum, distance);
    if (lane == 0 && row < product.matrix.rows) product.y[row] = sum;
  }
};

const SharedLibrary& library() {
  static const SharedLibrary cusparse("libcusparse.so." + std::to_string(CUSPARSE_VER_MAJOR));
  return cusparse;
}

void require_success(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error("cuSPARSE failed with status " + std::to_string(status));
}

#define FF_CUSPARSE(name, ...) require_success(FF_FUNCTION(library(), cusparse##name)(__VA_ARGS__))

template <class T>
class CusparseProduct {
 public:
  static constexpr auto type = kernels::form_for<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);

  /// Takes over the matrix's description.
  CusparseProduct(Stream& stream, cusparseSpMatDescr_t matrix, cusparseSpMVAlg_t algorithm, Index rows, const T* x,
                  T* y)
      : matrix_(matrix), algorithm_(algorithm) {
    FF_CUSPARSE(Create, &handle_);
    FF_CUSPARSE(SetStream, handle_, stream.handle());
    FF_CUSPARSE(CreateConstDnVec, &x_, rows, x, type);
    FF_CUSPARSE(CreateDnVec, &y_, rows, y, type);
    std::size_t bytes = 0;
    call(FF_FUNCTION(library(), cusparseSpMV_bufferSize), &bytes);
    workspace_ = {stream, static_cast<Index>(bytes) + 1, unset};
    if (algorithm != CUSPARSE_SPMV_SELL_ALG1) call(FF_FUNCTION(library(), cusparseSpMV_preprocess), workspace_.data());
  }
  ~CusparseProduct() {
    FF_FUNCTION(library(), cusparseDestroyDnVec)(x_);
    FF_FUNCTION(library(), cusparseDestroyDnVec)(y_);
    FF_FUNCTION(library(), cusparseDestroySpMat)(matrix_);
    FF_FUNCTION(library(), cusparseDestroy)(handle_);
  }

  void run() {
    static const auto routine = FF_FUNCTION(library(), cusparseSpMV);
    call(routine, workspace_.data());
  }

 private:
  void call(auto routine, auto last) {
    const T one{1}, zero{};
    require_success(
        routine(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, x_, &zero, y_, type, algorithm_, last));
  }

  cusparseSpMatDescr_t matrix_;
  cusparseSpMVAlg_t algorithm_;
  cusparseHandle_t handle_ = nullptr;
  cusparseConstDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
  Buffer<char> workspace_;
};

}  // namespace

template <class T>
void multiply_cto(Stream& stream, const PaddedProduct<T>& product) {
  const Index blocks = divide_up<Index>(product.matrix.rows * cto_lanes, CtoProduct<T>::threads);
  GpuLauncher{}(stream, {static_cast<int>(blocks)}, CtoProduct<T>{product});
}

template <class T>
std::function<void()> cusparse_csr(Stream& stream, kernels::CsrView<const T> matrix, const int* starts, const T* x,
                                   T* y) {
  const Index rows = matrix.shape.rows();
  cusparseSpMatDescr_t described = nullptr;
  FF_CUSPARSE(CreateCsr, &described, rows, rows, matrix.entries(), const_cast<int*>(starts),
              const_cast<int*>(matrix.columns.data()), const_cast<T*>(matrix.values.data()), CUSPARSE_INDEX_32I,
              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CusparseProduct<T>::type);
  const auto peer = std::make_shared<CusparseProduct<T>>(stream, described, CUSPARSE_SPMV_CSR_ALG1, rows, x, y);
  return [peer] { peer->run(); };
}

template <class T>
std::function<void()> cusparse_sliced_ell(Stream& stream, const PaddedProduct<T>& product, Index entries,
                                          Index stored) {
  const auto& [matrix, x, y] = product;
  cusparseSpMatDescr_t described = nullptr;
  FF_CUSPARSE(CreateSlicedEll, &described, matrix.rows, matrix.rows, entries, stored, matrix.slice_rows, matrix.starts,
              matrix.columns, matrix.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
              CusparseProduct<T>::type);
  const auto peer = std::make_shared<CusparseProduct<T>>(stream, described, CUSPARSE_SPMV_SELL_ALG1, matrix.rows, x, y);
  return [peer] { peer->run(); };
}

}  // namespace fieldfare::bench

using namespace fieldfare;
using namespace fieldfare::bench;
using kernels::InKernel;

#define FF_PEERS_OF(T)                                                                                              \
  FF_CUDA_KERNEL(PadRow<T>);                                                                                        \
  FF_CUDA_KERNEL(SlicedEllProduct<T>);                                                                              \
  template void bench::multiply_cto(Stream&, const PaddedProduct<T>&);                                              \
  template std::function<void()> bench::cusparse_csr(Stream&, kernels::CsrView<const T>, const int*, const T*, T*); \
  template std::function<void()> bench::cusparse_sliced_ell(Stream&, const PaddedProduct<T>&, Index, Index)

FF_PEERS_OF(float);
FF_PEERS_OF(double);
FF_PEERS_OF(InKernel<Complex>);
