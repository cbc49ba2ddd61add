// A staircase lengthens the path of the current that crowds at a rim, and slows a slanted strip by several per cent.
// At a distance s outside the rim and z off the sheet, the static field has the complex potential (s + j z)^(1/2),
// whichever way the rim runs. So each edge and face near it gets the mean of that field over its cross-section, divided
// by the mean along its length. The true field then solves the grid's equations, as at the upright rims of rims.cpp.
#include "fieldfare/fdtd/discretise/slanted_rims.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/conformal.hpp"
#include "fieldfare/fdtd/discretise/face_survey.hpp"
#include "fieldfare/fdtd/discretise/factors.hpp"
#include "fieldfare/fdtd/discretise/remainders.hpp"
#include "fieldfare/fdtd/discretise/wires.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;
using Bearing = SlantedRims::Bearing;

/// Of the corrections, in cells from the rim. Farther out the errors cancel round it.
constexpr double rim_reach = 1.5;

/// Finds the bearings round the rims of one sheet.
class RimWalker {
 public:
  RimWalker(const YeeGrid& grid, const std::vector<Remainder>& conductors, const Remainder& sheet, int normal)
      : grid_(grid), conductors_(conductors), sheet_(sheet), normal_(normal), level_(sheet.whole.bounds.from[normal]) {}

  SlantedRims::Bearings walk() && {
    add_outline(*sheet_.whole.geometry);
    for (const Piece& cutter : sheet_.cutters) add_outline(*cutter.geometry);
    for (auto& [key, bearing] : bearings_) {
      if (key[2] % 2 != 0 || key[3] % 2 != 0) continue;
      bearing.in_metal = bearing.outside <= 0 || is_metal({place(0, key[2]), place(1, key[3])});
    }
    return std::move(bearings_);
  }

 private:
  [[nodiscard]] const YeeAxis& along(int part) const { return grid_[next_axis(normal_, part + 1)]; }
  [[nodiscard]] double place(int part, int halves) const {
    return halves % 2 == 0 ? along(part).lines[halves / 2] : along(part).middle(halves / 2);
  }
  [[nodiscard]] double cell_at(const Vec2& point) const {
    return std::max(along(0).cell(along(0).cell_of(point[0])), along(1).cell(along(1).cell_of(point[1])));
  }

  void add_outline(const Geometry& geometry) {
    if (const auto* polygon = std::get_if<Polygon>(&geometry); polygon != nullptr && polygon->normal == normal_)
      add_sides(polygon->points);
    const auto* disc = std::get_if<Cylinder>(&geometry);
    if (disc == nullptr || length(in_plane(disc->to - disc->from, normal_)) > grid_.slack()) return;
    constexpr int sides = 256;
    std::vector<Vec2> corners;
    for (int corner = 0; corner < sides; ++corner) {
      const double angle = 2 * pi * corner / sides;
      corners.push_back(in_plane(disc->from, normal_) + disc->radius * Vec2{std::cos(angle), std::sin(angle)});
    }
    add_sides(corners);
  }

  /// Takes the outline in pieces of a quarter of a cell to a whole one.
  void add_sides(const std::vector<Vec2>& corners) {
    Vec2 from = corners.back();
    for (const Vec2& to : corners) {
      const Vec2 run = to - from;
      const double cells = length(run) / cell_at(from);
      if (cells < 0.25) continue;
      const bool slanted = std::min(std::abs(run[0]), std::abs(run[1])) > grid_.slack();
      const double pieces = slanted ? std::min(std::ceil(cells), 1e5) : 0;
      for (int piece = 0; piece < pieces; ++piece) add_piece(from + piece / pieces * run, 1 / pieces * run);
      from = to;
    }
  }

