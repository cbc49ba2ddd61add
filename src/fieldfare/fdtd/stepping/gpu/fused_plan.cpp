#include "fieldfare/fdtd/stepping/gpu/fused_plan.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>
#include <utility>

namespace fieldfare::fdtd {
namespace {

/// What things add to the time of a plain turn, fitted to the clocks of single tiles on an H100. A poor fit costs only
/// balance: where a column is cut along z changes no result.
namespace cost {
constexpr double x_layer = 0.5, y_layer = 0.27, z_layer = 1.1, medium = 0.5, circuit = 1, drive = 0.5, anything = 6;
constexpr double of_rows = 0.4;     ///< The share of a turn that goes with the number of rows.
constexpr double halo_plane = 0.6;  ///< It goes through fewer stages.
constexpr double start = 8;         ///< Filling the pipeline and the instruction cache.
}  // namespace cost

Stretch with_halo(int own_first, int own_end, int halo, int count) {
  return {std::max(0, own_first - halo), own_first, own_end, std::min(count, own_end + halo)};
}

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

/// The flags of all packs that a column loads in each plane.
std::vector<Tag> flags_of_planes(const Tile& column, const Layout& layout, const Packing& packing) {
  std::vector<Tag> planes(layout.nodes[2]);
  std::uint32_t last_row = std::numeric_limits<std::uint32_t>::max();
  Tag of_row = 0;
  for (int z = 0; z < layout.nodes[2]; ++z) {
    for (int y = column.along[1].first; y < column.along[1].end; ++y) {
      const std::uint32_t row = packing.first_tag[Index{z} * layout.nodes[1] + y];
      if (std::exchange(last_row, row) != row) {
        const Tag* tags = packing.tags.data() + row;
        of_row = std::reduce(tags + column.along[0].first, tags + column.along[0].end, Tag{0}, std::bit_or{});
      }
      planes[z] |= of_row;
    }
  }
  return planes;
}

/// The time that a column takes to reach each plane, in turns of a full, plain tile.
std::vector<double> time_to_planes(const Tile& column, const Layout& layout, const std::vector<Tag>& plane_flags,
                                   const FusedShape& shape) {
  const Stretch &along_x = column.along[0], &along_y = column.along[1];
  const double turn = (1 - cost::of_rows + cost::of_rows * along_y.size() / shape.rows()) *
                      (along_x.in_layers(layout.layers[0]) > 0 ? 1 + cost::x_layer : 1) *
                      (along_y.in_layers(layout.layers[1]) > 0 ? 1 + cost::y_layer : 1);
  std::vector<double> times{0};
  bool was_general = false;
  for (int z = 0; z < layout.nodes[2]; ++z) {
    const Tag flags = plane_flags[z];
    const double extra = (layout.layers[2].contains(z) ? cost::z_layer : 0) +
                         ((flags & has_electric_medium) != 0 ? cost::medium : 0) +
                         ((flags & has_circuit) != 0 ? cost::circuit * layout.most_circuit_rows : 0) +
                         ((flags & has_drive) != 0 ? cost::drive : 0);
    const bool general = (flags & (has_record | has_magnetic_medium)) != 0 ||
                         ((flags & has_drive) != 0 && (flags & has_electric_medium) != 0);
    // A stretch of such planes pays in full only once, since they share their turns.
    times.push_back(times.back() + turn * (1 + extra) + (general ? cost::anything / (was_general ? 2 : 1) : 0));
    was_general = general;
  }
  return times;
}

class Sharer {
 public:
  Sharer(const std::vector<Tile>& columns, const Layout& layout, const Packing& packing, const FusedShape& shape)
      : columns_(columns),
        depth_(shape.depth),
        planes_(layout.nodes[2]),
        storey_(divide_up(planes_, divide_up(planes_, shape.most_planes))) {
    for (const Tile& column : columns) {
      flags_.push_back(flags_of_planes(column, layout, packing));
      times_.push_back(time_to_planes(column, layout, flags_.back(), shape));
    }
  }

  [[nodiscard]] double total_time() const {
    double total = 0;
    for (std::size_t column = 0; column < columns_.size(); ++column) total += time(column, 0, planes_);
    return total;
  }

