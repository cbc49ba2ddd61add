// The cell behind a sheet is taken out of the grid. That leaves the sheet's edges half a cell of capacitance, and its
// faces half a cell of reluctance. Since nothing is added but a resistance, no field can grow.
#include "fieldfare/fdtd/discretise/absorbing_sheets.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

class SheetPlacer {
 public:
  SheetPlacer(const YeeGrid& grid, const AbsorbingSheet& sheet, Filling& filling)
      : grid_(grid),
        sheet_(sheet),
        filling_(filling),
        normal_(sheet.facing.axis),
        nodes_(grid.nearest(sheet.box)),
        line_(nodes_.first[normal_]),
        front_(sheet.facing.sign > 0 ? line_ : line_ - 1),
        back_(sheet.facing.sign > 0 ? line_ - 1 : line_) {}

  [[nodiscard]] bool has_room() const {
    const auto has_width = [&](int axis) { return nodes_.first[axis] < nodes_.last[axis]; };
    return !has_width(normal_) && has_width(next_axis(normal_)) && has_width(next_axis(normal_, 2)) && line_ > 0 &&
           line_ < grid_[normal_].nodes() - 1;
  }

  void place() {
    const int p = next_axis(normal_);
    const int q = next_axis(normal_, 2);
    terminate(p, q);
    terminate(q, p);
    NodeBox faces = nodes_;
    --faces.last[p];
    --faces.last[q];
    filling_.substances.edit(faces, [&](Substance& substance, const Int3& node) {
      substance.permeability[normal_] = in_front(node).permeability[normal_] / front_share();
    });
  }

 private:
  [[nodiscard]] double front_share() const { return grid_[normal_].cell(front_) / 2 / grid_[normal_].dual(line_); }

  [[nodiscard]] const Substance& in_front(Int3 node) const {
    node[normal_] += sheet_.facing.sign;
    return filling_.substances.at(node);
  }

  /// The part of a line's dual width that the sheet covers.
  [[nodiscard]] double covered(int axis, int line) const {
    const YeeAxis& lines = grid_[axis];
    if (line == 0 || line == lines.nodes() - 1) return 1;
    if (line == nodes_.first[axis]) return lines.cell(line) / 2 / lines.dual(line);
    return line == nodes_.last[axis] ? lines.cell(line - 1) / 2 / lines.dual(line) : 1;
  }

  /// For E along one axis of the sheet, and H along the other.
  void terminate(int along, int across) {
    NodeBox edges = nodes_;
    --edges.last[along];
    filling_.substances.edit(edges, [&](Substance& substance, const Int3& node) {
      const Substance& front = in_front(node);
      const double share = covered(across, node[across]);
      const double speed = sheet_.phase_velocity.value_or(
          speed_of_light / std::sqrt(front.permittivity[along] * front.permeability[across]));
      const double load = 1 / (speed * vacuum_permeability * front.permeability[across] * grid_[normal_].dual(line_));
      const auto blend = [&](double& value, double wanted) { value += share * (wanted - value); };
      blend(substance.permittivity[along], front_share() * front.permittivity[along]);
      blend(substance.conductivity[along], front_share() * front.conductivity[along] + load);
    });

    NodeBox behind = edges;
    behind.first[normal_] = behind.last[normal_] = back_;
    for (int line = edges.first[across]; line <= edges.last[across]; ++line) {
      behind.first[across] = behind.last[across] = line;
      if (const double left = 1 - covered(across, line); left > 0) {
        filling_.substances.edit(behind, [&](Substance& substance) { substance.permeability[across] /= left; });
      } else {
        filling_.set_metal(behind, magnetic(across));
      }
    }
  }

  const YeeGrid& grid_;
  const AbsorbingSheet& sheet_;
  Filling& filling_;
  int normal_;
  NodeBox nodes_;
  int line_;
  int front_;  ///< The cells on either side.
  int back_;
};

}  // namespace

void place_absorbing_sheets(const Model& model, const YeeGrid& grid, Filling& filling) {
  for (const AbsorbingSheet& sheet : model.absorbing_sheets) {
    SheetPlacer placer(grid, sheet, filling);
    if (!placer.has_room()) {
      throw InputError(sheet.origin, describe_item(model, "absorbing sheet", sheet.name, sheet.box) +
                                         " must be flat, hold a cell, and lie on an inner line of the grid.\nMove it "
                                         "inwards, or use a Mur wall for an outer face.");
    }
    placer.place();
  }
}

}  // namespace fieldfare::fdtd
