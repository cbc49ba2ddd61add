#include "fieldfare/io/outputs/blank_results.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/outputs/functions.hpp"

namespace fieldfare::io::outputs {
namespace {

/// Stand for what only the solve can tell: how many modes a band holds, and how long a TDR lasts.
constexpr int many_modes = 10'000;
constexpr double long_time = 1;

struct Row {
  std::string name;
  bool excited = false;
};

std::vector<Row> port_rows(const Port& port) {
  if (port.modes == 1) return {{port.name, port.excite}};
  std::vector<Row> rows;
  for (int mode = 1; mode <= port.modes; ++mode) rows.push_back({std::format("{}:{}", port.name, mode), port.excite});
  return rows;
}

std::vector<Row> pair_rows(const Model& model) {
  const auto excited = [&](const std::string& name) {
    return std::ranges::find(model.ports, name, &Port::name)->excite;
  };
  std::vector<Row> rows;
  for (const std::string_view suffix : {differential_suffix, common_suffix}) {
    for (const Pair& pair : model.pairs)
      rows.push_back({pair.name + std::string(suffix), excited(pair.positive) && excited(pair.negative)});
  }
  return rows;
}

std::vector<double> ends_of(std::vector<double> frequencies) {
  if (frequencies.size() > 2) frequencies.erase(frequencies.begin() + 1, frequencies.end() - 1);
  return frequencies;
}

SParameters blank_network(const Model& model, const std::vector<Row>& rows) {
  SParameters network{.frequencies = ends_of(model.study.frequencies)};
  for (const Row& row : rows) network.ports.push_back(row.name);
  network.impedances.resize(network.frequencies.size() * rows.size());
  for (std::size_t i = 0; i < network.impedances.size(); ++i) {
    for (const Row& from : rows) network.values.emplace_back(from.excited ? 0 : NAN);
  }
  return network;
}

/// Returns the names of the excitations.
std::vector<std::string> add_networks(const Model& model, Results& results) {
  const std::size_t count = ends_of(model.study.frequencies).size();
  std::vector<Row> rows;
  std::vector<std::string> excitations;
  for (const Port& port : model.ports) {
    for (const Row& row : port_rows(port)) {
      rows.push_back(row);
      if (row.excited) excitations.push_back(row.name);
      if (port.kind == PortKind::lumped) continue;
      results.port_modes.push_back(
          {row.name, true, std::vector<Complex>(count), std::vector<Complex>(count), std::vector<double>(count)});
    }
  }
  results.s_parameters = blank_network(model, rows);
  if (excitations.size() == rows.size()) results.z_parameters = results.s_parameters;
  if (!model.pairs.empty()) results.mixed_mode = blank_network(model, pair_rows(model));
  for (const TdrMonitor& monitor : model.tdr_monitors)
    results.tdrs.push_back({monitor.name, monitor.port, 0, {0, long_time}, {0, 0}});
  return excitations;
}

void add_monitors(const Model& model, const std::string& excitation, Results& results) {
  const bool scattering = model.study.kind == StudyKind::scattering;
  std::vector<double> band = model.study.frequencies;
  if (band.empty()) band = {std::numeric_limits<double>::min(), 1e30};  // Any will do: it follows from the monitors.
  const std::vector<double> centre{(band.front() + band.back()) / 2};
  if (band.size() > 1) std::erase(band, 0.0);

  Pattern pattern{.e_theta = std::vector<Complex>(4), .e_phi = std::vector<Complex>(4)};
  if (scattering) pattern.backscatter = pattern.scattering_cross_section = 0;
  if (results.s_parameters)
    pattern.gain = pattern.realized_gain = pattern.radiation_efficiency = pattern.total_efficiency = 0;
  std::vector<FarFieldMonitor> far_fields = model.far_fields;
  if (scattering && far_fields.empty()) far_fields.push_back({.name = "far-field"});
  for (const FarFieldMonitor& monitor : far_fields) {
    const auto frequencies = ends_of(!monitor.frequencies.empty() ? monitor.frequencies : scattering ? band : centre);
    results.far_fields.push_back(
        {monitor.name, excitation, frequencies, {0, pi}, {0, 2 * pi}, std::vector(frequencies.size(), pattern)});
  }
  for (const FluxMonitor& monitor : model.flux_monitors) {
    const auto frequencies = ends_of(monitor.frequencies.empty() ? band : monitor.frequencies);
    results.fluxes.push_back({monitor.name, excitation, frequencies, std::vector<double>(frequencies.size())});
  }
}

std::vector<std::string> region_names(const Model& model) {
  if (!model.mesh.file.empty()) return {std::string(any_region)};
  std::vector<std::string> names;
  if (model.study.kind == StudyKind::electrostatics || model.domain.background != "vacuum")
    names.emplace_back("background");
  for (const Shape& shape : model.shapes) {
    const std::string& name = shape.name.empty() ? shape.origin.key : shape.name;
    if (!shape.material.empty() && !std::ranges::contains(names, name)) names.push_back(name);
  }
  return names;
}

void add_points(const Model& model, PointValues blank, Results& results) {
  for (const PointMonitor& monitor : model.monitors) {
    blank.name = monitor.name;
    results.points.push_back(blank);
  }
}

void add_electrostatics(const Model& model, Results& results) {
  auto& [terminals, matrix] = results.capacitance.emplace();
  for (const Boundary& boundary : model.boundaries) {
    if (boundary.kind == BoundaryKind::terminal) terminals.push_back(boundary.name);
  }
  const std::vector<double> zeros(terminals.size());
  matrix.assign(terminals.size(), zeros);
  for (const std::string& region : region_names(model)) results.energies.push_back({region, zeros});
  add_points(model, {.potential = zeros, .electric_field = std::vector<Vec3>(zeros.size())}, results);
}

void add_heat(const Model& model, Results& results) {
  for (const Boundary& boundary : model.boundaries) results.heat_flows.push_back({boundary.name});
  for (const std::string& region : region_names(model)) results.temperatures.push_back({region});
  add_points(model, {.temperature = 0, .heat_flux = Vec3{}}, results);
}

void add_elasticity(const Model& model, Results& results) {
  for (const Boundary& boundary : model.boundaries) {
    if (boundary.kind == BoundaryKind::fixed) results.reactions.push_back({boundary.name});
  }
  for (const std::string& region : region_names(model)) results.extremes.push_back({region});
  results.strain_energy = results.mass = 0;
  add_points(model, {.displacement = Vec3{}, .stress = std::array<Vec3, 3>{}, .von_mises = 0}, results);
}

}  // namespace

Results blank_results(const Model& model) {
  Results results;
  std::vector<std::string> excitations;
  switch (model.study.kind) {
    case StudyKind::s_parameters:
      excitations = add_networks(model, results);
      break;
    case StudyKind::scattering:
      for (const PlaneWave& wave : model.plane_waves) excitations.push_back(wave.name);
      break;
    case StudyKind::transient:
      excitations = {""};
      break;
    case StudyKind::resonances:
      results.modes.emplace(std::min(model.study.count.value_or(many_modes), many_modes));
      break;
    case StudyKind::electrostatics:
      add_electrostatics(model, results);
      break;
    case StudyKind::heat:
      add_heat(model, results);
      break;
    case StudyKind::elasticity:
      add_elasticity(model, results);
      break;
    case StudyKind::vibration:
      results.modes.emplace(std::min(model.study.count.value_or(default_vibration_modes), many_modes),
                            Mode{.effective_mass = Vec3{}});
      results.mass = 0;
      add_points(model, {}, results);
      break;
  }
  for (const std::string& excitation : excitations) add_monitors(model, excitation, results);
  return results;
}

}  // namespace fieldfare::io::outputs
