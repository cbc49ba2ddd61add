#include "fieldfare/fdtd/stepping/gpu/resident_plan.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "fieldfare/fdtd/stepping/circuits.hpp"

namespace fieldfare::fdtd {
namespace {

Int3 places(const Layout& layout) { return {layout.packs, layout.nodes[1], layout.nodes[2]}; }

/// The brick at a position among `counts`. Where sizes differ, the smaller go to the walls, which have more to do.
Brick make_brick(const Layout& layout, const Int3& counts, const Int3& position) {
  Brick brick{.circuits = layout.has_circuits()};
  for (int axis = 0; axis < 3; ++axis) {
    const int small = places(layout)[axis] / counts[axis], large_ones = places(layout)[axis] % counts[axis];
    const auto start = [&](int i) {
      return i * small + std::clamp(i - (counts[axis] - large_ones) / 2, 0, large_ones);
    };
    brick.first[axis] = start(position[axis]);
    brick.size[axis] = start(position[axis] + 1) - brick.first[axis];
  }
  return brick;
}

/// Keeps as many of a brick's sums in shared memory as fit. Returns the packs that it then takes there.
int place_sums(Brick& brick, const Layout& layout, int capacity, int& overflow_packs) {
  int end = brick.fixed_packs(layout.width);
  for (int axis = 0; axis < 3; ++axis) {
    const Layers& layers = layout.layers[axis];
    const int packs = brick.sums_plane(axis, layers) * (axis == 2 ? brick.in_layers(2, layers) : brick.size[2]);
    end = divide_up(end, slot_group) * slot_group;
    brick.overflows[axis] = end + packs > capacity;
    int& free = brick.overflows[axis] ? overflow_packs : end;
    brick.sums[axis] = std::exchange(free, free + packs);
  }
  return end;
}

/// By a number of planes: the most rows of circuits in so many successive ones, with each plane at its fullest pack.
std::vector<int> densest_circuits(const Scheme& scheme) {
  const MediumMap& map = scheme.media;
  std::vector<int> of_row(map.rows.size()), of_plane(scheme.nodes(2));
  for (std::size_t row = 0; row < of_row.size() && map.circuits.size() > 1; ++row) {
    for (const Run& run : map.rows[row])
      of_row[row] = std::max(of_row[row], count_recursions(map.media[run.medium], map).rows());
  }
  for (Index row = 0; row < std::ssize(map.row_of); ++row) {
    int& rows = of_plane[row / scheme.nodes(1)];
    rows = std::max(rows, of_row[map.row_of[row]]);
  }
  std::vector<int> below(of_plane.size() + 1), densest(below.size());
  std::partial_sum(of_plane.begin(), of_plane.end(), below.begin() + 1);
  for (std::size_t end = 0; end < below.size() && below.back() > 0; ++end) {
    for (std::size_t planes = 1; planes <= end; ++planes)
      densest[planes] = std::max(densest[planes], below[end] - below[end - planes]);
  }
  return densest;
}

/// The time of half a step in the slowest brick, taken as one of the largest in a corner. The figures are roughly
/// the instructions that a warp issues for one pack.
double estimated_time(const Layout& layout, const Int3& counts, int capacity, const std::vector<int>& circuits) {
  Brick brick{.circuits = layout.has_circuits()};
  for (int axis = 0; axis < 3; ++axis) brick.size[axis] = divide_up(places(layout)[axis], counts[axis]);
  const Index plane = Index{brick.size[0]} * brick.size[1];
  int overflow_packs = 0;
  if (plane > resident_threads || plane * brick.size[2] > capacity ||
      place_sums(brick, layout, capacity, overflow_packs) > capacity) {
    return std::numeric_limits<double>::infinity();
  }
  const int groups = std::min<int>(resident_threads / plane, brick.size[2]);
  // The share of the warps that hold any of so many places along an axis.
  const auto share = [&](int axis, int count) {
    const double run = axis == 0 ? 1 : (axis == 1 ? brick.size[0] : plane);
    return count == 0 ? 0 : std::min(1.0, (count * run + warp_size - 1) / (brick.size[axis] * run));
  };
  double usual = 150, most = 150;
  for (int axis = 0; axis < 3; ++axis) {
    const double absorbing = brick.overflows[axis] ? 100 : 45, trading = axis == 0 ? 70 : 100;
    const int in_layers = brick.in_layers(axis, layout.layers[axis]);
    usual += absorbing * share(axis, in_layers) + trading * share(axis, counts[axis] > 1 ? 1 : 0);
    most += (in_layers > 0 ? absorbing : 0) + (counts[axis] > 1 ? trading : 0);
  }
  const int warps = divide_up<int>(groups * plane, warp_size);
  constexpr double latency = 8;  // A warp alone runs as slowly as this many together.
  constexpr double row_wait = 65, row_work = 40;
  const int turns = divide_up(brick.size[2], groups), rows = circuits[brick.size[2]];
  const int own_rows = std::clamp(divide_up(rows, divide_up(groups, 2)), circuits[1], circuits[turns]);
  return turns * (latency * most + warps * usual) + latency * row_wait * own_rows + row_work * rows * warps / groups;
}

std::optional<Int3> choose_counts(const Scheme& scheme, const Layout& layout, int most, int capacity) {
  if (Index{layout.packs} * layout.nodes[1] * layout.nodes[2] * component_count > Index{most} * capacity) return {};
  const std::vector<int> circuits = densest_circuits(scheme);
  const Int3 limit = places(layout);
  std::optional<Int3> best;
  double best_time = std::numeric_limits<double>::infinity();
  for (int x = 1; x <= std::min(limit[0], most); ++x) {
    for (int y = 1; y <= std::min(limit[1], most / x); ++y) {
      for (int z = 1; z <= std::min(limit[2], most / (x * y)); ++z) {
        const double time = estimated_time(layout, {x, y, z}, capacity, circuits);
        if (time < best_time) best_time = time, best = {x, y, z};
      }
    }
  }
  return best;
}

void link(Brick& lower, Brick& upper, int axis, int& letters) {
  lower.links[axis][1] = upper.links[axis][0] = letters;
  letters += lower.mail_plane(axis) * (axis == 2 ? 1 : lower.size[2]);
}

}  // namespace

std::optional<ResidentPlan> plan_bricks(const Scheme& scheme, const Layout& layout, const GpuLimits& limits) {
  const int capacity = limits.shared_bytes / pack_bytes / slot_group * slot_group;
  const auto counts = choose_counts(scheme, layout, limits.multiprocessors, capacity);
  if (!counts || layout.layers[0].mixed) return std::nullopt;
  const Int3 strides{1, (*counts)[0], (*counts)[0] * (*counts)[1]};
  ResidentPlan plan;
  for (int i = 0; i < strides[2] * (*counts)[2]; ++i) {
    const Int3 position{i % strides[1], i / strides[1] % (*counts)[1], i / strides[2]};
    Brick& brick = plan.bricks.emplace_back(make_brick(layout, *counts, position));
    brick.spare = place_sums(brick, layout, capacity, plan.overflow_packs);
    const Index states = layout.has_circuits() ? Index{held_state_packs(layout.most_circuit_rows)} * brick.packs() : 0;
    plan.shared_bytes = std::max<int>(plan.shared_bytes, pack_bytes * std::min<Index>(brick.spare + states, capacity));
    for (int axis = 0; axis < 3; ++axis) {
      brick.links[axis][0] = brick.links[axis][1] = Brick::no_link;
      if (position[axis] > 0) link(plan.bricks[i - strides[axis]], brick, axis, plan.letters);
    }
  }
  return plan;
}

}  // namespace fieldfare::fdtd
