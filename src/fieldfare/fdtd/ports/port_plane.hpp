// Where a wave port lies on the grid.
#pragma once

#include <string>

#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

/// A place on a port's plane, counted from the corner of its box along the two axes that follow its normal.
using Spot = std::array<int, 2>;

constexpr Spot moved(Spot spot, int along, int by = 1) {
  spot[along] += by;
  return spot;
}

/// Along the normal, the transverse E and the normal H lie on lines; the transverse H and the normal E lie in cells.
struct Layer {
  int line = 0;
  int cell = 0;
};

class PortPlane {
 public:
  /// The port must have its direction. Throws InputError if it covers no cell.
  PortPlane(const Model& model, const Port& port, const YeeGrid& grid, const Scheme& scheme);

  [[nodiscard]] int normal() const { return direction_.axis; }
  [[nodiscard]] int sign() const { return direction_.sign; }
  /// The grid's axis for one of the plane's two.
  [[nodiscard]] int axis(int along) const { return next_axis(normal(), along + 1); }
  [[nodiscard]] int cells(int along) const { return nodes_.last[axis(along)] - nodes_.first[axis(along)]; }
  /// Whether the box spans a periodic axis, so that its last line is its first.
  [[nodiscard]] bool wraps(int along) const { return wraps_[along]; }
  [[nodiscard]] bool on_outer_face() const { return on_outer_face_; }
  /// The cells between a side of the box and the wall of the domain, and whether that wall is open.
  [[nodiscard]] int room(int along, int side) const;
  [[nodiscard]] bool is_open(int along, int side) const { return open_[along][side]; }
  /// Moves a side of the box outwards by a cell.
  void widen(int along, int side);

  /// The line so many cells into the device, and the cell beyond it.
  [[nodiscard]] Layer layer(int depth) const;
  [[nodiscard]] int line(const Spot& spot, int along) const { return nodes_.first[axis(along)] + spot[along]; }
  [[nodiscard]] Edge edge(const Spot& spot, int component, const Layer& layer) const;
  /// The nodes of the box, from one line along the normal to another.
  [[nodiscard]] NodeBox nodes(int from, int to) const;
  [[nodiscard]] Spot spot_of(const Int3& node) const;

  [[nodiscard]] int spots() const { return (cells(0) + 1) * (cells(1) + 1); }
  [[nodiscard]] Spot spot(int number) const { return {number % (cells(0) + 1), number / (cells(0) + 1)}; }
  /// Where the plane wraps, the last line has the numbers of the first.
  [[nodiscard]] int number(Spot spot) const;
  /// The number of the cell above a spot, or -1 if that is outside the box.
  [[nodiscard]] int cell(Spot spot) const;

  /// Where it is in the input, and what it is called.
  [[nodiscard]] const std::string& label() const { return label_; }

 private:
  Direction direction_;
  NodeBox nodes_;
  NodeBox domain_;
  std::array<bool, 2> wraps_{};
  std::array<std::array<bool, 2>, 2> open_{};
  bool on_outer_face_ = false;
  std::string label_;
};

}  // namespace fieldfare::fdtd