  /// Hands each multiprocessor, as it falls free, as much of the next column as it can finish by the deadline. The
  /// card starts blocks in just that way. All columns go through one storey of planes before the next, so that
  /// neighbours run side by side and find their halos in L2. Empty if work is left over.
  [[nodiscard]] std::vector<Tile> share(int multiprocessors, double deadline) const {
    std::priority_queue<double, std::vector<double>, std::greater<>> free_at({}, std::vector<double>(multiprocessors));
    std::vector<Tile> tiles;
    int rooms = 0;
    for (int floor = 0; floor < planes_; floor += storey_) {
      const int ceiling = std::min(planes_, floor + storey_);
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        for (int first = floor; first < ceiling; first = tiles.back().along[2].own_end) {
          const double start = free_at.top();
          int end = ceiling;
          while (end > first && start + time(column, first, end) > deadline) --end;
          if (end == first) return {};
          free_at.pop();
          free_at.push(start + time(column, first, end));
          tiles.push_back(columns_[column]);
          tiles.back().along[2] = with_halo(first, end, depth_, planes_);
          if (has_circuits(column, tiles.back().along[2])) tiles.back().scratch = rooms++;
        }
      }
    }
    return tiles;
  }

 private:
  [[nodiscard]] bool has_circuits(std::size_t column, const Stretch& span) const {
    const auto planes = flags_[column].begin();
    return std::any_of(planes + span.first, planes + span.end, [](Tag flags) { return (flags & has_circuit) != 0; });
  }

  [[nodiscard]] double time(std::size_t column, int first, int end) const {
    const std::vector<double>& to = times_[column];
    const Stretch span = with_halo(first, end, depth_, planes_);
    const double halo = to[span.end] - to[end] + to[first] - to[span.first];
    return to[end] - to[first] + cost::halo_plane * halo + cost::start;
  }

  const std::vector<Tile>& columns_;
  int depth_;
  int planes_;
  int storey_;
  std::vector<std::vector<Tag>> flags_;
  std::vector<std::vector<double>> times_;
};

}  // namespace

std::optional<FusedPlan> plan_columns(const Layout& layout, const FusedShape& shape, const GpuLimits& limits) {
  const Index largest_array = std::max({layout.fields.component, layout.sums_stride[0], layout.sums_stride[1]});
  if (layout.layers[0].mixed || largest_array / layout.width > std::numeric_limits<std::int32_t>::max())
    return std::nullopt;
  const Stretch all_planes = with_halo(0, layout.nodes[2], 0, layout.nodes[2]);
  const auto bytes = [&](const Tile& tile) {
    return pack_bytes * (shape.ring() + shape.records() * SumSlots(tile, layout.layers, shape).record_packs());
  };
  FusedPlan plan;
  const auto any = [](const Stretch& /*along_x*/) { return true; };
  for (const Stretch& along_x : cut(layout.packs, divide_up(shape.depth, layout.width), shape.lanes, any)) {
    const auto fits = [&](const Stretch& along_y) {
      // Tiles that meet on a boundary of 64 bytes never write parts of the same sector.
      const bool aligned = along_y.own_end % shape.warp_rows() == 0 || along_y.own_end == layout.nodes[1];
      return aligned && bytes({along_x, along_y, all_planes}) <= limits.shared_bytes;
    };
    const std::vector<Stretch> rows = cut_evenly(layout.nodes[1], shape.depth, shape.rows(), fits);
    if (rows.empty()) return std::nullopt;
    for (const Stretch& along_y : rows) {
      plan.columns.push_back({along_x, along_y, all_planes});
      plan.shared_bytes = std::max(plan.shared_bytes, bytes(plan.columns.back()));
    }
  }
  plan.efficiency = 1.0 * layout.packs * layout.nodes[1] / shape.threads / static_cast<double>(plan.columns.size());
  return plan;
}

std::vector<Tile> share_out(const std::vector<Tile>& columns, const Layout& layout, const Packing& packing,
                            const FusedShape& shape, const GpuLimits& limits) {
  const Sharer sharer(columns, layout, packing, shape);
  for (double deadline = sharer.total_time() / limits.multiprocessors;; deadline *= 1.01) {
    std::vector<Tile> tiles = sharer.share(limits.multiprocessors, deadline);
    if (!tiles.empty()) return tiles;
  }
}

}  // namespace fieldfare::fdtd
