// A staircase lengthens the path of the current that crowds at a rim, and slows a slanted strip by several per cent.
// At a distance s outside the rim and z off the sheet, the static field has the complex potential (s + j z)^(1/2),
// whichever way the rim runs. Nodes take its real part, which is both the voltage and the vector potential along the
// rim, and the centres of cells its imaginary part, which is the same for the dual grid. Differences of the one give
// the field along an edge, and those of the other a flux through it that has no divergence. With their ratio as the
// edge's constant, the true field solves the grid's equations, as at the upright rims of rims.cpp.
#include "fieldfare/fdtd/discretise/slanted_rims.hpp"

#include <cmath>

#include "fieldfare/fdtd/discretise/conformal.hpp"
#include "fieldfare/fdtd/discretise/face_survey.hpp"
#include "fieldfare/fdtd/discretise/factors.hpp"
#include "fieldfare/fdtd/discretise/rims.hpp"
#include "fieldfare/fdtd/discretise/wires.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// The four edges that meet at a node within a plane.
std::array<Edge, 4> edges_at(const Int3& node, int normal) {
  std::array<Edge, 4> edges{};
  for (int way = 0; way < 4; ++way) {
    edges[way] = {node, next_axis(normal, 1 + way / 2)};
    edges[way].node[edges[way].component] -= way % 2;
  }
  return edges;
}

/// Whether metal reaches the node within the plane.
bool is_on_sheet(const YeeGrid& grid, const Filling& filling, const Int3& node, int normal) {
  return std::ranges::any_of(edges_at(node, normal),
                             [&](const Edge& edge) { return grid.exists(edge) && filling.is_metal(edge); });
}

/// The nodes of the ends of ports, elements and wires.
std::vector<NodeBox> terminals(const Model& model, const YeeGrid& grid, const Scene& scene) {
  std::vector<NodeBox> boxes;
  const auto add_ends = [&](const auto& part) {
    for (const Vec3& corner : {part.box.from, part.box.to}) {
      Box end = part.box;
      end.from[part.direction.axis] = end.to[part.direction.axis] = corner[part.direction.axis];
      boxes.push_back(grid.nearest(end));
    }
  };
  for (const Port& port : model.ports) {
    if (port.kind == PortKind::lumped) add_ends(port);
  }
  std::ranges::for_each(model.elements, add_ends);
  for (const Body& body : scene.bodies) {
    if (!body.thin_wire) continue;
    const Wire wire = *as_wire(body.geometry);
    for (const Vec3& end : {wire.points.front(), wire.points.back()}) boxes.push_back(grid.nearest({end, end}));
  }
  return boxes;
}

/// The static field of a straight rim, as the edges and faces above and below one spot see it.
class RimField {
 public:
  RimField(const YeeGrid& grid, const Scene& scene, const Filling& filling, const Spot& spot, const Bearing& bearing)
      : grid_(grid),
        filling_(filling),
        normal_(spot.normal),
        line_(spot.line),
        bearing_(bearing),
        widening_(widening_by_thickness(grid, filling, scene.bodies[bearing.body].drawn, spot.node(), spot.normal,
                                        bearing.cell)) {
    constexpr double least_slant = 1e-3;  // Keeps the ratio of two fields that both vanish along the rim.
    for (const int part : {0, 1}) {
      const double slant = bearing.outwards[part];
      outwards_[next_axis(normal_, part + 1)] = std::copysign(std::max(std::abs(slant), least_slant), slant);
    }
  }

