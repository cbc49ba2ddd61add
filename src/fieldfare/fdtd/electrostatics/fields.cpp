#include "fieldfare/fdtd/electrostatics/fields.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd::statics {
namespace {

struct Voltages {
  int terminal;
  const std::vector<double>& potential;

  [[nodiscard]] double at(Station station) const {
    return station >= 0 ? potential[station] : double(conductor_at(station) == terminal);
  }
  [[nodiscard]] double across(const Link& link) const { return at(link.low) - at(link.high); }
};

/// Twice the energies, in units of the vacuum's permittivity.
struct EnergySums {
  std::vector<double> by_region;
  /// Over the links through open walls: their capacitance times u u, u f and f f, for the far potential f.
  Vec3 open{};
};

EnergySums sum_plane(const Links& links, const Voltages& voltages, int axis, int plane) {
  const Scene& scene = links.scene();
  EnergySums sums{std::vector<double>(scene.regions.size())};
  std::vector<Link> line;
  for (int row = 0; row < links.rows(axis); ++row) {
    const Profile& profile = links.profile(axis, plane, row);
    links.find(axis, plane, row, line);
    for (const Link& link : line) {
      const double voltage = voltages.across(link), energy = link.capacitance() * voltage * voltage;
      double rest = energy;
      for_dielectrics(profile, link.from, link.to, [&](int number, double length) {
        const Body& body = scene.bodies[number];
        const double share = energy * length / (body.permittivity[axis] * link.elastance);
        sums.by_region[body.region] += share;
        rest -= share;
      });
      sums.by_region[scene.bodies[dielectric_at(profile, std::midpoint(link.from, link.to))].region] += rest;
      if (!link.is_open) continue;
      const double inner_end = link.low == station_of(scene.ground()) ? link.to : link.from;
      const double far = links.far_potential(links.point(axis, plane, row, inner_end));
      sums.open[0] += energy;
      sums.open[1] += link.capacitance() * std::abs(voltage) * far;
      sums.open[2] += link.capacitance() * far * far;
    }
  }
  return sums;
}

/// At each centre, from the mean flux of the links on its two sides.
std::vector<float> electric_field(const Links& links, const Voltages& voltages, int threads) {
  std::vector<float> field(3 * links.cells().total());
  for (int axis = 0; axis < 3; ++axis) {
#pragma omp parallel for num_threads(threads)
    for (int plane = 0; plane < links.planes(axis); ++plane) {
      std::vector<Link> line;
      for (int row = 0; row < links.rows(axis); ++row) {
        links.find(axis, plane, row, line);
        const auto add = [&](Station cell, double at, double flux) {
          if (cell < 0) return;
          const Body& body = links.scene().bodies[dielectric_at(links.profile(axis, plane, row), at)];
          field[3 * cell + axis] += static_cast<float>(flux / (2 * body.permittivity[axis]));
        };
        for (const Link& link : line) {
          add(link.low, link.from, voltages.across(link) / link.elastance);
          add(link.high, link.to, voltages.across(link) / link.elastance);
        }
      }
    }
  }
  return field;
}

struct Corner {
  Index cell = 0;
  double weight = 1;
};

/// Trilinear weights. Between the last centre and a wall they extrapolate.
std::array<Corner, 8> corners_around(const Cells& cells, const Vec3& point) {
  std::array<Corner, 8> corners;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& centres = cells.centres[axis];
    const Index low = std::upper_bound(centres.begin() + 1, centres.end() - 1, point[axis]) - centres.begin() - 1;
    const double share = (point[axis] - centres[low]) / (centres[low + 1] - centres[low]);
    for (int corner = 0; corner < 8; ++corner) {
      const int side = corner >> axis & 1;
      corners[corner].cell += (low + side) * cells.stride(axis);
      corners[corner].weight *= side == 0 ? 1 - share : share;
    }
  }
  return corners;
}

