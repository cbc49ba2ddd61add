// Across a sharp edge the static field has the complex potential z^(1/2) at a sheet, and z^(2/3) at a right angle. Its
// real part gives the voltage along an edge of the grid, and its imaginary part the flux through that edge's
// cross-section. Their ratio is the edge's true capacitance. The magnetic field is the same picture turned by a right
// angle, so the face that the edge sweeps out along the rim takes the inverse factor, and waves keep their speed.
#include "fieldfare/fdtd/discretise/rims.hpp"

#include <cmath>
#include <optional>
#include <tuple>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/factors.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {
namespace {

Int3 moved(Int3 node, int axis, int steps) {
  node[axis] += steps;
  return node;
}

/// A run of metal edges that all have the same cross-section.
struct Rim {
  int axis = 0;
  Int3 node{};
  int count = 1;
  Int3 outwards{};  ///< Along one axis at a sheet, and two at a corner.
  Vec2 reach{};     ///< How far a sheet acts as if it went on past its line, for E and for H.
  /// A corner may stand on the boundary of two dielectrics, which then leaves it outwards along this axis. The contrast
  /// is the permittivity of the quadrant on one side of the boundary over that of the two on the other.
  int boundary = 0;
  double contrast = 1;
  bool of_hole = false;

  [[nodiscard]] auto place() const {
    return std::tuple(axis, node[next_axis(axis)], node[next_axis(axis, 2)], node[axis]);
  }
  [[nodiscard]] bool is_corner() const { return outwards[next_axis(axis)] != 0 && outwards[next_axis(axis, 2)] != 0; }
  /// Whether a slanted rim in its plane corrects that edge.
  [[nodiscard]] bool yields_at(const Edge& edge, const Bearings& slanted) const {
    for (const int normal : {next_axis(axis), next_axis(axis, 2)}) {
      if (slanted.empty() || (outwards[normal] != 0 && !is_corner())) continue;
      for (int line = std::max(node[normal] - thickest_plate, 0); line <= node[normal]; ++line) {
        const auto found = slanted.find(Spot::under(edge, normal, line));
        if (found != slanted.end() && found->second.top >= node[normal]) return true;
      }
    }
    return false;
  }
};

/// Finds the rims at the border of one face. The metal edges decide, since other shapes may cover or cut the face.
class RimFinder {
 public:
  RimFinder(const YeeGrid& grid, const Filling& filling, const Face& face)
      : grid_(grid), filling_(filling), face_(face), nodes_(grid.nearest(face.extent)) {}

  [[nodiscard]] std::vector<Rim> rims() const {
    std::vector<Rim> found;
    for (const int turns : {1, 2}) {
      const int axis = next_axis(face_.axis, turns);
      const int side = next_axis(face_.axis, 3 - turns);
      // The wall of a hole has a rim wherever it cuts a sheet.
      const int stride = face_.hollow ? 1 : std::max(nodes_.last[side] - nodes_.first[side], 1);
      for (Int3 node = nodes_.first; node[side] <= nodes_.last[side]; node[side] += stride) {
        for (node[axis] = nodes_.first[axis]; node[axis] < nodes_.last[axis]; ++node[axis]) {
          std::optional<Rim> rim = rim_at({node, axis}, side);
          if (!rim) rim = rim_at({moved(node, face_.axis, -face_.outwards), axis}, side);
          if (rim) found.push_back(*rim);
        }
      }
    }
    return found;
  }

 private:
  [[nodiscard]] std::optional<Rim> rim_at(const Edge& edge, int side) const {
    if (!grid_.exists(edge) || (filling_.metal.at(edge.node) & metal_bit(edge.component)) == 0) return std::nullopt;
    const Fins fins = fins_of(grid_, filling_.metal, edge);
    Rim rim{.axis = edge.component, .node = edge.node, .of_hole = face_.hollow};
    for (const int across : {0, 1}) {
      if (fins[across][0] && fins[across][1]) return std::nullopt;
      rim.outwards[next_axis(rim.axis, across + 1)] = int{fins[across][0]} - int{fins[across][1]};
    }
    if (rim.outwards[face_.axis] != face_.outwards) return std::nullopt;
    const YeeAxis& normal = grid_[face_.axis];
    const int line = edge.node[face_.axis];
    const double beyond = face_.outwards * (face_.at() - normal.lines[line]);
    const double cell = normal.cell(face_.outwards > 0 ? line : line - 1);
    // A solid whose face lies between lines has cut cells instead.
    if (rim.is_corner()) return std::abs(beyond) < 0.25 * cell ? std::optional(with_boundary(rim, side)) : std::nullopt;
    if (beyond > cell) return std::nullopt;
    const Vec2 widening =
        face_.hollow ? Vec2{}
                     : widening_by_thickness(grid_, filling_, face_.extent, edge.node, side, normal.dual(line));
    for (const int field : {0, 1}) rim.reach[field] = std::clamp(beyond + widening[field], -0.4 * cell, 0.75 * cell);
    return rim;
  }

