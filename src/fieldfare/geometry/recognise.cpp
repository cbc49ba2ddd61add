#include "fieldfare/geometry/recognise.hpp"

#include <unordered_map>

#include "fieldfare/geometry/prisms.hpp"
#include "fieldfare/geometry/rods.hpp"
#include "fieldfare/geometry/surface.hpp"

namespace fieldfare {
namespace {

Mesh mesh_of_triangles(const Mesh& whole, const std::vector<int>& triangles) {
  Mesh mesh;
  std::unordered_map<int, int> numbers;
  for (const int triangle : triangles) {
    for (int& corner : mesh.triangles.emplace_back(whole.triangles[triangle])) {
      const auto [entry, is_new] = numbers.try_emplace(corner, static_cast<int>(mesh.vertices.size()));
      if (is_new) mesh.vertices.push_back(whole.vertices[corner]);
      corner = entry->second;
    }
  }
  return mesh;
}

std::vector<Geometry> recognise_shell(const Mesh& shell, bool is_metal) {
  std::vector<Geometry> bodies = as_prisms(shell, is_metal);
  return bodies.empty() && is_metal ? as_rods(shell) : bodies;
}

}  // namespace

std::vector<Geometry> recognise(const Surface& surface, bool is_metal) {
  // Beyond these, plain bodies would take longer to find and to put on a grid than the triangles do.
  constexpr std::size_t most_triangles = 200'000, most_shells = 2000;
  std::vector<std::vector<int>> shells(surface.shell_count());
  if (surface.has_hollows() || shells.size() > most_shells) return {};
  for (int triangle = 0; triangle < std::ssize(surface.shell_of()); ++triangle)
    shells[surface.shell_of()[triangle]].push_back(triangle);

  std::vector<Geometry> bodies;
  std::vector<int> left;
  Shells left_shells;
  for (const std::vector<int>& shell : shells) {
    const std::size_t before = bodies.size();
    if (shell.size() <= most_triangles)
      bodies.append_range(recognise_shell(mesh_of_triangles(surface.mesh(), shell), is_metal));
    if (bodies.size() > before) continue;
    left.append_range(shell);
    left_shells.of_triangle.resize(left.size(), left_shells.count++);
  }
  if (!bodies.empty() && !left.empty()) {
    bodies.emplace_back(
        Polyhedron{.surface = std::make_shared<const Surface>(mesh_of_triangles(surface.mesh(), left), left_shells)});
  }
  return bodies;
}

}  // namespace fieldfare
