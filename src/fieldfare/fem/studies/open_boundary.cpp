#include "fieldfare/fem/studies/open_boundary.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fem/studies/measures.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fem {
namespace {

Box bounds_around(const std::vector<Vec3>& points) {
  Box box{points.front(), points.front()};
  for (const Vec3& point : points) {
    for (int axis = 0; axis < 3; ++axis) {
      box.from[axis] = std::min(box.from[axis], point[axis]);
      box.to[axis] = std::max(box.to[axis], point[axis]);
    }
  }
  return box;
}

bool meet(const std::vector<int>& a, const std::vector<int>& b) {
  return std::ranges::any_of(a, [&](int vertex) { return std::ranges::binary_search(b, vertex); });
}

/// The k with which the far potential meets the condition in the middle of a triangle. On a sphere around the centre it
/// is 1, and 1 more for each grounded plane. It is kept from going negative, so that the matrix stays definite.
double decay_across(const FarPotential& far, const Vec3* corners) {
  using namespace vectors;
  const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const Vec3 ray = (1.0 / 3) * (corners[0] + corners[1] + corners[2]) - far.centre;
  double decay = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (far.grounded[axis]) decay += 2 - std::max(normal[axis] * dot(ray, ray) / (ray[axis] * dot(normal, ray)), 0.0);
  }
  return decay > 0 ? decay : 0;
}

}  // namespace

OpenBoundary::OpenBoundary(Problem& problem, const Space& space, const Conductors& conductors,
                           const std::vector<Diffusion>& media)
    : problem_(problem), space_(space), faces_(problem.stream, conductors.open_faces) {
  Stream& stream = problem.stream;
  const int planes = find_planes(conductors);
  const auto outlook = integrate_faces(stream, space, faces_.view(), Outlook{far_});
  const double seen = outlook[4], turned_away = outlook[5], whole = 4 * pi / (1 << planes);
  if (!(turned_away < 1e-3 * whole)) {
    throw InputError(problem.model.study.origin,
                     std::format("some open faces turn towards the middle of the conductors, at {}.\nAn open boundary "
                                 "must be the outside of a convex region around them.",
                                 problem.mesh.unit.describe(far_.centre)));
  }
  if (std::abs(seen / whole - 1) > 0.02) {
    problem.warnings.push_back(
        {"open-boundary",
         "The open faces do not surround the conductors, so the field beyond them is not that of "
         "free space. Check that moving them further away does not change the result."});
  }

  std::vector<double> permittivities, coefficients;
  for (const auto& [c, mass] : media) permittivities.push_back(std::cbrt(c[0] * c[1] * c[2]));
  std::vector<int> cells;
  for (const mesh::Int2& pair : gather(stream, problem.topology.face_cells, conductors.open_faces))
    cells.push_back(pair[0]);
  const std::vector<Vec3> corners =
      gather(stream, problem.topology.vertices, corners_of(stream, problem.topology, 2, conductors.open_faces));
  for (const int zone : gather(stream, problem.cell_zones, cells))
    coefficients.push_back(permittivities[zone] * decay_across(far_, &corners[3 * coefficients.size()]));
  zone_permittivities_ = Buffer<double>(stream, permittivities);
  coefficients_ = Buffer<double>(stream, coefficients);
}

int OpenBoundary::find_planes(const Conductors& conductors) {
  Stream& stream = problem_.stream;
  const mesh::Topology& topology = problem_.topology;
  const std::vector<int> rim = vertices_of(stream, topology, {{{}, {}, conductors.open_faces, {}}});
  const std::vector<int> ground = vertices_of(stream, topology, conductors.ground);
  // A ground that reaches the boundary goes on beyond it, and has no middle.
  std::vector<int> charged = meet(ground, rim) ? std::vector<int>{} : ground;
  for (const Terminal& terminal : conductors.terminals) {
    const std::vector<int> vertices = vertices_of(stream, topology, terminal.where);
    charged.append_range(vertices);
    if (!meet(vertices, rim)) continue;
    problem_.warnings.push_back(
        {"open-boundary", std::format("The terminal \"{}\" reaches the open boundary, so its capacitance "
                                      "depends on where that is. End it inside, or on a pmc face.",
                                      terminal.name)});
  }
  const Box around = bounds_around(gather(stream, topology.vertices, charged));
  for (int axis = 0; axis < 3; ++axis) far_.centre[axis] = (around.from[axis] + around.to[axis]) / 2;

  // The normals of a closed surface cancel. Those of one that is cut off point away from the cut.
  const auto outlook = integrate_faces(stream, space_, faces_.view(), Outlook{far_});
  const std::vector<Vec3> points = gather(stream, topology.vertices, rim);
  const Box extent = bounds_around(points);
  int planes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(outlook[axis]) < 0.02 * outlook[3]) continue;
    const double plane = outlook[axis] > 0 ? extent.from[axis] : extent.to[axis];
    // A flat lid has no rim behind the conductors.
    if (extent.to[axis] - extent.from[axis] <= problem_.rounding()) continue;
    ++planes;
    far_.centre[axis] = plane;
    far_.grounded[axis] = true;
    for (std::size_t i = 0; i < rim.size(); ++i) {
      if (std::abs(points[i][axis] - plane) <= problem_.rounding() && !std::ranges::binary_search(ground, rim[i]))
        far_.grounded[axis] = false;
    }
  }
  return planes;
}

double OpenBoundary::error_in(Column potential) const {
  const auto products =
      integrate_faces(problem_.stream, space_, faces_.view(),
                      FarProducts{far_, problem_.cell_zones.view(), zone_permittivities_.view()}, potential);
  return products[2] > 0 ? std::max(products[0] - products[1] * products[1] / products[2], 0.0) : 0;
}

}  // namespace fieldfare::fem
