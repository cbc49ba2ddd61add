#include "fieldfare/fdtd/stepping/lattice.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace fieldfare::fdtd {
namespace {

int first_node(const Axis& axis, int side) {
  return side == 0 ? 0 : static_cast<int>(axis.lines.size()) - 1 - axis.absorbers[1].thickness();
}

template <class Real>
std::vector<Real> make_profiles(const Axis& axis, int stride) {
  std::vector<Real> values(Index{profile_count} * stride);
  const auto at = [&](Profile which) { return values.begin() + Index{which} * stride + profile_margin; };
  std::ranges::copy(axis.over_cell, at(over_cell));
  std::ranges::copy(axis.over_dual, at(over_dual));
  std::fill_n(at(cpml_share), axis.lines.size(), 1);
  for (int side = 0; side < 2; ++side) {
    const Absorber& absorber = axis.absorbers[side];
    const int first = first_node(axis, side);
    if (!absorber.mur.empty()) {
      at(magnetic_feed)[first] = -1;
      at(cpml_share)[first] = 0;
      continue;
    }
    FF_ASSERT(absorber.electric.size() == absorber.magnetic.size());
    std::ranges::transform(absorber.magnetic, at(magnetic_keep) + first, &Decay::keep);
    std::ranges::transform(absorber.magnetic, at(magnetic_feed) + first, &Decay::feed);
    std::ranges::transform(absorber.electric, at(electric_keep) + first, &Decay::keep);
    std::ranges::transform(absorber.electric, at(electric_feed) + first, &Decay::feed);
  }
  return values;
}

template <class Real>
std::vector<Real> make_mur_factors(const Scheme& scheme, const Layout& layout, int axis) {
  if (!layout.layers[axis].mur) return {};
  std::vector<Real> factors(2 * layout.sums_stride[axis]);
  const int p = next_axis(axis);
  for (int side = 0; side < 2; ++side) {
    const auto& wall = scheme.axes[axis].absorbers[side].mur;
    for (Index i = 0; i < std::ssize(wall); ++i) {
      Int3 node;
      node[axis] = first_node(scheme.axes[axis], side);
      node[p] = static_cast<int>(i % layout.nodes[p]);
      node[next_axis(p)] = static_cast<int>(i / layout.nodes[p]);
      const Index at = layout.in_layers(axis, node[0] / layout.width, node[1], node[2]) + node[0] % layout.width;
      for (int which = 0; which < 2; ++which) factors[which * layout.sums_stride[axis] + at] = wall[i][which];
    }
  }
  return factors;
}

template <class Real>
std::vector<Real> make_responses(const Scheme& scheme, const Packing& packing, int width, int threads) {
  const Index entries = std::ssize(packing.entry_media) / width;
  std::vector<Real> responses(entries * component_count * 2 * width);
  const Medium vacuum{};
  std::vector<Medium> media = scheme.media.media;
  for (Medium& medium : media) {
    for (Response& response : medium) response = step_edge(response, scheme.media).response;
  }
#pragma omp parallel for num_threads(threads) if (entries > 4096)
  for (Index entry = 0; entry < entries; ++entry) {
    for (int lane = 0; lane < width; ++lane) {
      const std::uint32_t number = packing.entry_media[entry * width + lane];
      const Medium& medium = number == no_medium ? vacuum : media[number];
      for (int component = 0; component < component_count; ++component) {
        const Index at = (entry * component_count + component) * 2 * width + lane;
        responses[at] = medium[component].loss;
        responses[at + width] = medium[component].gain;
      }
    }
  }
  return responses;
}

/// Lanes that need fewer rows than their pack have zeros, so their states stay zero.
template <class Real, std::size_t kColumns>
std::vector<Real> make_row_table(const Scheme& scheme, const Packing& packing, int width,
                                 std::array<double, kColumns> CircuitRow::* part) {
  constexpr Index columns = kColumns;
  std::vector<Real> table(Index{packing.circuit_rows} * 3 * columns * width);
  for (const Index entry : packing.circuit_entries) {
    for (int i = 0; i < component_count * width; ++i) {
      const int component = i / width, lane = i % width;
      const Recursions& recursions = packing.recursions[entry].fields[component / 3];
      const Medium& medium = scheme.media.media[packing.entry_media[entry * width + lane]];
      SteppedEdge edge = step_edge(medium[component], scheme.media);
      std::vector<CircuitRow>& rows = edge.pairs;
      rows.resize(Index{2} * recursions.pairs);
      rows.insert(rows.end(), edge.singles.begin(), edge.singles.end());
      rows.resize(recursions.rows());
      for (Index row = 0; row < std::ssize(rows); ++row) {
        rows[row].energy[bare_constant] = edge.bare_constant;
        const Index first = ((recursions.first_row + row) * 3 + component % 3) * columns;
        for (Index column = 0; column < columns; ++column)
          table[(first + column) * width + lane] = (rows[row].*part)[column];
      }
    }
  }
  return table;
}

template <class Real>
std::vector<LaneDrive<Real>> make_drives(const Packing& packing) {
  std::vector<LaneDrive<Real>> drives;
  drives.reserve(packing.drives.size());
  for (const auto& [index, lane, now, earlier] : packing.drives)
    drives.push_back({index, lane, Real(now), Real(earlier)});
  return drives;
}

}  // namespace

