#include "fieldfare/fdtd/stepping/gpu/fused_plan.hpp"

#include <algorithm>
#include <limits>

namespace fieldfare::fdtd {
namespace {

/// Cuts `count` places into the fewest stretches that `fits` accepts. Empty if even the narrowest is refused.
template <class Fits>
std::vector<Stretch> cut(int count, int halo, int widest, Fits fits) {
  std::vector<Stretch> stretches;
  for (int first = 0; first < count; first = stretches.back().own_end) {
    int end = std::min(count, first + widest);
    const auto stretch = [&] { return with_halo(first, end, halo, count); };
    while (end > first && (stretch().size() > widest || !fits(stretch()))) --end;
    if (end == first) return {};
    stretches.push_back(stretch());
  }
  return stretches;
}

/// As few stretches as `cut` gives, and of even size.
template <class Fits>
std::vector<Stretch> cut_evenly(int count, int halo, int widest, Fits fits) {
  std::vector<Stretch> stretches = cut(count, halo, widest, fits);
  while (!stretches.empty()) {
    std::vector<Stretch> narrower = cut(count, halo, --widest, fits);
    if (narrower.size() != stretches.size()) break;
    stretches = std::move(narrower);
  }
  return stretches;
}

}  // namespace

int shared_bytes_of(const Tile& tile, const Layout& layout, const FusedShape& shape) {
  return pack_bytes * (shape.ring() + shape.records() * SumSlots(tile, layout.layers, shape).record_packs());
}

std::optional<FusedPlan> plan_columns(const Layout& layout, const FusedShape& shape, const GpuLimits& limits) {
  const Index largest_array = std::max({layout.fields.component, layout.sums_stride[0], layout.sums_stride[1]});
  if (layout.layers[0].mixed || largest_array / layout.width > std::numeric_limits<std::int32_t>::max())
    return std::nullopt;
  const Stretch all_planes = with_halo(0, layout.nodes[2], 0, layout.nodes[2]);
  FusedPlan plan;
  const auto any = [](const Stretch& /*along_x*/) { return true; };
  for (const Stretch& along_x : cut(layout.packs, divide_up(shape.depth, layout.width), shape.lanes, any)) {
    const auto fits = [&](const Stretch& along_y) {
      // Tiles that meet on a boundary of 64 bytes never write parts of the same sector.
      const bool aligned = along_y.own_end % shape.warp_rows() == 0 || along_y.own_end == layout.nodes[1];
      return aligned && shared_bytes_of({{along_x, along_y, all_planes}}, layout, shape) <= limits.shared_bytes;
    };
    const std::vector<Stretch> rows = cut_evenly(layout.nodes[1], shape.depth, shape.rows(), fits);
    if (rows.empty()) return std::nullopt;
    for (const Stretch& along_y : rows) plan.columns.push_back({{along_x, along_y, all_planes}});
  }
  plan.efficiency = 1.0 * layout.packs * layout.nodes[1] / shape.threads / static_cast<double>(plan.columns.size());
  return plan;
}

}  // namespace fieldfare::fdtd
