#include "fieldfare/fdtd/electrostatics/cells.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <numeric>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/grid/grading.hpp"
#include "fieldfare/fdtd/grid/parts.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/kernels/fft/factors.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd::statics {
namespace {

constexpr double refinement = 1.5;        ///< From one grid to the next.
constexpr double usual_most_cells = 8e6;  ///< Unless the model asks for smaller cells. The same on every device.
constexpr double most_cells_on_axis = 1 << 16;
constexpr double cells_across_conductor = 4;
constexpr double least_cells_across_contents = 12;

struct EvenAxis {
  double from = 0;
  double to = 0;
  int count = 0;
};

int next_fast_length(double count) {
  int length = std::max(2, static_cast<int>(std::ceil(count - 1e-6)));
  while (length % 2 != 0 || !kernels::fft::is_smooth(length)) ++length;
  return length;
}

/// Cells of that size, with a face where the contents begin, and open walls moved out to fit.
EvenAxis fit_to_contents(const Scene& scene, int axis, double size) {
  const double from = scene.contents.from[axis], to = scene.contents.to[axis];
  const double cell = to - from > size ? (to - from) / std::ceil((to - from) / size) : size;
  const double inside = std::ceil((to - from) / cell - 1e-6);
  const int count = next_fast_length((scene.domain.to[axis] - scene.domain.from[axis]) / cell);
  const auto is_open = [&](int side) { return scene.walls[axis][side] == WallKind::open; };
  if (!is_open(1)) return {scene.domain.to[axis] - count * cell, scene.domain.to[axis], count};
  const double start = is_open(0) ? from - std::floor((count - inside) / 2) * cell : scene.domain.from[axis];
  return {start, start + count * cell, count};
}

/// The mean distance, in cells, from the faces of the bodies' bounds to those of cells.
double misfit(const Scene& scene, int axis, const EvenAxis& cells) {
  double sum = 0;
  for (const Body& body : scene.bodies) {
    for (const double face : {body.bounds.from[axis], body.bounds.to[axis]}) {
      const double place = std::clamp((face - cells.from) / (cells.to - cells.from), 0.0, 1.0) * cells.count;
      sum += std::abs(place - std::round(place));
    }
  }
  return sum / static_cast<double>(2 * scene.bodies.size());
}

/// A rim acts as if it lay at the nearest face of a cell, so a slightly smaller cell that fits the bodies is better.
std::vector<double> even_faces(const Scene& scene, int axis, double size) {
  constexpr int tries = 20;
  constexpr double shrinking = 0.01, misfit_worth_a_try = 1e-3;
  const bool is_free = scene.padding_is_free && std::ranges::contains(scene.walls[axis], WallKind::open);
  const double from = scene.domain.from[axis], to = scene.domain.to[axis];
  EvenAxis best;
  double least = infinite;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const double cell = size * (1 - shrinking * attempt);
    const EvenAxis cells =
        is_free ? fit_to_contents(scene, axis, cell) : EvenAxis{from, to, next_fast_length((to - from) / cell)};
    const double cost = misfit(scene, axis, cells) + misfit_worth_a_try * attempt;
    if (cost < least) best = cells;
    least = std::min(least, cost);
  }
  std::vector<double> faces;
  for (int i = 0; i <= best.count; ++i) faces.push_back(std::lerp(best.from, best.to, double(i) / best.count));
  return faces;
}

/// The growth falls with the cell, so that refining also shows the error of the padding's cells.
std::vector<double> graded_faces(const Scene& scene, int axis, double size) {
  AxisDemands demands{scene.domain.from[axis], scene.domain.to[axis], sides(scene.domain)[axis] / 2};
  add_zone({scene.contents.from[axis], scene.contents.to[axis], size}, demands);
  for (const Body& body : scene.bodies) {
    for (const double face : {body.bounds.from[axis], body.bounds.to[axis]}) {
      if (face >= demands.from && face <= demands.to) demands.marks.push_back({face, Reason::interface, size});
    }
  }
  const double growth = std::min(1.5, 1 + 3 * size / std::ranges::max(sides(scene.contents)));
  return AxisPlan(demands, {.growth = growth, .merge_distance = size / 4, .smallest = size / 4}).lines();
}

/// The axis that is mostly empty, such as a board's normal. The Poisson solver likes z best.
int graded_axis(const Scene& scene) {
  return std::ranges::min({2, 1, 0}, {}, [&](int axis) {
    return std::round(20 * sides(scene.contents)[axis] / sides(scene.domain)[axis]);
  });
}