  [[nodiscard]] bool is_metal(const Vec2& spot) {
    if (near_.empty()) {
      near_.push_back(&sheet_);
      for (const Remainder& other : conductors_) {
        if (&other != &sheet_ && !other.is_line && overlap(other.whole.bounds, sheet_.whole.bounds))
          near_.push_back(&other);
      }
    }
    const Vec3 point = in_space(spot, normal_, level_);
    const auto holds_point = [&](const Piece& piece) {
      const auto reaches = [&](int axis) { return piece.reaches(axis, point[axis], grid_.slack()); };
      return reaches(0) && reaches(1) && reaches(2) && holds(*piece.geometry, point, grid_.slack());
    };
    return std::ranges::any_of(near_, [&](const Remainder* conductor) {
      return holds_point(conductor->whole) && std::ranges::none_of(conductor->cutters, holds_point);
    });
  }

  /// A piece counts if it has metal on one side alone. A strip too narrow for its cells keeps its staircase, which
  /// holds it together.
  void add_piece(const Vec2& from, const Vec2& run) {
    constexpr double beside = 0.05;  // Both in cells.
    constexpr double narrowest = 1.5;
    const Vec2 middle = from + 0.5 * run;
    if (!along(0).holds(middle[0]) || !along(1).holds(middle[1])) return;
    const double cell = cell_at(middle);
    Vec2 outwards = normalised(Vec2{run[1], -run[0]});
    const bool ahead = is_metal(middle + beside * cell * outwards);
    if (ahead == is_metal(middle - beside * cell * outwards)) return;
    if (ahead) outwards = -1.0 * outwards;
    if (is_metal(middle - narrowest * cell * outwards)) take_bearings(from, run, outwards, cell);
  }

  void take_bearings(const Vec2& from, const Vec2& run, const Vec2& outwards, double cell) {
    const int line = grid_[normal_].nearest(level_);
    const double largest = std::max({cell, grid_[normal_].cell(line - 1), grid_[normal_].cell(line)});
    const double reach = rim_reach * largest;
    const auto halves = [&](int part) {
      const auto [low, high] = std::minmax({from[part], from[part] + run[part]});
      return std::array{2 * along(part).nearest(low - reach), 2 * along(part).nearest(high + reach)};
    };
    const std::array range{halves(0), halves(1)};
    for (int p = range[0][0]; p <= range[0][1]; ++p) {
      for (int q = range[1][0]; q <= range[1][1]; ++q) {
        const Vec2 offset = Vec2{place(0, p), place(1, q)} - from;
        const Vec2 away = offset - std::clamp(dot(offset, run) / dot(run, run), 0.0, 1.0) * run;
        if (length(away) > reach) continue;
        const double outside = std::copysign(length(away), dot(away, outwards));
        const Bearing bearing{outside, length(away) > grid_.nudge() ? 1 / outside * away : outwards, largest};
        Bearing& known = bearings_.try_emplace({normal_, line, p, q}, bearing).first->second;
        if (std::abs(outside) < std::abs(known.outside)) known = bearing;
      }
    }
  }

  const YeeGrid& grid_;
  const std::vector<Remainder>& conductors_;
  const Remainder& sheet_;
  int normal_;
  double level_;
  std::vector<const Remainder*> near_;  ///< The conductors that may touch the sheet, once a rim needs them.
  SlantedRims::Bearings bearings_;
};

/// The normal of a conductor that is a sheet, unless it lies in a wall of metal or an absorber.
std::optional<int> normal_of_sheet(const YeeGrid& grid, const Remainder& conductor) {
  const Piece& whole = conductor.whole;
  for (int axis = 0; axis < 3 && !conductor.is_line; ++axis) {
    if (!whole.is_flat(axis) || whole.is_flat(next_axis(axis)) || whole.is_flat(next_axis(axis, 2))) continue;
    const int line = grid[axis].nearest(whole.bounds.from[axis]);
    const bool is_walled = (line == grid[axis].first && grid.kind({axis, 0}) != WallKind::pmc) ||
                           (line == grid[axis].last && grid.kind({axis, 1}) != WallKind::pmc);
    if (!is_walled && whole.reaches(axis, grid[axis].lines[line], grid.slack())) return axis;
  }
  return std::nullopt;
}

