#include "fieldfare/fdtd/discretise/lossy_metal.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/overlay.hpp"
#include "fieldfare/geometry/thickness.hpp"
#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;
using Conductor = LossyMetal::Conductor;

bool has_loss(const Body& body) { return body.metal && !body.material->perfect_conductor; }

Skin skin_of(const Material& material) {
  const auto [x, y, z] = material.conductivity;
  return {(x + y + z) / 3, vacuum_permeability * std::ranges::max(material.permeability)};
}

/// The sides of a box, from the shortest.
Vec3 sorted_sides(const Box& box) {
  Vec3 sides = box.to - box.from;
  std::ranges::sort(sides);
  return sides;
}

/// The axis of a body that is a rod, and its radius.
std::optional<Wire> as_rod(const Body& body) {
  if (const auto* wire = std::get_if<Wire>(&body.geometry)) return *wire;
  const auto* cylinder = std::get_if<Cylinder>(&body.geometry);
  if (cylinder != nullptr && (body.thin_wire || length(cylinder->to - cylinder->from) > 2 * cylinder->radius))
    return Wire{{cylinder->from, cylinder->to}, cylinder->radius};
  return std::nullopt;
}

/// The length of a line over that of the staircase which follows it.
double straightness(const std::vector<Vec3>& points) {
  double straight = 0;
  double staircase = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Vec3 step = points[i] - points[i - 1];
    straight += length(step);
    staircase += std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]);
  }
  return staircase > 0 ? straight / staircase : 1;
}

/// Whether a sheet lies on a wall behind which it has no second face.
bool is_backed(const YeeGrid& grid, const Body& body, int normal) {
  const double at = body.bounds.from[normal];
  const Box domain = grid.domain();
  return (at <= domain.from[normal] && grid.is_closed({normal, 0})) ||
         (at >= domain.to[normal] && grid.is_closed({normal, 1}));
}

double true_thickness(const YeeGrid& grid, const Body& body) {
  const double thickness = thickness_of(body.geometry);
  return thickness > grid.slack() ? thickness : 0;
}

Conductor sheet_of(const Model& model, const YeeGrid& grid, const LossBand& band, const Body& body) {
  constexpr double opaque = 4.5;   // Skin depths, which let 2% through.
  constexpr double unstated = 10;  // Skin depths. The thickness then sets only how current crowds at a rim.
  Conductor sheet{skin_of(*body.material)};
  const Vec3 sides = body.bounds.to - body.bounds.from;
  const int normal = sheet.section.normal = static_cast<int>(std::ranges::min_element(sides) - sides.begin());
  const double thickness = body.shape->sheet_thickness.value_or(
      body.is_volume() ? true_thickness(grid, body) : body.drawn.to[normal] - body.drawn.from[normal]);
  sheet.section.thickness = thickness > 0 ? thickness : unstated * skin_depth(*body.material, band.centre());
  const bool matters = band.holds_zero || thickness < opaque * skin_depth(*body.material, band.from);
  if (thickness == 0 || (!matters && !model.time_domain.conventions.dispersion_at_midpoints)) return sheet;
  sheet.skin->size = thickness;
  if (!body.is_flat(normal) || !is_backed(grid, body, normal)) sheet.skin->form = Skin::Form::foil;
  return sheet;
}

Conductor rod_of(const Material& material, double radius) {
  Conductor rod{skin_of(material), {.radius = radius}};
  rod.skin->form = Skin::Form::rod;
  rod.skin->size = radius;
  return rod;
}

/// A bar that the grid has squeezed into a line is a rod of its cross-section. One that has none takes the radius
/// that a bare line of edges acts with.
double radius_of_line(const YeeGrid& grid, const Body& body) {
  constexpr double of_a_cell = 0.2;
  const Vec3 sides = sorted_sides(body.drawn);
  const double section = body.shape->sheet_thickness.value_or(sides[0]) * sides[1];
  if (section > 0) return std::sqrt(section / pi);
  const int axis = body.is_flat(0) ? 0 : 1;
  return of_a_cell * grid[axis].cell(grid[axis].cell_of(body.bounds.from[axis]));
}

