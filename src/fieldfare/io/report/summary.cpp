#include "fieldfare/io/report/summary.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "fieldfare/base/text.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::io::report {
namespace {

std::string hertz(double frequency) { return with_prefix(frequency, Dimension::frequency); }

/// The lowest and highest of the values, and where they fall.
template <class Reading>
std::string range_of(const std::vector<double>& values, Reading reading) {
  if (values.size() < 2) return values.empty() ? "nothing" : reading(0);
  const auto [least, most] = std::ranges::minmax_element(values);
  return std::format("lowest {}, highest {}", reading(least - values.begin()), reading(most - values.begin()));
}

std::string describe_cells(const std::array<std::vector<double>, 3>& lines, Index cells) {
  return std::format("{} x {} x {} = {} cells", lines[0].size(), lines[1].size(), lines[2].size(), cells);
}

std::string describe_elements(Index elements, int order, Index unknowns) {
  return std::format("{} tetrahedra of order {}, {} unknowns", elements, order, unknowns);
}

std::string describe_processor(const std::string& name, bool gpu, int threads) {
  return gpu ? name + " (GPU)" : std::format("{} (CPU, {} thread{})", name, threads, threads == 1 ? "" : "s");
}

Fact device_fact(const Device& device) {
  return {"Device", describe_processor(device.name(), device.is_gpu(), device.threads())};
}

Fact memory_fact(Index bytes) { return {"Memory", describe_bytes(static_cast<double>(bytes))}; }

std::string describe_duration(double seconds) {
  return seconds < 99 ? std::format("{:.2g} s", seconds) : std::format("{:.0f} min", seconds / 60);
}

std::string describe_pattern(const Pattern& pattern) {
  if (pattern.backscatter) {
    return std::format("backscatter {:.4g} m2 ({:.2f} dBsm), scattering cross-section {:.4g} m2", *pattern.backscatter,
                       power_decibels(*pattern.backscatter), pattern.scattering_cross_section.value_or(NAN));
  }
  std::string text =
      std::format("directivity {:.2f} dBi at theta {:.0f}, phi {:.0f} deg", power_decibels(pattern.directivity),
                  degrees(pattern.peak_theta), std::fmod(std::round(degrees(pattern.peak_phi)), 360));
  if (pattern.gain) text += std::format(", gain {:.2f} dBi", power_decibels(*pattern.gain));
  if (pattern.realized_gain) text += std::format(", realized {:.2f} dBi", power_decibels(*pattern.realized_gain));
  if (pattern.radiation_efficiency) text += std::format(", efficiency {:.1f}%", 100 * *pattern.radiation_efficiency);
  constexpr double nearly_linear = 10;
  if (pattern.axial_ratio < nearly_linear)
    text += std::format(", axial ratio {:.2f} dB", decibels(pattern.axial_ratio));
  return text;
}

std::string describe_motion(const Vec3& effective_mass, double mass) {
  const auto most = std::ranges::max_element(effective_mass);
  if (*most < 1e-3 * mass) return "no effective mass";
  return std::format("effective mass {:.3g}% along {}", 100 * *most / mass, axis_names[most - effective_mass.begin()]);
}

std::string describe_cell_sizes(const Model& model) {
  double least = HUGE_VAL, most = 0;
  for (const std::vector<double>& lines : model.grid.lines) {
    for (std::size_t i = 1; i < lines.size(); ++i) {
      least = std::min(least, lines[i] - lines[i - 1]);
      most = std::max(most, lines[i] - lines[i - 1]);
    }
  }
  return std::format("{:.3g} to {:.3g} {}", least / model.metres_per_unit, most / model.metres_per_unit,
                     model.length_unit);
}

}  // namespace

std::string verdict(const RunSummary& run) {
  const bool estimated = run.error_estimate && std::isfinite(*run.error_estimate);
  if (run.method != "fdtd" && run.converged && estimated) {
    const std::string_view division = run.method == "fem" ? "mesh" : "grid";
    if (*run.error_estimate < 1e-6)
      return std::format("Converged. A finer {} would hardly change the results.", division);
    return std::format(
        "Converged. A finer {} could change the overall results by about {:.2g}%, and local ones by more.", division,
        100 * *run.error_estimate);
  }
  const std::string error =
      estimated ? std::format(" Running longer could change the results by about {:.1g}.", *run.error_estimate) : "";
  return (run.converged ? "Converged." : "Not converged: the run ended before its results had settled.") + error;
}

