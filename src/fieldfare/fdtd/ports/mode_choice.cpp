#include "fieldfare/fdtd/ports/mode_choice.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <tuple>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

Matrix rows_of(const Matrix& matrix, std::span<const Index> rows) { return transpose(transpose(matrix).columns(rows)); }

/// Of a plane's two axes, the one that comes later in x, y, z.
int later_axis(const PortPlane& plane) { return plane.axis(1) > plane.axis(0) ? 1 : 0; }

/// What each conductor of a line is for.
struct Roles {
  Index reference = 0;
  std::vector<Index> floating;  ///< All the others.
  std::vector<Index> signals;   ///< Those of them that are not grounds, in the order of their positions.
  bool ambiguous = false;
};

Roles assign_roles(const CrossSection& section, int count) {
  const std::vector<Conductor>& conductors = section.guide.conductors;
  const int later = later_axis(section.plane);
  const auto position = [&](const Spot& spot, int along) {
    return section.scheme.axes[section.plane.axis(along)].lines[section.plane.line(spot, along)];
  };
  // Rounded, so that conductors that were drawn alike are alike.
  const auto girth = [&](Index i) {
    double sum = 0;
    for (const int along : {0, 1}) sum += position(conductors[i].last, along) - position(conductors[i].first, along);
    return std::lround(1e4 * sum / section.size);
  };
  const auto place = [&](Index i) { return std::pair(conductors[i].first[1 - later], conductors[i].first[later]); };

  Roles roles{.floating = std::vector<Index>(conductors.size())};
  std::iota(roles.floating.begin(), roles.floating.end(), 0);
  if (conductors.empty()) return roles;
  std::ranges::sort(roles.floating, {}, place);
  roles.reference =
      std::ranges::max(roles.floating, {}, [&](Index i) { return std::pair(conductors[i].on_rim, girth(i)); });
  std::erase(roles.floating, roles.reference);

  // A signal runs along the guide. It lies between its grounds, or else is narrower than they are.
  const auto is_flanked = [&](Index i) {
    return std::ranges::any_of(std::array{0, 1}, [&](int along) {
      const auto before = [&](Index j) { return conductors[j].last[along] < conductors[i].first[along]; };
      const auto after = [&](Index j) { return conductors[j].first[along] > conductors[i].last[along]; };
      return std::ranges::any_of(roles.floating, before) && std::ranges::any_of(roles.floating, after);
    });
  };
  const auto rank = [&](Index i) { return std::tuple(!conductors[i].drawn, !is_flanked(i), girth(i)); };
  roles.signals.assign(roles.floating.rbegin(), roles.floating.rend());
  std::ranges::stable_sort(roles.signals, {}, rank);
  if (std::ssize(roles.signals) > count) {
    roles.ambiguous = conductors[roles.reference].drawn && rank(roles.signals[count - 1]) == rank(roles.signals[count]);
    roles.signals.resize(count);
  }
  std::ranges::sort(roles.signals, {}, place);
  return roles;
}

/// The mixtures of some modes that two quadratic forms both keep apart, by falling ratio of the first to the second.
Eigenpairs split(const Matrix& modes, const Matrix& form, const Matrix& metric) {
  const Eigenpairs pairs = eigenpairs(solve(metric, form));
  std::vector<Index> order(pairs.values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index i) { return -pairs.values[i].real(); });
  Eigenpairs sorted{.vectors = modes * pairs.vectors.columns(order)};
  for (const Index i : order) sorted.values.push_back(pairs.values[i]);
  return sorted;
}

/// Finds the modes of a cross-section at one frequency, and sorts them out.
class Chooser {
 public:
  Chooser(const CrossSection& section, const Roles& roles, double frequency)
      : section_(section), roles_(roles), frequency_(frequency) {}

  /// Clusters of the modes that are wanted, and of a hollow guide some more.
  std::vector<Matrix> clusters(int count) const {
    constexpr Index spares = 3;
    const Index lines = std::ssize(roles_.floating);
    const Index others = count - std::ssize(roles_.signals);
    const Eigenpairs modes = leading_modes(section_, frequency_, lines + (others > 0 ? others + spares : 0),
                                           std::max<Index>(lines, others > 0 ? spares : 1));
    const Index found = modes.vectors.columns();
    std::vector<Matrix> all =
        without_parasites(group(modes, 0, std::min(lines, found)), modes.vectors.columns(0, std::min(lines, found)));
    for (Matrix& cluster : all) cluster = split_line_modes(cluster);
    for (const Matrix& cluster : group(modes, lines, found)) all.push_back(split_hollow_modes(cluster));
    return all;
  }

  [[nodiscard]] Matrix currents(const Matrix& modes) const { return section_.shunt_currents(modes, frequency_); }

