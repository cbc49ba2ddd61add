// Brings fields from the device into the results.
#pragma once

#include <string>

#include "fieldfare/fem/studies/recovery.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fem {

inline bool wants_fields(const Model& model) { return !model.field_monitors.empty(); }

/// At the order that shows both the geometry and the solution in full.
inline Recovery full_recovery(const Problem& problem, const Space& space) {
  return {problem, space, larger(space.order(), problem.topology.order)};
}

/// The recovery's points and cells, with no field yet.
MeshFields& start_fields(const Problem& problem, const Recovery& recovery, Results& results);

FieldArray field_array(Stream& stream, std::string quantity, std::string excitation, int components,
                       const Buffer<double>& values);

}  // namespace fieldfare::fem
