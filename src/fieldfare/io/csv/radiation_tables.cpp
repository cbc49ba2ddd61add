#include "fieldfare/io/csv/radiation_tables.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/io/csv/table.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/post/far_field.hpp"

namespace fieldfare::io::csv {
namespace {

constexpr std::size_t most_whole_patterns = 21;

/// The figures that this study gives.
std::vector<PatternFigure> figures_of(const std::vector<FarField>& fields, bool by_direction) {
  std::vector<PatternFigure> figures;
  for (const PatternFigure& figure : pattern_figures()) {
    if (figure.is_in(fields) && (figure.follows_pattern || !by_direction)) figures.push_back(figure);
  }
  return figures;
}

/// Fields are stepped in single precision, so more digits would only make the file larger.
float shorten(double value) { return static_cast<float>(value); }

std::vector<std::size_t> listed_columns(const Model& model, const FarField& field) {
  const auto monitor = std::ranges::find(model.far_fields, field.name, &FarFieldMonitor::name);
  const bool asked_for = monitor != model.far_fields.end() && !monitor->frequencies.empty();
  const std::size_t stride = asked_for || field.patterns.size() <= most_whole_patterns ? 1 : field.phi.size() / 4;
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < field.phi.size() - (stride > 1 ? 1 : 0); column += stride)
    columns.push_back(column);
  return columns;
}

void add_direction(Table& table, const Pattern& pattern, std::size_t direction,
                   const std::vector<PatternFigure>& figures) {
  const Complex e_theta = pattern.e_theta[direction], e_phi = pattern.e_phi[direction];
  table << shorten(e_theta.real()) << shorten(e_theta.imag()) << shorten(e_phi.real()) << shorten(e_phi.imag());
  for (const PatternFigure& figure : figures) {
    table << shorten(power_decibels(figure.of(pattern).value_or(NAN) * pattern.share_of_peak(direction)));
  }
  table << shorten(decibels(axial_ratio(e_theta, e_phi)));
  if (pattern.backscatter) table << shorten(4 * pi * pattern.squared_field(direction));
}

}  // namespace

std::string format_far_fields(const std::vector<FarField>& fields) {
  const std::vector<PatternFigure> figures = figures_of(fields, false);
  std::vector<std::string> headings{"monitor", "excitation", "frequency (Hz)", "peak theta (deg)", "peak phi (deg)"};
  for (const PatternFigure& figure : figures) {
    headings.push_back(figure.unit.empty() ? std::string(figure.name)
                                           : std::format("{} ({})", figure.name, figure.unit));
  }
  Table table(headings);
  for (const FarField& field : fields) {
    for (std::size_t f = 0; f < field.patterns.size(); ++f) {
      const Pattern& pattern = field.patterns[f];
      table << field.name << field.excitation << field.frequencies[f];
      table << shorten(degrees(pattern.peak_theta)) << shorten(degrees(pattern.peak_phi));
      for (const PatternFigure& figure : figures) table << figure.of(pattern).value_or(NAN);
    }
  }
  return std::move(table).text();
}

std::string format_patterns(const Model& model, const std::vector<FarField>& fields) {
  const std::vector<PatternFigure> figures = figures_of(fields, true);
  std::vector<std::string> headings{"monitor",           "excitation",      "frequency (Hz)",
                                    "theta (deg)",       "phi (deg)",       "rE_theta real (V)",
                                    "rE_theta imag (V)", "rE_phi real (V)", "rE_phi imag (V)"};
  for (const PatternFigure& figure : figures) headings.push_back(std::format("{} (dBi)", figure.name));
  headings.emplace_back("axial_ratio (dB)");
  if (fields.front().patterns.front().backscatter) headings.emplace_back("radar_cross_section (m2)");
  Table table(headings);
  for (const FarField& field : fields) {
    const std::vector<std::size_t> columns = listed_columns(model, field);
    for (std::size_t f = 0; f < field.patterns.size(); ++f) {
      for (const std::size_t column : columns) {
        for (std::size_t row = 0; row < field.theta.size(); ++row) {
          table << field.name << field.excitation << field.frequencies[f];
          table << shorten(degrees(field.theta[row])) << shorten(degrees(field.phi[column]));
          add_direction(table, field.patterns[f], row * field.phi.size() + column, figures);
        }
      }
    }
  }
  return std::move(table).text();
}

std::string format_fluxes(const std::vector<Flux>& fluxes) {
  Table table({"monitor", "excitation", "frequency (Hz)", "power (W)"});
  for (const Flux& flux : fluxes) {
    for (std::size_t f = 0; f < flux.power.size(); ++f)
      table << flux.name << flux.excitation << flux.frequencies[f] << flux.power[f];
  }
  return std::move(table).text();
}

}  // namespace fieldfare::io::csv