Int3 node_of(const std::array<int, 4>& key) {
  Int3 node{key[1], key[1], key[1]};
  node[next_axis(key[0])] = key[2] / 2;
  node[next_axis(key[0], 2)] = key[3] / 2;
  return node;
}

/// The nodes of ports, elements and the ends of wires.
std::vector<NodeBox> terminals(const Model& model, const YeeGrid& grid, const Scene& scene) {
  std::vector<NodeBox> boxes;
  for (const Port& port : model.ports) {
    if (port.kind == PortKind::lumped) boxes.push_back(grid.nearest(port.box));
  }
  for (const Element& element : model.elements) boxes.push_back(grid.nearest(element.box));
  for (const Body& body : scene.bodies) {
    if (!body.thin_wire) continue;
    const Wire wire = *as_wire(body.geometry);
    for (const Vec3& end : {wire.points.front(), wire.points.back()}) boxes.push_back(grid.nearest({end, end}));
  }
  return boxes;
}

/// The mean slope of the potential over a segment or a parallelogram of s + j z.
Complex mean_slope(Complex start, Complex side, Complex other_side = 0) {
  if (other_side == 0.0) return (std::sqrt(start + side) - std::sqrt(start)) / side;
  const auto integral = [](Complex at) { return at * std::sqrt(at) / 1.5; };
  return (integral(start + side + other_side) - integral(start + side) - integral(start + other_side) +
          integral(start)) /
         (side * other_side);
}

/// The factor on the constants of an edge or a face beside the sheet on the given line.
double singular_factor(const YeeGrid& grid, const Edge& edge, int normal, int line, const Bearing& bearing) {
  constexpr double least_slant = 1e-3;
  const int own = edge.component % 3;
  // Where its cell begins along each axis, and how far it goes, in s + j z. The field below mirrors that above.
  std::array<Complex, 3> starts{};
  std::array<Complex, 3> sides{};
  for (int axis = 0; axis < 3; ++axis) {
    const YeeAxis& lines = grid[axis];
    const int i = edge.node[axis];
    const Vec2 halves{lines.cell(is_staggered(edge.component, axis) ? i : i - 1) / 2, lines.cell(i) / 2};
    if (axis == normal) {
      const double height = grid.centre(edge)[axis] - lines.lines[line];
      const double start = height == 0 ? 0 : std::max(std::abs(height) - halves[height > 0 ? 0 : 1], 0.0);
      starts[axis] = {0, start - std::abs(height)};
      sides[axis] = {0, (halves[0] + halves[1]) / (height == 0 ? 2 : 1)};
    } else {
      const double part = bearing.outwards[axis == next_axis(normal) ? 0 : 1];
      const double slant = std::copysign(std::max(std::abs(part), least_slant), part);
      starts[axis] = -slant * halves[0];
      sides[axis] = slant * (halves[0] + halves[1]);
    }
  }
  const Complex centre{bearing.outside, std::abs(grid.centre(edge)[normal] - grid[normal].lines[line])};
  const int p = next_axis(own);
  const int q = next_axis(own, 2);
  const auto above = [](Complex at) { return Complex{at.real(), std::max(at.imag(), 1e-30)}; };
  const Complex across = mean_slope(above(centre + starts[p] + starts[q]), sides[p], sides[q]);
  const Complex along = mean_slope(above(centre + starts[own]), sides[own]);
  const bool is_real = (own == normal) != is_electric(edge.component);
  return is_real ? across.real() / along.real() : across.imag() / along.imag();
}

/// The limits spare the timestep, and the steps bound the number of media.
double limited(double factor) {
  constexpr double steps = 24;  // In a doubling.
  constexpr Vec2 range{0.5, 2};
  return std::exp2(std::round(steps * std::log2(std::fmin(std::max(std::abs(factor), range[0]), range[1]))) / steps);
}

}  // namespace