std::vector<Fact> network_facts(const SParameters& network) {
  std::vector<Fact> facts;
  for (const std::size_t from : excited_ports(network)) {
    for (std::size_t to = 0; to < network.ports.size(); ++to) {
      std::vector<double> levels;
      for (const Complex value : s_curve(network, to, from)) levels.push_back(decibels(value));
      const auto reading = [&](std::size_t f) {
        return std::format("{:.2f} dB at {}", levels[f], hertz(network.frequencies[f]));
      };
      facts.push_back({s_label(network, to, from), range_of(levels, reading)});
    }
  }
  return facts;
}

std::vector<Fact> mode_facts(const std::vector<Mode>& modes, std::optional<double> mass) {
  if (modes.empty()) return {{"Modes", "none in the band"}};
  std::vector<Fact> facts;
  for (const Mode& mode : modes) {
    const std::string nature = mode.effective_mass && mass ? describe_motion(*mode.effective_mass, *mass)
                               : mode.q                    ? std::format("Q {:.4g}", *mode.q)
                                                           : "no loss";
    facts.push_back({std::format("Mode {}", facts.size() + 1),
                     std::format("{}, {}", with_prefix(mode.frequency, Dimension::frequency, 6), nature)});
  }
  return facts;
}

std::vector<Fact> port_mode_facts(const std::vector<PortMode>& modes, const std::vector<double>& frequencies) {
  const std::size_t middle = frequencies.size() / 2;
  std::vector<Fact> facts;
  for (const PortMode& mode : modes) {
    std::string text =
        std::format("{}: {:.4g} ohm and effective permittivity {:.4g} at {}", mode.name,
                    std::abs(mode.impedance[middle]), mode.effective_permittivity[middle], hertz(frequencies[middle]));
    if (mode.cut_off) text += ", cut-off " + hertz(*mode.cut_off);
    facts.push_back({mode.line ? "Line" : "Guide", text});
  }
  return facts;
}

std::vector<Fact> tdr_facts(const std::vector<Tdr>& tdrs) {
  std::vector<Fact> facts;
  for (const Tdr& tdr : tdrs) {
    const auto reading = [&](std::size_t i) {
      return std::format("{:.4g} ohm at {}", tdr.impedances[i], with_prefix(tdr.times[i], Dimension::time, 3));
    };
    facts.push_back({"TDR", std::format("{}: {}; rise time {}", tdr.name, range_of(tdr.impedances, reading),
                                        with_prefix(tdr.rise_time, Dimension::time, 3))});
  }
  return facts;
}

