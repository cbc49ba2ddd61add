// One run, from a model file to a folder of results.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "fieldfare/fdtd/engine.hpp"
#include "fieldfare/fdtd/forecast.hpp"

namespace fieldfare::run {

enum class DeviceChoice { automatic, cpu, gpu };

struct Request {
  std::filesystem::path model_file;     ///< Our .toml, or an openEMS .xml.
  std::filesystem::path output_folder;  ///< If empty, NAME-results in the working directory, for a model NAME.toml.
  DeviceChoice device = DeviceChoice::automatic;
  Precision precision = Precision::float32;
  int threads = 0;  ///< Zero means one for each core.
  std::optional<Method> method;
  std::map<std::string, std::string> parameters;  ///< Text that replaces the model's own definitions.
  std::optional<Index> device_memory;             ///< Bytes.
  std::optional<fdtd::ScheduleKind> schedule;
};

struct Listener {
  ProgressSink progress;
  std::function<void(const Warning&)> warn;  ///< Gets each warning once, as soon as it is known here.
};

struct Outcome {
  Results results;
  std::filesystem::path output_folder;
  bool finished = false;  ///< It converged, or reached a limit that the model itself sets.
};

/// Throws InputError if the input is wrong and SolveError if the fields diverge; the folder then holds no results.
Outcome run_model(const Request& request, const Listener& listener = {});

struct Checked {
  fdtd::Forecast forecast;
  Device device;  ///< The one that a run would choose.
  std::filesystem::path page;
};

/// Does all that a run does before its first step, and throws what that would. It writes one page that draws the
/// model, and leaves the results in the folder alone.
Checked check_model(const Request& request);

}  // namespace fieldfare::run