 private:
  /// A grid that is not quite symmetric parts twins by less than this, in the square of their speed or their cut-off.
  static constexpr double alike = 1e-2;

  [[nodiscard]] std::vector<Matrix> group(const Eigenpairs& modes, Index first, Index end) const {
    const double free_square = std::pow(section_.wavenumber(frequency_) * section_.largest_index(frequency_), 2);
    std::vector<Matrix> clusters;
    for (Index i = first, leader = first; i < end; ++i) {
      const double square = modes.values[i].real();
      const double measure = std::max(square + free_square, std::min(free_square, std::pow(pi / section_.size, 2)));
      if (i == first || square - modes.values[leader].real() > alike * measure) {
        clusters.emplace_back();
        leader = i;
      }
      clusters.back().append(modes.vectors.column(i));
    }
    return clusters;
  }

  /// The mixtures of all line modes in which one signal conductor is live and the grounds are at one potential. If the
  /// reference is only the port's rim, all current returns on the grounds; otherwise they are at its potential.
  [[nodiscard]] Matrix ideal_modes(const Matrix& modes) const {
    const Matrix shunt = currents(modes);
    const Matrix charges = rows_of(section_.conductor_currents(shunt), roles_.floating);
    const Matrix of_potentials = solve(bilinear(modes, shunt), transpose(charges));
    const Matrix capacitance = charges * of_potentials;
    const auto sum = [](std::span<const Complex> values) {
      return std::accumulate(values.begin(), values.end(), Complex{});
    };
    Matrix potentials(charges.rows(), 0);
    for (const Index signal : roles_.signals) {
      const Index row = std::ranges::find(roles_.floating, signal) - roles_.floating.begin();
      const bool balanced = !section_.guide.conductors[roles_.reference].drawn;
      std::vector<Complex> column(charges.rows(),
                                  balanced ? -sum(capacitance.column(row)) / sum(capacitance.values()) : 0);
      column[row] += 1;
      potentials.append(column);
    }
    return modes * (of_potentials * potentials);
  }

  /// Each ground that floats adds a mode, such as the slot-line mode of a coplanar line. Keeps those that are most like
  /// the ideal ones.
  [[nodiscard]] std::vector<Matrix> without_parasites(std::vector<Matrix> clusters, const Matrix& modes) const {
    if (roles_.signals.size() == roles_.floating.size()) return clusters;
    const Matrix ideal = ideal_modes(modes);
    const Matrix ideal_currents = currents(ideal);
    std::vector<Eigenpairs> candidates;
    std::vector<std::tuple<double, std::size_t, Index>> ranking;
    for (const Matrix& cluster : clusters) {
      const Matrix overlaps = bilinear(ideal_currents, cluster);
      const Matrix form = bilinear(overlaps, solve(bilinear(ideal, ideal_currents), overlaps));
      candidates.push_back(split(cluster, form, bilinear(cluster, currents(cluster))));
      for (Index i = 0; i < cluster.columns(); ++i) {
        ranking.emplace_back(-candidates.back().values[i].real(), candidates.size() - 1, i);
      }
    }
    std::ranges::sort(ranking);
    std::vector<Matrix> kept(clusters.size());
    for (const auto& [likeness, cluster, i] : std::span(ranking).first(roles_.signals.size())) {
      kept[cluster].append(candidates[cluster].vectors.column(i));
    }
    std::erase_if(kept, [](const Matrix& cluster) { return cluster.columns() == 0; });
    return kept;
  }

  /// By falling impedance, which makes those of a symmetric pair its even and its odd mode.
  [[nodiscard]] Matrix split_line_modes(const Matrix& modes) const {
    const Matrix shunt = currents(modes);
    const Matrix charges = rows_of(section_.conductor_currents(shunt), roles_.signals);
    Matrix power = bilinear(modes, shunt);
    scale(power.values(), Complex(0, section_.wavenumber(frequency_)));
    return split(modes, power, bilinear(charges, charges)).vectors;
  }

  /// TE comes before TM, and E along the later axis before E along the earlier.
  [[nodiscard]] Matrix split_hollow_modes(const Matrix& modes) const {
    Matrix weighted = modes;
    for (Index mode = 0; mode < modes.columns(); ++mode) {
      for (Index i = 0; i < modes.rows(); ++i) {
        const SectionEdge& edge = section_.edges[i];
        // The corners count for more, which parts twins that have as much of either component.
        weighted(i, mode) *=
            edge.along == later_axis(section_.plane) ? 1 + std::pow(edge.middle[0] * edge.middle[1], 2) : 0;
      }
      for (const AxialField& cell : section_.cells) {
        const Complex curl = cell.of(modes.column(mode)) * cell.response.gain * std::pow(section_.size, 2);
        for (const auto& [edge, weight] : cell.edges) weighted(edge, mode) += weight * curl;
      }
    }
    return split(modes, bilinear(modes, weighted), bilinear(modes, modes)).vectors;
  }

