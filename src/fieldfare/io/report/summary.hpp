// A run in a few lines of plain text, for the report and for the terminal.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/fdtd/electrostatics/electrostatics.hpp"
#include "fieldfare/fdtd/forecast.hpp"
#include "fieldfare/fem/fem.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::report {

struct Fact {
  std::string label;
  std::string value;
};

struct Section {
  std::string title;
  std::vector<Fact> facts;
};

/// One sentence on whether the results have converged.
std::string verdict(const RunSummary& run);
/// The range of each S-parameter over the band.
std::vector<Fact> network_facts(const SParameters& network);
/// `mass` is that of a vibrating body.
std::vector<Fact> mode_facts(const std::vector<Mode>& modes, std::optional<double> mass);
/// At the middle frequency.
std::vector<Fact> port_mode_facts(const std::vector<PortMode>& modes, const std::vector<double>& frequencies);
std::vector<Fact> tdr_facts(const std::vector<Tdr>& tdrs);
std::vector<Fact> far_field_facts(const FarField& field);
std::vector<Fact> flux_facts(const std::vector<Flux>& fluxes);
std::vector<Fact> output_facts(const std::vector<std::pair<std::string, double>>& outputs);
/// What a study without waves found, but for its modes. None is empty.
std::vector<Section> static_sections(const Model& model, const Results& results);
/// Which of a far field's frequencies are summed up and drawn: all of a few, else the first, the middle and the last.
std::vector<std::size_t> shown_frequencies(std::size_t count);
/// What a run on the device would take.
std::vector<Fact> forecast_facts(const fdtd::Forecast& forecast, const Device& device);
std::vector<Fact> forecast_facts(const Model& model, const fdtd::ElectrostaticForecast& forecast, const Device& device);
std::vector<Fact> forecast_facts(const Model& model, const Box& extent, const fem::Forecast& forecast,
                                 const Device& device);
/// With the reason, if `auto` chose it.
Fact method_fact(std::string_view method, std::string_view reason);
/// The method, the grid or mesh, the device and the time taken.
std::vector<Fact> run_facts(const Results& results, std::string_view method_reason = {});

}  // namespace fieldfare::io::report
