#pragma once

#include <vector>

#include "benchmark.hpp"

namespace fieldfare::bench {

std::vector<Case> multigrid_cases(const Device& device);

}  // namespace fieldfare::bench
