#include <algorithm>

#include "fieldfare/kernels/dense/blas.hpp"
#include "fieldfare/kernels/inverse/lapack.hpp"
#include "peers.hpp"
#include "probes.hpp"
#include "timing.hpp"

// lapacke.h takes its complex types from these.
#define lapack_complex_float fieldfare::kernels::KernelComplex<float>
#define lapack_complex_double fieldfare::kernels::KernelComplex<double>
#include <lapacke.h>

namespace fieldfare::bench {

template <class T>
Peer InversePeers<T>::lapack() const {
  using kernels::inversion::Lapack;
  const auto getrs =
      kernels::form_for<T>(LAPACKE_sgetrs_work, LAPACKE_dgetrs_work, LAPACKE_cgetrs_work, LAPACKE_zgetrs_work);
  const auto getri =
      kernels::form_for<T>(LAPACKE_sgetri_work, LAPACKE_dgetri_work, LAPACKE_cgetri_work, LAPACKE_zgetri_work);
  const int work_size = 64 * order;  // LAPACK's block.
  std::vector<T> work(Index{work_size} * stream.device().threads());
  const kernels::BlasThreads threads(stream.device());
  Buffer<T> factors(stream, matrices.size(), unset);
  std::vector<int> pivots(Index{count} * order);
  const auto restore = [&] {
    stream.copy(factors.data(), matrices.data(), matrices.size() * sizeof(T));
    for (Index at = 0; at < inverses.size(); ++at) {
      inverses.data()[at] = kernels::inversion::from_real<T>(at % (Index{order} * order) % (order + 1) == 0);
    }
  };
  const auto time_route = [&](bool by_getri) {
    const auto invert = [&](Index i) {
      T* lu = factors.data() + i * order * order;
      int* exchanges = &pivots[i * order];
      Lapack<T>::getrf(order, order, lu, order, exchanges);
      if (by_getri) {
        getri(LAPACK_COL_MAJOR, order, lu, order, exchanges, &work[Index{work_size} * omp_get_thread_num()], work_size);
      } else {
        getrs(LAPACK_COL_MAJOR, 'N', order, order, lu, order, exchanges, inverses.data() + i * order * order, order);
      }
    };
    const auto invert_all = [&] {
      if (count == 1) return invert(0);
#pragma omp parallel for
      for (Index i = 0; i < count; ++i) invert(i);
    };
    return Peer{by_getri ? "LAPACK getrf + getri" : "LAPACK getrf + getrs",
                median_seconds(stream, invert_all, restore)};
  };
  return std::ranges::min(time_route(true), time_route(false), {}, &Peer::seconds);
}

#define FF_LAPACK_PEER(T) template Peer InversePeers<T>::lapack() const
FF_FOR_EACH_KERNEL_SCALAR(FF_LAPACK_PEER);

}  // namespace fieldfare::bench