/// Whether the model is a cross-section between two planes of symmetry, so that nothing varies along the axis.
bool is_extruded(const Scene& scene, int axis) {
  const auto runs_through = [&](const Body& body) {
    const auto* rod = std::get_if<Cylinder>(&body.geometry);
    const auto* prism = std::get_if<Polygon>(&body.geometry);
    const bool is_straight = std::holds_alternative<Box>(body.geometry) ||
                             (rod != nullptr && axis_of(rod->from, rod->to) == axis) ||
                             (prism != nullptr && prism->normal == axis);
    return is_straight && sides(clipped(body.bounds, scene.domain))[axis] >= sides(scene.domain)[axis] - scene.rounding;
  };
  return std::ranges::count(scene.walls[axis], WallKind::pmc) == 2 && std::ranges::all_of(scene.bodies, runs_through);
}

std::vector<double> faces_along(const Scene& scene, int axis, double size) {
  const double from = scene.domain.from[axis], to = scene.domain.to[axis];
  if (is_extruded(scene, axis)) return {from, std::midpoint(from, to), to};
  return axis == graded_axis(scene) ? graded_faces(scene, axis, size) : even_faces(scene, axis, size);
}

Cells make_cells(const Scene& scene, double size) {
  constexpr Vec3 hair{std::numbers::e, std::numbers::pi, std::numbers::sqrt2};
  Cells cells{.size = size};
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_graded = axis == graded_axis(scene);
    const auto& faces = cells.faces[axis] = faces_along(scene, axis, size);
    for (const auto [low, high] : faces | std::views::pairwise) {
      cells.centres[axis].push_back(std::midpoint(low, high) + 10 * scene.rounding * hair[axis]);
      cells.widths[axis].push_back(is_graded ? high - low : faces[1] - faces[0]);
    }
  }
  return cells;
}

void check_request(const Model& model) {
  const auto is_given = [](const auto& axes) { return !std::ranges::all_of(axes, &std::vector<double>::empty); };
  if (is_given(model.grid.lines) || is_given(model.grid.include)) {
    throw InputError(model.grid.origin,
                     "the method \"grid\" needs equal cells, and places its own lines.\nGive grid.max_cell instead.");
  }
}

double largest_cell_asked(const Model& model) {
  double size = model.grid.max_cell.value_or(infinite);
  for (const Shape& shape : model.shapes) size = std::min(size, shape.max_size.value_or(infinite));
  return size;
}

void check_widths(const Model& model, const Scene& scene, double size) {
  for (const Body& body : scene.bodies) {
    if (body.width.value_or(infinite) >= size) continue;
    throw InputError(body.origin,
                     std::format("the conductor \"{}\" is {} wide, and the finest cells are {}.\nUse the method "
                                 "\"fem\", whose elements can be small where they must, or lower grid.max_cell.",
                                 body.name, describe_length(model, *body.width), describe_length(model, size)));
  }
}

}  // namespace

std::vector<Cells> plan_grids(const Model& model, const Scene& scene) {
  check_request(model);
  const double smallest = std::ranges::max(sides(scene.domain)) / most_cells_on_axis;
  const double asked = largest_cell_asked(model);
  if (asked < smallest) {
    throw InputError(
        model.grid.origin,
        std::format("cells of {} make over {} along an axis.\nRaise grid.max_cell, or the shapes' max_size.",
                    describe_length(model, asked), most_cells_on_axis));
  }
  const auto is_allowed = [&](double size) {
    return size >= std::max(smallest, model.grid.min_cell.value_or(0)) &&
           static_cast<double>(make_cells(scene, size).total()) <= usual_most_cells;
  };

  // The first grid whose answer may be taken resolves every conductor, if the limits allow that.
  double size = std::ranges::max(sides(scene.contents)) / least_cells_across_contents;
  for (const Body& body : scene.bodies) size = std::min(size, body.width.value_or(infinite) / cells_across_conductor);
  size = std::max(size, smallest);
  while (!is_allowed(size)) size *= 1.1;
  size = std::min(size, asked);

  std::vector<Cells> grids;
  size *= std::pow(refinement, least_grids - 1);
  while (grids.size() < least_grids || is_allowed(size)) {
    grids.push_back(make_cells(scene, size));
    size /= refinement;
  }
  check_widths(model, scene, grids.back().size);
  return grids;
}

}  // namespace fieldfare::fdtd::statics
