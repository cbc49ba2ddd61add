#include "support/devices.hpp"

namespace fieldfare::testing {

std::vector<Device> available_devices() {
  std::vector<Device> devices{Device::cpu()};
  if (survey_gpus().count > 0) devices.push_back(Device::gpu());
  return devices;
}

}  // namespace fieldfare::testing