  const CrossSection& section_;
  const Roles& roles_;
  double frequency_;
};

/// The current on the first signal conductor that carries much.
double line_polarity(std::span<const Complex> currents) {
  const double much = length(currents) / (2 * std::sqrt(static_cast<double>(currents.size())));
  return std::ranges::find_if(currents, [&](Complex current) { return std::abs(current) >= much; })->real();
}

/// The main component of E, where the lobes nearer to the lower corner count for more.
double hollow_polarity(const CrossSection& section, std::span<const Complex> profile) {
  const int later = later_axis(section.plane);
  Vec2 energies{}, sums{};
  for (std::size_t i = 0; i < profile.size(); ++i) {
    const SectionEdge& edge = section.edges[i];
    energies[edge.along] += std::norm(profile[i]);
    sums[edge.along] +=
        profile[i].real() * std::sqrt(edge.length * edge.dual) * std::exp(-edge.middle[0] - edge.middle[1]);
  }
  return sums[energies[later] > 0.8 * energies[1 - later] ? later : 1 - later];
}

void scale_mode(Profiles& profiles, Index mode, Complex factor) {
  scale(profiles.electric.column(mode), factor);
  scale(profiles.magnetic.column(mode), 1.0 / factor);
}

Profiles finish(const Matrix& electric, const Chooser& chooser, const CrossSection& section,
                const std::vector<Index>& signals) {
  Profiles profiles{electric, chooser.currents(electric)};
  make_dual(profiles);
  normalise(profiles, section, signals);
  const Matrix currents = rows_of(section.conductor_currents(profiles.magnetic), signals);
  for (Index mode = 0; mode < electric.columns(); ++mode) {
    const double polarity = mode < std::ssize(signals) ? line_polarity(currents.column(mode))
                                                       : hollow_polarity(section, profiles.electric.column(mode));
    if (polarity < 0) scale_mode(profiles, mode, -1);
  }
  return profiles;
}

}  // namespace

ModeChoice choose_modes(const CrossSection& section, int count, double band_centre) {
  const Roles roles = assign_roles(section, count);
  // A line's modes are chosen where its box is a twelfth of a wavelength wide, so that no other mode comes near them.
  const double quasi_static = speed_of_light / (12 * section.size * section.largest_index(band_centre));
  ModeChoice choice{.frequency = roles.signals.empty() ? std::max(band_centre, quasi_static) : quasi_static,
                    .signals = roles.signals,
                    .ambiguous = roles.ambiguous};
  if (std::ssize(section.edges) < count + std::ssize(roles.floating) - std::ssize(roles.signals)) {
    throw InputError(std::format("{} has too few cells for {} modes.\nRefine the grid there, or ask for fewer.",
                                 section.plane.label(), count));
  }
  const Chooser chooser(section, roles, choice.frequency);
  Matrix electric;
  for (const Matrix& cluster : chooser.clusters(count)) {
    if (electric.columns() >= count) {
      if (roles.signals.empty()) choice.next = finish(cluster.columns(0, 1), chooser, section, {});
      break;
    }
    choice.clusters.push_back({electric.columns(), cluster.columns(), electric.columns() < std::ssize(roles.signals)});
    electric.append(cluster);
  }
  choice.profiles = finish(electric, chooser, section, roles.signals);
  return choice;
}

void normalise(Profiles& profiles, const CrossSection& section, const std::vector<Index>& signals) {
  const Matrix currents = rows_of(section.conductor_currents(profiles.magnetic), signals);
  // An edge that a curved wall cuts short stands for a larger field, and its permeability says by how much.
  std::vector<double> gains;
  gains.reserve(section.edges.size());
  for (const SectionEdge& edge : section.edges) gains.push_back(edge.magnetic.gain);
  std::ranges::nth_element(gains, gains.begin() + std::ssize(gains) / 2);
  for (Index mode = 0; mode < profiles.electric.columns(); ++mode) {
    if (mode < std::ssize(signals)) {
      scale_mode(profiles, mode, std::sqrt(bilinear(currents.column(mode), currents.column(mode))));
      continue;
    }
    Complex integral = 0;
    for (Index i = 0; i < profiles.electric.rows(); ++i) {
      integral += std::pow(profiles.electric(i, mode), 2) * section.edges[i].magnetic.gain / gains[gains.size() / 2];
    }
    scale_mode(profiles, mode, 1.0 / std::sqrt(integral));
  }
}

}  // namespace fieldfare::fdtd
