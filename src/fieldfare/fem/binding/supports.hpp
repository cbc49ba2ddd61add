// Whether supports hold a body.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/fem/binding/selection.hpp"

namespace fieldfare::fem {

/// The motions that strain nothing: of pieces as a whole, and about the edges and points at which pieces meet.
struct Freedom {
  int motions = 0;
  std::string example;  ///< Such as `the body can slide along x and turn about z`.
};

/// Only the boundaries of the kind `fixed` count.
Freedom find_freedom(const Problem& problem, const std::vector<BoundBoundary>& boundaries);

}  // namespace fieldfare::fem
