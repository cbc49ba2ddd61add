// The functions that read the results of electrostatics, heat, elasticity and vibration.
#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/outputs/functions.hpp"

namespace fieldfare::io::outputs {
namespace {

/// Takes a name or a number off the front of the arguments. It may be left out if there is only one to choose.
std::size_t take_choice(const Names& names, Arguments& given, std::string_view what) {
  if (given.empty()) return only_one_of(names, what);
  const std::size_t index = find_in(names, given[0], what);
  given = given.subspan(1);
  return index;
}

template <class Record>
const Record& take_named(const std::vector<Record>& records, std::string Record::* name, Arguments& given,
                         std::string_view what) {
  Names names;
  for (const Record& record : records) names.push_back(record.*name);
  return records[take_choice(names, given, what)];
}

/// Never by number, which could be its place in the list or its number in the mesh.
template <class Record>
const Record& take_region(const std::vector<Record>& regions, Arguments& given) {
  if (regions.empty()) throw Fault("this study does not find that.");
  if (!given.empty() && !given[0].is_name()) throw Fault("give the region by its name, in single quotes.");
  if (regions.front().region != any_region) return take_named(regions, &Record::region, given, "region");
  given = given.subspan(given.empty() ? 0 : 1);
  return regions.front();
}

template <class Quantity>
const Quantity& present(const std::optional<Quantity>& quantity, std::string_view what) {
  if (!quantity) throw Fault(std::format("this study finds no {}.", what));
  return *quantity;
}

/// The component that the arguments name, or else the length.
double part_of(const Vec3& vector, Arguments given) {
  return given.empty() ? std::hypot(vector[0], vector[1], vector[2])
                       : vector[find_in({"x", "y", "z"}, given[0], "axis")];
}

/// That of the region that the arguments name, or else the most or the least of all.
template <class Record, class Figure, class Order = std::ranges::less>
double extreme_of(const std::vector<Record>& regions, Arguments given, Figure figure, Order order = {}) {
  return std::invoke(figure, given.empty() && !regions.empty() ? std::ranges::max(regions, order, figure)
                                                               : take_region(regions, given));
}

class StaticSource {
 public:
  explicit StaticSource(const Results& results) : results_(results) {}

  [[nodiscard]] double capacitance(Arguments given) const {
    const std::size_t row = take_terminal(given);
    return present(results_.capacitance, "capacitance").matrix[row][given.empty() ? row : take_terminal(given)];
  }

  [[nodiscard]] double energy(Arguments given) const {
    const RegionEnergy& region = take_region(results_.energies, given);
    return region.energy[take_terminal(given)];
  }

  [[nodiscard]] double participation(Arguments given) const {
    const RegionEnergy& region = take_region(results_.energies, given);
    return energy_share(results_, region, take_terminal(given));
  }

  [[nodiscard]] double potential(Arguments given) const {
    const PointValues& point = take_point(given);
    return point.potential[take_terminal(given)];
  }

  [[nodiscard]] double electric_field(Arguments given) const {
    const PointValues& point = take_point(given);
    const std::size_t terminal = take_terminal(given);
    return part_of(point.electric_field[terminal], given);
  }

  [[nodiscard]] double temperature(Arguments given) const {
    return present(take_point(given).temperature, "temperature");
  }

  [[nodiscard]] double heat_flux(Arguments given) const {
    const Vec3& flux = present(take_point(given).heat_flux, "heat flux");
    return part_of(flux, given);
  }

  [[nodiscard]] double max_temperature(Arguments given) const {
    return extreme_of(results_.temperatures, given, &RegionTemperature::max);
  }

  [[nodiscard]] double min_temperature(Arguments given) const {
    return extreme_of(results_.temperatures, given, &RegionTemperature::min, std::ranges::greater{});
  }

  [[nodiscard]] double mean_temperature(Arguments given) const {
    return take_region(results_.temperatures, given).mean;
  }

  [[nodiscard]] double heat_flow(Arguments given) const {
    return take_named(results_.heat_flows, &HeatFlow::boundary, given, "thermal boundary").power;
  }

  [[nodiscard]] double displacement(Arguments given) const {
    const Vec3& vector = present(take_point(given).displacement, "displacement");
    return part_of(vector, given);
  }

