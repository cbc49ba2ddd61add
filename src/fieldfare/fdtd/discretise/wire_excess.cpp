// A chain of edges acts as a wire whose radius is about a fifth of a cell, which ends half a cell past its last node,
// and which is as long as its staircase. All of that shows in the static potentials of an even charge and an even
// current. We sum them once over the true wire and once over the grid, and they differ only through the nearest cells.
#include "fieldfare/fdtd/discretise/wire_excess.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// exp(-x) I_n(x): what is n nodes away of a unit of heat that has spread along a row to a variance of x.
double heat_on_row(int n, double x) {
  if (x > 15) return std::exp(-n * n / (2 * x - 1)) * (1 + 1 / (8 * x)) / std::sqrt(2 * pi * x);
  double term = std::exp(-x);
  for (int k = 1; k <= n; ++k) term *= x / (2 * k);
  double sum = term;
  for (int k = 1; term > 1e-6 * sum; ++k) sum += term *= x * x / (4 * k * (k + n));
  return sum;
}

/// At a point on a wire's surface, of a unit charge on each length of a straight piece of its centre line.
double line_potential(const Vec3& from, const Vec3& to, const Vec3& point, double radius) {
  const double span = length(to - from);
  if (span == 0) return 0;
  const double along = dot(point - from, to - from) / span;
  const double apart = std::hypot(length(cross(point - from, to - from)) / span, radius);
  return (std::asinh(along / apart) + std::asinh((span - along) / apart)) / (4 * pi);
}

/// Of Gauss's rule of two points.
constexpr std::array gauss_shares{0.2113248654, 0.7886751346};

/// A chain with its image beyond each attached end.
class Surroundings {
 public:
  Surroundings(const YeeGrid& grid, const Chain& chain, std::array<bool, 2> attached) : grid_(grid) {
    const int count = std::min(static_cast<int>(chain.size()) - 1, most_neighbours);
    for (int i = count; attached[0] && i > 0; --i) stations_.push_back(image(chain[i], chain.front()));
    first_ = static_cast<int>(stations_.size());
    stations_.insert(stations_.end(), chain.begin(), chain.end());
    for (int i = 1; attached[1] && i <= count; ++i) stations_.push_back(image(chain.rbegin()[i], chain.back()));
  }

  [[nodiscard]] double excess_potential(int station) const {
    const int at = first_ + station;
    const Vec3 cells = cells_at(at);
    const auto [low, high] = neighbours(at, cells, last());
    double of_wire = 0;
    double of_grid = 0;
    for (int other = low; other <= high; ++other) {
      of_grid += charge(other) * coupling(at, other, stations_[other].place - stations_[at].place, cells);
      for (const int side : {-1, 1}) {
        const Vec3 half = half_way(at, side);
        for (const double share : gauss_shares) {
          const Vec3 point = stations_[at].point + share * half;
          const Vec3& source = stations_[other].point;
          of_wire +=
              length(half) / 2 * line_potential(source + half_way(other, -1), source, point, stations_[at].radius);
          of_wire +=
              length(half) / 2 * line_potential(source, source + half_way(other, 1), point, stations_[at].radius);
        }
      }
    }
    return charge(at) > 0 ? of_wire / charge(at) - of_grid : 0;
  }

  /// Of the edge that follows the station.
  [[nodiscard]] double excess_inductance(int station) const {
    const int at = first_ + station;
    const Vec3 way = step(at);
    Vec3 cells = cells_at(at);
    for (int axis = 0; axis < 3; ++axis) cells[axis] = way[axis] != 0 ? std::abs(way[axis]) : cells[axis];
    const auto [low, high] = neighbours(at, cells, last() - 1);
    double excess = 0;
    for (int other = low; other <= high; ++other) {
      const Vec3 piece = 2 * half_way(other, 1);
      for (const double share : gauss_shares) {
        if (length(piece) == 0) break;
        const Vec3 point = stations_[at].point + 2 * share * half_way(at, 1);
        excess += dot(way, normalised(piece)) / 2 *
                  line_potential(stations_[other].point, stations_[other + 1].point, point, stations_[at].radius);
      }
      if (dot(way, step(other)) == 0) continue;
      const Vec3 apart = stations_[other].place - stations_[at].place + 0.5 * (step(other) - way);
      excess -= dot(way, step(other)) * coupling(lower_end(at), lower_end(other), apart, cells);
    }
    return excess;
  }

 private:
  static constexpr int most_neighbours = 40;

  static Station image(Station station, const Station& end) {
    for (int axis = 0; axis < 3; ++axis) station.node[axis] = 2 * end.node[axis] - station.node[axis];
    station.place = 2 * end.place - station.place;
    station.point = 2 * end.point - station.point;
    return station;
  }

