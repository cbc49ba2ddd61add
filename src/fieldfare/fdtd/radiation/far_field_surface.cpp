#include "fieldfare/fdtd/radiation/far_field_surface.hpp"

#include <format>
#include <utility>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/radiation/endless_ground.hpp"
#include "fieldfare/fdtd/radiation/plane_wave.hpp"
#include "fieldfare/fdtd/radiation/thinning.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

std::string describe(const FarFieldMonitor& monitor) { return std::format("the far field \"{}\"", monitor.name); }

NodeBox joined(NodeBox a, const NodeBox& b) {
  for (int axis = 0; axis < 3; ++axis) {
    a.first[axis] = std::min(a.first[axis], b.first[axis]);
    a.last[axis] = std::max(a.last[axis], b.last[axis]);
  }
  return a;
}

/// A wall that a plane wave meets is a ground, and one that it runs along is a plane of symmetry.
bool is_ground(const Model& model, const FarFieldMonitor& monitor, int axis, WallKind kind) {
  if (model.plane_waves.empty()) return kind != WallKind::pmc && !monitor.symmetry[axis];
  const bool met =
      std::ranges::any_of(model.plane_waves, [&](const PlaneWave& wave) { return travel_direction(wave)[axis] != 0; });
  if (!met || !monitor.symmetry[axis]) return met;
  throw InputError(monitor.origin,
                   std::format("{} asks for symmetry along {}, but a plane wave meets that wall and does "
                               "not run along it.\nRemove that axis from symmetry.",
                               describe(monitor), axis_names[axis]));
}

std::vector<Mirror> find_mirrors(const Model& model, const YeeGrid& grid, const FarFieldMonitor& monitor) {
  std::vector<Mirror> mirrors;
  for (int axis = 0; axis < 3; ++axis) {
    const auto& [lower, upper] = model.domain.walls[axis];
    if (!absorbs(lower) && !absorbs(upper)) {
      throw InputError(monitor.origin, std::format("{} needs an open wall along every axis, but both along {} are {}.\n"
                                                   "Open one of them, or use a flux monitor.",
                                                   describe(monitor), axis_names[axis],
                                                   lower.kind == WallKind::periodic ? "periodic" : "closed"));
    }
    if (!absorbs(lower) || !absorbs(upper)) {
      const WallSide wall{axis, absorbs(lower) ? 1 : 0};
      mirrors.push_back(mirror_at(grid, wall, is_ground(model, monitor, axis, grid.kind(wall))));
    } else if (monitor.symmetry[axis]) {
      throw InputError(monitor.origin, std::format("{} asks for symmetry along {}, where both walls are open.\nEnd the "
                                                   "domain at the plane of symmetry, with a pec or pmc wall.",
                                                   describe(monitor), axis_names[axis]));
    }
  }
  return mirrors;
}

/// It lies in the scattered field of every plane wave.
Enclosure place(const Model& model, const YeeGrid& grid, const FarFieldMonitor& monitor) {
  Enclosure surface = enclose(model, grid, monitor.box, 1, monitor.origin, describe(monitor));
  for (const PlaneWave& wave : model.plane_waves) {
    Enclosure lit = total_field_region(model, grid, wave);
    for (const WallSide face : lit.faces())
      (face.side == 0 ? lit.nodes.first : lit.nodes.last)[face.axis] += 2 * face.side - 1;
    surface.nodes = joined(surface.nodes, lit.nodes);
  }
  return surface;
}

/// How far the nodes stay inside a face. It is not positive if they reach it.
double clearance(const YeeGrid& grid, const Enclosure& surface, WallSide face, const NodeBox& nodes) {
  const std::vector<double>& lines = grid[face.axis].lines;
  return face.side == 0 ? lines[nodes.first[face.axis]] - lines[surface.line(face)]
                        : lines[surface.line(face)] - lines[nodes.last[face.axis]];
}

/// The hull of all that may radiate. Throws InputError if a dipole or a lumped port is not inside the surface.
std::optional<NodeBox> radiating_nodes(const Model& model, const YeeGrid& grid, const FarFieldMonitor& monitor,
                                       const Enclosure& surface, const Contents& contents) {
  std::optional<NodeBox> hull = contents.hull();
  const auto take = [&](std::string_view kind, const std::string& name, const Box& box) {
    const NodeBox nodes = grid.nearest(box);
    hull = joined(hull.value_or(nodes), nodes);
    for (const WallSide face : surface.faces()) {
      if (clearance(grid, surface, face, nodes) > 0) continue;
      throw InputError(monitor.origin,
                       std::format("the {} \"{}\" is not inside the face {} of the box of {}.\nEnlarge the {}.", kind,
                                   name, wall_name(face), describe(monitor), monitor.box ? "box" : "domain"));
    }
  };
  for (const Dipole& dipole : model.dipoles) take("dipole", dipole.name, {dipole.at, dipole.at});
  for (const Port& port : model.ports) {
    if (port.kind == PortKind::lumped) take("port", port.name, port.box);
  }
  return hull;
}

