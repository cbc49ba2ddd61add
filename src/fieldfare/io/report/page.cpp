#include "fieldfare/io/report/page.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "fieldfare/base/units.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/report/html.hpp"
#include "fieldfare/io/report/mesh_views.hpp"
#include "fieldfare/io/report/plot.hpp"
#include "fieldfare/io/report/sections.hpp"
#include "fieldfare/io/report/views.hpp"

namespace fieldfare::io::report {
namespace {

constexpr std::size_t most_traces = 12;

std::string traces_section(const std::vector<Trace>& traces) {
  std::string html = "<h2>Signals in time</h2>\n";
  for (std::size_t i = 0; i < std::min(traces.size(), most_traces); ++i) {
    std::map<std::string_view, std::vector<Curve>, std::greater<>> by_unit;
    for (const Channel& channel : traces[i].channels) {
      if (!channel.samples.empty())
        by_unit[unit_of(channel)].push_back({channel.name, sample_times(channel), channel.samples});
    }
    for (auto& [unit, curves] : by_unit) {
      html +=
          draw_against({record_label(traces[i]), "", std::string(unit), std::move(curves)}, "Time", Dimension::time);
    }
  }
  if (traces.size() > most_traces)
    html += std::format("<p>{} more are in traces.csv.</p>\n", traces.size() - most_traces);
  return html;
}

std::string parameters_section(const Model& model) {
  std::vector<Fact> facts;
  facts.reserve(model.parameters.size());
  for (const auto& [name, value] : model.parameters) facts.push_back({name, std::format("{:.10g}", value)});
  return std::format("<h2>Parameters</h2>\n<p>Lengths are in {}.</p>\n{}", model.length_unit, table(facts));
}

}  // namespace

std::string format_page(const Model& model, const Results& results, const std::string& file_name,
                        std::string_view mesh_drawing) {
  std::string body =
      std::format("<p class=\"{}\">{}</p>\n", results.run.converged ? "good" : "bad", verdict(results.run));
  body += warning_notices(results.warnings);
  if (!results.outputs.empty()) body += "<h2>Outputs</h2>\n" + table(output_facts(results.outputs));
  body += network_sections(results) + radiation_sections(results);
  for (const auto& [title, facts] : static_sections(model, results))
    body += std::format("<h2>{}</h2>\n{}", title, table(facts));
  if (results.modes) body += "<h2>Resonances</h2>\n" + table(mode_facts(*results.modes, results.mass));
  if (!results.traces.empty()) body += traces_section(results.traces);
  if (results.mesh_fields) body += draw_fields(*results.mesh_fields);
  body += mesh_drawing;
  if (results.grid) body += draw_model(model, model.domain.box.value_or(extent_of(results.grid->lines)));
  if (!model.parameters.empty()) body += parameters_section(model);
  body += "<h2>Run</h2>\n" + table(run_facts(results));
  return document(model.title.empty() ? file_name : model.title, body, file_name + ", solved");
}

std::string format_check_page(const Model& model, const Preview& preview, const std::string& file_name) {
  std::string body = warning_notices(preview.warnings) + table(preview.facts) + preview.drawing;
  if (!model.parameters.empty()) body += parameters_section(model);
  return document(model.title.empty() ? file_name : model.title, body, file_name + ", checked");
}

}  // namespace fieldfare::io::report
