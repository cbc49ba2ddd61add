#include "fieldfare/fdtd/electrostatics/wiring.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd::statics {
namespace {

using namespace vectors;

/// Whether a later dielectric takes that point from the metal. A sheet survives on a dielectric's face.
bool is_carved(const Scene& scene, std::size_t metal, const Vec3& point) {
  const Vec3 sides = scene.bodies[metal].bounds.to - scene.bodies[metal].bounds.from;
  const Vec3 step = std::ranges::min(sides) > scene.rounding ? Vec3{} : 4 * scene.rounding * Vec3{1, 1, 1};
  const Box near = grown({point, point}, scene.rounding);
  return std::ranges::any_of(scene.bodies | std::views::drop(metal), [&](const Body& body) {
    return !body.is_metal && overlap(body.bounds, near) && holds(body.geometry, point + step, scene.rounding) &&
           holds(body.geometry, point - step, scene.rounding);
  });
}

/// Searches a lattice over what the bounds have in common, so that the answer does not depend on the grid.
std::optional<Vec3> find_contact(const Scene& scene, std::size_t first, std::size_t second) {
  constexpr int intervals = 16;
  const Body &a = scene.bodies[first], &b = scene.bodies[second];
  if (!overlap(grown(a.bounds, scene.rounding), b.bounds)) return {};
  const Box shared = clipped(clipped(a.bounds, b.bounds), scene.domain);
  std::array<std::vector<double>, 3> lattice;
  for (int axis = 0; axis < 3; ++axis) {
    const int last = shared.to[axis] > shared.from[axis] ? intervals : 0;
    for (int i = 0; i <= last; ++i)
      lattice[axis].push_back(std::lerp(shared.from[axis], shared.to[axis], double(i) / intervals));
  }
  for (const double z : lattice[2]) {
    const auto points_in = [&](const Body& body) {
      return cover(body.geometry, lattice[0], lattice[1], z, scene.rounding);
    };
    for (const Stretch& stretch : intersect(points_in(a), points_in(b))) {
      for (int i = stretch.begin; i < stretch.end; ++i) {
        const Vec3 point{lattice[0][i], lattice[1][stretch.line], z};
        if (!is_carved(scene, first, point) && !is_carved(scene, second, point)) return point;
      }
    }
  }
  return {};
}

}  // namespace

void wire_conductors(const Model& model, Scene& scene) {
  std::vector<Body>& bodies = scene.bodies;
  std::vector<std::size_t> reached;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (bodies[i].conductor != Body::unwired) reached.push_back(i);
  }
  while (!reached.empty()) {
    const std::size_t from = reached.back();
    reached.pop_back();
    const int conductor = bodies[from].conductor;
    for (std::size_t to = 0; to < bodies.size(); ++to) {
      if (!bodies[to].is_metal || bodies[to].conductor == conductor) continue;
      const std::optional<Vec3> contact = find_contact(scene, from, to);
      if (!contact) continue;
      if (bodies[to].conductor != Body::unwired) refuse_short(model, scene, conductor, bodies[to].conductor, *contact);
      bodies[to].conductor = conductor;
      reached.push_back(to);
    }
  }
  for (const Body& body : bodies) {
    if (!body.is_metal || body.conductor != Body::unwired) continue;
    throw InputError(body.origin,
                     std::format("the conductor \"{}\" at {} is floating: no terminal or ground touches it.\nAdd a "
                                 "[[boundaries]] entry on it, with kind = \"terminal\" or \"ground\".",
                                 body.name, describe_box(model, body.bounds)));
  }
}

void refuse_short(const Model& model, const Scene& scene, int conductor, int other, const Vec3& at) {
  const auto [terminal, second] = std::minmax(conductor, other);
  const std::string& name = scene.terminals[terminal];
  throw InputError(
      std::ranges::find(model.boundaries, name, &Boundary::name)->origin,
      std::format("the terminal \"{}\" is shorted to {} at {}.\nLeave a gap between them, or make them one conductor.",
                  name,
                  second == scene.ground() ? "ground" : std::format("the terminal \"{}\"", scene.terminals[second]),
                  describe_point(model, at)));
}

}  // namespace fieldfare::fdtd::statics
