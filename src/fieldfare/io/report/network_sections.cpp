#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/report/html.hpp"
#include "fieldfare/io/report/plot.hpp"
#include "fieldfare/io/report/sections.hpp"

namespace fieldfare::io::report {
namespace {

constexpr double lowest_decibels = -120;
constexpr std::size_t most_plots = 16;

std::string against_frequency(Plot plot) { return draw_against(std::move(plot), "Frequency", Dimension::frequency); }

std::string magnitude_plots(const SParameters& network) {
  std::string html;
  std::vector<std::size_t> columns = excited_ports(network);
  if (columns.size() > most_plots) {
    html = std::format("<p>These are the first {} of {} excitations. The tables hold all.</p>\n", most_plots,
                       columns.size());
    columns.resize(most_plots);
  }
  for (const std::size_t from : columns) {
    Plot plot{.title = network.ports[from] + " excited", .y_label = "Magnitude (dB)", .y_floor = lowest_decibels};
    for (std::size_t to = 0; to < network.ports.size(); ++to) {
      Curve& curve = plot.curves.emplace_back(Curve{s_label(network, to, from), network.frequencies});
      for (const Complex value : s_curve(network, to, from)) curve.y.push_back(decibels(value));
    }
    html += against_frequency(std::move(plot));
  }
  return html;
}

std::string smith_chart(const SParameters& network) {
  Plot plot{.title = std::format("Smith chart, from {} at the dot",
                                 with_prefix(network.frequencies.front(), Dimension::frequency))};
  for (const std::size_t port : excited_ports(network)) {
    Curve& curve = plot.curves.emplace_back(Curve{s_label(network, port, port)});
    for (const Complex value : s_curve(network, port, port)) {
      curve.x.push_back(value.real());
      curve.y.push_back(value.imag());
    }
  }
  return draw_smith_chart(plot);
}

std::string impedance_plot(const SParameters& network) {
  Plot plot{.title = "Input impedance",
            .y_label = "ohm",
            .curves = {{"Resistance", network.frequencies}, {"Reactance", network.frequencies}}};
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    const Complex impedance = input_impedance(network.values[f], network.impedances[f]);
    plot.curves[0].y.push_back(impedance.real());
    plot.curves[1].y.push_back(impedance.imag());
  }
  return against_frequency(std::move(plot));
}

std::string network_section(const SParameters& network) {
  std::vector<Fact> facts = network_facts(network);
  for (std::size_t port = 0; port < network.ports.size(); ++port) {
    const bool modal = std::ranges::contains(network.modal, port);
    facts.push_back({std::format("Port {}", port + 1),
                     modal ? network.ports[port] + ", referred to the impedance of its mode"
                           : std::format("{}, {:.5g} ohm", network.ports[port], network.impedances[port].real())});
  }
  return "<h2>S-parameters</h2>\n" + magnitude_plots(network) + table(facts) + side_by_side(smith_chart(network)) +
         (network.ports.size() == 1 ? impedance_plot(network) : "");
}

std::string tdr_section(const Results& results) {
  Plot plot{.title = "Impedance that a step sees", .y_label = "ohm"};
  for (const Tdr& tdr : results.tdrs) plot.curves.push_back({tdr.name, tdr.times, tdr.impedances});
  return "<h2>TDR</h2>\n" + draw_against(std::move(plot), "Time there and back", Dimension::time) +
         table(tdr_facts(results.tdrs));
}

std::string port_mode_section(const Results& results) {
  const std::vector<double>& frequencies = results.s_parameters->frequencies;
  Plot impedances{.title = "Impedance, real part", .y_label = "ohm"}, permittivities{.title = "Effective permittivity"};
  for (const PortMode& mode : results.port_modes) {
    Curve& curve = impedances.curves.emplace_back(Curve{mode.name, frequencies});
    for (const Complex impedance : mode.impedance) curve.y.push_back(impedance.real());
    permittivities.curves.push_back({mode.name, frequencies, mode.effective_permittivity});
  }
  return "<h2>Modes of the wave ports</h2>\n" + table(port_mode_facts(results.port_modes, frequencies)) +
         against_frequency(std::move(impedances)) + against_frequency(std::move(permittivities));
}

}  // namespace

std::string network_sections(const Results& results) {
  if (!results.s_parameters) return {};
  std::string html = network_section(*results.s_parameters);
  if (const auto& mixed = results.mixed_mode)
    html += "<h2>Mixed mode</h2>\n" + magnitude_plots(*mixed) + table(network_facts(*mixed));
  if (!results.tdrs.empty()) html += tdr_section(results);
  if (!results.port_modes.empty()) html += port_mode_section(results);
  return html;
}

}  // namespace fieldfare::io::report