/// The cross-sections of the wave ports whose lines or guides may be what crosses a face.
std::vector<NodeBox> feeds_through(const Model& model, const YeeGrid& grid, WallSide face, const NodeBox& crossing) {
  std::vector<NodeBox> feeds;
  for (const Port& port : model.ports) {
    const NodeBox nodes = grid.nearest(port.box);
    const auto is_in_line = [&](int axis) {
      return axis == face.axis ? nodes.first[axis] == nodes.last[axis]
                               : nodes.first[axis] <= crossing.last[axis] && nodes.last[axis] >= crossing.first[axis];
    };
    if (port.kind == PortKind::wave && std::ranges::all_of(std::array{0, 1, 2}, is_in_line)) feeds.push_back(nodes);
  }
  return feeds;
}

/// Whether nothing crosses but the feeds and their walls.
bool is_only_feeds(const YeeGrid& grid, WallSide face, const NodeBox& crossing, const std::vector<NodeBox>& feeds) {
  if (feeds.empty()) return false;
  NodeBox hull = feeds.front();
  for (const NodeBox& feed : feeds) hull = joined(hull, feed);
  return std::ranges::all_of(std::array{next_axis(face.axis), next_axis(face.axis, 2)}, [&](int axis) {
    const std::vector<double>& lines = grid[axis].lines;
    const double from = lines[hull.first[axis]];
    const double to = lines[hull.last[axis]];
    const double thickest_wall = (to - from) / 2;
    return lines[std::min(crossing.first[axis] + 1, hull.first[axis])] >= from - thickest_wall &&
           lines[std::max(crossing.last[axis] - 1, hull.last[axis])] <= to + thickest_wall;
  });
}

Warning cut_warning(const FarFieldMonitor& monitor, const std::string& intruder, WallSide face) {
  return {
      "far-field-cut",
      std::format("{}{} reaches the face {} of the box of {}. The pattern leaves out what lies beyond, so it is "
                  "wrong along that shape and behind it, and the radiated power is uncertain. {}End the shape inside "
                  "the domain.",
                  monitor.origin.prefix(), intruder, wall_name(face), describe(monitor),
                  monitor.box ? "Enlarge the box. " : "")};
}

bool is_within_feed(const EdgePairs& pairs, const Int3& node, const std::vector<NodeBox>& feeds) {
  const int p = pairs.electric_axis;
  const int q = pairs.magnetic_axis;
  return std::ranges::any_of(feeds, [&](const NodeBox& feed) {
    return feed.first[p] <= node[p] && node[p] < feed.last[p] && feed.first[q] <= node[q] && node[q] <= feed.last[q];
  });
}

/// Out of a surface, from its E and H in turn. The moments of each magnetic current are minus the areas.
double flux_through(const std::vector<Currents>& currents, std::span<const std::complex<float>> values) {
  double sum = 0;
  for (std::size_t part = 0; part < currents.size(); part += 2) {
    const std::vector<Complex>& areas = currents[part].moments;
    for (std::size_t i = 0; i < areas.size(); ++i)
      sum -= areas[i].real() * in_phase(values[i], values[areas.size() + i]);
    values = values.subspan(2 * areas.size());
  }
  return sum / (2 * vacuum_impedance);
}

}  // namespace

FarFieldSurface::FarFieldSurface(const Model& model, const YeeGrid& grid, const MediumMap& media,
                                 const FarFieldMonitor& monitor, double top_frequency, std::vector<Warning>& warnings)
    : space_(open_space(model, monitor.origin, describe(monitor))), walls_(find_mirrors(model, grid, monitor)) {
  // The field on a face changes over a wavelength, or over the distance to its sources if that is less.
  constexpr double samples_in_a_wavelength = 10;
  constexpr double samples_in_the_distance = 4;
  const Contents all(model, grid, media, space_);
  bool warned = false;
  for (const auto& [surface, mirrors, contents] :
       part_at_ground(grid, media, {place(model, grid, monitor), walls_, all})) {
    sides_.push_back({.mirrors = mirrors, .impedance = space_.impedance()});
    const std::optional<NodeBox> radiating = radiating_nodes(model, grid, monitor, surface, all);
    for (const EdgePairs& pairs : edge_pairs(surface)) {
      std::vector<NodeBox> feeds;
      if (const auto crossing = contents.beyond(surface, pairs.face)) {
        feeds = feeds_through(model, grid, pairs.face, *crossing);
        if (!is_only_feeds(grid, pairs.face, *crossing, feeds) && !std::exchange(warned, true))
          warnings.push_back(cut_warning(monitor, contents.describe(*crossing), pairs.face));
      }
      double spacing = space_.speed() / (top_frequency * samples_in_a_wavelength);
      if (radiating)
        spacing = std::min(spacing, clearance(grid, surface, pairs.face, *radiating) / samples_in_the_distance);
      add(grid, pairs, spacing, feeds);
    }
  }
}

