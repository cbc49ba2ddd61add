#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/report/html.hpp"
#include "fieldfare/io/report/plot.hpp"
#include "fieldfare/io/report/sections.hpp"

namespace fieldfare::io::report {
namespace {

constexpr std::size_t most_far_fields = 8;

/// Directivity in dBi, or for a scatterer the bistatic cross-section in dBsm.
double level(const FarField& field, const Pattern& pattern, std::size_t row, std::size_t column) {
  const std::size_t direction = row * field.phi.size() + column;
  return power_decibels(pattern.backscatter ? 4 * pi * pattern.squared_field(direction)
                                            : pattern.directivity * pattern.share_of_peak(direction));
}

/// The great circle through z and the direction that lies `quarters` right angles from x.
Curve elevation_cut(const FarField& field, const Pattern& pattern, std::size_t quarters) {
  const std::size_t quarter = field.phi.size() / 4;
  Curve curve;
  for (std::size_t row = 0; row < field.theta.size(); ++row) {
    curve.x.push_back(field.theta[row]);
    curve.y.push_back(level(field, pattern, row, quarters * quarter));
  }
  for (std::size_t row = field.theta.size(); row-- > 0;) {
    curve.x.push_back(2 * pi - field.theta[row]);
    curve.y.push_back(level(field, pattern, row, (quarters + 2) * quarter));
  }
  return curve;
}

Curve azimuth_cut(const FarField& field, const Pattern& pattern) {
  Curve curve;
  for (std::size_t column = 0; column < field.phi.size(); ++column) {
    curve.x.push_back(2 * pi - field.phi[column]);
    curve.y.push_back(level(field, pattern, field.theta.size() / 2, column));
  }
  return curve;
}

std::string pattern_cuts(const FarField& field) {
  const bool scatters = field.patterns.front().backscatter.has_value();
  const auto cut = [&](std::string_view plane, const std::array<std::string_view, 4>& directions,
                       const auto& curve_of) {
    Plot plot{.title = std::format("{} in {}", scatters ? "Cross-section" : "Directivity", plane),
              .y_label = scatters ? "dBsm" : "dBi"};
    for (const std::size_t f : shown_frequencies(field.frequencies.size())) {
      plot.curves.emplace_back(curve_of(field.patterns[f])).label =
          with_prefix(field.frequencies[f], Dimension::frequency);
    }
    return draw_polar(plot, directions);
  };
  return side_by_side(
      cut("xz", {"+z", "+x", "-z", "-x"}, [&](const Pattern& pattern) { return elevation_cut(field, pattern, 0); }) +
      cut("yz", {"+z", "+y", "-z", "-y"}, [&](const Pattern& pattern) { return elevation_cut(field, pattern, 1); }) +
      cut("xy", {"+x", "-y", "-x", "+y"}, [&](const Pattern& pattern) { return azimuth_cut(field, pattern); }));
}

std::string figures_against_frequency(const FarField& field) {
  const bool scatters = field.patterns.front().backscatter.has_value();
  Plot plot{.title = scatters ? "Radar cross-section" : "Peak directivity and gain",
            .y_label = scatters ? "dBsm" : "dBi"};
  for (const PatternFigure& figure : pattern_figures()) {
    if (!figure.is_in({&field, 1}) || !(scatters ? figure.unit == "m2" : figure.follows_pattern)) continue;
    Curve& curve = plot.curves.emplace_back(Curve{std::string(figure.name), field.frequencies});
    std::ranges::replace(curve.label, '_', ' ');
    for (const Pattern& pattern : field.patterns) curve.y.push_back(power_decibels(figure.of(pattern).value_or(NAN)));
  }
  return draw_against(std::move(plot), "Frequency", Dimension::frequency);
}

std::string flux_section(const std::vector<Flux>& fluxes) {
  Plot plot{.title = "Mean power", .y_label = "W"};
  for (const Flux& flux : fluxes) plot.curves.push_back({record_label(flux), flux.frequencies, flux.power});
  const bool swept = std::ranges::any_of(fluxes, [](const Flux& flux) { return flux.frequencies.size() > 1; });
  return "<h2>Flux</h2>\n" + (swept ? draw_against(std::move(plot), "Frequency", Dimension::frequency) : "") +
         table(flux_facts(fluxes));
}

}  // namespace

std::string radiation_sections(const Results& results) {
  std::string html;
  const std::vector<FarField>& fields = results.far_fields;
  for (std::size_t i = 0; i < std::min(fields.size(), most_far_fields); ++i) {
    html +=
        std::format("<h2>Far field: {}</h2>\n{}", escape(record_label(fields[i])), table(far_field_facts(fields[i])));
    if (fields[i].patterns.size() > 2) html += figures_against_frequency(fields[i]);
    html += pattern_cuts(fields[i]);
  }
  if (fields.size() > most_far_fields)
    html += std::format("<p>{} more are in far-fields.csv.</p>\n", fields.size() - most_far_fields);
  return results.fluxes.empty() ? html : html + flux_section(results.fluxes);
}

}  // namespace fieldfare::io::report
