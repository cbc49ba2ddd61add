// The memory and the time that a run will take.
#pragma once

#include <optional>

#include "fieldfare/fem/binding/problem.hpp"

namespace fieldfare::fem {

struct Workload {
  int components = 1;  ///< The unknowns at a node.
  int vectors = 1;     ///< Right sides, or modes.
  bool finds_modes = false;
};

/// On the device, with what the problem's stream holds now.
Index forecast_peak_bytes(const Problem& problem, const Workload& workload);

double forecast_seconds(const Problem& problem, const Workload& workload);

/// The checks throw MemoryError.
class MemoryBudget {
 public:
  /// What is free on the device now, or the user's limit if that is less.
  MemoryBudget(const Device& device, std::optional<Index> limit);

  /// Before the mesh goes to the device: by the least that any study of it takes.
  void check(const Model& model, const mesh::Mesh& mesh) const;
  void check(const Problem& problem, const Workload& workload) const;
  /// Beside what the problem's stream holds now.
  void check_room_for(const Problem& problem, Index bytes) const;

 private:
  void require(const Model& model, Index bytes, std::string_view how_much) const;

  Device device_;
  Index bytes_;
};

}  // namespace fieldfare::fem
