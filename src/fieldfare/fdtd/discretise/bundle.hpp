// The edges that a lumped port or element is spread over.
#pragma once

#include <optional>
#include <string>

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// The edges along one axis in a snapped box: columns in parallel, each of edges in series.
class Bundle {
 public:
  /// With `whole_cells`, a column at the rim counts with all its cross-section, and not just the part in the box.
  Bundle(const YeeGrid& grid, const Box& box, int axis, bool whole_cells)
      : grid_(grid), nodes_(grid.nearest(box)), axis_(axis), whole_cells_(whole_cells) {
    end(0).for_each([&](const Int3& node) { total_area_ += area(node); });
  }

  [[nodiscard]] int axis() const { return axis_; }
  [[nodiscard]] const NodeBox& nodes() const { return nodes_; }
  [[nodiscard]] bool is_empty() const { return nodes_.first[axis_] == nodes_.last[axis_]; }
  [[nodiscard]] double length() const {
    return grid_[axis_].lines[nodes_.last[axis_]] - grid_[axis_].lines[nodes_.first[axis_]];
  }
  [[nodiscard]] NodeBox edges() const { return edges_along(nodes_, axis_); }
  [[nodiscard]] NodeBox end(int side) const {
    NodeBox face = nodes_;
    face.first[axis_] = face.last[axis_] = side == 0 ? nodes_.first[axis_] : nodes_.last[axis_];
    return face;
  }
  [[nodiscard]] int edges_in_series() const { return nodes_.last[axis_] - nodes_.first[axis_]; }
  [[nodiscard]] int columns() const {
    const auto across = [&](int axis) { return nodes_.last[axis] - nodes_.first[axis] + 1; };
    return across(next_axis(axis_)) * across(next_axis(axis_, 2));
  }
  /// The part of the whole current that the column through a node carries.
  [[nodiscard]] double share(const Int3& node) const { return area(node) / total_area_; }
  /// The current density on an edge for 1 A in all.
  [[nodiscard]] double density(const Int3& node) const { return share(node) / grid_.area({node, axis_}); }

  void cap_ends(Filling& filling) const {
    for (const int side : {0, 1}) {
      for (const int across : {next_axis(axis_), next_axis(axis_, 2)}) {
        if (nodes_.first[across] < nodes_.last[across]) filling.set_metal(edges_along(end(side), across), across);
      }
    }
  }

 private:
  static NodeBox edges_along(NodeBox nodes, int axis) {
    --nodes.last[axis];
    return nodes;
  }

  [[nodiscard]] double width(int axis, int i) const {
    if (whole_cells_ || nodes_.first[axis] == nodes_.last[axis]) return grid_[axis].dual(i);
    return ((i > nodes_.first[axis] ? grid_[axis].cell(i - 1) : 0) +
            (i < nodes_.last[axis] ? grid_[axis].cell(i) : 0)) /
           2;
  }

  [[nodiscard]] double area(const Int3& node) const {
    const int p = next_axis(axis_);
    const int q = next_axis(axis_, 2);
    return width(p, node[p]) * width(q, node[q]);
  }

  const YeeGrid& grid_;
  NodeBox nodes_;
  int axis_;
  bool whole_cells_;
  double total_area_ = 0;
};

/// The message for a described item that has no length on the grid.
std::string too_short(const std::string& item, int axis);

/// Says which end of the port or element in `box` meets no conductor and no other port or element, if one does not.
std::optional<std::string> loose_end(const Model& model, const YeeGrid& grid, const Filling& filling, const Box& box,
                                     const Bundle& bundle);

}  // namespace fieldfare::fdtd