SlantedRims::SlantedRims(const Model& model, const YeeGrid& grid, const Scene& scene, int threads) : grid_(grid) {
  if (!model.time_domain.conventions.strict_conductors) return;
  if (std::ranges::none_of(scene.bodies, is_curved, &Body::geometry)) return;
  const std::vector<Remainder> conductors = find_remainders(scene, true);
  std::vector<Bearings> of_sheets = make_each(static_cast<int>(conductors.size()), threads, [&](int number) {
    const std::optional<int> normal = normal_of_sheet(grid, conductors[number]);
    return normal ? RimWalker(grid, conductors, conductors[number], *normal).walk() : Bearings{};
  });
  for (Bearings& some : of_sheets) {
    bearings_.merge(some);
    for (const auto& [key, bearing] : some) {
      Bearing& known = bearings_[key];
      const bool in_metal = known.in_metal || bearing.in_metal;
      if (std::abs(bearing.outside) < std::abs(known.outside)) known = bearing;
      known.in_metal = in_metal;
    }
  }
  // What is drawn on a rim may fall on a node just outside it, and needs the staircase to reach the sheet.
  for (const NodeBox& box : bearings_.empty() ? std::vector<NodeBox>{} : terminals(model, grid, scene)) {
    box.for_each([&](const Int3& node) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto found = bearings_.find({axis, node[axis], 2 * node[next_axis(axis)], 2 * node[next_axis(axis, 2)]});
        if (found != bearings_.end()) found->second.in_metal = true;
      }
    });
  }
}

void SlantedRims::open_edges(Cuts& cuts) const {
  constexpr double trifle = 0.02;  // Of a cell.
  const auto before = std::ssize(cuts.edges);
  for (const auto& [key, bearing] : bearings_) {
    if (key[2] % 2 != 0 || key[3] % 2 != 0 || bearing.in_metal || bearing.outside < trifle * bearing.cell) continue;
    for (int way = 0; way < 4; ++way) {
      Edge edge{node_of(key), next_axis(key[0], 1 + way / 2)};
      edge.node[edge.component] -= way % 2;
      if (grid_.exists(edge)) cuts.edges.push_back({edge, 1});
    }
  }
  if (std::ssize(cuts.edges) > before) sort_by_rank(cuts.edges);
}

void SlantedRims::correct(Filling& filling) const {
  Factors factors(grid_);
  for (const auto& [key, bearing] : bearings_) {
    const auto [normal, line, p, q] = key;
    const double level = grid_[normal].lines[line];
    const double height =
        std::sqrt(std::max(std::pow(rim_reach * bearing.cell, 2) - std::pow(bearing.outside, 2), 0.0));
    for (int component = 0; component < component_count; ++component) {
      if (is_staggered(component, next_axis(normal)) != (p % 2 == 1)) continue;
      if (is_staggered(component, next_axis(normal, 2)) != (q % 2 == 1)) continue;
      Edge edge{node_of(key), component};
      const int last = grid_[normal].nearest(level + height);
      for (int& k = edge.node[normal] = std::max(grid_[normal].nearest(level - height) - 1, 0); k <= last; ++k) {
        if (!grid_.exists(edge) || std::abs(grid_.centre(edge)[normal] - level) > height) continue;
        const auto is_metal = [&](const Edge& one) { return filling.is_metal(one); };
        if (is_electric(component) ? is_metal(edge) : std::ranges::all_of(edges_around(edge), is_metal)) continue;
        const double factor = limited(singular_factor(grid_, edge, normal, line, bearing));
        if (factor != 1) factors.add({edge.node, edge.node}, component, factor);
      }
    }
  }
  factors.apply(filling.substances, Overlap::replace);
}

}  // namespace fieldfare::fdtd