/// Whether a surface passes among the centres around the point, so that they do not tell the field there.
bool is_beside_a_surface(const Links& links, const Vec3& point) {
  const Cells& cells = links.cells();
  const Index first = corners_around(cells, point)[0].cell;
  const auto place = [&](int axis) { return static_cast<int>(first / cells.stride(axis) % cells.count(axis)); };
  for (int axis = 0; axis < 3; ++axis) {
    const double from = cells.centres[axis][place(axis)], to = cells.centres[axis][place(axis) + 1];
    const auto ends_here = [&](const Piece& piece) {
      return (piece.from > from && piece.from < to) || (piece.to > from && piece.to < to);
    };
    for (int edge = 0; edge < 4; ++edge) {
      const Profile& line =
          links.profile(axis, place(next_axis(axis, 2)) + edge / 2, place(next_axis(axis)) + edge % 2);
      if (std::ranges::any_of(line.metal, ends_here) || std::ranges::any_of(line.dielectrics, ends_here)) return true;
    }
  }
  return false;
}

void start_points(const Model& model, const Links& links, Results& results) {
  for (const PointMonitor& monitor : model.monitors) {
    results.points.push_back({.name = monitor.name});
    if (!is_beside_a_surface(links, monitor.at)) continue;
    results.warnings.push_back(
        {"point-at-surface",
         std::format("the monitor \"{}\" is within a cell ({}) of a surface, so its values mix those of both sides. "
                     "Move it, or use the method \"fem\".",
                     monitor.name, describe_length(model, links.cells().size))});
  }
}

}  // namespace

Energies sum_energies(const Links& links, int terminal, const std::vector<double>& potential, int threads) {
  Energies energies{std::vector<double>(links.scene().regions.size())};
  Vec3 open{};
  double total = 0;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<EnergySums> planes(links.planes(axis));
#pragma omp parallel for num_threads(threads)
    for (int plane = 0; plane < links.planes(axis); ++plane)
      planes[plane] = sum_plane(links, {terminal, potential}, axis, plane);
    for (const EnergySums& sums : planes) {
      for (const auto [region, twice] : std::views::enumerate(sums.by_region)) {
        energies.by_region[region] += vacuum_permittivity * twice / 2;
        total += twice;
      }
      for (int i = 0; i < 3; ++i) open[i] += sums.open[i];
    }
  }
  if (open[2] > 0) energies.doubt = std::max(0.0, open[0] - open[1] * open[1] / open[2]) / total;
  return energies;
}

void add_fields(const Model& model, const Links& links, int terminal, const std::vector<double>& potential, int threads,
                Results& results) {
  if (model.monitors.empty() && model.field_monitors.empty()) return;
  const Voltages voltages{terminal, potential};
  std::vector<float> field = electric_field(links, voltages, threads);
  if (terminal == 0) start_points(model, links, results);
  for (const auto [monitor, values] : std::views::zip(model.monitors, results.points)) {
    double& value = values.potential.emplace_back();
    Vec3& vector = values.electric_field.emplace_back();
    for (const auto [cell, weight] : corners_around(links.cells(), monitor.at)) {
      value += weight * voltages.at(links.station(cell));
      for (int axis = 0; axis < 3; ++axis) vector[axis] += weight * field[3 * cell + axis];
    }
  }

  if (model.field_monitors.empty()) return;
  std::vector<float> values(potential.size());
  for (Index cell = 0; cell < std::ssize(values); ++cell)
    values[cell] = static_cast<float>(voltages.at(links.station(cell)));
  GridFields& fields = results.grid_fields ? *results.grid_fields : results.grid_fields.emplace(links.cells().centres);
  const std::string& name = links.scene().terminals[terminal];
  fields.at_nodes.push_back({"potential", name, 1, std::move(values)});
  fields.at_nodes.push_back({"electric_field", name, 3, std::move(field)});
}

}  // namespace fieldfare::fdtd::statics
