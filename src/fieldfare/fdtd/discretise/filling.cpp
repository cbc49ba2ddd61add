#include "fieldfare/fdtd/discretise/filling.hpp"

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

/// `rate` is the conductivity over the constant of vacuum.
Response response(double relative, double rate, double timestep) {
  const double half_loss = rate * timestep / (2 * relative);
  return {2 * half_loss / (1 + half_loss), 1 / (relative * (1 + half_loss))};
}

Medium medium_of(const Substance& substance, MetalMask mask, double timestep) {
  Medium medium;
  for (int axis = 0; axis < 3; ++axis) {
    medium[electric(axis)] =
        response(substance.permittivity[axis], substance.conductivity[axis] / vacuum_permittivity, timestep);
    medium[magnetic(axis)] =
        response(substance.permeability[axis], substance.magnetic_conductivity[axis] / vacuum_permeability, timestep);
  }
  for (int component = 0; component < component_count; ++component) {
    if ((mask & metal_bit(component)) != 0) medium[component] = {.loss = 1, .gain = 0};
  }
  return medium;
}

/// Calls `make` once for each pair of numbers.
class PairCache {
 public:
  template <class Make>
  std::uint32_t get(std::uint32_t first, std::uint32_t second, Make make) {
    const auto [entry, is_new] = results_.try_emplace(std::uint64_t{first} << 32 | second);
    if (is_new) entry->second = make();
    return entry->second;
  }

 private:
  std::unordered_map<std::uint64_t, std::uint32_t> results_;
};

}  // namespace

void Filling::set_metal(const NodeBox& nodes, int component, bool is_metal) {
  metal.edit(nodes,
             [&](MetalMask& mask) { mask = is_metal ? mask | metal_bit(component) : mask & ~metal_bit(component); });
}

double Filling::response_to_current(const Edge& edge, double timestep) const {
  const Medium medium = medium_of(substances.at(edge.node), metal.at(edge.node), timestep);
  return -medium[edge.component].gain * timestep / vacuum_permittivity;
}

MediumMap Filling::media(double timestep) const {
  Pool<Medium> media;
  PairCache known_media;
  const auto overlay = [&](const Row& substance_row, const Row& metal_row) {
    Row row;
    auto substance = substance_row.begin();
    auto mask = metal_row.begin();
    while (substance != substance_row.end()) {
      const int end = std::min(substance->end, mask->end);
      extend(row, end, known_media.get(substance->medium, mask->medium, [&] {
        return media.add(medium_of(substances.values[substance->medium], metal.values[mask->medium], timestep));
      }));
      if (substance->end == end) ++substance;
      if (mask->end == end) ++mask;
    }
    return row;
  };

  Pool<Row> rows;
  PairCache known_rows;
  std::vector<std::uint32_t> row_of(substances.row_of.size());
  for (std::size_t place = 0; place < row_of.size(); ++place) {
    const std::uint32_t substance_row = substances.row_of[place];
    const std::uint32_t metal_row = metal.row_of[place];
    row_of[place] = known_rows.get(substance_row, metal_row, [&] {
      return rows.add(overlay(substances.rows[substance_row], metal.rows[metal_row]));
    });
  }
  return {std::move(media).release(), std::move(rows).release(), std::move(row_of)};
}

}  // namespace fieldfare::fdtd
