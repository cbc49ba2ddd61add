#pragma once

#include <cstdint>
#include <vector>

#include "fieldfare/fdtd/discretise/node_map.hpp"
#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::fdtd {

/// Electric edges in no special place, so that together they couple to every mode. All start from the given nodes, and
/// none lies in a conductor or a wall. The weights are fields that hold the same energy on each edge. A seed gives the
/// same edges everywhere. There may be fewer than `count` if nearly all of the grid is metal.
std::vector<Term> generic_edges(const Scheme& scheme, const NodeBox& nodes, int count, std::uint64_t seed);

}  // namespace fieldfare::fdtd
