#include "fieldfare/fdtd/discretise/walls.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/causal.hpp"
#include "fieldfare/fdtd/discretise/materials.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {
namespace {

/// The loss rate of a CPML at a depth from 0 to 1, in units of the wave speed over the cell.
///
/// Its gentle front lets near fields in, which a steeper one reflects. Its back rises without bound, after Bermudez,
/// and so stops even a wave that grazes it. The two numbers make the grid's own echo least over angles and media.
double loss_profile(double depth) { return 0.65 * std::pow(depth, 1.9) / std::max(1 - depth, 1e-3); }

/// The materials at the points half a cell inside a wall, for each node of the wall: [iq * np + ip], along the next
/// axis p and the one after, q.
using Frontage = SampledMaterials;

Frontage frontage(const Model& model, const YeeGrid& grid, const Scene& scene, WallSide place) {
  const int p = next_axis(place.axis);
  const int q = next_axis(place.axis, 2);
  const YeeAxis& normal = grid[place.axis];
  std::array points{grid[0].positions(false), grid[1].positions(false), grid[2].positions(false)};
  points[place.axis] = {normal.middle(place.side == 0 ? normal.first : normal.last - 1)};
  auto [substances, numbers] = sample_materials(model, scene, points, grid.slack());
  const std::array<std::size_t, 3> stride{1, points[0].size(), points[0].size() * points[1].size()};
  Frontage result{std::move(substances)};
  for (std::size_t iq = 0; iq < points[q].size(); ++iq) {
    for (std::size_t ip = 0; ip < points[p].size(); ++ip)
      result.numbers.push_back(numbers[ip * stride[p] + iq * stride[q]]);
  }
  return result;
}

/// The scene with the constants that its poles give it at the centre of the band, where they slow the waves.
Scene within_band(const Model& model, Scene scene) {
  const std::optional<LossBand> band = loss_band(model);
  if (!band || model.time_domain.conventions.dispersion_at_midpoints) return scene;
  for (Body& body : scene.bodies) {
    if (body.metal) continue;
    Substance substance = scene.substances[body.substance];
    for (int axis = 0; axis < 3; ++axis) {
      const auto raise = [](double& constant, Complex in_band) {
        if (std::isfinite(in_band.real())) constant = std::max(constant, in_band.real());
      };
      raise(substance.permittivity[axis], permittivity(*body.material, axis, band->centre()));
      raise(substance.permeability[axis], permeability(*body.material, axis, band->centre()));
    }
    body.substance = scene.substances.add(substance);
  }
  return scene;
}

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

/// The edges of each node are matched to the speed of the material in front of it.
Absorber make_mur(const Frontage& front, int axis, double cell, const Wall& wall, double timestep) {
  std::vector<Vec2> of_substances;
  for (const Substance& substance : front.substances) {
    const auto factor = [&](int along) {
      const double index = std::sqrt(substance.permittivity[along] * substance.permeability[along]);
      const double travel = wall.phase_velocity.value_or(speed_of_light / index) * timestep;
      return (travel - cell) / (travel + cell);
    };
    of_substances.push_back({factor(next_axis(axis)), factor(next_axis(axis, 2))});
  }
  Absorber absorber;
  for (const std::uint32_t number : front.numbers) absorber.mur.push_back(of_substances[number]);
  return absorber;
}

/// Of the fastest material that runs into a wall, which is the one that a layer weakens least.
double fastest_speed(const Frontage& front) {
  std::vector<double> squared_indices;
  squared_indices.reserve(front.substances.size());
  for (const Substance& substance : front.substances)
    squared_indices.push_back(std::ranges::min(substance.permittivity) * std::ranges::min(substance.permeability));
  const std::uint32_t fastest =
      std::ranges::min(front.numbers, {}, [&](std::uint32_t number) { return squared_indices[number]; });
  return speed_of_light / std::sqrt(squared_indices[fastest]);
}

}  // namespace

std::array<Axis, 3> make_axes(const Model& model, const YeeGrid& grid, const Scene& scene, double timestep) {
  const Scene in_band = within_band(model, scene);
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
    axis.periodic = grid.kind({number, 0}) == WallKind::periodic;
    if (axis.periodic) {
      axis.over_dual[0] = axis.over_dual[last] = speed_of_light * timestep / (lines.dual(0) + lines.dual(last));
      continue;
    }
    for (int side = 0; side < 2; ++side) {
      const Wall& wall = model.domain.walls[number][side];
      const bool half_cell_in = model.time_domain.conventions.walls_inside_grid;
      if (wall.kind != WallKind::pmc || half_cell_in) axis.over_dual[side == 0 ? 0 : last] = 0;
      if (wall.kind == WallKind::pmc && half_cell_in) axis.over_cell[side == 0 ? 0 : last - 1] = 0;
      if (wall.kind != WallKind::mur && wall.kind != WallKind::open) continue;
      const Frontage front = frontage(model, grid, in_band, {number, side});
      axis.absorbers[side] = wall.kind == WallKind::mur
                                 ? make_mur(front, number, lines.cell(side == 0 ? 0 : last), wall, timestep)
                                 : make_cpml(lines, side, wall.absorber_cells, fastest_speed(front), timestep);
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
