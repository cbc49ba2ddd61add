#include "fieldfare/kernels/poisson/elimination.hpp"

#include <algorithm>

#include "fieldfare/device/instruction_set.hpp"

namespace fieldfare::kernels::poisson {

template <class Real>
void eliminate_on_cpu(const Elimination<Real>& elimination, int threads) {
  // Far wider than a register, so that several chains of divisions overlap and whole cache lines are used.
  using V [[gnu::vector_size(2 * cache_line)]] = Real;
  constexpr Index lanes = fft::lanes_of<V>;
  const Index in_row = divide_up(elimination.row, lanes);
#pragma omp parallel num_threads(threads)
  {
    const FlushDenormals flush;  // The path to the last cell fades geometrically.
#pragma omp for
    for (Index item = 0; item < elimination.rows * in_row; ++item) {
      const Index first = item % in_row * lanes;
      elimination.template solve<V>(item / in_row, first, static_cast<int>(std::min(lanes, elimination.row - first)));
    }
  }
}

template void eliminate_on_cpu(const Elimination<float>&, int);
template void eliminate_on_cpu(const Elimination<double>&, int);

}  // namespace fieldfare::kernels::poisson
