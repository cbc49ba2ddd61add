#include "fieldfare/fdtd/discretise/walls.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/materials.hpp"

namespace fieldfare::fdtd {
namespace {

/// The lowest angular frequency that a layer must absorb well.
double lowest_frequency(const Model& model) {
  const std::vector<double>& band = model.study.frequencies;
  const auto& signal = model.time_domain.signal;
  const double top = signal ? signal->top_frequency : band.empty() ? 0 : band.back();
  return 2 * pi * std::max(top / 100, signal || band.empty() ? 0 : band.front());
}

/// The stretch is s = 1 + sigma / (alpha + j omega), with both as rates.
Absorber make_cpml(const YeeAxis& lines, int side, int cells, double speed, double lowest, double timestep) {
  const int first = side == 0 ? 0 : lines.nodes() - 1 - cells;
  const double face = lines.lines[side == 0 ? cells : first];
  const double thickness = lines.lines[first + cells] - lines.lines[first];
  const double order = 3.5;
  const double strongest = 0.7 * (order + 1) * speed * cells / thickness;
  const auto decay_at = [&](double position) {
    const double depth = std::abs(position - face) / thickness;
    const double sigma = strongest * std::pow(depth, order);
    const double alpha = 0.05 * lowest;
    if (sigma == 0) return Decay{};
    const double keep = std::exp(-(sigma + alpha) * timestep);
    return Decay{keep, (keep - 1) * sigma / (sigma + alpha)};
  };
  Absorber absorber;
  for (int i = first; i < first + cells; ++i) {
    absorber.electric.push_back(decay_at(lines.lines[i]));
    absorber.magnetic.push_back(decay_at(lines.middle(i)));
  }
  return absorber;
}

/// Each edge is matched to the speed of the material half a cell inside it.
Absorber make_mur(const YeeGrid& grid, const Scene& scene, WallSide place, const Wall& wall, double timestep) {
  const int p = next_axis(place.axis);
  const int q = next_axis(place.axis, 2);
  const int outer_cell = place.side == 0 ? 0 : grid[place.axis].nodes() - 2;
  const double cell = grid[place.axis].cell(outer_cell);
  Absorber absorber;
  absorber.mur.resize(static_cast<std::size_t>(grid[p].nodes()) * grid[q].nodes());
  for (const int component : {p, q}) {
    std::array<std::vector<double>, 3> points;
    points[place.axis] = {grid[place.axis].middle(outer_cell)};
    points[p] = grid[p].positions(component == p);
    points[q] = grid[q].positions(component == q);
    const std::vector<std::uint32_t> numbers = sample_materials(scene, points, grid.slack());
    const std::array<std::size_t, 3> stride{1, points[0].size(), points[0].size() * points[1].size()};
    for (std::size_t iq = 0; iq < points[q].size(); ++iq) {
      for (std::size_t ip = 0; ip < points[p].size(); ++ip) {
        const Substance& substance = scene.substances[numbers[ip * stride[p] + iq * stride[q]]];
        const double index = std::sqrt(substance.permittivity[component] * substance.permeability[component]);
        const double travel = wall.phase_velocity.value_or(speed_of_light / index) * timestep;
        absorber.mur[iq * points[p].size() + ip][component == q] = (travel - cell) / (travel + cell);
      }
    }
  }
  return absorber;
}

/// Of the fastest material that runs into a wall, which is the one that a layer weakens least.
double speed_at(const PlaneMinima& minima, WallSide place) {
  const Least& least = place.side == 0 ? minima[place.axis].front() : minima[place.axis].back();
  return speed_of_light / std::sqrt(std::ranges::min(least.permittivity) * std::ranges::min(least.permeability));
}

}  // namespace

std::array<Axis, 3> make_axes(const Model& model, const YeeGrid& grid, const Scene& scene, const PlaneMinima& minima,
                              double timestep) {
  std::array<Axis, 3> axes;
  for (int number = 0; number < 3; ++number) {
    const YeeAxis& lines = grid[number];
    const int last = lines.nodes() - 1;
    Axis& axis = axes[number];
    axis.lines = lines.lines;
    for (int i = 0; i <= last; ++i) {
      axis.over_cell.push_back(i < last ? speed_of_light * timestep / lines.cell(i) : 0);
      axis.over_dual.push_back(speed_of_light * timestep / lines.dual(i));
    }
    for (int side = 0; side < 2; ++side) {
      const Wall& wall = model.domain.walls[number][side];
      const bool half_cell_in = model.time_domain.conventions.walls_inside_grid;
      if (wall.kind != WallKind::pmc || half_cell_in) axis.over_dual[side * last] = 0;
      if (wall.kind == WallKind::pmc && half_cell_in) axis.over_cell[side == 0 ? 0 : last - 1] = 0;
      if (wall.kind == WallKind::mur) axis.absorbers[side] = make_mur(grid, scene, {number, side}, wall, timestep);
      if (wall.kind == WallKind::open) {
        axis.absorbers[side] = make_cpml(lines, side, wall.absorber_cells, speed_at(minima, {number, side}),
                                         lowest_frequency(model), timestep);
      }
    }
  }
  return axes;
}

void remove_loss_in_absorbers(const Model& model, const YeeGrid& grid, NodeMap<Substance>& substances) {
  constexpr double metallic = 1000;  // S/m
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      const Wall& wall = model.domain.walls[axis][side];
      if (wall.kind != WallKind::open) continue;
      substances.edit(grid.layer({axis, side}, wall.absorber_cells + 1), [](Substance& substance) {
        for (double& conductivity : substance.conductivity) conductivity = conductivity < metallic ? 0 : conductivity;
        substance.magnetic_conductivity = {};
      });
    }
  }
}

}  // namespace fieldfare::fdtd
