// The keys of ports, pairs and TDR monitors, and their checks.
#pragma once

#include "fieldfare/model/key.hpp"

namespace fieldfare {

/// What a reader gives a lumped port for "radial". That is the mode of a coaxial line, so it becomes a wave port.
inline constexpr Direction radial{.sign = 0};

Keys declare(Port& port);
Keys declare(Pair& pair);
Keys declare(TdrMonitor& monitor);

/// Where a port is given by its number, puts its name instead.
void name_numbered_ports(Model& model);

void check_ports(const Model& model);

}  // namespace fieldfare
