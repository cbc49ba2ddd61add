#include "fieldfare/fdtd/radiation/open_space.hpp"

#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/bodies.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

bool is_isotropic(const Vec3& constant) { return constant[0] == constant[1] && constant[0] == constant[2]; }

bool is_open(const Medium& medium, const OpenSpace& space) {
  constexpr double rounding = 1e-6;
  for (int component = 0; component < component_count; ++component) {
    const Response& response = medium[component];
    const double constant = is_electric(component) ? space.permittivity : space.permeability;
    if (response.loss != 0 || response.circuit != 0 || std::abs(response.gain * constant - 1) > rounding) return false;
  }
  return true;
}

}  // namespace

double OpenSpace::speed() const { return speed_of_light / std::sqrt(permittivity * permeability); }

double OpenSpace::impedance() const { return vacuum_impedance * std::sqrt(permeability / permittivity); }

OpenSpace open_space(const Model& model, const Origin& origin, const std::string& item) {
  const Material& material = model.materials.at(model.domain.background);
  const bool lossy = material.perfect_conductor || material.conductivity != Vec3{} ||
                     material.magnetic_conductivity != Vec3{} || material.loss_tangent != 0;
  const bool dispersive = !material.debye.empty() || !material.lorentz.empty() || !material.magnetic_lorentz.empty();
  const bool uniform = is_isotropic(material.permittivity) && is_isotropic(material.permeability) && !material.weights;
  if (uniform && !lossy && !dispersive) return {material.permittivity[0], material.permeability[0]};
  throw InputError(origin, std::format("{} is not supported in the background \"{}\", which is {}.\nGive the "
                                       "background one permittivity and one permeability, and nothing else.",
                                       item, model.domain.background,
                                       lossy        ? "lossy"
                                       : dispersive ? "dispersive"
                                                    : "not the same in all places and directions"));
}

Mirror mirror_at(const YeeGrid& grid, WallSide wall, bool ground) {
  const std::vector<double>& lines = grid[wall.axis].lines;
  return {.front = {wall.axis, wall.side == 0 ? 1 : -1},
          .position = wall.side == 0 ? lines.front() : lines.back(),
          .conductor = grid.kind(wall) == WallKind::pmc ? Field::magnetic : Field::electric,
          .ground = ground};
}

Contents::Contents(const Model& model, const YeeGrid& grid, const MediumMap& media, const OpenSpace& space)
    : model_(model), grid_(grid), media_(media) {
  for (const Medium& medium : media.media) is_open_.push_back(is_open(medium, space));
  for (int axis = 0; axis < 3; ++axis) {
    // A wall may change the nodes on it, and the magnetic edges in the cell next to it.
    const int last = grid[axis].nodes() - 1;
    const int upper = grid.kind({axis, 1}) == WallKind::metal ? 2 : 1;
    interior_.last[axis] = std::max(last - (conducts(grid.kind({axis, 1})) ? upper : 0), 0);
    interior_.first[axis] = std::min(conducts(grid.kind({axis, 0})) ? 1 : 0, interior_.last[axis]);
  }
}

Contents Contents::bounded_by(WallSide wall, int line) const {
  Contents part = *this;
  if (wall.side == 0) part.interior_.first[wall.axis] = line + 1;
  if (wall.side == 1) part.interior_.last[wall.axis] = line - 2;
  return part;
}

std::optional<NodeBox> Contents::beyond(const Enclosure& enclosure, WallSide face) const {
  NodeBox region = interior_;
  (face.side == 0 ? region.last : region.first)[face.axis] = enclosure.line(face);
  return hull_within(region);
}

std::optional<NodeBox> Contents::hull_within(const NodeBox& region) const {
  const Int3 shape = grid_.shape();
  NodeBox hull{shape, {-1, -1, -1}};
  for (int k = region.first[2]; k <= region.last[2]; ++k) {
    for (int j = region.first[1]; j <= region.last[1]; ++j) {
      int begin = 0;
      for (const Run& run : media_.rows[media_.row_of[Index{k} * shape[1] + j]]) {
        const Int3 first{std::max(begin, region.first[0]), j, k};
        const Int3 last{std::min(run.end - 1, region.last[0]), j, k};
        begin = run.end;
        for (int axis = 0; axis < 3 && first[0] <= last[0] && !is_open_[run.medium]; ++axis) {
          hull.first[axis] = std::min(hull.first[axis], first[axis]);
          hull.last[axis] = std::max(hull.last[axis], last[axis]);
        }
      }
    }
  }
  return hull.last[0] < 0 ? std::nullopt : std::optional(hull);
}

std::string Contents::describe(const NodeBox& nodes) const {
  Box place;
  for (int axis = 0; axis < 3; ++axis) {
    const YeeAxis& lines = grid_[axis];
    place.from[axis] = lines.inward(lines.lines[std::max(nodes.first[axis] - 1, 0)]);
    place.to[axis] = lines.inward(lines.lines[std::min(nodes.last[axis] + 1, lines.nodes() - 1)]);
  }
  std::vector<Warning> known;
  for (const Body& body : make_scene(model_, grid_, known).bodies) {
    if (body.shape == nullptr || !overlap(body.bounds, place)) continue;
    const Shape& shape = *body.shape;
    return shape.name.empty() ? std::format("the {} shape at {}", shape.material, describe_box(model_, body.bounds))
                              : std::format("the shape \"{}\"", shape.name);
  }
  return "a port or an element within " + describe_box(model_, place);
}

}  // namespace fieldfare::fdtd
