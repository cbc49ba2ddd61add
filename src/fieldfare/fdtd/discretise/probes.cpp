#include "fieldfare/fdtd/discretise/probes.hpp"

#include <format>
#include <numeric>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/bodies.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr std::array<const char*, component_count> component_names{"Ex", "Ey", "Ez", "Hx", "Hy", "Hz"};

/// One quantity, with weights for fields in SI units.
struct Reading {
  std::string name;
  Field field = Field::electric;
  std::vector<Term> terms;
};

struct Site {
  NodeBox nodes;
  std::vector<Reading> readings;
};

Field field_of(int component) { return is_electric(component) ? Field::electric : Field::magnetic; }

/// Adds the line integral over the edges of one component in a box of nodes.
void integrate(const YeeGrid& grid, const NodeBox& nodes, int component, double sign, std::vector<Term>& terms) {
  nodes.for_each(
      [&](const Int3& node) { terms.push_back({{node, component}, sign * grid.length({node, component})}); });
}

/// Towards the larger coordinates.
Site voltage_line(const YeeGrid& grid, const FieldProbe& probe, const std::string& item) {
  Site site{grid.nearest(probe.box), {{"voltage", Field::electric}}};
  int directions = 0;
  for (int axis = 0; axis < 3; ++axis) {
    NodeBox edges = site.nodes;
    if (--edges.last[axis] < edges.first[axis]) continue;
    if (++directions > 1) {
      throw InputError(probe.origin,
                       item + " is not a line along an axis.\nLet its ends differ in one coordinate only.");
    }
    integrate(grid, edges, electric(axis), 1, site.readings[0].terms);
  }
  return site;
}

/// The middles of the nearest cells that enclose a range. For one of no width, openEMS's loop always reaches past the
/// cell that holds it, so it takes two lines where the point lies just above a line.
std::pair<int, int> enclosing_cells(const YeeAxis& axis, double from, double to) {
  int first = axis.cell_of(from);
  int last = axis.cell_of(to);
  if (axis.middle(first) > from + axis.slack && first > 0) --first;
  if (axis.middle(from == to ? first : last) < to - axis.slack) ++last;
  return {first, last};
}

/// Right-handed about the normal. Sides outside the grid are left out.
Site current_loop(const YeeGrid& grid, const FieldProbe& probe) {
  Site site{{}, {{"current", Field::magnetic}}};
  NodeBox& loop = site.nodes;
  const int normal = probe.normal;
  loop.first[normal] = loop.last[normal] = grid[normal].cell_of(probe.box.from[normal]);
  const std::array across{next_axis(normal), next_axis(normal, 2)};
  for (const int axis : across) {
    std::tie(loop.first[axis], loop.last[axis]) = enclosing_cells(grid[axis], probe.box.from[axis], probe.box.to[axis]);
  }
  if (std::ranges::any_of(across, [&](int axis) { return loop.first[axis] == loop.last[axis]; })) return site;
  for (const int turn : {0, 1}) {
    const int along = across[turn];
    const int beside = across[1 - turn];
    for (const int side : {0, 1}) {
      if (!grid[beside].holds(side == 0 ? probe.box.from[beside] : probe.box.to[beside])) continue;
      NodeBox edges = loop;
      ++edges.first[along];
      edges.last[along] = grid[along].clamp_cell(edges.last[along]);  // Like the first line, the last is left out.
      edges.first[beside] = edges.last[beside] = side == 0 ? loop.first[beside] : loop.last[beside];
      integrate(grid, edges, magnetic(along), side == turn ? 1 : -1, site.readings[0].terms);
    }
  }
  return site;
}

/// The three edges of the nearest node, or the three faces of the cell that holds the point.
Site node_fields(const YeeGrid& grid, const FieldProbe& probe) {
  const bool is_magnetic = probe.kind == ProbeKind::magnetic_field;
  Int3 node = grid.nearest(probe.box).first;
  for (int axis = 0; axis < 3 && is_magnetic; ++axis) node[axis] = grid[axis].cell_of(probe.box.from[axis]);
  Site site{{node, node}};
  for (int axis = 0; axis < 3; ++axis) {
    const int component = is_magnetic ? magnetic(axis) : electric(axis);
    site.readings.push_back({component_names[component], field_of(component), {{{node, component}, 1}}});
  }
  return site;
}

