#include "fieldfare/io/json/results.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "fieldfare/io/labels.hpp"

namespace fieldfare::io::json {
namespace {

using Json = nlohmann::ordered_json;

/// Regroups a flat array as rows of `width`.
Json rows_of(const Json& flat, std::size_t width) {
  Json rows = Json::array();
  for (std::size_t i = 0; i < flat.size(); ++i) rows[i / width].push_back(flat[i]);
  return rows;
}

/// Real and imaginary parts, each nested `depth` times in rows of `width`.
Json complex_parts(std::span<const Complex> values, int depth = 0, std::size_t width = 1) {
  Json real = Json::array(), imag = Json::array();
  for (const Complex value : values) {
    const bool known = !std::isnan(value.real());
    real.push_back(value.real());
    imag.push_back(known ? value.imag() : NAN);
  }
  for (int level = 0; level < depth; ++level) {
    real = rows_of(real, width);
    imag = rows_of(imag, width);
  }
  return {{"real", real}, {"imag", imag}};
}

Json to_json(const RunSummary& run) {
  Json json{{"method", run.method},      {"device", run.device}, {"device_name", run.device_name},
            {"threads", run.threads},    {"ranks", 1},           {"precision", name(run.precision)},
            {"converged", run.converged}};
  if (run.error_estimate) json["error_estimate"] = *run.error_estimate;
  json["peak_bytes"] = run.peak_bytes;
  json["seconds"] = {{"setup", run.setup_seconds}, {"solve", run.solve_seconds}, {"total", run.total_seconds}};
  return json;
}

Json to_json(const GridSummary& grid) {
  return {{"shape", {grid.lines[0].size(), grid.lines[1].size(), grid.lines[2].size()}},
          {"cells", grid.cells},
          {"steps", grid.steps},
          {"timestep", grid.timestep},
          {"schedule", grid.schedule},
          {"cells_per_second", grid.cells_per_second}};
}

Json to_json(const SParameters& network) {
  Json json{{"frequencies", network.frequencies}, {"ports", network.ports}};
  json.update(complex_parts(network.values, 2, network.ports.size()));
  json["impedances"] = complex_parts(network.impedances, 1, network.ports.size());
  return json;
}

Json to_json(const std::vector<Mode>& modes) {
  Json list = Json::array();
  for (const Mode& mode : modes)
    list.push_back({{"frequency", mode.frequency}, {"q", mode.q ? Json(*mode.q) : Json()}});
  return list;
}

/// Each component as [excitation][frequency].
Json monitor_spectra(const Model& model, const Results& results) {
  Json monitors = Json::object();
  for (const Trace& trace : results.traces) {
    if (trace.frequencies.empty() || std::ranges::count(model.monitors, trace.name, &PointMonitor::name) == 0) continue;
    Json& entry = monitors[trace.name];
    entry["frequencies"] = trace.frequencies;
    for (const Channel& channel : trace.channels) {
      const Json parts = complex_parts(channel.spectrum);
      for (const char* part : {"real", "imag"}) entry[channel.name][part].push_back(parts[part]);
    }
  }
  return monitors;
}

}  // namespace

std::string format_results(const Model& model, const Results& results) {
  Json json{{"format", 1}, {"version", FF_VERSION}, {"run", to_json(results.run)}};
  if (results.grid) json["grid"] = to_json(*results.grid);
  Json& warnings = json["warnings"] = Json::array();
  for (const Warning& warning : results.warnings)
    warnings.push_back({{"code", warning.code}, {"message", warning.message}});
  if (results.modes) json["modes"] = to_json(*results.modes);
  if (results.s_parameters) json["s_parameters"] = to_json(*results.s_parameters);
  if (Json monitors = monitor_spectra(model, results); !monitors.empty()) json["monitors"] = std::move(monitors);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace fieldfare::io::json
