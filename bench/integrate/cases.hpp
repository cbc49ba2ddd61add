#pragma once

#include <vector>

#include "benchmark.hpp"

namespace fieldfare::bench {

std::vector<Case> integrate_cases(const Device& device);

/// Those of them that assemble sparse matrices.
std::vector<Case> assembly_cases();

}  // namespace fieldfare::bench
