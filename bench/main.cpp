#include <format>
#include <print>

#include <CLI/CLI.hpp>

#include "fdtd/cases.hpp"
#include "fem/cases.hpp"
#include "fft/cases.hpp"
#include "fieldfare/base/error.hpp"
#include "fieldfare/io/files.hpp"
#include "integrate/cases.hpp"
#include "inverse/cases.hpp"
#include "matvec/cases.hpp"
#include "mesh/cases.hpp"
#include "multigrid/cases.hpp"
#include "poisson/cases.hpp"
#include "report.hpp"
#include "solver/cases.hpp"
#include "sort/cases.hpp"
#include "sparse/cases.hpp"

namespace fieldfare::bench {
namespace {

enum ExitStatus { done, failed, wrong_input };

struct Arguments {
  std::string device;
  std::string filter;
  std::string json_file;
  int threads = 0;
};

std::vector<Case> all_cases(const Device& device) {
  std::vector<Case> cases;
  for (const auto cases_of : {
           fdtd_cases,
           matvec_cases,
           inverse_cases,
           fft_cases,
           poisson_cases,
           sort_cases,
           sparse_cases,
           integrate_cases,
           solver_cases,
           multigrid_cases,
           mesh_cases,
           fem_cases,
       }) {
    cases.append_range(cases_of(device));
  }
  return cases;
}

Device choose_device(const Arguments& arguments) {
  if (arguments.device == "cpu") return Device::cpu(arguments.threads);
  const GpuSurvey gpus = survey_gpus();
  if (gpus.count > 0) return Device::gpu(0, arguments.threads);
  if (arguments.device.empty()) return Device::cpu(arguments.threads);
  throw InputError({.key = "--device"}, std::format("there is no GPU: {}.\nUse --device cpu.", gpus.why_none));
}

std::vector<Case> choose_cases(const Device& device, const std::string& filter) {
  std::vector<Case> cases = all_cases(device);
  std::erase_if(cases, [&](const Case& one) { return !(one.name + " " + one.label).contains(filter); });
  if (!cases.empty()) return cases;
  throw InputError({.key = "--filter"},
                   std::format("no row contains \"{}\".\nGive part of a name and its case, such as fdtd.", filter));
}

/// A case that fails is reported and has no row; the others still run.
ExitStatus run(const Arguments& arguments) {
  const Device device = choose_device(arguments);
  const std::vector<Case> cases = choose_cases(device, arguments.filter);
  std::vector<Row> rows;
  const auto save = [&] {
    if (!arguments.json_file.empty()) io::write_file(arguments.json_file, to_json(rows, device));
  };
  save();
  const Machine machine = measure_machine(device);
  print_heading(machine);
  ExitStatus status = done;
  for (const Case& one : cases) {
    try {
      if (const auto measurement = one.run(machine)) print_row(rows.emplace_back(one.name, one.label, *measurement));
    } catch (const std::exception& error) {
      std::println(stderr, "error: {} {}: {}", one.name, one.label, error.what());
      status = failed;
    }
    save();
  }
  return status;
}

ExitStatus parse_and_run(int count, char** words) {
  Arguments arguments;
  CLI::App app("Checks and times fieldfare's solvers, beside their peers.", "fieldfare-bench");
  app.add_option("--device", arguments.device, "Where to run (default: a GPU if there is one)")
      ->check(CLI::IsMember({"cpu", "gpu"}));
  app.add_option("--filter", arguments.filter, "Runs only the rows whose \"NAME CASE\" contains this text");
  app.add_option("--json", arguments.json_file, "Also writes the rows to this file")->type_name("FILE");
  app.add_option("--threads", arguments.threads, "CPU threads (default: one for each core)")
      ->check(CLI::Range(1, 4096));
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : wrong_input;
  }
  return run(arguments);
}

}  // namespace
}  // namespace fieldfare::bench

int main(int count, char** words) {
  using namespace fieldfare;
  try {
    return bench::parse_and_run(count, words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return dynamic_cast<const InputError*>(&error) != nullptr ? bench::wrong_input : bench::failed;
  }
}
