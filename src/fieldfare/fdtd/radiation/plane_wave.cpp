#include "fieldfare/fdtd/radiation/plane_wave.hpp"

#include <cmath>
#include <format>
#include <numeric>

#include "fieldfare/fdtd/discretise/response.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/radiation/incident_field.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// Cells between the box and an open wall. They leave room for the surface of a far field.
constexpr int margin = 2;

std::string describe(const PlaneWave& wave) {
  return wave.name.empty() ? "the plane wave" : std::format("the plane wave \"{}\"", wave.name);
}

double length(const Vec3& vector) { return std::hypot(vector[0], vector[1], vector[2]); }

Vec3 unit_vector(Vec3 vector) {
  constexpr double rounding = 1e-9;
  const double norm = length(vector);
  for (double& part : vector) part = std::abs(part) > rounding * norm ? part / norm : 0;
  return vector;
}

Vec3 transverse_field(const PlaneWave& wave) {
  const Vec3 direction = travel_direction(wave);
  Vec3 field = wave.polarization;
  const double along = std::inner_product(field.begin(), field.end(), direction.begin(), 0.0);
  for (int axis = 0; axis < 3; ++axis) field[axis] -= along * direction[axis];
  if (length(field) > 1e-6 * length(wave.polarization)) return field;
  throw InputError(wave.origin, describe(wave) +
                                    " has no electric field across its direction of travel.\n"
                                    "Give a polarization at right angles to its direction.");
}

bool has_side_faces(const Enclosure& enclosure, const Vec3& direction) {
  return std::ranges::any_of(enclosure.faces(), [&](WallSide face) { return std::abs(direction[face.axis]) < 1; });
}

/// Throws InputError unless the wave either meets the wall from the front, or runs along it and is its own image in it.
void require_fit_to_wall(const PlaneWave& wave, const Incidence& incidence, WallSide wall, WallKind kind) {
  const auto refuse = [&](std::string_view fault, std::string_view remedy) {
    throw InputError(wave.origin, std::format("{} {} wall {}.\n{}.", describe(wave), fault, wall_name(wall), remedy));
  };
  const double inwards = incidence.direction[wall.axis] * (wall.side == 0 ? 1 : -1);
  const Vec3& field = incidence.polarization;
  if (kind == WallKind::periodic) {
    if (inwards != 0) refuse("is not supported at an angle to the periodic", "Let it travel along the periodic walls");
  } else if (inwards > 0) {
    refuse("would have to come from behind the", "Reverse its direction, or open that wall");
  } else if (inwards == 0 && conducts(kind) && std::ranges::count(field, 0) + (field[wall.axis] == 0 ? -1 : 0) < 2) {
    refuse("has an electric field along the conducting",
           "Turn its polarization at right angles to the wall, or use pmc");
  } else if (inwards == 0 && kind == WallKind::pmc && field[wall.axis] != 0) {
    refuse("has an electric field across the pmc", "Turn its polarization along the wall, or use pec");
  }
}

Incidence pulse_incidence(const Model& model, const YeeGrid& grid, const PlaneWave& wave) {
  Incidence incidence{travel_direction(wave), unit_vector(transverse_field(wave)),
                      open_space(model, wave.origin, describe(wave)), total_field_region(model, grid, wave)};
  for (int axis = 0; axis < 3; ++axis) {
    for (const int side : {0, 1}) {
      const Wall& wall = model.domain.walls[axis][side];
      if (absorbs(wall)) continue;
      require_fit_to_wall(wave, incidence, {axis, side}, wall.kind);
      // Without side faces, an echo leaves the box by itself, as a scattered field.
      if (incidence.direction[axis] != 0 && has_side_faces(incidence.enclosure, incidence.direction))
        incidence.grounds.push_back(mirror_at(grid, {axis, side}, true));
    }
  }
  return incidence;
}

/// A box that is given stays where it is. It has no faces on the outermost lines.
Enclosure signal_enclosure(const Model& model, const YeeGrid& grid, const PlaneWave& wave) {
  Enclosure enclosure{grid.nearest(wave.box.value_or(grid.domain()))};
  for (int axis = 0; axis < 3; ++axis) {
    enclosure.has_face[axis] = {enclosure.nodes.first[axis] > 0, enclosure.nodes.last[axis] < grid[axis].nodes() - 1};
    if (enclosure.nodes.first[axis] < enclosure.nodes.last[axis] && wave.box) continue;
    throw InputError(wave.origin, std::format("{} needs a box that spans a cell along {}, within {}.", describe(wave),
                                              axis_names[axis], describe_box(model, grid.domain())));
  }
  if (!enclosure.faces().empty()) return enclosure;
  throw InputError(wave.origin,
                   describe(wave) + " fills the whole grid, so it has no face to enter by.\nShrink its box.");
}

