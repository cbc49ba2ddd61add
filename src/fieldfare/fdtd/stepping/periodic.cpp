#include "fieldfare/fdtd/stepping/periodic.hpp"

#include <algorithm>
#include <utility>

#include "fieldfare/base/error.hpp"

namespace fieldfare::fdtd {
namespace {

Axis unroll_axis(const Axis& axis) {
  if (!axis.periodic) return axis;
  FF_ASSERT(axis.absorbers[0].thickness() == 0 && axis.absorbers[1].thickness() == 0);
  const int period = static_cast<int>(axis.lines.size()) - 1;
  Axis unrolled{.periodic = true};
  for (int i = -ghost_depth; i < period + ghost_depth; ++i) {
    const int own = (i % period + period) % period, turns = (i - own) / period;
    unrolled.lines.push_back(axis.lines[own] + turns * (axis.lines.back() - axis.lines.front()));
    unrolled.over_cell.push_back(axis.over_cell[own]);
    unrolled.over_dual.push_back(axis.over_dual[own]);
  }
  unrolled.over_cell.back() = 0;
  return unrolled;
}

void unroll_mur_walls(const Scheme& given, const Unrolling& unrolling, Scheme& scheme) {
  for (int axis = 0; axis < 3; ++axis) {
    const int p = next_axis(axis), q = next_axis(axis, 2);
    for (Absorber& absorber : scheme.axes[axis].absorbers) {
      if (absorber.mur.empty()) continue;
      const auto factors = std::exchange(absorber.mur, {});
      Int3 node{};
      for (node[q] = 0; node[q] < scheme.nodes(q); ++node[q]) {
        for (node[p] = 0; node[p] < scheme.nodes(p); ++node[p]) {
          const Int3 own = unrolling.to_given(node);
          absorber.mur.push_back(factors[Index{own[q]} * given.nodes(p) + own[p]]);
        }
      }
    }
  }
}

void unroll_media(const Scheme& given, const Unrolling& unrolling, Scheme& scheme) {
  MediumMap& map = scheme.media;
  for (std::vector<Run>& row : map.rows) {
    const std::vector<Run> runs = std::exchange(row, {});
    for (int x = 0; x < scheme.nodes(0); ++x) {
      const std::uint32_t medium =
          std::ranges::upper_bound(runs, unrolling.to_given({x, 0, 0})[0], {}, &Run::end)->medium;
      if (row.empty() || row.back().medium != medium) row.push_back({.medium = medium});
      row.back().end = x + 1;
    }
  }
  map.row_of.clear();
  for (int z = 0; z < scheme.nodes(2); ++z) {
    for (int y = 0; y < scheme.nodes(1); ++y) {
      const Int3 own = unrolling.to_given({0, y, z});
      map.row_of.push_back(given.media.row_of[Index{own[2]} * given.nodes(1) + own[1]]);
    }
  }
}

/// Ghosts are driven like the nodes that they copy.
void repeat_drives(int axis, Scheme& scheme) {
  const int period = scheme.nodes(axis) - 2 * ghost_depth;
  for (Drive drive : std::exchange(scheme.drives, {})) {
    int& node = drive.edge.node[axis];
    for (node %= period; node < scheme.nodes(axis); node += period) scheme.drives.push_back(drive);
  }
}

/// Where the numbers of one node lie. Its pack may have more rows of circuits than the node itself needs.
class NodePlaces {
 public:
  NodePlaces(const Layout& layout, const Packing& packing, const Int3& node)
      : layout_(layout), pack_(node[0] / layout.width), lane_(node[0] % layout.width), y_(node[1]), z_(node[2]) {
    if (!layout.has_circuits()) return;
    const Index row = Index{z_} * layout.nodes[1] + y_, tag = packing.first_tag[row] + pack_;
    first_state_ = Index{packing.states.before_row[row]} + packing.states.in_row[tag];
    recursions = packing.recursions[packing.tags[tag] >> tag_flag_bits];
  }

