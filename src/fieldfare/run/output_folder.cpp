#include "fieldfare/run/output_folder.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <utility>

#include "fieldfare/io/csv/radiation_tables.hpp"
#include "fieldfare/io/csv/tables.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/json/results.hpp"
#include "fieldfare/io/labels.hpp"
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

/// Its name depends on the number of ports, and a user's measurement could have such a name too.
bool is_our_touchstone(const fs::path& file) {
  if (file.stem() != network_stem || !file.extension().string().starts_with(".s") || !is_regular_file(file))
    return false;
  std::string first_line;
  std::getline(std::ifstream(file), first_line);
  return first_line.starts_with(io::touchstone::signature);
}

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

void OutputFolder::protect(const std::set<fs::path>& included) {
  inputs_.insert(inputs_.end(), included.begin(), included.end());
}

void OutputFolder::remove_old_results() {
  if (std::exchange(cleared_, true) || !exists(folder_)) return;
  for (const std::string& name : claimed_) remove(folder_ / name);
  for (const std::string_view name : fixed_names) {
    if (!is_model_file(name)) remove(folder_ / name);
  }
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (is_our_touchstone(entry) || io::vtk::is_field_monitor_file(entry)) remove(entry);
  }
}

void OutputFolder::claim(std::vector<std::string> names) {
  for (const std::string& name : names) {
    if (!is_model_file(name) && !std::ranges::contains(fixed_names, name)) continue;
    throw InputError({model_file_.string()}, std::format("the probe file \"{}\" would overwrite {}.\nRename the probe.",
                                                         name, is_model_file(name) ? "the model" : "another result"));
  }
  claimed_ = std::move(names);
}

void OutputFolder::put(std::string_view name, const std::string& bytes) const {
  if (!is_model_file(name)) io::write_file(folder_ / name, bytes);
}

void OutputFolder::write_network_tables(const Results& results) const {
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

void OutputFolder::write_monitor_tables(const Model& model, const Results& results) const {
  if (!results.traces.empty()) put(traces_table, io::csv::format_traces(results.traces));
  if (const std::string spectra = io::csv::format_spectra(results.traces); !spectra.empty())
    put(spectra_table, spectra);
  if (!results.fluxes.empty()) put(flux_table, io::csv::format_fluxes(results.fluxes));
  if (results.far_fields.empty()) return;
  put(far_fields_table, io::csv::format_far_fields(results.far_fields));
  put(patterns_table, io::csv::format_patterns(model, results.far_fields));
}

void OutputFolder::write(const Model& model, Results& results, const Stopwatch& clock) const {
  if (io::toml::can_format(model)) put(resolved_file, io::toml::format_model(model));
  write_network_tables(results);
  write_monitor_tables(model, results);
  io::vtk::format_field_monitors(model, results,
                                 [&](std::string_view name, const std::string& bytes) { put(name, bytes); });
  if (results.modes) put(modes_table, io::csv::format_modes(*results.modes));
  if (!results.outputs.empty()) put(outputs_table, io::csv::format_outputs(results.outputs));
  results.run.total_seconds = clock.seconds();
  put(report_file, io::report::format_page(model, results, model_file_.filename().string()));
  put(results_file, io::json::format_results(model, results));
}

}  // namespace fieldfare::run