std::vector<std::size_t> shown_frequencies(std::size_t count) {
  constexpr std::size_t few = 5;
  if (count > few) return {0, count / 2, count - 1};
  std::vector<std::size_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<Fact> far_field_facts(const FarField& field) {
  std::vector<Fact> facts;
  for (const std::size_t f : shown_frequencies(field.frequencies.size()))
    facts.push_back({hertz(field.frequencies[f]), describe_pattern(field.patterns[f])});
  if (!field.ground_planes.empty()) {
    facts.push_back({"Ground", std::format("{}: endless, with no field behind", joined(field.ground_planes, ", "))});
  }
  if (!field.symmetry_planes.empty()) {
    facts.push_back(
        {"Symmetry", std::format("{}: the figures count the mirror image", joined(field.symmetry_planes, ", "))});
  }
  return facts;
}

std::vector<Fact> flux_facts(const std::vector<Flux>& fluxes) {
  std::vector<Fact> facts;
  for (const Flux& flux : fluxes) {
    const auto reading = [&](std::size_t f) {
      return std::format("{:.4g} W at {}", flux.power[f], hertz(flux.frequencies[f]));
    };
    facts.push_back({"Flux", std::format("{}: {}", record_label(flux), range_of(flux.power, reading))});
  }
  return facts;
}

std::vector<Fact> output_facts(const std::vector<std::pair<std::string, double>>& outputs) {
  std::vector<Fact> facts;
  facts.reserve(outputs.size());
  for (const auto& [name, value] : outputs)
    facts.push_back({name, std::isnan(value) ? "no value" : std::format("{:.6g}", value)});
  return facts;
}

std::vector<Fact> forecast_facts(const fdtd::Forecast& forecast, const Device& device) {
  const Model& model = forecast.resolved;
  const std::string runs = forecast.runs > 1 ? std::format(" over {} excitations", forecast.runs) : "";
  const auto time = [&](Index steps) {
    return describe_duration(forecast.seconds_a_step * static_cast<double>(steps));
  };
  const bool is_fixed = forecast.steps == forecast.steps_if_ringing;
  return {
      {"Domain", describe_box(model, model.domain.box.value())},
      {"Grid", std::format("{}, of {}", describe_cells(forecast.lines, forecast.cells), describe_cell_sizes(model))},
      {"Timestep", std::format("{}. {}", with_prefix(forecast.timestep, Dimension::time, 4), forecast.timestep_limit)},
      {"Steps", is_fixed ? std::format("at most {}{}", forecast.steps, runs)
                         : std::format("{} to {}{}, by how long the model rings; more at a very high Q", forecast.steps,
                                       forecast.steps_if_ringing, runs)},
      device_fact(device),
      memory_fact(forecast.peak_bytes),
      {"Time", is_fixed ? "about " + time(forecast.steps)
                        : std::format("{} to {}", time(forecast.steps), time(forecast.steps_if_ringing))}};
}

std::vector<Fact> forecast_facts(const Model& model, const fdtd::ElectrostaticForecast& forecast,
                                 const Device& device) {
  return {{"Domain", describe_box(model, forecast.domain)},
          {"Grid", "at most " + describe_cells(forecast.lines, forecast.cells)},
          device_fact(device),
          memory_fact(forecast.peak_bytes)};
}

std::vector<Fact> forecast_facts(const Model& model, const Box& extent, const fem::Forecast& forecast,
                                 const Device& device) {
  return {{"Extent", describe_box(model, extent)},
          {"Mesh", describe_elements(forecast.elements, forecast.order, forecast.unknowns)},
          device_fact(device),
          memory_fact(forecast.peak_bytes),
          {"Time", "about " + describe_duration(forecast.seconds)}};
}

Fact method_fact(std::string_view method, std::string_view reason) {
  return {"Method", reason.empty() ? std::string(method) : std::format("{} (since {})", method, reason)};
}

std::vector<Fact> run_facts(const Results& results, std::string_view method_reason) {
  const RunSummary& run = results.run;
  std::vector<Fact> facts{method_fact(run.method, method_reason),
                          {"Device", describe_processor(run.device_name, run.device == "gpu", run.threads)}};
  facts.front().value += std::format(", {} precision", name(run.precision));
  if (const auto& mesh = results.mesh) {
    facts.push_back({"Mesh", describe_elements(mesh->elements, mesh->order, mesh->unknowns)});
    facts.push_back({"Iterations", std::to_string(mesh->iterations)});
  }
  const auto& grid = results.grid;
  if (grid) facts.push_back({"Grid", describe_cells(grid->lines, grid->cells)});
  if (grid && grid->timestep == 0) {
    facts.push_back({"Iterations", std::to_string(grid->iterations)});
  } else if (grid) {
    facts.push_back({"Steps", std::format("{} of {}", grid->steps, with_prefix(grid->timestep, Dimension::time, 4))});
    facts.push_back(
        {"Speed", std::format("{:.3g} Gcell/s, {} schedule", grid->cells_per_second / 1e9, grid->schedule)});
  }
  facts.push_back(memory_fact(run.peak_bytes));
  facts.push_back({"Time", std::format("{:.2f} s, of which set-up {:.2f} s and solve {:.2f} s", run.total_seconds,
                                       run.setup_seconds, run.solve_seconds)});
  return facts;
}

}  // namespace fieldfare::io::report
