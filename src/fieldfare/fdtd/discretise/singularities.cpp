#include "fieldfare/fdtd/discretise/singularities.hpp"

#include <set>

#include "fieldfare/fdtd/discretise/foils.hpp"
#include "fieldfare/fdtd/discretise/rims.hpp"
#include "fieldfare/fdtd/discretise/thin_wires.hpp"
#include "fieldfare/fdtd/grid/parts.hpp"

namespace fieldfare::fdtd {
namespace {

/// As they are drawn, before any snapping.
std::vector<Face> flat_metal_faces(const Model& model, const YeeGrid& grid, const Scene& scene) {
  std::set<std::string> metals;
  for (const Body& body : scene.bodies) {
    if (body.metal) metals.insert(body.shape != nullptr ? body.shape->material : model.domain.background);
  }
  std::vector<Face> faces;
  if (metals.empty()) return faces;
  const std::vector<Part> parts =
      gather_parts(model, grid.domain(), [&](const std::string& name) { return metals.contains(name); });
  for (std::size_t i = 0; i < parts.size(); ++i) add_metal_faces(parts, i, touching_distance(grid.domain()), faces);
  std::erase_if(faces, [](const Face& face) { return face.tangent; });
  return faces;
}

}  // namespace

void correct_singularities(const Model& model, const YeeGrid& grid, const Scene& scene, const Bearings& slanted,
                           Filling& filling, int threads) {
  if (!model.time_domain.conventions.strict_conductors) return;
  correct_rims(grid, flat_metal_faces(model, grid, scene), slanted, filling, threads);
  correct_foils(grid, scene, filling);
  correct_thin_wires(model, grid, scene, filling, threads);
}

}  // namespace fieldfare::fdtd