  [[nodiscard]] Rim with_boundary(Rim rim, int side) const {
    // Of an edge that leaves the metal along `out`, one node from the corner along `across`.
    const auto permittivity = [&](int out, int across, int way) {
      const Int3 node = moved(moved(rim.node, out, std::min(rim.outwards[out], 0)), across, way * rim.outwards[across]);
      return grid_.exists({node, out}) ? filling_.substances.at(node).permittivity[out] : 1;
    };
    const double on_face = permittivity(face_.axis, side, -1);
    const double on_side = permittivity(side, face_.axis, -1);
    const double diagonal = permittivity(side, face_.axis, 1);
    if (on_face == on_side) return rim;
    const bool face_differs = std::abs(on_face - diagonal) > std::abs(on_side - diagonal);
    rim.boundary = face_differs ? face_.axis : side;
    rim.contrast = face_differs ? on_face / on_side : on_side / on_face;
    return rim;
  }

  const YeeGrid& grid_;
  const Filling& filling_;
  const Face& face_;
  NodeBox nodes_;
};

/// Keeps one rim for each edge, and joins those that follow each other. A corner needs both its faces or the wall of a
/// hole, or else it is a step in the staircase of a curve.
std::vector<Rim> join(std::vector<Rim> rims) {
  std::ranges::sort(rims, {},
                    [](const Rim& rim) { return std::pair(rim.place(), Vec2{-rim.reach[0], -rim.reach[1]}); });
  std::vector<Rim> joined;
  for (std::size_t i = 0; i < rims.size(); ++i) {
    const Rim& rim = rims[i];
    if (i > 0 && rims[i - 1].place() == rim.place()) continue;
    if (rim.is_corner() && !rim.of_hole && (i + 1 == rims.size() || rims[i + 1].place() != rim.place())) continue;
    Rim* last = joined.empty() ? nullptr : &joined.back();
    if (last != nullptr && last->axis == rim.axis && moved(last->node, rim.axis, last->count) == rim.node &&
        last->outwards == rim.outwards && last->reach == rim.reach && last->contrast == rim.contrast) {
      ++last->count;
    } else {
      joined.push_back(rim);
    }
  }
  return joined;
}

/// The cross-section of one rim, as the complex plane of the two axes that follow its own.
class Wedge {
 public:
  Wedge(const YeeGrid& grid, const Filling& filling, const Bearings& slanted, const Rim& rim)
      : grid_(grid),
        filling_(filling),
        slanted_(slanted),
        rim_(rim),
        axes_{next_axis(rim.axis), next_axis(rim.axis, 2)} {
    outwards_ = Complex(rim.outwards[axes_[0]], rim.outwards[axes_[1]]);
    outwards_ /= std::abs(outwards_);
    for (const int axis : axes_) {
      radius_ = std::max({radius_, 0.6 * grid[axis].cell(rim.node[axis]), 0.6 * grid[axis].cell(rim.node[axis] - 1)});
    }
  }

  /// Corrects the edges within a little over half the largest cell. Farther out the errors cancel round the rim.
  void correct(Factors& factors) const {
    NodeBox near{rim_.node, rim_.node};
    for (const int axis : axes_) {
      near.first[axis] = grid_[axis].cell_of(grid_[axis].lines[rim_.node[axis]] - radius_);
      near.last[axis] = grid_[axis].cell_of(grid_[axis].lines[rim_.node[axis]] + radius_) + 1;
    }
    std::vector<Link> links;
    near.for_each([&](const Int3& node) {
      for (const int axis : axes_) {
        const bool is_near =
            node[axis] + 1 < grid_[axis].nodes() && std::abs(place(node) + place(moved(node, axis, 1))) / 2 <= radius_;
        if (is_near && drop({node, axis}, 0) > 1e-6 * potential(outwards_ * 2.0 * radius_, 0).voltage)
          links.push_back({{node, axis}});
      }
    });
    for (const int field : {0, 1}) find_ratios(links, field);
    for (const Link& link : links) correct(link, factors);
  }

