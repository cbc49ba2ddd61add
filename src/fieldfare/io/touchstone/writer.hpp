#pragma once

#include <string>

#include "fieldfare/post/results.hpp"

namespace fieldfare::io::touchstone {

/// Such as ".s2p".
std::string extension(const SParameters& network);

/// Version 1 if all ports have one reference impedance, else version 2. The format has no mark for an unknown value,
/// so this is the network of the excited ports alone, with the others ending in their impedances.
std::string format_network(const SParameters& network, bool converged);

}  // namespace fieldfare::io::touchstone