  [[nodiscard]] double stress(Arguments given) const {
    const auto& tensor = present(take_point(given).stress, "stress");
    const std::size_t entry = find_in({"xx", "xy", "xz", "yx", "yy", "yz", "zx", "zy", "zz"}, given[0], "component");
    return tensor[entry / 3][entry % 3];
  }

  [[nodiscard]] double von_mises(Arguments given) const { return present(take_point(given).von_mises, "stress"); }

  [[nodiscard]] double max_displacement(Arguments given) const {
    return extreme_of(results_.extremes, given, [](const RegionExtremes& region) { return region.displacement.value; });
  }

  [[nodiscard]] double max_von_mises(Arguments given) const {
    return extreme_of(results_.extremes, given, [](const RegionExtremes& region) { return region.von_mises.value; });
  }

  [[nodiscard]] double reaction(Arguments given) const {
    const Vec3& force = take_named(results_.reactions, &Reaction::boundary, given, "support").force;
    return part_of(force, given);
  }

  [[nodiscard]] double strain_energy(Arguments) const { return present(results_.strain_energy, "strain energy"); }
  [[nodiscard]] double mass(Arguments) const { return present(results_.mass, "mass"); }

  [[nodiscard]] double effective_mass(Arguments given) const {
    const std::vector<Mode>& modes = present(results_.modes, "modes");
    const Mode& mode = modes[find_in(Names(modes.size()), constant(given[0].number("a mode")), "mode")];
    return part_of(present(mode.effective_mass, "mass"), given.subspan(1));
  }

 private:
  std::size_t take_terminal(Arguments& given) const {
    const std::vector<std::string>& terminals = present(results_.capacitance, "capacitance or potential").terminals;
    return take_choice({terminals.begin(), terminals.end()}, given, "terminal");
  }

  const PointValues& take_point(Arguments& given) const {
    return take_named(results_.points, &PointValues::name, given, "point monitor of a static field");
  }

  const Results& results_;
};

}  // namespace

Functions static_functions(const Results& results) {
  const auto of = [source = StaticSource(results)](double (StaticSource::*figure)(Arguments) const) {
    return [=](Arguments given) { return Value{.measured = true}.with((source.*figure)(given)); };
  };
  using S = StaticSource;
  return {{"capacitance", {"([terminal[, other]])", 0, 2, of(&S::capacitance)}},
          {"energy", {"(region[, terminal])", 1, 2, of(&S::energy)}},
          {"participation", {"(region[, terminal])", 1, 2, of(&S::participation)}},
          {"potential", {"([monitor[, terminal]])", 0, 2, of(&S::potential)}},
          {"electric_field", {"([monitor[, terminal[, axis]]])", 0, 3, of(&S::electric_field)}},
          {"temperature", {"([monitor])", 0, 1, of(&S::temperature)}},
          {"heat_flux", {"([monitor[, axis]])", 0, 2, of(&S::heat_flux)}},
          {"max_temperature", {"([region])", 0, 1, of(&S::max_temperature)}},
          {"min_temperature", {"([region])", 0, 1, of(&S::min_temperature)}},
          {"mean_temperature", {"([region])", 0, 1, of(&S::mean_temperature)}},
          {"heat_flow", {"([boundary])", 0, 1, of(&S::heat_flow)}},
          {"displacement", {"([monitor[, axis]])", 0, 2, of(&S::displacement)}},
          {"stress", {"(monitor, component)", 2, 2, of(&S::stress)}},
          {"von_mises", {"([monitor])", 0, 1, of(&S::von_mises)}},
          {"max_displacement", {"([region])", 0, 1, of(&S::max_displacement)}},
          {"max_von_mises", {"([region])", 0, 1, of(&S::max_von_mises)}},
          {"reaction", {"([boundary[, axis]])", 0, 2, of(&S::reaction)}},
          {"strain_energy", {"()", 0, 0, of(&S::strain_energy)}},
          {"mass", {"()", 0, 0, of(&S::mass)}},
          {"effective_mass", {"(number, axis)", 2, 2, of(&S::effective_mass)}}};
}

}  // namespace fieldfare::io::outputs
