#include "fieldfare/fdtd/ports/open_rim.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "fieldfare/fdtd/ports/rim_statics.hpp"

namespace fieldfare::fdtd {
namespace {

/// The section as a network of resistors. A signal conductor is one node, and the grounds are none.
struct Network {
  struct End {
    int node = 0;
    double weight = 0;  ///< Takes y to the current that leaves the node.
  };
  std::vector<std::vector<End>> ends;  ///< Of each edge.
  int nodes = 0;

  Network(const CrossSection& section, const std::vector<Index>& signals) {
    std::map<int, int> numbers;
    for (const SectionEdge& edge : section.edges) {
      std::vector<End>& of_edge = ends.emplace_back();
      for (const int end : {0, 1}) {
        const int conductor = edge.conductors[end];
        if (conductor >= 0 && std::ranges::count(signals, conductor) == 0) continue;
        const int place = conductor >= 0 ? -1 - conductor : section.plane.number(moved(edge.spot, edge.along, end));
        const int node = numbers.try_emplace(place, numbers.size()).first->second;
        of_edge.push_back({node, (end == 0 ? 1 : -1) * std::sqrt(edge.dual / edge.length)});
      }
    }
    nodes = static_cast<int>(numbers.size());
  }
};

/// By Wheeler's rule, the share by which the magnetic energy changes for each metre that the rim moves.
double share_per_metre(const CrossSection& section, std::span<const Complex> profile) {
  double on_rim = 0, all = 0;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    const SectionEdge& edge = section.edges[i];
    if (edge.magnetic.gain == 0) continue;
    const double energy = std::norm(profile[i]) / edge.magnetic.gain;
    all += energy;
    if (meets_rim(section, edge)) on_rim += energy / edge.length;
  }
  return on_rim / all;
}

Matrix without_rim_current(const CrossSection& section, const std::vector<Index>& signals, Matrix y) {
  constexpr double cut = 1e-12;  // Of an edge to the rim. With none at all, a corner could be left floating.
  const Network network(section, signals);
  const auto conductance = [&](Index i) {
    return meets_rim(section, section.edges[i]) ? cut : section.edges[i].magnetic.gain;
  };
  std::vector<SparseEntry> entries;
  Matrix stranded(network.nodes, y.columns());
  for (Index i = 0; i < y.rows(); ++i) {
    for (const Network::End& end : network.ends[i]) {
      for (const Network::End& other : network.ends[i])
        entries.push_back({end.node, other.node, conductance(i) * end.weight * other.weight});
    }
    for (Index j = 0; j < y.columns() && meets_rim(section, section.edges[i]); ++j) {
      for (const Network::End& end : network.ends[i]) stranded(end.node, j) += end.weight * y(i, j);
      y(i, j) = 0;
    }
  }
  const Matrix potentials = SparseLu(network.nodes, entries).solve(stranded, false);
  for (Index j = 0; j < y.columns(); ++j) {
    for (Index i = 0; i < y.rows(); ++i) {
      for (const Network::End& end : network.ends[i]) y(i, j) += conductance(i) * end.weight * potentials(end.node, j);
    }
  }
  return y;
}

}  // namespace

bool meets_rim(const CrossSection& section, const SectionEdge& edge) {
  const auto is_rim = [&](const Spot& spot) { return section.guide.rims[section.plane.number(spot)][1 - edge.along]; };
  return is_rim(edge.spot) || is_rim(moved(edge.spot, edge.along));
}

/// The energy of a line and its image fades within half their distance.
double share_beyond_rim(const CrossSection& section, std::span<const Complex> y) {
  return share_per_metre(section, y) * std::min(section.size / 4, section.shorter_side / 2);
}

Rimless without_rim(const CrossSection& section, const std::vector<Index>& signals, const Profiles& samples,
                    double frequency) {
  Rimless rimless{.magnetic = without_rim_current(section, signals, samples.magnetic)};
  const Matrix change = rimless.magnetic - samples.magnetic;
  rimless.excess = bilinear(change, change);
  scale(rimless.excess.values(), 0.5);
  const std::span<const Complex> y = samples.magnetic.column(0);
  const double per_metre = share_per_metre(section, y);
  if (per_metre == 0) return rimless;
  // The excess falls with the square of the radius.
  rimless.radius = 2 * std::abs(rimless.excess(0, 0)) / (per_metre * inner(y, y).real());
  const RimStatics statics =
      rim_statics(section, signals, section.conductor_currents(samples.magnetic).column(0), frequency);
  if (statics.crowding < 1e-6) return rimless;
  rimless.magnetic_ratio = std::clamp(2 * statics.inductance / statics.crowding, 0.0, 2.0);
  rimless.electric_ratio = std::clamp(2 * statics.elastance / statics.crowding, 0.0, 2.0);
  return rimless;
}

}  // namespace fieldfare::fdtd