  [[nodiscard]] int last() const { return static_cast<int>(stations_.size()) - 1; }
  [[nodiscard]] Vec3 step(int at) const { return stations_[at + 1].place - stations_[at].place; }
  [[nodiscard]] int lower_end(int at) const { return stations_[at].node < stations_[at + 1].node ? at : at + 1; }
  [[nodiscard]] Vec3 half_way(int at, int side) const {
    return 0.5 * (stations_[std::clamp(at + side, 0, last())].point - stations_[at].point);
  }
  [[nodiscard]] double charge(int at) const { return length(half_way(at, -1)) + length(half_way(at, 1)); }

  [[nodiscard]] Vec3 cells_at(int at) const {
    Vec3 cells{};
    for (int axis = 0; axis < 3; ++axis) cells[axis] = full_width(grid_[axis], stations_[at].node[axis]);
    return cells;
  }

  /// The stations on either side that are near enough for the grid to differ from space.
  [[nodiscard]] std::pair<int, int> neighbours(int at, const Vec3& cells, int limit) const {
    const auto farthest = [&](int side) {
      int other = at;
      double way = 0;
      for (; other != (side < 0 ? 0 : limit) && std::abs(other - at) < most_neighbours; other += side) {
        if (way > 5.5 * std::ranges::max(cells)) break;
        way += 2 * length(half_way(other, side));
      }
      return other;
    };
    return {farthest(-1), farthest(1)};
  }

  /// A graded grid counts as an even one with the mean of the cells between the two nodes.
  [[nodiscard]] double coupling(int at, int other, const Vec3& apart, Vec3 cells) const {
    Int3 steps{};
    for (int axis = 0; axis < 3; ++axis) {
      steps[axis] = std::abs(stations_[other].node[axis] - stations_[at].node[axis]);
      if (steps[axis] > 0) cells[axis] = std::abs(apart[axis]) / steps[axis];
    }
    return lattice_potential(steps, cells);
  }

  const YeeGrid& grid_;
  Chain stations_;
  int first_ = 0;  ///< Of the chain's own stations.
};

/// Charge sits on the end face of a wire, and crowds towards it within the last edge. An even charge misses both.
void lengthen_tip(Station& tip, const Station& next) {
  const Vec3 way = tip.point - next.point;
  if (length(way) > 0) tip.point = tip.point + 0.03 * way + tip.radius / 4 * normalised(way);
}

/// The steps of a staircase differ much, and only their sum counts. So neighbours even out their amounts by weight.
void even_out(std::vector<double>& amounts, const std::vector<double>& weights) {
  for (int pass = 0; pass < 4; ++pass) {
    const std::vector<double> before = amounts;
    for (std::size_t i = 1; i < amounts.size(); ++i) {
      const double flow = (before[i] * weights[i - 1] - before[i - 1] * weights[i]) / (weights[i] + weights[i - 1]) / 2;
      amounts[i - 1] += flow;
      amounts[i] -= flow;
    }
  }
}

}  // namespace

/// The potential is the integral over time of spreading heat, which spreads along each axis by itself. The integrand
/// is smooth in the logarithm of time, and geometric beyond both ends of the range that is summed.
double lattice_potential(const Int3& steps, const Vec3& cells) {
  double extent = 0;
  for (int axis = 0; axis < 3; ++axis) extent += std::pow((steps[axis] + 1) * cells[axis], 2);
  const auto integrand = [&](double time) {
    double heat = time;
    for (int axis = 0; axis < 3; ++axis)
      heat *= heat_on_row(steps[axis], 2 * time / (cells[axis] * cells[axis])) / cells[axis];
    return heat;
  };
  double time = 0.005 * std::pow(std::ranges::min(cells), 2);
  double term = integrand(time);
  double sum = term / (1 - 1 / std::numbers::e);
  while (time < 20 * extent) sum += term = integrand(time *= std::numbers::e);
  return sum + term / (std::sqrt(std::numbers::e) - 1);
}

Excess find_excess(const YeeGrid& grid, Chain chain, std::array<bool, 2> attached) {
  if (!attached[0]) lengthen_tip(chain[0], chain[1]);
  if (!attached[1]) lengthen_tip(chain.back(), chain.rbegin()[1]);
  const Surroundings surroundings(grid, chain, attached);
  Excess excess{.charges = std::vector<double>(chain.size())};
  std::vector<double> lengths;
  for (int i = 0; i < std::ssize(chain); ++i) {
    excess.potentials.push_back(surroundings.excess_potential(i));
    if (i + 1 == std::ssize(chain)) break;
    for (const int end : {i, i + 1}) excess.charges[end] += length(chain[i + 1].point - chain[i].point) / 2;
    excess.inductances.push_back(surroundings.excess_inductance(i));
    lengths.push_back(length(chain[i + 1].place - chain[i].place));
  }
  even_out(excess.inductances, lengths);
  return excess;
}

}  // namespace fieldfare::fdtd
