#include "fieldfare/fdtd/discretise/walls.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/materials.hpp"

namespace fieldfare::fdtd {
namespace {

/// The loss rate of a CPML at a depth from 0 to 1, in units of the wave speed over the cell.
///
/// The profile is fitted to measured echoes. Its gentle front lets near fields in, which a steeper one reflects,
/// and its heavy back stops what is left of a travelling wave.
double loss_profile(double depth) { return 1.15 * std::pow(depth, 2.3) + 3.5 * std::pow(depth, 8); }

/// Stretches the axis by 1 + rate / (j omega), with a backward difference in time. The pole is not shifted away from
/// 0 Hz, so lines that run into the layer stay matched down to there.
Absorber make_cpml(const YeeAxis& lines, int side, int cells, double speed, double timestep) {
  const int first = side == 0 ? 0 : lines.nodes() - 1 - cells;
  const double face = lines.lines[side == 0 ? cells : first];
  const double thickness = lines.lines[first + cells] - lines.lines[first];
  const auto decay_at = [&](double position) {
    const double rate = loss_profile(std::abs(position - face) / thickness) * speed * cells / thickness;
    const double keep = 1 / (1 + rate * timestep);
    return Decay{keep, keep - 1};
  };
  Absorber absorber;
  for (int i = first; i < first + cells; ++i) {
    absorber.electric.push_back(decay_at(lines.lines[i]));
    absorber.magnetic.push_back(decay_at(lines.middle(i)));
  }
  return absorber;
}

/// The edges of each node are matched to the speed of the material half a cell inside it.
Absorber make_mur(const YeeGrid& grid, const Scene& scene, WallSide place, const Wall& wall, double timestep) {
  const int p = next_axis(place.axis);
  const int q = next_axis(place.axis, 2);
  const int outer_cell = place.side == 0 ? 0 : grid[place.axis].nodes() - 2;
  const double cell = grid[place.axis].cell(outer_cell);
  std::array points{grid[0].positions(false), grid[1].positions(false), grid[2].positions(false)};
  points[place.axis] = {grid[place.axis].middle(outer_cell)};
  const std::vector<std::uint32_t> numbers = sample_materials(scene, points, grid.slack());
  const std::array<std::size_t, 3> stride{1, points[0].size(), points[0].size() * points[1].size()};

  std::vector<Vec2> of_substances;
  for (const Substance& substance : scene.substances.items()) {
    const auto factor = [&](int axis) {
      const double index = std::sqrt(substance.permittivity[axis] * substance.permeability[axis]);
      const double travel = wall.phase_velocity.value_or(speed_of_light / index) * timestep;
      return (travel - cell) / (travel + cell);
    };
    of_substances.push_back({factor(p), factor(q)});
  }
  Absorber absorber;
  for (std::size_t iq = 0; iq < points[q].size(); ++iq) {
    for (std::size_t ip = 0; ip < points[p].size(); ++ip) {
      absorber.mur.push_back(of_substances[numbers[ip * stride[p] + iq * stride[q]]]);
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
      if (wall.kind != WallKind::pmc || half_cell_in) axis.over_dual[side == 0 ? 0 : last] = 0;
      if (wall.kind == WallKind::pmc && half_cell_in) axis.over_cell[side == 0 ? 0 : last - 1] = 0;
      if (wall.kind == WallKind::mur) axis.absorbers[side] = make_mur(grid, scene, {number, side}, wall, timestep);
      if (wall.kind == WallKind::open) {
        axis.absorbers[side] = make_cpml(lines, side, wall.absorber_cells, speed_at(minima, {number, side}), timestep);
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
      const auto clear = [&](int nodes, bool staggered_only) {
        substances.edit(grid.layer({axis, side}, nodes), [&](Substance& substance) {
          for (int part = 0; part < 3; ++part) {
            const auto inside = [&](int component) { return !staggered_only || is_staggered(component, axis); };
            if (inside(electric(part)) && substance.conductivity[part] < metallic) substance.conductivity[part] = 0;
            if (inside(magnetic(part))) substance.magnetic_conductivity[part] = 0;
          }
        });
      };
      clear(wall.absorber_cells, false);
      // The node on the inner face of an upper layer has some of its edges within it.
      if (side == 1) clear(wall.absorber_cells + 1, true);
    }
  }
}

}  // namespace fieldfare::fdtd
