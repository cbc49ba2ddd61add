#pragma once

#include <string>

#include "fieldfare/mesh/fault_kernels.hpp"

namespace fieldfare::mesh {

/// Checks a topology as it is being built, and tells of faults in the terms of the user's mesh.
class Inspector {
 public:
  Inspector(Stream& stream, const Mesh& mesh, Topology& topology);

  [[nodiscard]] FaultLog log() { return {tallies_.view()}; }

  // In this order. Each throws InputError or adds warnings.
  /// Needs the cells and their curves.
  void check_cells();
  /// Needs the faces.
  void check_faces();
  /// Needs the boundary and the pieces.
  void check_boundary();

  [[noreturn]] void refuse_stray(const Group& group, int first_element, int count) const;

 private:
  [[nodiscard]] FaultTally tally(Fault fault) const { return found_[static_cast<int>(fault)]; }
  [[nodiscard]] int source_of(int cell) const;
  [[nodiscard]] std::string describe(int dimension, int element) const;
  [[nodiscard]] std::string describe_cell(int cell) const { return describe(3, source_of(cell)); }
  [[nodiscard]] std::string describe_face(int face) const;
  [[noreturn]] void refuse(const std::string& message) const;

  Stream& stream_;
  const Mesh& mesh_;
  Topology& topology_;
  std::vector<FaultTally> found_{fault_kinds};
  Buffer<FaultTally> tallies_;
  Buffer<bool> right_handed_;
};

}  // namespace fieldfare::mesh
