// The lines of a grid, absorber included, and where its edges lie.
#pragma once

#include <algorithm>
#include <vector>

#include "fieldfare/fdtd/discretise/node_map.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

struct YeeAxis {
  std::vector<double> lines;
  int first = 0;  ///< The model's own lines are `first` to `last`. Any others belong to absorbers.
  int last = 0;
  double slack = 0;        ///< Positions this close are equal but for rounding.
  double outer_share = 1;  ///< The dual width at an outermost line, as a share of its cell.

  [[nodiscard]] int nodes() const { return static_cast<int>(lines.size()); }
  /// Beyond the grid, the outermost cell stands in.
  [[nodiscard]] int clamp_cell(int i) const { return std::clamp(i, 0, nodes() - 2); }
  [[nodiscard]] double cell(int i) const { return lines[clamp_cell(i) + 1] - lines[clamp_cell(i)]; }
  [[nodiscard]] double middle(int i) const { return (lines[clamp_cell(i)] + lines[clamp_cell(i) + 1]) / 2; }
  [[nodiscard]] double dual(int i) const {
    return (cell(i - 1) + cell(i)) / 2 * (i == 0 || i == nodes() - 1 ? outer_share : 1);
  }

  /// Whether the position lies within the model's own lines.
  [[nodiscard]] bool holds(double position) const;
  /// Of the model's own lines. A tie goes to the lower.
  [[nodiscard]] int nearest(double position) const;
  /// A position on a line counts to the cell below it.
  [[nodiscard]] int cell_of(double position) const;
  /// The nearest line if it is within `tolerance` of a cell, else the position itself.
  [[nodiscard]] double snapped(double position, double tolerance) const;
  /// The position at which shapes are asked about this one, so that they continue straight through an absorber.
  [[nodiscard]] double inward(double position) const { return std::clamp(position, lines[first], lines[last]); }
  /// For each node, its line or the middle of the cell above, as `inward` gives it after a shift.
  [[nodiscard]] std::vector<double> positions(bool middles, double shift = 0) const;
};

/// Whether a component lies in the middle of the cells along an axis, and not on its lines.
constexpr bool is_staggered(int component, int axis) { return (component % 3 == axis) == is_electric(component); }

/// A wall that an edge lies on.
struct WallSide {
  int axis = 0;
  int side = 0;
};

class YeeGrid {
 public:
  /// Throws InputError if the absorbers do not fit.
  explicit YeeGrid(const Model& model);

  [[nodiscard]] const YeeAxis& operator[](int axis) const { return axes_[axis]; }
  [[nodiscard]] Int3 shape() const { return {axes_[0].nodes(), axes_[1].nodes(), axes_[2].nodes()}; }
  [[nodiscard]] double slack() const { return axes_[0].slack; }
  /// A step off a surface: far above rounding, and far below any cell.
  [[nodiscard]] double nudge() const { return 1000 * slack(); }
  /// What the model's own lines span.
  [[nodiscard]] Box domain() const;
  [[nodiscard]] bool holds(const Vec3& point) const;
  [[nodiscard]] NodeBox nearest(const Box& box) const;
  [[nodiscard]] bool is_in_absorber(const NodeBox& nodes) const;
  /// The outermost `count` nodes at a wall.
  [[nodiscard]] NodeBox layer(WallSide wall, int count) const;

  /// The last node has no edge that leads on from it.
  [[nodiscard]] bool exists(const Edge& edge) const;
  [[nodiscard]] Vec3 centre(const Edge& edge) const;
  [[nodiscard]] double length(const Edge& edge) const;
  /// The cross-section that an electric edge stands for.
  [[nodiscard]] double area(const Edge& edge) const;
  [[nodiscard]] WallKind kind(WallSide wall) const { return walls_[wall.axis][wall.side].kind; }
  /// Whether the wall holds the electric field along it at zero in the arrays.
  [[nodiscard]] bool is_closed(WallSide wall) const {
    return kind(wall) != WallKind::pmc && kind(wall) != WallKind::periodic;
  }
  /// The walls in whose planes the centre of the edge lies.
  [[nodiscard]] std::vector<WallSide> walls_under(const Edge& edge) const;
  /// Whether a wall holds the edge at zero in the arrays.
  [[nodiscard]] bool is_on_closed_wall(const Edge& edge) const;
  /// The edges of one component around a point, with the weights of linear interpolation.
  [[nodiscard]] std::vector<Term> interpolation(const Vec3& point, int component) const;

 private:
  std::array<YeeAxis, 3> axes_;
  std::array<std::array<Wall, 2>, 3> walls_;
};

}  // namespace fieldfare::fdtd