template <class Real>
Lattice<Real>::Lattice(Stream& stream, const Scheme& scheme, const Layout& layout)
    : packing_(pack_scheme(scheme, layout)),
      first_tag_(stream, packing_.first_tag),
      tags_(stream, packing_.tags),
      responses_(stream, make_responses<Real>(scheme, packing_, layout.width, stream.device().threads())),
      sites_(stream, packing_.sites),
      drives_(stream, make_drives<Real>(packing_)),
      recursions_(stream, packing_.recursions),
      circuit_table_(stream, make_row_table<Real>(scheme, packing_, layout.width, &CircuitRow::update)),
      energy_table_(stream, make_row_table<Real>(scheme, packing_, layout.width, &CircuitRow::energy)),
      states_before_row_(stream, packing_.states.before_row),
      states_in_row_(stream, packing_.states.in_row),
      tables_{.layout = layout,
              .first_tag = first_tag_.data(),
              .tags = tags_.data(),
              .coefficients = {responses_.data(), recursions_.data(), circuit_table_.data()},
              .sites = sites_.data(),
              .drives = drives_.data(),
              .energy_table = energy_table_.data(),
              .states_before_row = states_before_row_.data(),
              .states_in_row = states_in_row_.data()} {
  FF_ASSERT(profile_margin % layout.width == 0);
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = scheme.axes[axis];
    tables_.profile_stride[axis] = (divide_up(layout.nodes[axis], profile_margin) + 2) * profile_margin;
    host_profiles_[axis] = make_profiles<Real>(along, tables_.profile_stride[axis]);
    profiles_[axis] = Buffer<Real>(stream, host_profiles_[axis]);
    tables_.profiles[axis] = profiles_[axis].data() + profile_margin;
    mur_factors_[axis] = Buffer<Real>(stream, make_mur_factors<Real>(scheme, layout, axis));
    tables_.mur_factors[axis] = mur_factors_[axis].data();
    for (int side = 0; side < 2; ++side) {
      const Absorber& absorber = along.absorbers[side];
      if (!absorber.mur.empty()) mur_walls_.push_back({axis, first_node(along, side), absorber.mur_first_step});
    }
  }
}

template <class Real>
Index Lattice<Real>::set_walls(Index step) {
  Index holds_for = std::numeric_limits<Index>::max();
  for (const auto& [axis, node, first_step] : mur_walls_) {
    if (step < first_step) holds_for = std::min(holds_for, first_step - step);
    const Real open = step < first_step ? 0 : 1;
    Real& value = host_profiles_[axis][mur_open * tables_.profile_stride[axis] + profile_margin + node];
    if (std::exchange(value, open) != open) profiles_[axis].upload(host_profiles_[axis]);
  }
  return holds_for;
}

template class Lattice<float>;
template class Lattice<double>;

}  // namespace fieldfare::fdtd
