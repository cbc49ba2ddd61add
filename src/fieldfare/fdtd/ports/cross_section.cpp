#include "fieldfare/fdtd/ports/cross_section.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/response.hpp"

namespace fieldfare::fdtd {
namespace {

/// Lists the unknowns of a guide.
class SectionReader {
 public:
  explicit SectionReader(CrossSection& section)
      : section_(section),
        plane_(section.plane),
        guide_(section.guide),
        edge_at_(plane_.spots(), {absent, absent}),
        node_at_(plane_.spots(), absent) {}

  void read() {
    for (int number = 0; number < plane_.spots(); ++number) {
      if (guide_.cells[number]) add_cell(plane_.spot(number));
    }
    for (int number = 0; number < std::ssize(section_.edges); ++number) {
      const SectionEdge& edge = section_.edges[number];
      const double weight = std::sqrt(edge.dual / edge.length);
      join_node(edge.spot, number, -weight);
      join_node(moved(edge.spot, edge.along), number, weight);
    }
    find_middles();
  }

 private:
  static constexpr int absent = -2;
  static constexpr int metal = -1;

  [[nodiscard]] const Axis& axis(int along) const { return section_.scheme.axes[plane_.axis(along)]; }
  [[nodiscard]] double position(const Spot& spot, int along) const {
    return axis(along).lines[plane_.line(spot, along)];
  }
  [[nodiscard]] double width(const Spot& spot, int along) const {
    return position(moved(spot, along), along) - position(spot, along);
  }
  [[nodiscard]] double dual(const Spot& spot, int along) const {
    return speed_of_light * section_.scheme.timestep / axis(along).over_dual[plane_.line(spot, along)];
  }
  [[nodiscard]] Edge place(const Spot& spot, int component) const { return plane_.edge(spot, component, guide_.layer); }
  [[nodiscard]] const Response& response(const Spot& spot, int component) const {
    return response_at(section_.scheme, place(spot, component));
  }

  int edge_number(const Spot& start, int along) {
    const int from = plane_.number(start);
    const int to = plane_.number(moved(start, along));
    int& number = edge_at_[from][along];
    if (number != absent) return number;
    const Spot spot = plane_.spot(from);
    if (guide_.rims[from][along] || is_shorted(section_.scheme, place(spot, electric(plane_.axis(along))))) {
      // So the gradient has no curl, and the wave matrix stays well conditioned down to 0 Hz.
      node_at_[from] = node_at_[to] = metal;
      return number = metal;
    }
    section_.edges.push_back({.spot = spot,
                              .along = along,
                              .length = width(spot, along),
                              .dual = dual(spot, 1 - along),
                              .electric = response(spot, electric(plane_.axis(along))),
                              .magnetic = response(spot, magnetic(plane_.axis(1 - along))),
                              .conductors = {guide_.conductor_at[from], guide_.conductor_at[to]}});
    return number = static_cast<int>(section_.edges.size()) - 1;
  }

  void add_cell(const Spot& spot) {
    AxialField cell{spot, response(spot, magnetic(plane_.normal()))};
    const double area = width(spot, 0) * width(spot, 1);
    for (const int along : {0, 1}) {
      for (const int side : {0, 1}) {
        const int number = edge_number(moved(spot, 1 - along, side), along);
        if (number == metal) continue;
        const SectionEdge& edge = section_.edges[number];
        cell.edges.emplace_back(number, (side == along ? 1 : -1) * std::sqrt(edge.length / (edge.dual * area)));
      }
    }
    section_.cells.push_back(std::move(cell));
  }

  void join_node(const Spot& end, int edge, double weight) {
    const int place_number = plane_.number(end);
    const Spot spot = plane_.spot(place_number);
    int& number = node_at_[place_number];
    if (number == absent && is_shorted(section_.scheme, place(spot, electric(plane_.normal())))) number = metal;
    if (number == metal) return;
    if (number == absent) {
      number = static_cast<int>(section_.nodes.size());
      section_.nodes.push_back(
          {spot, response(spot, electric(plane_.normal())), guide_.conductor_at[place_number] >= 0});
    }
    section_.nodes[number].edges.emplace_back(edge, weight / std::sqrt(dual(spot, 0) * dual(spot, 1)));
  }

  void find_middles() {
    for (const int along : {0, 1}) {
      const auto [first, last] =
          std::ranges::minmax_element(section_.cells, {}, [&](const AxialField& cell) { return cell.spot[along]; });
      const double from = position(first->spot, along);
      const double side = position(moved(last->spot, along), along) - from;
      section_.shorter_side = std::min(section_.size, side);
      section_.size = std::max(section_.size, side);
      for (SectionEdge& edge : section_.edges) {
        edge.middle[along] =
            2 * (position(edge.spot, along) + (edge.along == along ? edge.length / 2 : 0) - from) / side - 1;
      }
    }
  }