/// What the box fails to hold, in words.
std::optional<std::string> find_intruder(const Model& model, const YeeGrid& grid, const Scheme& scheme,
                                         const PlaneWave& wave, const Incidence& incidence) {
  const Contents contents(model, grid, scheme.media, incidence.space);
  for (const WallSide face : incidence.enclosure.faces()) {
    if (const auto nodes = contents.beyond(incidence.enclosure, face)) {
      return std::format("{} reaches the face {} of the box of {}, at {} = {}", contents.describe(*nodes),
                         wall_name(face), describe(wave), axis_names[face.axis],
                         describe_length(model, grid[face.axis].lines[incidence.enclosure.line(face)]));
    }
  }
  return std::nullopt;
}

/// Leaves out the edges that a wall holds at zero or cuts off, and those that repeat on a periodic axis.
NodeBox free_edges(const Model& model, const YeeGrid& grid, const EdgePairs& pairs) {
  NodeBox nodes = pairs.nodes;
  const bool walls_inside = model.time_domain.conventions.walls_inside_grid;
  for (const int axis : {pairs.electric_axis, pairs.magnetic_axis}) {
    const bool in_cells = axis == pairs.electric_axis;
    const auto is_lost = [&](int side) {
      const WallKind kind = grid.kind({axis, side});
      if (kind == WallKind::pmc) return walls_inside;
      return !in_cells && (kind != WallKind::periodic || side == 1);
    };
    if (is_lost(0)) nodes.first[axis] = std::max(nodes.first[axis], 1);
    if (is_lost(1)) nodes.last[axis] = std::min(nodes.last[axis], grid[axis].nodes() - (in_cells ? 3 : 2));
  }
  return nodes;
}

/// Each edge of a pair is updated from the other, which holds too much or too little by the incident field.
/// Returns the steps after which the drives have ended.
Index add_drives(const Model& model, const YeeGrid& grid, const Enclosure& enclosure, const IncidentField& incident,
                 Discretisation& discretisation) {
  Scheme& scheme = discretisation.scheme;
  const auto first_waveform = static_cast<int>(discretisation.waveforms.size());
  discretisation.waveforms.insert(discretisation.waveforms.end(), incident.waveforms.begin(), incident.waveforms.end());
  double latest = 0;
  const auto drive = [&](const PartialWave& part, const Edge& edge, const Edge& from, double factor) {
    const double amplitude = factor * part.amplitudes[from.component];
    const double gain = amplitude == 0 ? 0 : response_at(scheme, edge).gain;
    if (gain == 0) return;
    const double delay =
        std::max(part.delay.at(from) - (is_electric(from.component) ? 0 : incident.magnetic_lead), 0.0);
    const int waveform = first_waveform + static_cast<int>(std::lround(part.waveform.at(from)));
    scheme.drives.push_back({edge, gain * amplitude, waveform, delay});
    latest = std::max(latest, delay);
  };
  const std::vector<EdgePairs> all_pairs = edge_pairs(enclosure);
  std::size_t most = 0;
  for (const EdgePairs& pairs : all_pairs) most += 2 * incident.parts.size() * pairs.size();
  scheme.drives.reserve(scheme.drives.size() + most);
  for (const EdgePairs& pairs : all_pairs) {
    const Axis& across = scheme.axes[pairs.face.axis];
    const double of_electric = -pairs.sign * across.over_dual[pairs.nodes.first[pairs.face.axis]];
    const double of_magnetic = -pairs.sign * across.over_cell[pairs.outside(pairs.nodes.first)[pairs.face.axis]];
    free_edges(model, grid, pairs).for_each([&](const Int3& node) {
      const Edge inner{node, electric(pairs.electric_axis)};
      const Edge outer{pairs.outside(node), magnetic(pairs.magnetic_axis)};
      for (const PartialWave& part : incident.parts) {
        drive(part, inner, outer, of_electric);
        drive(part, outer, inner, of_magnetic);
      }
    });
  }
  return incident.steps + static_cast<Index>(std::ceil(latest));
}

enum class Region { total, scattered, both };

/// That of the edges from which the fields in a box are interpolated.
Region region_of(const Box& box, const YeeGrid& grid, const Enclosure& enclosure) {
  Region region = Region::total;
  for (const WallSide face : enclosure.faces()) {
    const YeeAxis& axis = grid[face.axis];
    const int line = enclosure.line(face);
    const int outwards = face.side == 0 ? -1 : 1;
    const double innermost = (face.side == 0 ? box.to : box.from)[face.axis];
    const double outermost = (face.side == 0 ? box.from : box.to)[face.axis];
    if (outwards * (innermost - axis.lines[line + outwards]) >= -axis.slack) return Region::scattered;
    if (outwards * (outermost - axis.middle(line - face.side)) > axis.slack) region = Region::both;
  }
  return region;
}

Region region_of(const FluxMonitor& monitor, const YeeGrid& grid, const Enclosure& enclosure) {
  const NodeBox nodes = grid.nearest(monitor.box);
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.from[axis] = grid[axis].lines[nodes.first[axis]];
    box.to[axis] = grid[axis].lines[nodes.last[axis]];
  }
  const bool surrounds = std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    const auto [lower, upper] = enclosure.has_face[axis];
    return nodes.first[axis] <= enclosure.nodes.first[axis] - (lower ? 1 : 0) &&
           nodes.last[axis] >= enclosure.nodes.last[axis] + (upper ? 1 : 0);
  });
  return surrounds ? Region::scattered : region_of(box, grid, enclosure);
}

}  // namespace