 private:
  /// An edge outside the metal, with its true capacitance over the plain one, for E and for H.
  struct Link {
    Edge edge;
    Vec2 ratios{};
  };

  [[nodiscard]] Complex place(const Int3& node) const {
    const auto along = [&](int axis) { return grid_[axis].lines[node[axis]] - grid_[axis].lines[rim_.node[axis]]; };
    return {along(axes_[0]), along(axes_[1])};
  }

  struct Potential {
    double voltage = 0;
    double flux = 0;  ///< Between here and a fixed place.
    double permittivity = 1;
  };

  /// Of the electric field (0) or the magnetic one.
  [[nodiscard]] Potential potential(Complex point, int field) const {
    const Complex turned = point * std::conj(outwards_) - std::max(rim_.reach[field], 0.0);
    if (!rim_.is_corner()) return {std::sqrt(turned).real(), std::sqrt(turned).imag()};
    // The angle runs from one face at -135 degrees, past the boundary at 45, to the other face.
    const double contrast = field == 0 ? rim_.contrast : 1;
    const bool turns_left = (rim_.boundary == axes_[1]) == (outwards_.real() * outwards_.imag() > 0);
    const double angle = turns_left ? std::arg(turned) : -std::arg(turned);
    const double power = 2 / pi * std::atan(std::sqrt(1 + 2 * contrast));
    const bool in_quadrant = angle > pi / 4;
    const Complex value =
        std::polar(std::pow(std::abs(turned), power), power * (angle + (in_quadrant ? -0.75 : 0.75) * pi)) /
        (in_quadrant ? -std::sin(power * pi / 2) : std::sin(power * pi));
    const double permittivity = in_quadrant ? contrast : 1;
    return {value.imag(), permittivity * value.real(), permittivity};
  }

  [[nodiscard]] double voltage(const Int3& node, int field) const {
    return node == rim_.node ? 0 : std::max(potential(place(node), field).voltage, 0.0);
  }

  [[nodiscard]] double drop(const Edge& edge, int field) const {
    return std::abs(voltage(moved(edge.node, edge.component, 1), field) - voltage(edge.node, field));
  }

  void find_ratios(std::vector<Link>& links, int field) const {
    double energy = 0;
    for (auto& [edge, ratios] : links) {
      const int across = 3 - edge.component - rim_.axis;
      const Complex middle = (place(edge.node) + place(moved(edge.node, edge.component, 1))) / 2.0;
      const Complex way = across == axes_[0] ? Complex(1, 0) : Complex(0, 1);
      const Vec2 halves{grid_[across].cell(edge.node[across] - 1) / 2, grid_[across].cell(edge.node[across]) / 2};
      const Potential from = potential(middle - way * halves[0], field);
      const Potential to = potential(middle + way * halves[1], field);
      const double plain = (from.permittivity * halves[0] + to.permittivity * halves[1]) / grid_.length(edge);
      const double flux = std::abs(to.flux - from.flux);
      ratios[field] = flux / drop(edge, field) / plain;
      energy += flux * drop(edge, field);
    }
    // A rim that stops short of its line takes pi / 2 of energy away for each length by which it does.
    const double shrinkage = std::exp(pi / 2 * std::min(rim_.reach[field], 0.0) / energy);
    for (Link& link : links) link.ratios[field] = std::clamp(link.ratios[field] * shrinkage, 0.4, 2.0);
  }

  void correct(const Link& link, Factors& factors) const {
    const int axis = rim_.axis;
    const Edge& edge = link.edge;
    const double capacitance = link.ratios[0];
    const Int3 end = moved(edge.node, axis, rim_.count);
    factors.add({edge.node, moved(end, axis, -1)}, magnetic(3 - axis - edge.component), 1 / link.ratios[1], {axis});
    if (rim_.count > 1) factors.add({moved(edge.node, axis, 1), moved(end, axis, -1)}, edge.component, capacitance);
    for (const int side : {0, 1})
      correct_end(side, {side == 0 ? edge.node : end, edge.component}, capacitance, factors);
  }

