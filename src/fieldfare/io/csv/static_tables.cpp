#include "fieldfare/io/csv/static_tables.hpp"

#include "fieldfare/io/csv/table.hpp"
#include "fieldfare/io/labels.hpp"

namespace fieldfare::io::csv {
namespace {

Table& operator<<(Table& table, const Vec3& vector) { return table << vector[0] << vector[1] << vector[2]; }

std::string format_capacitance(const TerminalMatrix& capacitance) {
  std::vector<std::string> headings{"terminal"};
  for (const std::string& terminal : capacitance.terminals) headings.push_back(terminal + " (F)");
  Table table(headings);
  for (std::size_t row = 0; row < capacitance.terminals.size(); ++row) {
    table << capacitance.terminals[row];
    for (const double farads : capacitance.matrix[row]) table << farads;
  }
  return std::move(table).text();
}

std::string format_energies(const Results& results) {
  Table table({"terminal at 1 V", "region", "energy (J)", "share"});
  const TerminalMatrix& capacitance = results.capacitance.value();
  for (std::size_t i = 0; i < capacitance.terminals.size(); ++i) {
    for (const RegionEnergy& region : results.energies)
      table << capacitance.terminals[i] << region.region << region.energy[i] << energy_share(results, region, i);
  }
  return std::move(table).text();
}

std::string format_heat_flows(const std::vector<HeatFlow>& flows) {
  Table table({"boundary", "into the body (W)"});
  for (const HeatFlow& flow : flows) table << flow.boundary << flow.power;
  return std::move(table).text();
}

std::string format_temperatures(const std::vector<RegionTemperature>& regions) {
  Table table({"region", "max (K)", "mean (K)", "min (K)"});
  for (const RegionTemperature& region : regions) table << region.region << region.max << region.mean << region.min;
  return std::move(table).text();
}

std::string format_reactions(const std::vector<Reaction>& reactions) {
  Table table({"boundary", "Fx (N)", "Fy (N)", "Fz (N)"});
  for (const Reaction& reaction : reactions) table << reaction.boundary << reaction.force;
  return std::move(table).text();
}

std::string format_extremes(const std::vector<RegionExtremes>& regions) {
  Table table({"region", "quantity", "max", "unit", "x (m)", "y (m)", "z (m)"});
  for (const auto& [region, displacement, von_mises] : regions) {
    table << region << "displacement" << displacement.value << "m" << displacement.at;
    table << region << "von_mises" << von_mises.value << "Pa" << von_mises.at;
  }
  return std::move(table).text();
}

/// A row for each number, so that one layout serves all studies.
std::string format_points(const Results& results) {
  Table table({"monitor", "excitation", "quantity", "value", "unit"});
  for (const PointValues& point : results.points) {
    const auto add = [&](std::string_view excitation, std::string_view quantity, double value, std::string_view unit) {
      table << point.name << excitation << quantity << value << unit;
    };
    const auto add_vector = [&](std::string_view excitation, const std::string& stem, const Vec3& value,
                                std::string_view unit) {
      for (int axis = 0; axis < 3; ++axis) add(excitation, stem + "xyz"[axis], value[axis], unit);
    };
    for (std::size_t i = 0; i < point.potential.size(); ++i) {
      const std::string& terminal = results.capacitance.value().terminals[i];
      add(terminal, "potential", point.potential[i], "V");
      add_vector(terminal, "electric_field_", point.electric_field[i], "V/m");
    }
    if (point.temperature) add("", "temperature", *point.temperature, "K");
    if (point.heat_flux) add_vector("", "heat_flux_", *point.heat_flux, "W/m2");
    if (point.displacement) add_vector("", "displacement_", *point.displacement, "m");
    for (int row = 0; row < 3 && point.stress; ++row)
      add_vector("", std::string("stress_") + "xyz"[row], (*point.stress)[row], "Pa");
    if (point.von_mises) add("", "von_mises", *point.von_mises, "Pa");
    for (std::size_t i = 0; i < point.mode_shapes.size(); ++i)
      add_vector("mode " + std::to_string(i + 1), "displacement_", point.mode_shapes[i], "");
  }
  return std::move(table).text();
}

}  // namespace

void format_static_tables(const Results& results,
                          const std::function<void(std::string_view, const std::string&)>& put) {
  if (results.capacitance) put("capacitance.csv", format_capacitance(*results.capacitance));
  if (!results.energies.empty()) put("energies.csv", format_energies(results));
  if (!results.heat_flows.empty()) put("heat-flows.csv", format_heat_flows(results.heat_flows));
  if (!results.temperatures.empty()) put("temperatures.csv", format_temperatures(results.temperatures));
  if (!results.reactions.empty()) put("reactions.csv", format_reactions(results.reactions));
  if (!results.extremes.empty()) put("extremes.csv", format_extremes(results.extremes));
  if (!results.points.empty()) put("points.csv", format_points(results));
}

}  // namespace fieldfare::io::csv
