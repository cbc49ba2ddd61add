#include "fieldfare/fdtd/discretise/remainders.hpp"

#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"

namespace fieldfare::fdtd {
namespace {

/// A sheet is cut by a sheet in its plane or a volume that crosses it. A volume is cut by volumes alone.
bool can_cut(const Piece& cutter, const Piece& conductor) {
  for (int axis = 0; axis < 3; ++axis) {
    if (cutter.is_flat(axis) && !conductor.is_flat(axis)) return false;
    const bool apart =
        cutter.bounds.to[axis] <= conductor.bounds.from[axis] || cutter.bounds.from[axis] >= conductor.bounds.to[axis];
    if (apart && !cutter.is_flat(axis) && !cutter.subtracted) return false;
  }
  return true;
}

/// Its holes become cutters, so that their rims stay metal.
void take_apart(Remainder& conductor) {
  const auto* carved = std::get_if<Composite>(conductor.whole.geometry);
  if (carved == nullptr || carved->parts.size() != 1 || !is_identity(carved->map)) return;
  conductor.whole.geometry = carved->parts.data();
  for (const Geometry& hole : carved->holes) {
    const Piece cutter{&hole, bounds(hole), true};
    if (can_cut(cutter, conductor.whole)) conductor.cutters.push_back(cutter);
  }
}

}  // namespace

std::vector<Remainder> find_remainders(const Scene& scene, bool strict) {
  std::vector<Remainder> conductors;
  std::vector<Piece> later;
  for (auto number = static_cast<std::uint32_t>(scene.bodies.size()); number-- > 0;) {
    const Body& body = scene.bodies[number];
    if (!body.metal) {
      later.push_back({&body.geometry, body.bounds});
      continue;
    }
    Remainder& conductor = conductors.emplace_back(Remainder{number, {&body.geometry, body.bounds}});
    if (strict) take_apart(conductor);
    const auto* wire = std::get_if<Wire>(conductor.whole.geometry);
    conductor.is_line = body.thin_wire || (wire != nullptr && wire->radius == 0);
    for (const Piece& other : later) {
      if (overlap(other.bounds, body.bounds) && (!strict || can_cut(other, conductor.whole)))
        conductor.cutters.push_back(other);
    }
  }
  std::ranges::reverse(conductors);
  return conductors;
}

}  // namespace fieldfare::fdtd