/// The stepper's Fourier sums take a sum of edges over the whole run. Others are left to the reader of the samples.
bool spectrum_needs_samples(const FieldProbe& probe) {
  return !probe.timing.frequencies.empty() && (probe.timing.windowed() || probe.matches_mode());
}

/// Adds a copy of `settings` to the scheme for each reading.
PlacedProbe record(const YeeGrid& grid, const std::string& name, const std::string& item, const Origin& origin,
                   const Site& site, const Probe& settings, double weight, Scheme& scheme) {
  PlacedProbe placed{name, {}, site.nodes.first, site.nodes.last};
  for (const Reading& reading : site.readings) {
    placed.channels.push_back({reading.name, static_cast<int>(scheme.probes.size()), reading.field});
    Probe& probe = scheme.probes.emplace_back(settings);
    const double scale = reading.field == Field::electric ? weight : weight / vacuum_impedance;
    for (const Term& term : reading.terms) {
      if (!grid.exists(term.edge)) continue;
      for (const WallSide wall : grid.walls_under(term.edge)) {
        if (grid.kind(wall) != WallKind::mur) continue;
        throw InputError(origin, std::format("{} reads the field on the Mur wall {}{}, which is not recorded.\n"
                                             "Move it one cell inwards.",
                                             item, axis_names[wall.axis], wall.side == 0 ? "min" : "max"));
      }
      probe.terms.push_back({term.edge, term.weight * scale});
    }
    // A probe needs an edge even to read zero.
    if (probe.terms.empty())
      probe.terms.push_back({{{}, reading.field == Field::electric ? electric(0) : magnetic(0)}, 0});
  }
  return placed;
}

}  // namespace

int recording_interval(const TimeDomain& settings, const FieldProbe& probe, double timestep) {
  const int interval = settings.sample_interval(probe.timing, timestep);
  if (!spectrum_needs_samples(probe)) return interval;
  return std::gcd(interval, settings.fourier_interval(probe.timing, timestep));
}

void place_probes(const Model& model, const YeeGrid& grid, Discretisation& result) {
  for (const FieldProbe& probe : model.time_domain.probes) {
    if (probe.matches_mode()) continue;
    const std::string item = describe_item(model, "probe", probe.name, probe.box);
    const Site site = probe.kind == ProbeKind::voltage   ? voltage_line(grid, probe, item)
                      : probe.kind == ProbeKind::current ? current_loop(grid, probe)
                                                         : node_fields(grid, probe);
    if (site.readings[0].terms.empty()) {
      result.warnings.push_back({"probe-empty", probe.origin.prefix() + item +
                                                    " covers no edge of the grid, so it reads zero. "
                                                    "Move it inside, or put grid lines at its ends."});
    } else if (!grid.holds(probe.box.from) || !grid.holds(probe.box.to)) {
      result.warnings.push_back(
          {"probe-outside", std::format("{}{} reaches outside the grid, which spans {}. "
                                        "It reads only edges inside.",
                                        probe.origin.prefix(), item, describe_box(model, grid.domain()))});
    }
    Probe settings{.interval = recording_interval(model.time_domain, probe, result.scheme.timestep),
                   .fourier_interval = model.time_domain.fourier_interval(probe.timing, result.scheme.timestep)};
    if (!spectrum_needs_samples(probe)) settings.frequencies = probe.timing.frequencies;
    result.probes.push_back(record(grid, probe.name, item, probe.origin, site, settings, probe.weight, result.scheme));
  }
}

void place_monitors(const Model& model, const YeeGrid& grid, Discretisation& result) {
  for (const PointMonitor& monitor : model.monitors) {
    const Box point{monitor.at, monitor.at};
    const std::string item = describe_item(model, "monitor", monitor.name, point);
    if (!grid.holds(monitor.at)) throw InputError(monitor.origin, outside_grid(model, grid, item));
    Site site{grid.nearest(point)};
    for (int component = 0; component < component_count; ++component) {
      site.readings.push_back(
          {component_names[component], field_of(component), grid.interpolation(monitor.at, component)});
    }
    result.monitors.push_back(record(grid, monitor.name, item, monitor.origin, site, {}, 1, result.scheme));
  }
}

}  // namespace fieldfare::fdtd
