#include "fieldfare/io/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fieldfare/base/units.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/report/plot.hpp"
#include "fieldfare/io/report/summary.hpp"

namespace fieldfare::io::report {
namespace {

constexpr std::size_t most_traces = 12;
constexpr double lowest_decibels = -120;

constexpr std::string_view style = R"(
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; }
h2 { font-size: 1.2rem; margin-top: 2rem; }
.good, .bad, .warning { padding: .5rem .9rem; margin: .6rem 0; border-left: 5px solid; white-space: pre-line; }
.good { border-color: #009e73; background: #009e7320; }
.bad { border-color: #d02020; background: #d0202020; font-weight: 600; }
.warning { border-color: #e69f00; background: #e69f0020; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: .2rem 1.5rem .2rem 0; border-bottom: 1px solid #8884; }
th { white-space: nowrap; }
figure { margin: 1.2rem 0; }
figcaption span { margin-left: 1rem; white-space: nowrap; }
figcaption svg { width: 22px; margin-right: .3rem; }
svg text { fill: currentColor; font-size: 13px; }
.rule { stroke: #8884; }
.curve { fill: none; stroke-width: 1.8; stroke-linejoin: round; }
footer { margin-top: 2rem; opacity: .7; }
)";

std::string table(const std::vector<Fact>& facts) {
  std::string html = "<table>\n";
  for (const auto& [label, value] : facts)
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", escape(label), escape(value));
  return html + "</table>\n";
}

/// Rescales x to the SI prefix that suits it, and draws.
std::string draw_against(Plot plot, std::string_view quantity, Dimension dimension) {
  double largest = 0;
  for (const Curve& curve : plot.curves) largest = std::max(largest, curve.x.empty() ? 0 : curve.x.back());
  const auto [symbol, size] = prefixed_unit(largest, dimension);
  for (Curve& curve : plot.curves) {
    for (double& x : curve.x) x /= size;
  }
  plot.x_label = fmt::format("{} ({})", quantity, symbol);
  return draw(plot);
}

std::string notices(const Results& results) {
  std::string html =
      fmt::format("<p class=\"{}\">{}</p>\n", results.run.converged ? "good" : "bad", verdict(results.run));
  for (const Warning& warning : results.warnings) {
    html += fmt::format("<p class=\"warning\"><b>Warning:</b> {}</p>\n", escape(warning.message));
  }
  return html;
}

std::string network_section(const SParameters& network) {
  std::string html = "<h2>S-parameters</h2>\n";
  for (const std::size_t from : excited_ports(network)) {
    Plot plot{
        .title = fmt::format("Port {} excited", from + 1), .y_label = "Magnitude (dB)", .y_floor = lowest_decibels};
    for (std::size_t to = 0; to < network.ports.size(); ++to) {
      Curve& curve = plot.curves.emplace_back(Curve{s_label(network, to, from), network.frequencies});
      for (const Complex value : s_curve(network, to, from)) curve.y.push_back(decibels(value));
    }
    html += draw_against(plot, "Frequency", Dimension::frequency);
  }
  std::vector<Fact> facts = network_facts(network);
  for (std::size_t port = 0; port < network.ports.size(); ++port) {
    facts.push_back({fmt::format("Port {}", port + 1),
                     fmt::format("{}, {:.5g} ohm", network.ports[port], network.impedances[port].real())});
  }
  return html + table(facts);
}

std::string traces_section(const std::vector<Trace>& traces) {
  std::string html = "<h2>Signals in time</h2>\n";
  for (std::size_t i = 0; i < std::min(traces.size(), most_traces); ++i) {
    std::map<std::string_view, std::vector<Curve>, std::greater<>> by_unit;
    for (const Channel& channel : traces[i].channels) {
      by_unit[unit_of(channel)].push_back({channel.name, sample_times(channel), channel.samples});
    }
    for (auto& [unit, curves] : by_unit) {
      html += draw_against({trace_label(traces[i]), "", std::string(unit), std::move(curves)}, "Time", Dimension::time);
    }
  }
  if (traces.size() > most_traces)
    html += fmt::format("<p>{} more are in traces.csv.</p>\n", traces.size() - most_traces);
  return html;
}

std::string parameters_section(const Model& model) {
  std::vector<Fact> facts;
  facts.reserve(model.parameters.size());
  for (const auto& [name, value] : model.parameters) facts.push_back({name, fmt::format("{:.10g}", value)});
  return fmt::format("<h2>Parameters</h2>\n<p>Lengths are in {}.</p>\n{}", model.length_unit, table(facts));
}

}  // namespace

std::string format_page(const Model& model, const Results& results, const std::string& file_name) {
  std::string body = notices(results);
  if (results.s_parameters) body += network_section(*results.s_parameters);
  if (results.modes) body += "<h2>Resonances</h2>\n" + table(mode_facts(*results.modes));
  if (!results.traces.empty()) body += traces_section(results.traces);
  if (!model.parameters.empty()) body += parameters_section(model);
  body += "<h2>Run</h2>\n" + table(run_facts(results));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
{2}<footer>{3}, solved by fieldfare {4}</footer>
</html>
)",
                     escape(model.title.empty() ? file_name : model.title), style, body, escape(file_name), FF_VERSION);
}

}  // namespace fieldfare::io::report