  /// The flux through the edge's cross-section over the field along it, within limits that spare the timestep.
  [[nodiscard]] double factor(const Edge& edge) const {
    const int own = edge.component % 3;
    const int p = next_axis(own);
    const int q = next_axis(own, 2);
    const auto at = [&](int along, int along_p, int along_q) {
      Int3 steps{};
      steps[own] = along;
      steps[p] = along_p;
      steps[q] = along_q;
      return potential(edge, steps);
    };
    const auto span = [&](int axis) { return offset(edge, axis, 1) - offset(edge, axis, -1); };
    const std::array corners{at(0, -1, -1), at(0, 1, -1), at(0, -1, 1), at(0, 1, 1)};
    Vec3 slopes{};
    slopes[p] = (corners[1] - corners[0] + corners[3] - corners[2]) / (2 * span(p));
    slopes[q] = (corners[2] - corners[0] + corners[3] - corners[1]) / (2 * span(q));
    const double flux = own == normal_ ? dot(outwards_, slopes) : outwards_[own] * slopes[normal_];
    const double ratio = std::abs(flux * span(own) / (at(1, 0, 0) - at(-1, 0, 0)));
    const bool is_cut_face = edge.component == magnetic(normal_) && edge.node[normal_] == line_;
    return std::fmin(std::max(ratio, is_cut_face ? 0.03 : 0.4), is_electric(edge.component) ? 16 : 4);
  }

 private:
  /// From the centre of the edge to the next line or middle of a cell, one step of -1 or 1 away.
  [[nodiscard]] double offset(const Edge& edge, int axis, int step) const {
    const bool is_behind = step < 0 && !is_staggered(edge.component, axis);
    return step * grid_[axis].cell(edge.node[axis] - (is_behind ? 1 : 0)) / 2;
  }

  /// The steps lead from the centre of the edge to a node, or to the centre of a cell.
  [[nodiscard]] double potential(const Edge& edge, const Int3& steps) const {
    Int3 node = edge.node;
    double outside = bearing_.outside - widening_[is_electric(edge.component) ? 0 : 1];
    for (int axis = 0; axis < 3; ++axis) {
      outside += outwards_[axis] * offset(edge, axis, steps[axis]);
      node[axis] += steps[axis] > 0 ? 1 : 0;
    }
    const double height =
        grid_.centre(edge)[normal_] + offset(edge, normal_, steps[normal_]) - grid_[normal_].lines[line_];
    const bool is_node = (steps[edge.component % 3] != 0) == is_electric(edge.component);
    if (is_node && node[normal_] == line_) return potential_in_plane(node, outside);
    const double radius = std::sqrt(outside * outside + height * height);
    return is_node ? std::sqrt((radius + outside) / 2) : std::copysign(std::sqrt((radius - outside) / 2), height);
  }

  /// Any values that rise outwards keep the rest of the field exact. A straight rise over the first cell makes the
  /// mildest factors.
  [[nodiscard]] double potential_in_plane(const Int3& node, double outside) const {
    if (is_on_sheet(grid_, filling_, node, normal_)) return 0;
    const double cells = std::max(outside / bearing_.cell, 0.1);
    return std::min(cells, std::sqrt(cells)) * std::sqrt(bearing_.cell);
  }

  const YeeGrid& grid_;
  const Filling& filling_;
  int normal_;
  int line_;
  const Bearing& bearing_;
  Vec2 widening_;
  Vec3 outwards_{};
};

class RimCorrector {
 public:
  RimCorrector(const YeeGrid& grid, const Scene& scene, const Filling& filling, const Bearings& bearings)
      : grid_(grid), scene_(scene), filling_(filling), bearings_(bearings) {}

  void correct(const Spot& spot, const Bearing& bearing, Factors& factors) const {
    const RimField field(grid_, scene_, filling_, spot, bearing);
    const int normal = spot.normal;
    const double level = grid_[normal].lines[spot.line];
    const double height =
        std::sqrt(std::max(std::pow(rim_reach * bearing.cell, 2) - std::pow(bearing.outside, 2), 0.0));
    const std::array lines{last_line(spot, level - height), last_line(spot, level + height)};
    for (int component = 0; component < component_count; ++component) {
      Edge edge{spot.node(), component};
      if (Spot::under(edge, normal, spot.line) != spot) continue;
      for (int& k = edge.node[normal] = lines[0]; k < lines[1] + (is_staggered(component, normal) ? 0 : 1); ++k) {
        if (!grid_.exists(edge) || std::abs(grid_.centre(edge)[normal] - level) > height || is_closed(edge)) continue;
        const bool is_in_plane = k == spot.line && is_electric(component) && component != normal;
        const double factor = in_steps(std::max(field.factor(edge), is_in_plane ? least_in_plane(edge, spot) : 0));
        if (factor != 1) factors.add({edge.node, edge.node}, component, factor);
      }
    }
  }

