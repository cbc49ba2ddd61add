#include "fieldfare/cli/openems.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <format>
#include <print>
#include <span>
#include <utility>

#include "fieldfare/base/text.hpp"
#include "fieldfare/cli/interrupt.hpp"
#include "fieldfare/io/expression.hpp"
#include "fieldfare/io/openems/reader.hpp"
#include "fieldfare/run/openems.hpp"

namespace fieldfare::cli {
namespace {

enum OpenemsStatus { succeeded = 0, only_set_up = 1, unreadable = 255 };

constexpr std::string_view usage = R"(Usage: openEMS FILE.xml [options]    or    fieldfare openems FILE.xml [options]
Runs an openEMS model, and writes its probes and dumps to the working directory.

  --numThreads=N        Threads on the CPU; 0 is one for each core
  --disable-dumps       Leave out all field dumps
  --no-simulation       Only set the model up; the exit status is then 1
  --dump-statistics     Write openEMS_stats.txt and openEMS_run_stats.txt
  --debug-PEC           Write the metal edges to PEC_dump.vtp
  --debug-material      Write the materials on the edges to material_dump.vtr
  --legacyHDF5Dumps     As openEMS 0.37, with the earlier order of arrays in HDF5 dumps
  --exact-endcriteria   As openEMS 0.37; the end criterion is always tested at fixed steps
  --device=DEVICE       auto, cpu or gpu; or set FIELDFARE_DEVICE
  --precision=KIND      single or double

Accepted, with no effect: --engine, --verbose, -v, -vv, -vvv, --debug-operator, --debug-boxes, --debug-CSX,
--showProbeDiscretization, --nativeFieldDumps.
FIELDFARE_OPENEMS_VERSION (0.0.35, 0.0.36 or 0.37) says which openEMS the file was written for.
)";

bool has_openems_name(const char* program) {
  const std::string name = lower_case(std::filesystem::path(program).filename().string());
  return name == "openems" || name == "openems.sh" || name == "openems.exe";
}

void warn(std::string_view message) { std::println(stderr, "warning: {}", message); }

run::DeviceChoice device_named(std::string_view word, const std::string& key) {
  if (word == "auto") return run::DeviceChoice::automatic;
  if (word == "cpu") return run::DeviceChoice::cpu;
  if (word == "gpu") return run::DeviceChoice::gpu;
  throw InputError({.key = key}, std::format("\"{}\" is no device.\nUse auto, cpu or gpu.", word));
}

Precision precision_named(std::string_view word) {
  if (word == "single") return Precision::float32;
  if (word == "double") return Precision::float64;
  throw InputError({.key = "--precision"}, std::format("\"{}\" is no precision.\nUse single or double.", word));
}

/// Scripts name the cores of the machine that they were written on, and more threads than cores would only wait.
int thread_count(std::string_view word) {
  const double count = io::parse_number(word).value_or(-1);
  if (count >= 0 && count == std::floor(count))
    return static_cast<int>(std::min<double>(count, Device::cpu().threads()));
  throw InputError({.key = "--numThreads"},
                   std::format("\"{}\" is no number of threads.\nUse 0 for one on each core.", word));
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

void apply_option(std::string_view name, std::string_view value, run::OpenemsRequest& request) {
  if (name == "--numThreads") {
    request.run.threads = thread_count(value);
  } else if (name == "--device") {
    request.run.device = device_named(value, "--device");
  } else if (name == "--precision") {
    request.run.precision = precision_named(value);
  } else if (name == "--disable-dumps") {
    request.reading.dumps = false;
  } else if (name == "--no-simulation") {
    request.simulate = false;
  } else if (name == "--dump-statistics") {
    request.statistics = true;
  } else if (name == "--debug-PEC") {
    request.debug_metal = true;
  } else if (name == "--debug-material") {
    request.debug_materials = true;
  } else if (name == "--legacyHDF5Dumps" || name == "--exact-endcriteria") {
    request.reading.release = openems::Release::v0_37;  // No earlier one knows them.
    request.reading.legacy_hdf5 |= name == "--legacyHDF5Dumps";
  } else if (is_one_of(name, {"--engine", "--verbose", "-v", "-vv", "-vvv", "--debug-operator", "--debug-boxes",
                              "--debug-CSX", "--showProbeDiscretization", "--nativeFieldDumps"})) {
    std::println("The option {} has no effect in fieldfare.", name);
  } else {
    warn(std::format("\"{}\" is no option of openEMS, and is ignored. See --help.", name));
  }
}

run::OpenemsRequest parse(std::span<const char* const> words) {
  run::OpenemsRequest request;
  if (const char* device = std::getenv("FIELDFARE_DEVICE"); device != nullptr && *device != '\0')
    request.run.device = device_named(device, "FIELDFARE_DEVICE");
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const std::size_t equals = word.find('=');
    if (word.empty()) continue;
    if (!word.starts_with('-') && request.run.model_file.empty()) {
      request.run.model_file = word;
    } else if (equals != std::string_view::npos) {
      apply_option(word.substr(0, equals), word.substr(equals + 1), request);
    } else {
      const bool takes_next =
          is_one_of(word, {"--numThreads", "--engine", "--device", "--precision"}) && i + 1 < words.size();
      apply_option(word, takes_next ? words[++i] : "", request);
    }
  }
  return request;
}

run::OpenemsListener console() {
  return {[](const std::string& lines) {
            std::print("{}", lines);
            std::fflush(stdout);  // The front ends read it through a pipe.
          },
          [](const Warning& warning) { warn(warning.message); },
          [stepping = false]() mutable {
            if (!std::exchange(stepping, true)) catch_interrupt();
            return interrupted();
          }};
}

}  // namespace

bool is_openems_call(int count, const char* const* arguments) {
  return (count > 0 && has_openems_name(arguments[0])) || (count > 1 && std::string_view(arguments[1]) == "openems");
}

int openems_main(int count, const char* const* arguments) {
  const auto words = std::span(arguments, count).subspan(has_openems_name(arguments[0]) ? 1 : 2);
  std::println("fieldfare {}, standing in for openEMS", FF_VERSION);
  const bool asks_help = std::ranges::any_of(words, [](const char* word) { return is_one_of(word, {"-h", "--help"}); });
  const run::OpenemsRequest request = asks_help ? run::OpenemsRequest{} : parse(words);
  if (request.run.model_file.empty()) {
    std::print("{}", usage);
    return asks_help ? succeeded : unreadable;
  }
  std::fflush(stdout);
  try {
    run::run_openems(request, console());
  } catch (const openems::UnreadableFile& error) {
    std::println(stderr, "error: {}", error.what());
    return unreadable;
  }
  return request.simulate ? succeeded : only_set_up;
}

}  // namespace fieldfare::cli
