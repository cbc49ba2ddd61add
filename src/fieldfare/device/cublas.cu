#include <cublas_v2.h>

#include <complex>
#include <map>
#include <mutex>

#include "fieldfare/device/cublas.hpp"
#include "fieldfare/device/cuda_check.cuh"

namespace fieldfare {
namespace {

constexpr Index workspace_bytes = Index{32} << 20;  // What NVIDIA recommends for Hopper.

std::mutex idle_mutex;
std::multimap<int, cublasHandle_t> idle_handles;  // By the card's ordinal.

void check(cublasStatus_t status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS failed to ") + action + ": " +
                           FF_FUNCTION(Cublas::library(), cublasGetStatusString)(status) + ".");
}

cublasHandle_t borrow_handle(int ordinal) {
  const std::lock_guard lock(idle_mutex);
  if (const auto idle = idle_handles.extract(ordinal)) return idle.mapped();
  cuda::check(cudaSetDevice(ordinal), "start");
  cublasHandle_t handle = nullptr;
  check(FF_FUNCTION(Cublas::library(), cublasCreate)(&handle), "start");
  return handle;
}

auto gemm_of(float) { return FF_FUNCTION(Cublas::library(), cublasSgemm_64); }
auto gemm_of(double) { return FF_FUNCTION(Cublas::library(), cublasDgemm_64); }
auto gemm_of(cuComplex) { return FF_FUNCTION(Cublas::library(), cublasCgemm_64); }
auto gemm_of(cuDoubleComplex) { return FF_FUNCTION(Cublas::library(), cublasZgemm_64); }

float native(float value) { return value; }
double native(double value) { return value; }
cuComplex native(std::complex<float> value) { return {value.real(), value.imag()}; }
cuDoubleComplex native(std::complex<double> value) { return {value.real(), value.imag()}; }

cublasOperation_t operation(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

}  // namespace

const SharedLibrary& Cublas::library() {
  static const SharedLibrary library("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR));
  return library;
}

Cublas::Cublas(Stream& stream)
    : workspace_(stream, workspace_bytes, unset),
      handle_(borrow_handle(stream.device().ordinal()), {stream.device().ordinal()}) {
  check(FF_FUNCTION(library(), cublasSetStream)(handle(), stream.handle()), "take a stream");
  check(FF_FUNCTION(library(), cublasSetWorkspace)(handle(), workspace_.data(), workspace_bytes), "take a workspace");
}

void Cublas::keep_idle(int ordinal, cublasContext* handle) {
  const std::lock_guard lock(idle_mutex);
  idle_handles.emplace(ordinal, handle);
}

template <class T>
void Cublas::gemm(const Gemm<T>& product) const {
  using Native = decltype(native(T{}));
  static const auto multiply = gemm_of(Native{});
  const Native alpha = native(product.alpha), beta = native(product.beta);
  check(multiply(handle(), operation(product.a.transposed), operation(product.b.transposed), product.m, product.n,
                 product.k, &alpha, reinterpret_cast<const Native*>(product.a.values), product.a.leading,
                 reinterpret_cast<const Native*>(product.b.values), product.b.leading, &beta,
                 reinterpret_cast<Native*>(product.c), product.c_leading),
        "multiply matrices");
}

template void Cublas::gemm(const Gemm<float>&) const;
template void Cublas::gemm(const Gemm<double>&) const;
template void Cublas::gemm(const Gemm<std::complex<float>>&) const;
template void Cublas::gemm(const Gemm<std::complex<double>>&) const;

}  // namespace fieldfare
