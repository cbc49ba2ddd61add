#include "fieldfare/run/output_folder.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <functional>
#include <utility>

#include "fieldfare/io/csv/radiation_tables.hpp"
#include "fieldfare/io/csv/static_tables.hpp"
#include "fieldfare/io/csv/tables.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/json/results.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/report/html.hpp"
#include "fieldfare/io/report/page.hpp"
#include "fieldfare/io/toml/writer.hpp"
#include "fieldfare/io/touchstone/writer.hpp"
#include "fieldfare/io/vtk/field_monitors.hpp"

namespace fieldfare::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view results_file = "results.json", resolved_file = "resolved.toml",
                           network_table = "s-parameters.csv", modes_table = "modes.csv", traces_table = "traces.csv",
                           spectra_table = "spectra.csv", impedance_table = "z-parameters.csv",
                           mixed_mode_table = "mixed-mode.csv", port_modes_table = "port-modes.csv",
                           tdr_table = "tdr.csv", far_fields_table = "far-fields.csv", patterns_table = "patterns.csv",
                           flux_table = "flux.csv", outputs_table = "outputs.csv", network_stem = "network";
constexpr std::string_view fixed_names[] = {results_file,     resolved_file,    report_file,   network_table,
                                            modes_table,      traces_table,     spectra_table, impedance_table,
                                            mixed_mode_table, port_modes_table, tdr_table,     far_fields_table,
                                            patterns_table,   flux_table,       outputs_table};

}  // namespace

OutputFolder::OutputFolder(fs::path folder, fs::path model_file)
    : folder_(std::move(folder)), model_file_(std::move(model_file)) {
  fs::path existing = absolute(folder_);
  std::error_code ignored;
  while (!exists(existing, ignored)) existing = existing.parent_path();
  if (is_directory(existing) && access(existing.c_str(), W_OK | X_OK) == 0) return;
  throw InputError({folder_.string()},
                   std::format("the results cannot go here, because {} is {}.\nChoose another folder with -o.",
                               existing.string(), is_directory(existing) ? "not writable" : "a file"));
}

bool OutputFolder::is_model_file(std::string_view name) const {
  std::error_code missing;
  return std::ranges::any_of(inputs_,
                             [&](const fs::path& input) { return equivalent(folder_ / name, input, missing); });
}

void OutputFolder::protect(const std::set<fs::path>& inputs) {
  inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
}

void OutputFolder::remove_old_results() {
  if (std::exchange(cleared_, true) || !exists(folder_)) return;
  if (is_regular_file(folder_ / results_file)) {
    for (const std::string& name : io::json::listed_files(io::read_file(folder_ / results_file))) {
      if (!is_model_file(name) && is_regular_file(folder_ / name)) remove(folder_ / name);
    }
  }
  move_aside(results_file);
  for (const std::string& name : claimed_) move_aside(name);
}

void OutputFolder::move_aside(std::string_view name) {
  const fs::path file = folder_ / name;
  if (!is_regular_file(file) || is_model_file(name)) return;
  std::string other = std::format("{}.bak", name);
  for (int number = 2; exists(folder_ / other); ++number) other = std::format("{}.bak{}", name, number);
  rename(file, folder_ / other);
  warnings_.push_back(
      {"file-renamed", std::format("{} was in the way of a result, so it is kept as {}.", file.string(), other)});
}

void OutputFolder::claim(std::vector<std::string> names) {
  for (const std::string& name : names) {
    if (!is_model_file(name) && !std::ranges::contains(fixed_names, name)) continue;
    throw InputError({model_file_.string()}, std::format("the probe file \"{}\" would overwrite {}.\nRename the probe.",
                                                         name, is_model_file(name) ? "the model" : "another result"));
  }
  claimed_ = std::move(names);
}

void OutputFolder::put(std::string_view name, const std::string& bytes) {
  if (is_model_file(name)) return;
  move_aside(name);
  io::write_file(folder_ / name, bytes);
  written_.emplace_back(name);
}

void OutputFolder::write_drawing(const std::string& page) {
  const fs::path file = folder_ / check_file;
  if (is_regular_file(file) && io::report::is_our_document(io::read_file(file))) remove(file);
  put(check_file, page);
}

void OutputFolder::write_network_tables(const Results& results) {
  const auto& network = results.s_parameters;
  if (!network || io::excited_ports(*network).empty()) return;
  put(std::string(network_stem) + io::touchstone::extension(*network),
      io::touchstone::format_network(*network, results.run.converged));
  put(network_table, io::csv::format_s_parameters(*network));
  if (results.z_parameters) put(impedance_table, io::csv::format_z_parameters(*results.z_parameters));
  if (results.mixed_mode) put(mixed_mode_table, io::csv::format_s_parameters(*results.mixed_mode));
  if (!results.port_modes.empty())
    put(port_modes_table, io::csv::format_port_modes(results.port_modes, network->frequencies));
  if (!results.tdrs.empty()) put(tdr_table, io::csv::format_tdrs(results.tdrs));
}

void OutputFolder::write_monitor_tables(const Model& model, const Results& results) {
  if (!results.traces.empty()) put(traces_table, io::csv::format_traces(results.traces));
  if (const std::string spectra = io::csv::format_spectra(results.traces); !spectra.empty())
    put(spectra_table, spectra);
  if (!results.fluxes.empty()) put(flux_table, io::csv::format_fluxes(results.fluxes));
  if (results.far_fields.empty()) return;
  put(far_fields_table, io::csv::format_far_fields(results.far_fields));
  put(patterns_table, io::csv::format_patterns(model, results.far_fields));
}

void OutputFolder::write(Solution& solution, const Stopwatch& clock) {
  auto& [model, results, mesh_drawing] = solution;
  if (io::toml::can_format(model)) put(resolved_file, io::toml::format_model(model));
  write_network_tables(results);
  write_monitor_tables(model, results);
  io::csv::format_static_tables(results, std::bind_front(&OutputFolder::put, this));
  io::vtk::format_field_monitors(model, results, std::bind_front(&OutputFolder::put, this));
  if (results.modes) put(modes_table, io::csv::format_modes(*results.modes));
  if (!results.outputs.empty()) put(outputs_table, io::csv::format_outputs(results.outputs));
  move_aside(report_file);
  results.warnings.append_range(warnings_);
  results.run.total_seconds = clock.seconds();
  put(report_file, io::report::format_page(model, results, model_file_.filename().string(), mesh_drawing));
  std::ranges::copy_if(claimed_, std::back_inserter(written_),
                       [&](const std::string& name) { return exists(folder_ / name); });
  written_.emplace(written_.begin(), results_file);  // It must be the first to go.
  put(results_file, io::json::format_results(model, results, written_));
}

}  // namespace fieldfare::run
