// A model bound to its mesh on a device: what every study starts from.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/fem/binding/queries.hpp"
#include "fieldfare/fem/binding/zones.hpp"
#include "fieldfare/mesh/locate.hpp"

namespace fieldfare::fem {

/// It borrows the stream, the model and the mesh.
class Problem {
 public:
  /// The mesh has no void cells. Throws InputError if it is faulty, or if a monitor lies outside it.
  Problem(Stream& stream, const Model& model, const mesh::Mesh& mesh, Zoning zoning);

  Stream& stream;
  const Model& model;
  const mesh::Mesh& mesh;
  const mesh::Topology topology;
  const Box bounds;
  const std::vector<Zone> zones;
  const std::vector<NamedRegion> regions;
  const Buffer<int> cell_zones;
  /// For each point monitor, the cells that it reads: those of one medium, so that no value is a mean across a jump.
  std::vector<std::vector<mesh::Place>> monitor_places;
  /// Faces that hold or load the body. Where they lie inside it, fluxes jump across them.
  std::vector<int> sheets;
  std::vector<Warning> warnings;

  /// The diagonal of the bounds.
  [[nodiscard]] double size() const;
  /// Places closer than this are the same.
  [[nodiscard]] double rounding() const { return 1e-8 * size(); }
  /// Whether it has one potential and no field. Only in electrostatics.
  [[nodiscard]] bool conducts(const Zone& zone) const;

  /// `the piece of "bracket" at (1, 0.5, 0) mm`, or `the body` if there is only one.
  [[nodiscard]] std::string describe_piece(int piece) const;
  [[nodiscard]] std::string describe_vertex(int vertex) const;

 private:
  void locate_monitors();
};

}  // namespace fieldfare::fem
