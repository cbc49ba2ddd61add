// Let d be the forward difference in time, so that the trapezoidal rule turns d/dn into 2 d / (d + 2). A branch of
// resistance R, inductance L and elastance K then draws, as a mean over the step,
//
//     J = (d + q + (c1 d + c0) / (d^2 + a1 d + a0)) E / m,    m = 4 L + 2 R + K.
//
// The first two terms join the edge's response. The fraction is a recursion on E, of first order if L or K is zero.
// Written in differences, a slow pole is a small number and not one near 1, so single precision keeps it.
#include "fieldfare/fdtd/stepping/circuits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "fieldfare/base/error.hpp"

namespace fieldfare::fdtd {
namespace {

bool is_pair(const Branch& branch) { return branch.inductance > 0 && branch.elastance > 0; }

/// An edge that is held at zero has none.
std::span<const Branch> branches_of(const Response& response, const MediumMap& map) {
  return map.circuits.at(response.gain == 0 ? 0 : response.circuit);
}

/// Adds a branch's rows as they are for a state that is m times the current, and returns q.
double add_rows(const Branch& branch, double m, std::vector<CircuitRow>& rows) {
  const auto [r, l, k] = branch;
  if (l == 0) {
    const double a = 2 * k / m, charge = k > 0 ? 1 / (2 * std::sqrt(k)) : 0;
    rows.push_back({{a, -a * (2 - a)}, {-charge, 0, a * charge}});
    return 2 - a;
  }
  const double a1 = 4 * (r + k) / m, a0 = 4 * k / m, current = 1 / (4 * std::sqrt(l));
  rows.push_back({{a1, (2 - a1) * (2 - a1) - a0}, {current, k > 0 ? -current / 2 : 0, (2 - a1 + a0 / 2) * current}});
  if (k > 0) rows.push_back({{a0, -a0 * (4 - a1)}, {-1 / (4 * std::sqrt(k)), 0, a0 / (4 * std::sqrt(k))}});
  return 4 - a1;
}

}  // namespace

SteppedEdge step_edge(const Response& response, const MediumMap& map) {
  SteppedEdge edge{{response.loss, response.gain}, response.gain > 0 ? (1 - response.loss / 2) / response.gain : 0};
  const std::span<const Branch> branches = branches_of(response, map);
  if (branches.empty()) return edge;
  const auto mass = [](const Branch& branch) {
    return 4 * branch.inductance + 2 * branch.resistance + branch.elastance;
  };
  double inertia = 1 / response.gain, conductance = response.loss / response.gain;
  for (const Branch& branch : branches) {
    FF_ASSERT(std::min({branch.resistance, branch.inductance, branch.elastance}) >= 0 && mass(branch) > 0);
    inertia += 1 / mass(branch);
  }
  for (const Branch& branch : branches) {
    std::vector<CircuitRow>& rows = is_pair(branch) ? edge.pairs : edge.singles;
    const std::size_t first = rows.size();
    conductance += add_rows(branch, mass(branch), rows) / mass(branch);
    // The state that is kept is what the branch takes from the field.
    const double scale = 1 / (inertia * mass(branch));
    for (CircuitRow& row : std::span(rows).subspan(first)) {
      row.update[feed] *= scale;
      row.energy[stored_of_own] /= scale;
      row.energy[stored_of_next] /= scale;
    }
  }
  edge.response = {conductance / inertia, 1 / inertia};
  return edge;
}

PackRecursions count_recursions(const Medium& medium, const MediumMap& map) {
  PackRecursions counts{};
  for (int component = 0; component < component_count; ++component) {
    const std::span<const Branch> branches = branches_of(medium[component], map);
    FF_ASSERT(branches.size() <= std::numeric_limits<std::uint16_t>::max());
    const auto pairs = static_cast<std::uint16_t>(std::ranges::count_if(branches, is_pair));
    PackRecursions own{};
    own.fields[component / 3] = {.singles = static_cast<std::uint16_t>(branches.size() - pairs), .pairs = pairs};
    cover(counts, own);
  }
  return counts;
}

void cover(PackRecursions& counts, const PackRecursions& more) {
  for (int field = 0; field < 2; ++field) {
    counts.fields[field].singles = std::max(counts.fields[field].singles, more.fields[field].singles);
    counts.fields[field].pairs = std::max(counts.fields[field].pairs, more.fields[field].pairs);
  }
}

CircuitPlaces place_circuits(const Scheme& scheme, int width, int group) {
  const MediumMap& map = scheme.media;
  if (map.circuits.size() <= 1) return {};
  std::vector<PackRecursions> of_medium;
  of_medium.reserve(map.media.size());
  for (const Medium& medium : map.media) of_medium.push_back(count_recursions(medium, map));

  CircuitPlaces places;
  std::vector<std::uint32_t> row_totals;
  for (const std::vector<Run>& row : map.rows) {
    std::vector<PackRecursions> packs(divide_up(scheme.nodes(0), width));
    int first = 0;
    for (const Run& run : row) {
      for (int pack = first / width; pack * width < run.end; ++pack) cover(packs[pack], of_medium[run.medium]);
      first = run.end;
    }
    std::uint32_t total = 0;
    for (int leader = 0; leader < std::ssize(packs); leader += group) {
      int rows = 0;
      for (int pack = leader; pack < std::min<int>(leader + group, packs.size()); ++pack) {
        places.in_row.push_back(total + pack - leader);
        rows = std::max(rows, packs[pack].rows());
      }
      total += 3 * rows * group;
      places.most = std::max(places.most, rows);
    }
    row_totals.push_back(total);
  }
  for (const std::uint32_t row : map.row_of) {
    places.before_row.push_back(places.total);
    places.total += row_totals[row];
  }
  FF_ASSERT(places.total <= std::numeric_limits<std::uint32_t>::max());
  return places.total > 0 ? places : CircuitPlaces{};
}

}  // namespace fieldfare::fdtd
