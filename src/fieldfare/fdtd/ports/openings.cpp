#include "fieldfare/fdtd/ports/openings.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <ranges>
#include <vector>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/solids.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// Positions on an axis that are this close are equal but for rounding.
double slack(const Box& domain, int axis) { return 1e-6 * (domain.to[axis] - domain.from[axis]); }

[[noreturn]] void refuse(const Port& port, const std::string& fault) {
  throw InputError(port.origin, std::format("the wave port \"{}\" {}", port.name, fault));
}

int normal_of(const Model& model, const Port& port) {
  const auto is_flat = [&](int axis) {
    return port.box.to[axis] - port.box.from[axis] <= slack(*model.domain.box, axis);
  };
  const std::array axes{0, 1, 2};
  const int normal = port.direction_given ? port.direction.axis : *std::ranges::max_element(axes, {}, is_flat);
  if (!is_flat(normal) || std::ranges::count_if(axes, is_flat) > 1) {
    refuse(port, "must be a rectangle at right angles to its direction.\nLet its box cover the guide's cross-section.");
  }
  return normal;
}

/// Returns the side of the domain that the port lies on, if it does.
std::optional<int> direct(const Model& model, Port& port) {
  const Box& domain = *model.domain.box;
  const int axis = normal_of(model, port);
  const std::array depths{port.box.from[axis] - domain.from[axis], domain.to[axis] - port.box.from[axis]};
  const int side = depths[0] <= depths[1] ? 0 : 1;
  if (depths[side] < -slack(domain, axis)) {
    refuse(port, std::format("lies outside the domain, which spans {}.\nMove it onto a face of the domain, or inside.",
                             describe_box(model, domain)));
  }
  const Direction inwards{axis, side == 0 ? 1 : -1};
  if (depths[side] > slack(domain, axis)) {
    if (port.direction_given) return std::nullopt;
    refuse(port, std::format("lies inside the domain, so it needs a direction.\nWith kind = \"wave\", give \"{0}\" or "
                             "\"-{0}\", whichever points into the device.",
                             axis_names[axis]));
  }
  if (port.direction_given && port.direction.sign != inwards.sign) {
    refuse(port, "points out of the domain.\nA wave port's direction points into the device: reverse it, or omit it.");
  }
  port.direction = inwards;
  port.direction_given = true;
  return side;
}

/// The parts of a flat box that lie beside a hole.
std::vector<Box> around(Box box, const Box& hole, int normal, const Box& domain) {
  std::vector<Box> parts;
  for (const int axis : {next_axis(normal), next_axis(normal, 2)}) {
    const double low = std::clamp(hole.from[axis], box.from[axis], box.to[axis]);
    const double high = std::clamp(hole.to[axis], box.from[axis], box.to[axis]);
    if (low - box.from[axis] > slack(domain, axis)) parts.emplace_back(box).to[axis] = low;
    if (box.to[axis] - high > slack(domain, axis)) parts.emplace_back(box).from[axis] = high;
    if (high - low <= slack(domain, axis)) break;
    box.from[axis] = low;
    box.to[axis] = high;
  }
  return parts;
}

/// Whether a block of metal has the whole of that part of a wall, so that a sheet would only ask for fine cells.
bool is_buried(const Model& model, const std::vector<Solid>& solids, Box part, int normal) {
  for (const int axis : {next_axis(normal), next_axis(normal, 2)}) {
    part.from[axis] += slack(*model.domain.box, axis);
    part.to[axis] -= slack(*model.domain.box, axis);
  }
  const auto is_metal = [&](const std::string& name) {
    return is_surface_conductor(model.materials.at(name), model.study.frequencies.back());
  };
  for (const Solid& solid : solids | std::views::reverse) {
    if (!overlap(solid.bounds, part)) continue;
    const auto cuts = [&](const Geometry& hole) { return overlap(bounds(hole), part); };
    const Box both = hull(solid.bounds, part);
    return is_metal(solid.shape->material) && std::holds_alternative<Box>(solid.geometry) &&
           both.from == solid.bounds.from && both.to == solid.bounds.to && std::ranges::none_of(solid.holes, cuts);
  }
  return is_metal(model.domain.background);
}

void open_wall(Model& model, int axis, int side, const std::vector<const Port*>& ports) {
  const Box& domain = *model.domain.box;
  Wall& wall = model.domain.walls[axis][side];
  const std::string name = std::format("{}{}", axis_names[axis], side == 0 ? "min" : "max");
  std::vector rest{domain};
  rest[0].from[axis] = rest[0].to[axis] = side == 0 ? domain.from[axis] : domain.to[axis];
  for (const Port* port : ports) {
    std::vector<Box> parts;
    for (const Box& box : rest) std::ranges::copy(around(box, port->box, axis, domain), std::back_inserter(parts));
    rest = std::move(parts);
  }
  if (wall.kind == WallKind::periodic || (wall.kind == WallKind::pmc && !rest.empty())) {
    refuse(*ports.front(), std::format("lies on the {} wall at {}, which cannot be opened for it.\nMake that wall "
                                       "open, pec or a metal.",
                                       wall.kind == WallKind::pmc ? "pmc" : "periodic", name));
  }
  if (!conducts(wall.kind)) rest.clear();
  if (!rest.empty()) {
    const std::vector<Solid> solids = place_shapes(model.shapes);
    std::erase_if(rest, [&](const Box& part) { return is_buried(model, solids, part, axis); });
  }
  for (std::size_t part = 0; part < rest.size(); ++part) {
    model.shapes.push_back({.name = std::format("{} wall {}", name, part + 1),
                            .material = wall.kind == WallKind::metal ? wall.material : "pec",
                            .geometry = rest[part],
                            .origin = model.domain.origin});
  }
  if (wall.kind != WallKind::open) wall = {};
}

}  // namespace

void open_walls_for_ports(Model& model) {
  std::array<std::array<std::vector<const Port*>, 2>, 3> on_walls;
  for (Port& port : model.ports) {
    if (port.kind != PortKind::wave) continue;
    if (model.study.kind != StudyKind::s_parameters) {
      refuse(port, "needs a study of kind \"s-parameters\".\nChange study.kind, or make it a lumped port.");
    }
    if (const std::optional<int> side = direct(model, port)) on_walls[port.direction.axis][*side].push_back(&port);
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (const int side : {0, 1}) {
      if (!on_walls[axis][side].empty()) open_wall(model, axis, side, on_walls[axis][side]);
    }
  }
}

}  // namespace fieldfare::fdtd