  /// The rim fills half the cross-section of the edges at its end, unless it goes on beyond the domain. At a vertex the
  /// field is more singular still. The power there is fitted to the resonances of strips on ever finer grids.
  void correct_end(int side, const Edge& edge, double capacitance, Factors& factors) const {
    constexpr double power_at_vertex = 1.25;
    const int axis = rim_.axis;
    if (rim_.yields_at(edge, slanted_)) return;
    Edge beyond{rim_.node, axis};
    beyond.node[axis] = edge.node[axis] + side - 1;
    const bool goes_on = edge.node[axis] == grid_[axis].first || edge.node[axis] == grid_[axis].last;
    const bool vertex = !goes_on && grid_.exists(beyond) && !filling_.is_metal(beyond);
    factors.add({edge.node, edge.node}, edge.component,
                std::pow(capacitance, goes_on  ? 1
                                      : vertex ? power_at_vertex
                                               : 0.5),
                {axis});
    // No current reaches a vertex, so the faces beyond it can be made heavier, which saves the timestep.
    const Int3 face = moved(edge.node, axis, side - 1);
    if (vertex && capacitance < 1) factors.add({face, face}, magnetic(3 - axis - edge.component), 1 / capacitance);
  }

  const YeeGrid& grid_;
  const Filling& filling_;
  const Bearings& slanted_;
  const Rim& rim_;
  std::array<int, 2> axes_;
  Complex outwards_;
  double radius_ = 0;
};

}  // namespace

Fins fins_of(const YeeGrid& grid, const NodeMap<MetalMask>& metal, const Edge& edge) {
  const auto is_metal = [&](const Int3& node, int axis) { return (metal.at(node) & metal_bit(axis)) != 0; };
  Fins fins{};
  for (const int across : {0, 1}) {
    const int axis = next_axis(edge.component, across + 1);
    const std::array at_wall{edge.node[axis] == 0, edge.node[axis] == grid[axis].nodes() - 1};
    for (const int side : {0, 1}) {
      const Int3 corner = moved(edge.node, axis, side - 1);
      fins[across][side] = !at_wall[side] && is_metal(moved(edge.node, axis, 2 * side - 1), edge.component) &&
                           is_metal(corner, axis) && is_metal(moved(corner, edge.component, 1), axis);
    }
    for (const int side : {0, 1}) {
      if (at_wall[side] && conducts(grid.kind({axis, side}))) return {{{true, true}, {true, true}}};
      if (at_wall[side]) fins[across][side] = fins[across][1 - side];
    }
  }
  return fins;
}

/// A plate of thickness t holds the charge of a sheet that is wider by (t / 2 pi) (1 + ln(4 pi r / t)), out to a
/// distance r. The cells on top of it account for all of that beyond about one cell. The electric part lies in the
/// material beside the plate.
Vec2 widening_by_thickness(const YeeGrid& grid, const Filling& filling, const Box& drawn, const Int3& node, int normal,
                           double cell_across) {
  const double line = grid[normal].lines[node[normal]];
  const double thickness = drawn.to[normal] - drawn.from[normal];
  if (thickness <= grid.nudge() || thickness > grid[normal].dual(node[normal])) return {};
  const double cell = std::hypot(grid[normal].dual(node[normal]), cell_across);
  const double widening = thickness / (2 * pi) * std::log1p(3.7 * cell / thickness);
  const auto permittivity = [&](int steps) {
    Int3 beside = node;
    beside[normal] = grid[normal].clamp_cell(node[normal] + steps);
    return filling.substances.at(beside).permittivity[normal];
  };
  const double above = std::clamp((drawn.to[normal] - line) / thickness, 0.0, 1.0);
  return {widening * 2 * std::lerp(permittivity(-1), permittivity(0), above) / (permittivity(-1) + permittivity(0)),
          widening};
}

void correct_rims(const YeeGrid& grid, std::span<const Face> faces, const Bearings& slanted, Filling& filling,
                  int threads) {
  std::vector<std::vector<Rim>> of_faces(faces.size());
#pragma omp parallel for schedule(dynamic, 16) num_threads(threads)
  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (grid[faces[i].axis].holds(faces[i].at())) of_faces[i] = RimFinder(grid, filling, faces[i]).rims();
  }
  std::vector<Rim> rims;
  for (const std::vector<Rim>& some : of_faces) rims.insert(rims.end(), some.begin(), some.end());
  std::erase_if(rims, [&](const Rim& rim) { return rim.yields_at({rim.node, rim.axis}, slanted); });
  Factors factors(grid);
  for (const Rim& rim : join(std::move(rims))) Wedge(grid, filling, slanted, rim).correct(factors);
  factors.apply(filling.substances, Overlap::multiply);
}

}  // namespace fieldfare::fdtd
