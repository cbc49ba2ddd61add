#include "fieldfare/fdtd/discretise/surplus.hpp"

#include <tuple>

namespace fieldfare::fdtd {
namespace {

/// Where the nearest edge within the denser material is further off, the edge is so steep that its surplus hardly
/// counts.
constexpr int most_hops = 3;

struct Patch {
  Edge edge;
  int count = 1;
  Constants constants;
  const Steps* gift = nullptr;  ///< Set if the constants are to be added, and then rounded.
};

Constants constants_of(const Substance& substance, int component) {
  const int axis = component % 3;
  return is_electric(component) ? Constants{substance.permittivity[axis], substance.conductivity[axis]}
                                : Constants{substance.permeability[axis], substance.magnetic_conductivity[axis]};
}

void apply(Substance& substance, const Patch& patch) {
  const int component = patch.edge.component;
  const Constants constants = patch.gift != nullptr
                                  ? (*patch.gift)(plus(constants_of(substance, component), 1, patch.constants))
                                  : patch.constants;
  (is_electric(component) ? substance.permittivity : substance.permeability)[component % 3] = constants.relative;
  (is_electric(component) ? substance.conductivity : substance.magnetic_conductivity)[component % 3] = constants.loss;
}

class Courier {
 public:
  Courier(const YeeGrid& grid, const std::vector<std::vector<MixedRun>>& planes, const NodeMap<Substance>& map)
      : grid_(grid), planes_(planes), map_(map) {}

  /// The constants of the plane's own edges, and their gifts to others.
  [[nodiscard]] std::vector<Patch> settle_plane(int k) const {
    std::vector<Patch> patches;
    for (const auto& [edge, count, mixture] : planes_[k]) {
      Constants own = mixture.alone;
      const Vec3& normal = mixture.inwards;
      const int p = next_axis(edge.component);
      const int q = next_axis(edge.component, 2);
      for (const int axis : {p, q}) {
        if (mixture.surplus.relative == 0 || normal[axis] == 0) continue;
        const std::optional<Edge> taker = find_taker(edge, mixture, axis);
        if (!taker) continue;
        const double part = normal[axis] * normal[axis] / (normal[p] * normal[p] + normal[q] * normal[q]);
        own = plus(plus(own, part, mixture.kept), -part, mixture.alone);
        const double gift = part * width(edge, axis) / width(*taker, axis);
        patches.push_back({*taker, 1, plus({}, gift, mixture.surplus), &mixture.steps});
      }
      patches.push_back({edge, count, mixture.steps(own)});
    }
    return patches;
  }

 private:
  [[nodiscard]] double width(const Edge& edge, int axis) const {
    return is_staggered(edge.component, axis) ? grid_[axis].cell(edge.node[axis]) : grid_[axis].dual(edge.node[axis]);
  }

  [[nodiscard]] const Mixture* mixture_at(const Edge& edge) const {
    const auto key = [](const Edge& one) { return std::tuple(one.node[1], one.component, one.node[0]); };
    const std::vector<MixedRun>& runs = planes_[edge.node[2]];
    const auto after =
        std::ranges::upper_bound(runs, key(edge), {}, [&](const MixedRun& run) { return key(run.edge); });
    if (after == runs.begin()) return nullptr;
    Edge last = after[-1].edge;
    last.node[0] += after[-1].count - 1;
    return key(edge) <= key(last) ? &after[-1].mixture : nullptr;
  }

  /// The first edge inwards along the axis that has no surplus of its own, if it lies in the denser material.
  [[nodiscard]] std::optional<Edge> find_taker(Edge edge, const Mixture& giver, int axis) const {
    const int end = grid_[axis].nodes() - (is_staggered(edge.component, axis) ? 1 : 0);
    for (int hop = 0; hop < most_hops; ++hop) {
      edge.node[axis] += giver.inwards[axis] > 0 ? 1 : -1;
      if (edge.node[axis] < 0 || edge.node[axis] >= end) break;
      const Mixture* mixture = mixture_at(edge);
      if (mixture != nullptr && mixture->surplus.relative > 0) continue;
      const Constants there = mixture != nullptr ? mixture->alone : constants_of(map_.at(edge.node), edge.component);
      if (there.relative < giver.kept.relative + giver.surplus.relative) break;
      return edge;
    }
    return std::nullopt;
  }

  const YeeGrid& grid_;
  const std::vector<std::vector<MixedRun>>& planes_;
  const NodeMap<Substance>& map_;
};

/// Puts each edge's own constants before its gifts, and makes those one.
std::vector<Patch> gathered(std::span<const std::vector<Patch>> near_planes, int k) {
  std::vector<Patch> patches;
  for (const std::vector<Patch>& plane : near_planes) {
    std::ranges::copy_if(plane, std::back_inserter(patches),
                         [&](const Patch& patch) { return patch.edge.node[2] == k; });
  }
  std::ranges::stable_sort(patches, {},
                           [](const Patch& patch) { return std::pair(rank(patch.edge), patch.gift != nullptr); });
  std::size_t count = 0;
  for (const Patch& patch : patches) {
    if (count > 0 && patches[count - 1].gift != nullptr && rank(patches[count - 1].edge) == rank(patch.edge)) {
      patches[count - 1].constants = plus(patches[count - 1].constants, 1, patch.constants);
    } else {
      patches[count++] = patch;
    }
  }
  patches.resize(count);
  return patches;
}

}  // namespace

void settle_mixtures(const YeeGrid& grid, const std::vector<std::vector<MixedRun>>& planes, NodeMap<Substance>& map,
                     int threads) {
  const Courier courier(grid, planes, map);
  const int count = grid[2].nodes();
  const auto sent = make_each(count, threads, [&](int k) { return courier.settle_plane(k); });
  const auto received = make_each(count, threads, [&](int k) {
    return gathered({sent.begin() + std::max(k - most_hops, 0), sent.begin() + std::min(k + most_hops + 1, count)}, k);
  });
  for (const std::vector<Patch>& patches : received) map.patch(patches, apply);
}

}  // namespace fieldfare::fdtd
