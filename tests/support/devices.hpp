#pragma once

#include <vector>

#include "fieldfare/device/device.hpp"

namespace fieldfare::testing {

/// The CPU, and the first GPU if there is one.
std::vector<Device> available_devices();

}  // namespace fieldfare::testing
