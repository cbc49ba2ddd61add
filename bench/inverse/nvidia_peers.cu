#include <cublas_v2.h>
#include <cusolverDn.h>

#include "fieldfare/device/cublas.hpp"
#include "fieldfare/device/launch.hpp"
#include "peers.hpp"
#include "probes.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

template <class T>
using Native = decltype(kernels::form_for<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

/// The library's routine for T.
#define FF_ROUTINE(library, prefix, name)                                                            \
  kernels::form_for<T>(FF_FUNCTION(library, prefix##S##name), FF_FUNCTION(library, prefix##D##name), \
                       FF_FUNCTION(library, prefix##C##name), FF_FUNCTION(library, prefix##Z##name))

void succeed(int status) {
  if (status != 0) throw std::runtime_error("the peer failed with status " + std::to_string(status));
}

const SharedLibrary& solver_library() {
  static const SharedLibrary library("libcusolver.so." + std::to_string(CUSOLVER_VER_MAJOR));
  return library;
}

template <class T>
Buffer<Native<T>*> addresses(Stream& stream, T* first, Index order, Index count) {
  std::vector<Native<T>*> all(count);
  for (Index i = 0; i < count; ++i) all[i] = reinterpret_cast<Native<T>*>(first + i * order * order);
  return {stream, all};
}

}  // namespace

template <class T>
Peer InversePeers<T>::cusolver() const {
  const SharedLibrary& library = solver_library();
  cusolverDnHandle_t handle = nullptr;
  succeed(FF_FUNCTION(library, cusolverDnCreate)(&handle));
  const std::unique_ptr<cusolverDnContext, decltype(&cusolverDnDestroy)> owner(handle,
                                                                               FF_FUNCTION(library, cusolverDnDestroy));
  succeed(FF_FUNCTION(library, cusolverDnSetStream)(handle, stream.handle()));
  const auto getrf = FF_ROUTINE(library, cusolverDn, getrf);
  const auto getrs = FF_ROUTINE(library, cusolverDn, getrs);
  Buffer<Native<T>> factors(stream, matrices.size(), unset);
  int work_size = 0;
  succeed(FF_ROUTINE(library, cusolverDn, getrf_bufferSize)(handle, order, order, factors.data(), order, &work_size));
  Buffer<Native<T>> work(stream, work_size, unset);
  Buffer<int> pivots(stream, order), info(stream, 1);
  const auto invert = [&] {
    succeed(getrf(handle, order, order, factors.data(), order, work.data(), pivots.data(), info.data()));
    succeed(getrs(handle, CUBLAS_OP_N, order, order, factors.data(), order, pivots.data(),
                  reinterpret_cast<Native<T>*>(inverses.data()), order, info.data()));
  };
  const auto restore = [&] {
    stream.copy(factors.data(), matrices.data(), matrices.size() * sizeof(T));
    for_each(stream, inverses.size(), FillWithIdentity<T>{inverses.data(), order});
  };
  return {"cuSOLVER getrf + getrs", median_seconds(stream, invert, restore)};
}

template <class T>
Peer InversePeers<T>::cublas() const {
  const Cublas blas(stream);
  const auto getrf = FF_ROUTINE(Cublas::library(), cublas, getrfBatched);
  const auto getri = FF_ROUTINE(Cublas::library(), cublas, getriBatched);
  const auto matinv = FF_ROUTINE(Cublas::library(), cublas, matinvBatched);
  Buffer<T> factors(stream, matrices.size(), unset);
  auto from = addresses(stream, factors.data(), order, count), to = addresses(stream, inverses.data(), order, count);
  Buffer<int> pivots(stream, Index{count} * order, unset), info(stream, count, unset);
  const auto restore = [&] { stream.copy(factors.data(), matrices.data(), matrices.size() * sizeof(T)); };
  const auto by_lu = [&] {
    succeed(getrf(blas.handle(), order, from.data(), order, pivots.data(), info.data(), count));
    succeed(getri(blas.handle(), order, from.data(), order, pivots.data(), to.data(), order, info.data(), count));
  };
  const auto directly = [&] {
    succeed(matinv(blas.handle(), order, from.data(), order, to.data(), order, info.data(), count));
  };
  const Peer lu{"cuBLAS getrf + getri", median_seconds(stream, by_lu, restore)};
  if (order > 32) return lu;  // The most that matinv takes.
  const Peer direct{"cuBLAS matinv", median_seconds(stream, directly, restore)};
  return direct.seconds < lu.seconds ? direct : lu;
}

#define FF_NVIDIA_PEERS(T)                         \
  template Peer InversePeers<T>::cusolver() const; \
  template Peer InversePeers<T>::cublas() const
FF_FOR_EACH_KERNEL_SCALAR(FF_NVIDIA_PEERS);

double cublas_flop_rate(Stream& stream) {
  constexpr Index n = 4096;
  Buffer<double> a(stream, n * n, unset), c(stream, n * n, unset);
  for_each(stream, a.size(), FillWithNoise<double>{a.data()});
  const Cublas blas(stream);
  const Gemm<double> product{n, n, n, 1, {a.data(), n}, {a.data(), n, true}, 0, c.data(), n};
  return 2.0 * n * n * n / median_seconds(stream, [&] { blas.gemm(product); });
}

}  // namespace fieldfare::bench