  [[nodiscard]] Index field(int component) const {
    return component * layout_.fields.component + layout_.field_at(pack_ * layout_.width + lane_, y_, z_);
  }
  [[nodiscard]] bool has_sums(int axis) const { return layout_.layers[axis].contains(Int3{pack_, y_, z_}[axis]); }
  [[nodiscard]] Index sum(int axis, int number) const {
    return lane_ + (layout_.fields.interleaved_sums
                        ? layout_.interleaved_sums_at(axis, pack_, y_, z_) + Index{number} * layout_.width
                        : layout_.sum_at(axis, number, pack_, y_, z_));
  }
  /// Number i of [row][axis], among the singles or the pairs of a field.
  [[nodiscard]] Index state(int field, bool pairs, int i) const {
    const Index row = (field == 1 ? recursions.fields[0].rows() : 0) + (pairs ? 0 : 2 * recursions.fields[field].pairs);
    return layout_.circuits_origin + (first_state_ + (row * 3 + i) * layout_.fields.state_group) * layout_.width +
           lane_;
  }

  PackRecursions recursions{};

 private:
  const Layout& layout_;
  int pack_, lane_, y_, z_;
  Index first_state_ = 0;
};

void copy_node(const NodePlaces& to, const NodePlaces& from, std::vector<GhostCopy>& copies) {
  for (int component = 0; component < component_count; ++component)
    copies.push_back({to.field(component), from.field(component)});
  for (int axis = 0; axis < 3; ++axis) {
    for (int number = 0; number < sums_per_axis && to.has_sums(axis); ++number) {
      copies.push_back({to.sum(axis, number), from.sum(axis, number)});
    }
  }
  for (int field = 0; field < 2; ++field) {
    const Recursions &a = to.recursions.fields[field], &b = from.recursions.fields[field];
    for (const bool pairs : {false, true}) {
      const int rows = pairs ? 2 * std::min(a.pairs, b.pairs) : std::min(a.singles, b.singles);
      for (int i = 0; i < 3 * rows; ++i) copies.push_back({to.state(field, pairs, i), from.state(field, pairs, i)});
    }
  }
}

}  // namespace

Unrolling::Unrolling(const Scheme& unrolled) : shape_(unrolled.shape()) {
  for (int axis = 0; axis < 3; ++axis)
    periods_[axis] = unrolled.axes[axis].periodic ? shape_[axis] - 2 * ghost_depth : 0;
}

Int3 Unrolling::given_shape() const {
  Int3 shape{};
  for (int axis = 0; axis < 3; ++axis) shape[axis] = periods_[axis] > 0 ? periods_[axis] + 1 : shape_[axis];
  return shape;
}

Int3 Unrolling::to_given(Int3 node) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (periods_[axis] > 0) node[axis] = (node[axis] + ghost_depth * (periods_[axis] - 1)) % periods_[axis];
  }
  return node;
}

Int3 Unrolling::from_given(Int3 node) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (periods_[axis] > 0) node[axis] = node[axis] % periods_[axis] + ghost_depth;
  }
  return node;
}

Scheme unroll(const Scheme& scheme) {
  Scheme unrolled = scheme;
  for (Axis& axis : unrolled.axes) axis = unroll_axis(axis);
  const Unrolling unrolling(unrolled);
  unroll_mur_walls(scheme, unrolling, unrolled);
  unroll_media(scheme, unrolling, unrolled);
  for (Drive& drive : unrolled.drives) drive.edge.node = unrolling.from_given(drive.edge.node);
  for (Probe& probe : unrolled.probes) {
    for (Term& term : probe.terms) term.edge.node = unrolling.from_given(term.edge.node);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!scheme.axes[axis].periodic) continue;
    repeat_drives(axis, unrolled);
    // Views are read while the ghosts are fresh, so a tap may reach into them.
    for (View& view : unrolled.views) {
      for (Sampling& part : view.parts) {
        for (Tap& tap : part.taps[axis]) tap.node += ghost_depth;
      }
    }
  }
  return unrolled;
}

std::vector<GhostCopy> list_ghost_copies(const Scheme& unrolled, const Layout& layout, const Packing& packing) {
  std::vector<GhostCopy> copies;
  if (!is_periodic(unrolled)) return copies;
  const Unrolling unrolling(unrolled);
  for (int z = 0; z < layout.nodes[2]; ++z) {
    for (int y = 0; y < layout.nodes[1]; ++y) {
      for (int x = 0; x < layout.nodes[0]; ++x) {
        const Int3 node{x, y, z}, original = unrolling.from_given(unrolling.to_given(node));
        if (original != node) copy_node({layout, packing, node}, {layout, packing, original}, copies);
      }
    }
  }
  // In the order of memory, so that neighbouring threads of a GPU copy neighbouring numbers.
  std::ranges::sort(copies, {}, &GhostCopy::to);
  return copies;
}

}  // namespace fieldfare::fdtd