  CrossSection& section_;
  const PortPlane& plane_;
  const Guide& guide_;
  std::vector<std::array<int, 2>> edge_at_;
  std::vector<int> node_at_;
};

bool is_lossless(const Response& response) {
  return response.circuit == 0 && (response.loss == 0 || response.gain == 0);
}

bool close(double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(a); }

bool close(const Response& a, const Response& b) {
  return close(a.gain, b.gain) && close(a.loss, b.loss) && a.circuit == b.circuit;
}

}  // namespace

Complex AxialField::of(std::span<const Complex> transverse) const {
  Complex sum = 0;
  for (const auto& [edge, weight] : edges) sum += weight * transverse[edge];
  return sum;
}

CrossSection::CrossSection(const PortPlane& port_plane, const Discretisation& discretisation, double top_frequency)
    : scheme(discretisation.scheme), plane(port_plane), guide(find_guide(plane, discretisation, top_frequency)) {
  SectionReader(*this).read();
}

double CrossSection::wavenumber(double frequency) const {
  return 2 * std::sin(pi * frequency * scheme.timestep) / (speed_of_light * scheme.timestep);
}

Complex CrossSection::constant(const Response& response, double frequency) const {
  constexpr double held_at_zero = 1e9;  // Stands in for an H that is.
  if (response.gain == 0) return held_at_zero;
  return is_lossless(response) ? 1 / response.gain : relative_constant(scheme, response, frequency);
}

double CrossSection::largest_index(double frequency) const {
  double square = 1;
  for (const SectionEdge& edge : edges) {
    if ((edge.conductors[0] >= 0 && edge.conductors[0] == edge.conductors[1]) || edge.magnetic.gain == 0) continue;
    square = std::max(square, constant(edge.electric, frequency).real() * constant(edge.magnetic, frequency).real());
  }
  return std::sqrt(square);
}

bool CrossSection::is_homogeneous() const {
  const auto speed = [](const SectionEdge& edge) { return edge.electric.gain * edge.magnetic.gain; };
  const auto is_plain = [&](const SectionEdge& edge) {
    return is_lossless(edge.electric) && is_lossless(edge.magnetic) && close(speed(edge), speed(edges[0]));
  };
  return std::ranges::all_of(edges, is_plain) && std::ranges::all_of(nodes, is_lossless, &AxialField::response) &&
         std::ranges::all_of(cells, is_lossless, &AxialField::response);
}

bool CrossSection::matches(const CrossSection& other) const {
  const auto same_edge = [](const SectionEdge& a, const SectionEdge& b) {
    return a.spot == b.spot && a.along == b.along && a.conductors == b.conductors && close(a.length, b.length) &&
           close(a.dual, b.dual) && close(a.electric, b.electric) && close(a.magnetic, b.magnetic);
  };
  const auto same_field = [](const AxialField& a, const AxialField& b) {
    return a.spot == b.spot && close(a.response, b.response);
  };
  return plane.normal() == other.plane.normal() && guide.rims == other.guide.rims &&
         std::ranges::equal(edges, other.edges, same_edge) && std::ranges::equal(nodes, other.nodes, same_field) &&
         std::ranges::equal(cells, other.cells, same_field);
}

std::vector<SparseEntry> CrossSection::wave_matrix(double frequency, Complex shift) const {
  std::vector<Complex> permittivities, permeabilities;
  std::vector<SparseEntry> entries;
  const double square = std::pow(wavenumber(frequency), 2);
  for (int i = 0; i < std::ssize(edges); ++i) {
    permittivities.push_back(constant(edges[i].electric, frequency));
    permeabilities.push_back(constant(edges[i].magnetic, frequency));
    entries.push_back({i, i, -square * permittivities[i] * permeabilities[i] - shift});
  }
  const auto add = [&](const AxialField& field, auto material) {
    const Complex reciprocal = 1.0 / constant(field.response, frequency);
    for (const auto& [row, row_weight] : field.edges) {
      for (const auto& [column, weight] : field.edges) {
        entries.push_back({row, column, row_weight * weight * reciprocal * material(row, column)});
      }
    }
  };
  for (const AxialField& cell : cells) add(cell, [&](int row, int) { return permeabilities[row]; });
  for (const AxialField& node : nodes) add(node, [&](int, int column) { return permittivities[column]; });
  return entries;
}

Matrix CrossSection::shunt_currents(const Matrix& x, double frequency) const {
  const Complex rate(0, wavenumber(frequency));
  Matrix currents(x.rows(), x.columns());
  for (Index mode = 0; mode < x.columns(); ++mode) {
    for (Index i = 0; i < x.rows(); ++i) currents(i, mode) = rate * constant(edges[i].electric, frequency) * x(i, mode);
    for (const AxialField& cell : cells) {
      const Complex field = cell.of(x.column(mode)) / (rate * constant(cell.response, frequency));
      for (const auto& [edge, weight] : cell.edges) currents(edge, mode) += weight * field;
    }
  }
  return currents;
}

Matrix CrossSection::conductor_currents(const Matrix& y) const {
  Matrix currents(std::ssize(guide.conductors), y.columns());
  for (Index i = 0; i < y.rows(); ++i) {
    for (const int end : {0, 1}) {
      if (edges[i].conductors[end] < 0) continue;
      const double weight = (end == 0 ? 1 : -1) * std::sqrt(edges[i].dual / edges[i].length);
      for (Index mode = 0; mode < y.columns(); ++mode) currents(edges[i].conductors[end], mode) += weight * y(i, mode);
    }
  }
  return currents;
}

}  // namespace fieldfare::fdtd
