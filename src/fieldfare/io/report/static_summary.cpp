// The facts that io/report/summary.hpp declares for the studies without waves.
#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/report/summary.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::io::report {
namespace {

/// In one unit, and with the same places, so that rounding noise reads as zero.
std::string describe_vector(const Vec3& vector, Dimension dimension) {
  const double length = std::hypot(vector[0], vector[1], vector[2]);
  const PrefixedUnit unit = prefixed_unit(length * (1 + 1e-5), dimension);
  const double step = std::isnormal(length) ? std::pow(10.0, std::floor(std::log10(length)) - 4) : 1;
  Vec3 shown{};
  for (int axis = 0; axis < 3; ++axis) shown[axis] = std::round(vector[axis] / step) * step / unit.size + 0.0;
  return std::format("({}) {}", joined(shown, ", ", "{:.5g}"), unit.symbol);
}

/// Without the rounding noise of a coordinate that is zero.
Vec3 tidied(Vec3 point) {
  const double noise = 1e-9 * std::hypot(point[0], point[1], point[2]);
  std::ranges::replace_if(point, [&](double part) { return std::abs(part) < noise; }, 0);
  return point;
}

std::vector<Fact> capacitance_facts(const TerminalMatrix& capacitance) {
  std::vector<Fact> facts;
  const auto& [terminals, matrix] = capacitance;
  for (std::size_t row = 0; row < terminals.size(); ++row) {
    for (std::size_t column = row; column < terminals.size(); ++column) {
      facts.push_back({std::format("C({}, {})", terminals[row], terminals[column]),
                       with_prefix(matrix[row][column], Dimension::capacitance)});
    }
  }
  return facts;
}

std::vector<Fact> energy_facts(const Results& results) {
  if (results.energies.size() < 2) return {};
  std::vector<Fact> facts;
  for (const RegionEnergy& region : results.energies) {
    std::vector<std::string> shares;
    shares.reserve(region.energy.size());
    for (std::size_t i = 0; i < region.energy.size(); ++i)
      shares.push_back(std::format("{:.4g}% with {} at 1 V", 100 * energy_share(results, region, i),
                                   results.capacitance.value().terminals[i]));
    facts.push_back({region.region, std::format("share of the energy {}", joined(shares, ", "))});
  }
  return facts;
}

std::vector<Fact> temperature_facts(const std::vector<RegionTemperature>& regions) {
  std::vector<Fact> facts;
  facts.reserve(regions.size());
  for (const auto& [region, max, mean, min] : regions)
    facts.push_back({region, std::format("max {}, mean {}, min {}", celsius(max), celsius(mean), celsius(min))});
  return facts;
}

std::vector<Fact> heat_flow_facts(const std::vector<HeatFlow>& flows) {
  std::vector<Fact> facts;
  facts.reserve(flows.size());
  for (const auto& [boundary, power] : flows)
    facts.push_back({boundary, std::format("{} {} the body", with_prefix(std::abs(power), Dimension::power),
                                           power < 0 ? "out of" : "into")});
  return facts;
}

std::vector<Fact> deformation_facts(const Model& model, const Results& results) {
  std::vector<Fact> facts;
  const auto add = [&](const std::string& region, std::string_view quantity, const Extreme& extreme,
                       Dimension dimension) {
    facts.push_back({region, std::format("{} up to {}, at {}", quantity, with_prefix(extreme.value, dimension),
                                         describe_point(model, tidied(extreme.at)))});
  };
  for (const auto& [region, displacement, von_mises] : results.extremes) {
    add(region, "displacement", displacement, Dimension::length);
    add(region, "von Mises stress", von_mises, Dimension::pressure);
  }
  if (results.strain_energy) facts.push_back({"Strain energy", with_prefix(*results.strain_energy, Dimension::energy)});
  if (results.mass) facts.push_back({"Mass", with_prefix(*results.mass, Dimension::mass)});
  return facts;
}

std::vector<Fact> reaction_facts(const std::vector<Reaction>& reactions) {
  std::vector<Fact> facts;
  facts.reserve(reactions.size());
  for (const auto& [boundary, force] : reactions)
    facts.push_back({boundary, "reaction " + describe_vector(force, Dimension::force)});
  return facts;
}

std::vector<Fact> point_facts(const Results& results) {
  std::vector<Fact> facts;
  for (const PointValues& point : results.points) {
    for (std::size_t i = 0; i < point.potential.size(); ++i) {
      facts.push_back({point.name, std::format("{:.5g} V and {}, with {} at 1 V", point.potential[i],
                                               describe_vector(point.electric_field[i], Dimension::electric_field),
                                               results.capacitance.value().terminals[i])});
    }
    std::vector<std::string> parts;
    if (point.temperature) parts.push_back(celsius(*point.temperature));
    if (point.heat_flux) parts.push_back("heat flux " + describe_vector(*point.heat_flux, Dimension::heat_flux));
    if (point.displacement) parts.push_back("displacement " + describe_vector(*point.displacement, Dimension::length));
    if (point.von_mises) parts.push_back("von Mises stress " + with_prefix(*point.von_mises, Dimension::pressure));
    if (!parts.empty()) facts.push_back({point.name, joined(parts, ", ")});
  }
  return facts;
}

}  // namespace

std::vector<Section> static_sections(const Model& model, const Results& results) {
  std::vector<Section> sections{
      {"Capacitance", results.capacitance ? capacitance_facts(*results.capacitance) : std::vector<Fact>{}},
      {"Energy", energy_facts(results)},
      {"Temperatures", temperature_facts(results.temperatures)},
      {"Heat flows", heat_flow_facts(results.heat_flows)},
      {"The body", deformation_facts(model, results)},
      {"Supports", reaction_facts(results.reactions)},
      {"Points", point_facts(results)}};
  std::erase_if(sections, [](const Section& section) { return section.facts.empty(); });
  return sections;
}

}  // namespace fieldfare::io::report