Vec3 travel_direction(const PlaneWave& wave) { return unit_vector(unit_vector(wave.direction)); }

Enclosure total_field_region(const Model& model, const YeeGrid& grid, const PlaneWave& wave) {
  Enclosure enclosure = enclose(model, grid, wave.box, margin, wave.origin, describe(wave));
  const Vec3 direction = travel_direction(wave);
  if (has_side_faces(enclosure, direction)) return enclosure;
  // A wave that fills the domain's cross-section needs no exit, and may run on through a substrate into the absorber.
  const NodeBox asked = grid.nearest(wave.box.value_or(grid.domain()));
  for (int axis = 0; axis < 3; ++axis) {
    const int side = direction[axis] > 0 ? 1 : 0;
    const int end = side == 0 ? grid[axis].first : grid[axis].last;
    if (direction[axis] == 0 || (side == 0 ? asked.first : asked.last)[axis] != end) continue;
    enclosure.has_face[axis][side] = false;
    (side == 0 ? enclosure.nodes.first : enclosure.nodes.last)[axis] = end;
  }
  return enclosure;
}

void require_placeable(const Model& model, const PlaneWave& wave, const Scheme& scheme) {
  const YeeGrid grid(model);
  const auto intruder = find_intruder(model, grid, scheme, wave, pulse_incidence(model, grid, wave));
  if (!intruder) return;
  throw InputError(wave.origin,
                   std::format("{}. The box must hold every shape, a cell away from its faces.\nEnlarge the {}. For a "
                               "ground plane use a pec wall, and for a layer without end use periodic walls.",
                               *intruder, wave.box ? "box" : "domain"));
}

PlacedPlaneWave place_plane_wave(const Model& model, const PlaneWave& wave, const Pulse& pulse,
                                 Discretisation& discretisation) {
  constexpr Index longest_pulse = 1'000'000'000;
  if (pulse.steps() > longest_pulse) {
    throw InputError(model.study.origin,
                     "the band is too low for cells this small: the pulse would take over 1e9 steps.\n"
                     "Check the frequencies. A bare number is in Hz, so write \"2.4 GHz\".");
  }
  require_placeable(model, wave, discretisation.scheme);
  const YeeGrid grid(model);
  const Incidence incidence = pulse_incidence(model, grid, wave);
  const IncidentField incident =
      incident_pulse(incidence, grid, pulse, study_band(model).to, discretisation.scheme.timestep);
  return {add_drives(model, grid, incidence.enclosure, incident, discretisation), incident.lag};
}

void place_plane_waves(const Model& model, Discretisation& discretisation, std::vector<Warning>& warnings) {
  const YeeGrid grid(model);
  const double timestep = discretisation.scheme.timestep;
  for (const PlaneWave& wave : model.plane_waves) {
    const Signal& signal = *model.time_domain.signal;
    const Incidence incidence{travel_direction(wave), transverse_field(wave),
                              open_space(model, wave.origin, describe(wave)), signal_enclosure(model, grid, wave)};
    if (const auto intruder = find_intruder(model, grid, discretisation.scheme, wave, incidence)) {
      warnings.push_back({"plane-wave-cut", wave.origin.prefix() + *intruder +
                                                ". What lies outside the box is not lit, and its cut edges radiate."});
    }
    const Index steps = add_drives(model, grid, incidence.enclosure,
                                   incident_signal(incidence, grid, wave, signal, timestep), discretisation);
    if (signal.steps(timestep)) discretisation.signal_steps = std::max(discretisation.signal_steps.value_or(0), steps);
  }
}

void check_monitors_against(const Model& model, const YeeGrid& grid, const PlaneWave& wave,
                            std::vector<Warning>& warnings) {
  const Enclosure enclosure = total_field_region(model, grid, wave);
  const auto check = [&](const auto& monitor, Region region) {
    if (region == Region::total || (region == Region::scattered && wave.box)) return;
    warnings.push_back(
        {"monitor-at-plane-wave",
         std::format("{}the monitor \"{}\" lies {} the box of {}, so it records {}. Move it, or enlarge the {}.",
                     monitor.origin.prefix(), monitor.name, region == Region::both ? "on a face of" : "outside",
                     describe(wave),
                     region == Region::both ? "a mixture of total and scattered fields" : "only the scattered field",
                     wave.box ? "box" : "domain")});
  };
  for (const PointMonitor& monitor : model.monitors)
    check(monitor, region_of(Box{monitor.at, monitor.at}, grid, enclosure));
  for (const FluxMonitor& monitor : model.flux_monitors) check(monitor, region_of(monitor, grid, enclosure));
}

}  // namespace fieldfare::fdtd
