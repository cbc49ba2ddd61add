#include "fieldfare/io/json/results.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>

#include "fieldfare/io/labels.hpp"

namespace fieldfare::io::json {
namespace {

using Json = nlohmann::ordered_json;

/// One part of the values, nested `depth` times in rows of `width`.
Json nested(std::span<const Complex> values, double (*part)(Complex), int depth, std::size_t width) {
  const auto stride = static_cast<std::size_t>(std::pow(width, depth));
  Json::array_t list;
  list.reserve(values.empty() ? 0 : values.size() / stride);
  for (std::size_t i = 0; i < values.size(); i += stride) {
    list.push_back(depth == 0 ? Json(part(values[i])) : nested(values.subspan(i, stride), part, depth - 1, width));
  }
  return list;
}

Json complex_parts(std::span<const Complex> values, int depth = 0, std::size_t width = 1) {
  const auto real = [](Complex value) { return value.real(); };
  const auto imag = [](Complex value) { return std::isnan(value.real()) ? NAN : value.imag(); };
  return {{"real", nested(values, real, depth, width)}, {"imag", nested(values, imag, depth, width)}};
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
  const Json shape{grid.lines[0].size(), grid.lines[1].size(), grid.lines[2].size()};
  if (grid.timestep == 0) return {{"shape", shape}, {"cells", grid.cells}, {"iterations", grid.iterations}};
  return {{"shape", shape},
          {"cells", grid.cells},
          {"steps", grid.steps},
          {"timestep", grid.timestep},
          {"schedule", grid.schedule},
          {"cells_per_second", grid.cells_per_second}};
}

Json to_json(const MeshSummary& mesh) {
  return {{"elements", mesh.elements},
          {"unknowns", mesh.unknowns},
          {"order", mesh.order},
          {"solver", mesh.solver},
          {"iterations", mesh.iterations}};
}

Json to_json(const Extreme& extreme) { return {{"max", extreme.value}, {"at", extreme.at}}; }

Json to_json(const SParameters& network) {
  Json values = complex_parts(network.values, 2, network.ports.size());
  return {{"frequencies", network.frequencies},
          {"ports", network.ports},
          {"real", std::move(values["real"])},
          {"imag", std::move(values["imag"])},
          {"impedances", complex_parts(network.impedances, 1, network.ports.size())}};
}

Json to_json(const PortMode& mode) {
  return {{"line", mode.line},
          {"cut_off", mode.cut_off ? Json(*mode.cut_off) : Json()},
          {"impedance", complex_parts(mode.impedance)},
          {"propagation", complex_parts(mode.propagation)},
          {"effective_permittivity", mode.effective_permittivity}};
}

Json to_json(const std::vector<Mode>& modes) {
  Json list = Json::array();
  for (const Mode& mode : modes) {
    list.push_back({{"frequency", mode.frequency}, {"q", mode.q ? Json(*mode.q) : Json()}});
    if (mode.effective_mass) list.back()["effective_mass"] = *mode.effective_mass;
  }
  return list;
}

/// Each component as [excitation][frequency].
void add_spectra(Json& monitor, const Trace& trace) {
  monitor["frequencies"] = trace.frequencies;
  for (const Channel& channel : trace.channels) {
    const Json parts = complex_parts(channel.spectrum);
    for (const char* part : {"real", "imag"}) monitor[channel.name][part].push_back(parts[part]);
  }
}

/// Each figure as [excitation][frequency].
void add_far_field(Json& monitor, const FarField& field, std::span<const FarField> all) {
  monitor["frequencies"] = field.frequencies;
  monitor["excitations"].push_back(field.excitation);
  const auto add = [&](std::string_view key, const auto& figure_of) {
    Json row = Json::array();
    for (const Pattern& pattern : field.patterns) row.push_back(figure_of(pattern));
    monitor[std::string(key)].push_back(std::move(row));
  };
  for (const PatternFigure& figure : pattern_figures()) {
    if (figure.is_in(all)) add(figure.name, [&](const Pattern& pattern) { return figure.of(pattern).value_or(NAN); });
  }
  add("peak_theta", std::mem_fn(&Pattern::peak_theta));
  add("peak_phi", std::mem_fn(&Pattern::peak_phi));
  monitor["ground_planes"] = field.ground_planes;
  monitor["symmetry_planes"] = field.symmetry_planes;
}

void add_flux(Json& monitor, const Flux& flux) {
  monitor["frequencies"] = flux.frequencies;
  monitor["excitations"].push_back(flux.excitation);
  monitor["power"].push_back(flux.power);
}

Json to_json(const PointValues& point, const std::optional<TerminalMatrix>& capacitance) {
  Json json = Json::object();
  for (std::size_t i = 0; i < point.potential.size(); ++i) {
    const Json values{{"potential", point.potential[i]}, {"electric_field", point.electric_field[i]}};
    if (i == 0) json = values;
    json["by_terminal"][capacitance.value().terminals[i]] = values;
  }
  if (point.temperature) json["temperature"] = *point.temperature;
  if (point.heat_flux) json["heat_flux"] = *point.heat_flux;
  if (point.displacement) json["displacement"] = *point.displacement;
  if (point.stress) json["stress"] = *point.stress;
  if (point.von_mises) json["von_mises"] = *point.von_mises;
  if (!point.mode_shapes.empty()) json["mode_shapes"] = point.mode_shapes;
  return json;
}

void add_static_results(Json& json, const Results& results) {
  if (const auto& capacitance = results.capacitance)
    json["capacitance"] = {{"terminals", capacitance->terminals}, {"matrix", capacitance->matrix}};
  for (const auto& [region, energy] : results.energies) json["energies"][region] = energy;
  for (const auto& [boundary, power] : results.heat_flows) json["heat_flows"][boundary] = power;
  for (const auto& [region, max, mean, min] : results.temperatures)
    json["temperatures"][region] = {{"max", max}, {"mean", mean}, {"min", min}};
  if (results.strain_energy) json["strain_energy"] = *results.strain_energy;
  for (const auto& [boundary, force] : results.reactions) json["reactions"][boundary] = force;
  for (const auto& [region, displacement, von_mises] : results.extremes)
    json["extremes"][region] = {{"displacement", to_json(displacement)}, {"von_mises", to_json(von_mises)}};
  if (results.mass) json["mass"] = *results.mass;
}

Json monitors_of(const Model& model, const Results& results) {
  Json monitors = Json::object();
  for (const Trace& trace : results.traces) {
    const bool is_monitor = std::ranges::contains(model.monitors, trace.name, &PointMonitor::name);
    if (is_monitor && !trace.frequencies.empty()) add_spectra(monitors[trace.name], trace);
  }
  for (const FarField& field : results.far_fields) add_far_field(monitors[field.name], field, results.far_fields);
  for (const Flux& flux : results.fluxes) add_flux(monitors[flux.name], flux);
  for (const Tdr& tdr : results.tdrs) {
    monitors[tdr.name] = {
        {"port", tdr.port}, {"rise_time", tdr.rise_time}, {"times", tdr.times}, {"impedances", tdr.impedances}};
  }
  for (const PointValues& point : results.points) monitors[point.name] = to_json(point, results.capacitance);
  return monitors;
}

}  // namespace

std::string format_results(const Model& model, const Results& results, const std::vector<std::string>& files) {
  Json json{{"format", 1}, {"version", FF_VERSION}, {"files", files}, {"run", to_json(results.run)}};
  json.get_ref<Json::object_t&>().reserve(16);  // An ordered object copies all its values when it grows.
  if (results.grid) json["grid"] = to_json(*results.grid);
  if (results.mesh) json["mesh"] = to_json(*results.mesh);
  json["warnings"] = Json::array();
  for (const Warning& warning : results.warnings)
    json["warnings"].push_back({{"code", warning.code}, {"message", warning.message}});
  for (const auto& [name, value] : results.outputs) json["outputs"][name] = value;
  add_static_results(json, results);
  if (results.modes) json["modes"] = to_json(*results.modes);
  if (results.s_parameters) json["s_parameters"] = to_json(*results.s_parameters);
  if (results.z_parameters) json["z_parameters"] = to_json(*results.z_parameters);
  if (results.mixed_mode) json["mixed_mode"] = to_json(*results.mixed_mode);
  for (const PortMode& mode : results.port_modes) json["port_modes"][mode.name] = to_json(mode);
  if (Json monitors = monitors_of(model, results); !monitors.empty()) json["monitors"] = std::move(monitors);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::vector<std::string> listed_files(const std::string& text) {
  // The list comes early, and is read alone, since the rest may be megabytes.
  constexpr std::string_view start = "{\n \"format\": 1,\n \"version\": ", key = "\n \"files\": ";
  const std::size_t place = text.find(key);
  if (!text.starts_with(start) || place == std::string::npos) return {};
  const std::size_t first = place + key.size();
  const Json list = Json::parse(text.substr(first, text.find("\n ]", first) + 3 - first), nullptr, false);
  std::vector<std::string> names;
  for (const Json& name : list) {
    if (name.is_string() && !name.get<std::string>().contains('/')) names.push_back(name);
  }
  return names;
}

}  // namespace fieldfare::io::json
