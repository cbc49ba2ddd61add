// Which parts of the mesh are at which terminal's potential.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/fem/binding/selection.hpp"

namespace fieldfare::fem {

struct Terminal {
  std::string name;
  Entities where;
};

struct Conductors {
  std::vector<Terminal> terminals;  ///< In the model's order.
  Entities ground;
  std::vector<int> open_faces;
};

/// Metal takes the potential of the terminal or the ground that it touches. Throws InputError for metal that touches
/// none, for conductors that touch each other, and for a piece of the mesh whose potential nothing sets.
Conductors find_conductors(Problem& problem);

}  // namespace fieldfare::fem
