// The keys of sources and monitors, and their checks.
#pragma once

#include "fieldfare/model/key.hpp"

namespace fieldfare {

slot::List source_list(Model& model);
slot::List monitor_list(Model& model);

void check_sources(const Model& model);
void check_monitors(const Model& model);

}  // namespace fieldfare
