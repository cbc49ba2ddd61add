// One run as openEMS would make it: its files in the working directory, and its lines for the console.
#pragma once

#include <functional>
#include <string>

#include "fieldfare/io/openems/options.hpp"
#include "fieldfare/run/run.hpp"

namespace fieldfare::run {

struct OpenemsRequest {
  Request run;  ///< For the file, the device, the precision and the threads.
  openems::ReadOptions reading;
  bool simulate = true;
  bool statistics = false;
  bool debug_metal = false;
  bool debug_materials = false;
};

struct OpenemsListener {
  std::function<void(const std::string& lines)> print;
  std::function<void(const Warning&)> warn;
  std::function<bool()> interrupted;  ///< Is first asked when the stepping has begun.
};

/// A run that is interrupted, or finds a file called ABORT, still writes all its files. Throws as `run_model` does.
void run_openems(const OpenemsRequest& request, const OpenemsListener& listener);

}  // namespace fieldfare::run
