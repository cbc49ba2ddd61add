#include "fieldfare/fdtd/stepping/energy.hpp"

#include <algorithm>
#include <numeric>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/device/launch.hpp"
#include "fieldfare/fdtd/stepping/periodic.hpp"

namespace fieldfare::fdtd {
namespace {

/// The extent along `axis` of each component's edge or face, as [component][node], in units of `unit`.
template <class Real>
std::vector<Real> make_weights(const Axis& along, int axis, int stride, double unit, EnergyMeasure measure) {
  const std::vector<double>& lines = along.lines;
  const int last = static_cast<int>(lines.size()) - 1;
  std::vector<Real> weights(Index{component_count} * stride);
  for (int i = ghost_nodes(along); i <= last - ghost_nodes(along); ++i) {
    const double cell = (lines[std::min(i + 1, last)] - lines[i]) / unit;
    const double dual = (lines[std::min(i + 1, last)] - lines[std::max(i - 1, 0)]) / (2 * unit);
    for (int component = 0; component < component_count; ++component) {
      const bool parallel = component % 3 == axis;
      const double extent = parallel == is_electric(component) ? cell : dual;
      const double squared_length = parallel ? extent * extent : 1;
      weights[component * stride + i] = measure == EnergyMeasure::physical ? extent : squared_length;
    }
  }
  return weights;
}

}  // namespace

template <class Real>
EnergyMeter<Real>::EnergyMeter(Stream& stream, const Scheme& scheme, const Tables<Real>& tables, EnergyMeasure measure)
    : stream_(stream), kernel_{.tables = tables, .with_media = measure == EnergyMeasure::physical} {
  const double unit = speed_of_light * scheme.timestep;
  scale_ = vacuum_permittivity * unit * unit * (measure == EnergyMeasure::physical ? unit / 2 : 1);
  for (int axis = 0; axis < 3; ++axis) {
    const int stride = kernel_.weight_stride[axis] = tables.profile_stride[axis];
    weights_[axis] = Buffer(stream, make_weights<Real>(scheme.axes[axis], axis, stride, unit, measure));
    kernel_.weights[axis] = weights_[axis].data();
  }
  // Neighbouring GPU threads read neighbouring packs, and a CPU thread reads its own in a row.
  const bool gpu = stream.device().is_gpu();
  const Index packs = Index{divide_up(scheme.nodes(0), Pack<Real>::width)} * scheme.nodes(1) * scheme.nodes(2);
  const Index items = std::min<Index>(divide_up<Index>(packs, gpu ? 4 : 256), gpu ? 1 << 17 : 256);
  kernel_.count = static_cast<int>(divide_up(packs, items));
  kernel_.item_stride = gpu ? 1 : kernel_.count;
  kernel_.stride = gpu ? items : 1;
  parts_ = Buffer<double>(stream, items);
  totals_ = Buffer<double>(stream, divide_up<Index>(items, gpu ? 32 : items));
  kernel_.sums = parts_.view();
  for_each(stream, 0, kernel_);
  for_each(stream, 0, SumParts{});
}

template <class Real>
double EnergyMeter<Real>::operator()(const Real* state) {
  kernel_.state = state;
  for_each(stream_, parts_.size(), kernel_);
  for_each(stream_, totals_.size(), SumParts{parts_.view(), totals_.view()});
  const std::vector<double> totals = to_host(totals_);
  return scale_ * std::accumulate(totals.begin(), totals.end(), 0.0);
}

template class EnergyMeter<float>;
template class EnergyMeter<double>;

}  // namespace fieldfare::fdtd
