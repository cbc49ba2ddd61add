#include "fieldfare/geometry/periodic.hpp"

#include <cmath>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/transform.hpp"

namespace fieldfare {
namespace {

Solid shifted(Solid solid, int axis, double distance) {
  Affine shift;
  shift.offset[axis] = distance;
  solid.geometry = transformed(solid.geometry, shift);
  for (Geometry& hole : solid.holes) hole = transformed(hole, shift);
  solid.bounds = bounds(solid.geometry);
  return solid;
}

}  // namespace

std::vector<Solid> place_in_cell(const Model& model, const Box& domain) {
  std::vector<Solid> solids = place_shapes(model.shapes);
  for (int axis = 0; axis < 3; ++axis) {
    if (model.domain.walls[axis][0].kind != WallKind::periodic) continue;
    const double period = domain.to[axis] - domain.from[axis];
    const double slack = 1e-6 * period;
    std::vector<Solid> wrapped;
    for (const Solid& solid : solids) {
      wrapped.push_back(solid);
      const auto crosses = [&](double wall) {
        const double below = wall - solid.bounds.from[axis];
        const double above = solid.bounds.to[axis] - wall;
        return (below > slack && above > slack) || (std::abs(below) < slack && std::abs(above) < slack);
      };
      if (solid.bounds.from[axis] < domain.from[axis] + slack && solid.bounds.to[axis] > domain.to[axis] - slack)
        continue;
      if (crosses(domain.from[axis])) wrapped.push_back(shifted(solid, axis, period));
      if (crosses(domain.to[axis])) wrapped.push_back(shifted(solid, axis, -period));
    }
    solids = std::move(wrapped);
  }
  return solids;
}

}  // namespace fieldfare
