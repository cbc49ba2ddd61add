// The keys of the domain, its walls and its grid, and their checks.
#pragma once

#include "fieldfare/model/key.hpp"

namespace fieldfare {

Keys declare_domain(Model& model);
Keys declare(GridRequest& grid);

/// As a model would write it.
std::string_view wall_name(const Wall& wall);

void check_domain(const Model& model);
void check_grid(const Model& model);

}  // namespace fieldfare
