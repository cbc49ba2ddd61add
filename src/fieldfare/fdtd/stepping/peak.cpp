#include "fieldfare/fdtd/stepping/peak.hpp"

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/device/launch.hpp"
#include "fieldfare/fdtd/stepping/peak_kernels.hpp"

namespace fieldfare::fdtd {

template <class Real>
Peak find_peak(Stream& stream, const Layout& layout, const Real* state) {
  // Neighbouring GPU threads read neighbouring packs, and a CPU thread reads its own in a row.
  const bool gpu = stream.device().is_gpu();
  const int spread = gpu ? 16 : 1;
  const Index rows = Index{layout.nodes[1]} * layout.nodes[2];
  const auto rows_per_item = divide_up<Index>(rows, gpu ? 2048 : 256);
  Buffer<Strongest> found(stream, divide_up(rows, rows_per_item) * spread);
  for_each(stream, found.size(), FindStrongest<Real>{layout, state, spread, rows_per_item, found.view()});
  Strongest best{};
  for (const Strongest& one : to_host(found)) {
    if (best.outdone_by(one.value)) best = one;
  }
  return {{{best.node[0], best.node[1], best.node[2]}, best.component}, best.value};
}

template Peak find_peak(Stream&, const Layout&, const float*);
template Peak find_peak(Stream&, const Layout&, const double*);

}  // namespace fieldfare::fdtd