 private:
  /// This bounds the number of media.
  static double in_steps(double factor) {
    constexpr double steps = 24;  // In a doubling.
    return std::exp2(std::round(steps * std::log2(factor)) / steps);
  }

  [[nodiscard]] bool is_closed(const Edge& edge) const {
    const auto is_metal = [&](const Edge& one) { return filling_.is_metal(one); };
    return is_electric(edge.component) ? is_metal(edge) : std::ranges::all_of(edges_around(edge), is_metal);
  }

  /// The line nearest to a level, or that of other metal which shields it from the spot.
  [[nodiscard]] int last_line(const Spot& spot, double level) const {
    const int last = grid_[spot.normal].nearest(level);
    Int3 node = spot.node();
    for (int& line = node[spot.normal]; line != last;) {
      line += last > line ? 1 : -1;
      if (is_on_sheet(grid_, filling_, node, spot.normal)) break;
    }
    return node[spot.normal];
  }

  /// An edge that runs nearly along the rim would ring fast with the sliver of a face beside it. It has little voltage,
  /// so more capacitance there does little harm.
  [[nodiscard]] double least_in_plane(const Edge& edge, const Spot& spot) const {
    constexpr double least_product = 0.27;
    double least = 0;
    for (const int side : {0, 1}) {
      const Edge face = face_beside(edge, next_axis(edge.component) == spot.normal ? 2 : 1, side);
      if (!grid_.exists(face)) continue;
      const auto found = bearings_.find(Spot::under(face, spot.normal, spot.line));
      if (found == bearings_.end()) continue;
      least =
          std::max(least, least_product / RimField(grid_, scene_, filling_, found->first, found->second).factor(face));
    }
    return least;
  }

  const YeeGrid& grid_;
  const Scene& scene_;
  const Filling& filling_;
  const Bearings& bearings_;
};

}  // namespace

SlantedRims::SlantedRims(const Model& model, const YeeGrid& grid, const Scene& scene, int threads)
    : grid_(grid), scene_(scene) {
  if (model.time_domain.conventions.strict_conductors) bearings_ = take_bearings(grid, scene, threads);
  if (bearings_.empty()) return;
  // What is drawn on a rim may fall on a node just outside it, and needs the staircase to reach the sheet.
  for (const NodeBox& box : terminals(model, grid, scene)) {
    box.for_each([&](const Int3& node) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto found = bearings_.find(Spot::under({node, electric(axis)}, axis, node[axis]));
        if (found != bearings_.end()) found->second.is_bare = false;
      }
    });
  }
}

void SlantedRims::open_edges(Cuts& cuts) const {
  for (const auto& [spot, bearing] : bearings_) {
    for (const Edge& edge : edges_at(spot.node(), spot.normal)) {
      if (bearing.is_bare && grid_.exists(edge)) cuts.edges.push_back({edge, 1});
    }
  }
  if (!bearings_.empty()) sort_by_rank(cuts.edges);
}

void SlantedRims::correct(Filling& filling) const {
  const RimCorrector corrector(grid_, scene_, filling, bearings_);
  Factors factors(grid_);
  for (const auto& [spot, bearing] : bearings_) corrector.correct(spot, bearing, factors);
  factors.apply(filling.substances, Overlap::replace);
}

}  // namespace fieldfare::fdtd
