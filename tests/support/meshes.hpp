// Closed meshes whose insides are known.
#pragma once

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/surface.hpp"

namespace fieldfare::testing {

/// Appends twelve triangles that look outwards.
inline void add_box(Mesh& mesh, const Vec3& from, const Vec3& to) {
  const int first = static_cast<int>(mesh.vertices.size());
  for (int corner = 0; corner < 8; ++corner) {
    mesh.vertices.push_back({(corner & 1 ? to : from)[0], (corner & 2 ? to : from)[1], (corner & 4 ? to : from)[2]});
  }
  constexpr int faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
  for (const auto& [a, b, c, d] : faces) {
    mesh.triangles.push_back({first + a, first + b, first + c});
    mesh.triangles.push_back({first + a, first + c, first + d});
  }
}

/// Appends a ball of `bands` bands, each of twice as many quadrilaterals. With two bands it is an octahedron.
inline void add_ball(Mesh& mesh, const Vec3& centre, double radius, int bands) {
  const int first = static_cast<int>(mesh.vertices.size());
  const auto exactly = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };
  for (int ring = 0; ring <= bands; ++ring) {
    for (int step = 0; step < 2 * bands; ++step) {
      const double out = radius * exactly(std::sin(pi * ring / bands));
      mesh.vertices.push_back({centre[0] + out * exactly(std::cos(pi * step / bands)),
                               centre[1] + out * exactly(std::sin(pi * step / bands)),
                               centre[2] + radius * exactly(std::cos(pi * ring / bands))});
      const auto at = [&](int up, int on) { return first + (ring - up) * 2 * bands + (step + on) % (2 * bands); };
      if (ring > 0)
        mesh.triangles.insert(mesh.triangles.end(), {{at(1, 0), at(0, 0), at(0, 1)}, {at(1, 0), at(0, 1), at(1, 1)}});
    }
  }
}

inline Polyhedron polyhedron(Mesh mesh) {
  weld(mesh);
  const Shells shells = find_shells(mesh);
  return {.surface = std::make_shared<const Surface>(std::move(mesh), shells)};
}

}  // namespace fieldfare::testing