Conductor conductor_of(const Model& model, const YeeGrid& grid, const LossBand& band, const Body& body) {
  constexpr double thinnest_solid = 0.25;  // Of a cell.
  if (!has_loss(body)) return {};
  if (const auto wire = as_rod(body); wire && wire->radius > 0) {
    Conductor rod = rod_of(*body.material, wire->radius);
    rod.section.straightness = straightness(wire->points);
    return rod;
  }
  if (body.thin_wire || sorted_sides(body.bounds)[1] == 0) return rod_of(*body.material, radius_of_line(grid, body));
  const bool is_tilted_sheet = true_thickness(grid, body) < thinnest_solid * cell_range(grid, body.bounds)[0];
  if (!body.is_volume() || (body.shape != nullptr && (body.shape->sheet_thickness || is_tilted_sheet)))
    return sheet_of(model, grid, band, body);
  return {skin_of(*body.material), {.thickness = true_thickness(grid, body)}, true};
}

/// A shape that lies on a wall covers it.
void add_walls(const Model& model, const YeeGrid& grid, std::vector<Conductor>& conductors, Owners& owners) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      const Wall& wall = model.domain.walls[axis][side];
      if (!conducts(wall.kind)) continue;
      const auto number = static_cast<std::uint32_t>(conductors.size());
      Conductor& conductor = conductors.emplace_back(Conductor{.is_wall = true});
      if (wall.kind == WallKind::metal && !model.materials.at(wall.material).perfect_conductor)
        conductor.skin = skin_of(model.materials.at(wall.material));
      owners.edit(grid.layer({axis, side}, 1), [&](Owner& owner) {
        for (const int across : {next_axis(axis), next_axis(axis, 2)}) {
          if (owner[across] == 0) owner[across] = number;
        }
      });
    }
  }
}

void join_periodic_walls(const YeeGrid& grid, Owners& owners) {
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.kind({axis, 0}) != WallKind::periodic) continue;
    join_ends(owners, axis, [&](Owner& owner, const Owner& twin) {
      for (const int across : {next_axis(axis), next_axis(axis, 2)})
        owner[across] = std::max(owner[across], twin[across]);
    });
  }
}

/// An element takes the place of any metal along it.
void leave_room_for_elements(const Model& model, const YeeGrid& grid, Owners& owners) {
  for (const Element& element : model.elements) {
    const int axis = element.direction.axis;
    NodeBox edges = grid.nearest(element.box);
    if (edges.first[axis] < edges.last[axis]--) owners.edit(edges, [&](Owner& owner) { owner[axis] = 0; });
  }
}

/// A model that names no frequency, as one that is struck by an impulse, gets the band that its cells can carry.
LossBand band_of(const Model& model, const YeeGrid& grid) {
  constexpr double cells_per_wavelength = 10;
  double largest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (int cell = 0; cell + 1 < grid[axis].nodes(); ++cell) largest = std::max(largest, grid[axis].cell(cell));
  }
  const double top = speed_of_light / (cells_per_wavelength * largest);
  return loss_band(model).value_or(LossBand{top / 100, top, true});
}

}  // namespace

std::optional<LossyMetal> find_lossy_metal(const Model& model, const YeeGrid& grid, const Scene& scene, int threads) {
  const auto has_metal = [](const auto& pair) { return std::ranges::contains(pair, WallKind::metal, &Wall::kind); };
  if (std::ranges::none_of(scene.bodies, has_loss) && std::ranges::none_of(model.domain.walls, has_metal))
    return std::nullopt;

  LossyMetal metal{band_of(model, grid), {Conductor{}}};
  for (const Body& body : scene.bodies) metal.conductors.push_back(conductor_of(model, grid, metal.band, body));
  Owners owners = conductor_of_edges(model, grid, scene, threads);
  join_periodic_walls(grid, owners);
  add_walls(model, grid, metal.conductors, owners);
  leave_room_for_elements(model, grid, owners);

  std::vector<bool> lossy(metal.conductors.size());
  for (std::size_t owner = 0; owner < lossy.size(); ++owner) lossy[owner] = metal.conductors[owner].skin.has_value();
  metal.exposure = find_exposed(grid, owners, lossy, threads);
  return metal;
}

}  // namespace fieldfare::fdtd