void FarFieldSurface::add(const YeeGrid& grid, const EdgePairs& pairs, double spacing,
                          const std::vector<NodeBox>& feeds) {
  // H outside makes an electric current in the face, and E in the face a magnetic current outside.
  Sampling part{magnetic(pairs.magnetic_axis)};
  Currents currents{Field::electric, pairs.electric_axis};
  std::array<std::vector<double>, 3> widths;
  for (int axis = 0; axis < 3; ++axis) {
    const bool in_cells = axis == pairs.electric_axis;
    std::vector<double> positions;
    std::vector<double> weights;
    for (int i = pairs.nodes.first[axis]; i <= pairs.nodes.last[axis]; ++i) {
      positions.push_back(in_cells ? grid[axis].middle(i) : grid[axis].lines[i]);
      weights.push_back(axis == pairs.face.axis ? 1 : in_cells ? grid[axis].cell(i) : grid[axis].dual(i));
    }
    Quadrature rule = thin(positions, weights, spacing);
    for (const int point : rule.points) {
      part.taps[axis].push_back({pairs.nodes.first[axis] + point});
      currents.positions[axis].push_back(positions[point]);
    }
    widths[axis] = std::move(rule.weights);
  }
  NodeBox points;
  for (int axis = 0; axis < 3; ++axis) points.last[axis] = static_cast<int>(widths[axis].size()) - 1;
  points.for_each([&](const Int3& at) {
    const Int3 node{part.taps[0][at[0]].node, part.taps[1][at[1]].node, part.taps[2][at[2]].node};
    // The wave in a feed stays in it. Its currents would radiate as if the feed were cut open.
    const double area = is_within_feed(pairs, node, feeds) ? 0 : widths[0][at[0]] * widths[1][at[1]] * widths[2][at[2]];
    currents.moments.emplace_back(-pairs.sign * area);
  });

  const int normal = pairs.face.axis;
  const int outer_cell = pairs.outside(pairs.nodes.first)[normal];
  largest_cell_ = std::max(largest_cell_, grid[normal].cell(outer_cell));
  parts_.push_back({electric(pairs.electric_axis), part.taps});
  std::vector<Currents>& of_side = sides_.back().currents;
  of_side.push_back({Field::magnetic, pairs.magnetic_axis, currents.positions, currents.moments});
  of_side.back().positions[normal] = {grid[normal].middle(outer_cell)};

  part.taps[normal] = {{outer_cell}};
  for (Complex& moment : currents.moments) moment /= vacuum_impedance;
  parts_.push_back(std::move(part));
  of_side.push_back(std::move(currents));
}

std::vector<Radiator> FarFieldSurface::radiators(std::span<const std::complex<float>> values, double frequency,
                                                 Complex scale) const {
  std::vector<Radiator> radiators = sides_;
  for (Radiator& radiator : radiators) {
    radiator.wavenumber = 2 * pi * frequency / space_.speed();
    // A wave that crosses a face squarely makes currents whose power is short by cos(k cell / 2). Allow twice that.
    radiator.conserved = {std::norm(scale) * flux_through(radiator.currents, values),
                          1 + std::pow(radiator.wavenumber * largest_cell_ / 2, 2)};
    for (auto& [field, axis, positions, moments] : radiator.currents) {
      for (std::size_t i = 0; i < moments.size(); ++i) moments[i] = moments[i].real() * scale * Complex(values[i]);
      values = values.subspan(moments.size());
    }
  }
  return radiators;
}

void FarFieldSurface::name_mirrors(FarField& far_field) const {
  for (const Mirror& mirror : walls_) {
    (mirror.ground ? far_field.ground_planes : far_field.symmetry_planes)
        .push_back(wall_name({mirror.front.axis, mirror.front.sign > 0 ? 0 : 1}));
  }
}

bool has_far_field(const Domain& domain) {
  return std::ranges::all_of(domain.walls, [](const auto& walls) { return absorbs(walls[0]) || absorbs(walls[1]); });
}

}  // namespace fieldfare::fdtd
