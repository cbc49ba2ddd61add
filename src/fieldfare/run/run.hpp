// One run, from a model file to a folder of results.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/io/report/page.hpp"
#include "fieldfare/post/progress.hpp"

namespace fieldfare::run {

enum class DeviceChoice { automatic, cpu, gpu };

struct Request {
  std::filesystem::path model_file;     ///< Our .toml, or an openEMS .xml.
  std::filesystem::path output_folder;  ///< If empty, NAME-results in the working directory, for a model NAME.toml.
  DeviceChoice device = DeviceChoice::automatic;
  std::optional<Precision> precision;  ///< If absent, single for FDTD. The other engines have only double.
  int threads = 0;                     ///< Zero means one for each core.
  std::optional<Method> method;
  std::map<std::string, std::string> parameters;  ///< Text that replaces the model's own definitions.
  std::optional<Index> device_memory;             ///< Bytes.
  std::optional<fdtd::ScheduleKind> schedule;
};

struct Listener {
  ProgressSink progress;
  std::function<void(const Warning&)> warn;        ///< Gets each warning once, as soon as it is known here.
  std::function<void(std::string_view)> announce;  ///< Gets the name of long work that tells no progress.
};

struct Outcome {
  Model model;                     ///< As it was solved.
  std::string_view method_reason;  ///< Why `auto` chose as it did. Empty if the method was given.
  Results results;
  std::filesystem::path output_folder;
  bool finished = false;  ///< It converged, or reached a limit that the model itself sets.
};

/// Throws InputError if the input is wrong and SolveError if there is no result; the folder then holds no results.
Outcome run_model(const Request& request, const Listener& listener = {});

struct Checked {
  io::report::Preview preview;
  std::filesystem::path page;
};

/// Does all that a run does before it starts to solve, and throws what that would. It writes one page that draws the
/// model, and leaves the results in the folder alone.
Checked check_model(const Request& request, const Listener& listener = {});

}  // namespace fieldfare::run
