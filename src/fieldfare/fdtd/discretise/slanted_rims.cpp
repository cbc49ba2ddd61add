// A staircase lengthens the path of the current that crowds at a rim, and slows a slanted strip by several per cent.
// The static field has the same complex potential whichever way the rim runs. Nodes take its real part, which is both
// the voltage and the vector potential along the rim. The centres of cells take its imaginary part, which is the same
// for the dual grid. Differences of the one give the field along an edge, and those of the other a flux through it that
// has no divergence. With their ratio as the edge's constant, the true field solves the grid's equations, as at the
// upright rims of rims.cpp.
#include "fieldfare/fdtd/discretise/slanted_rims.hpp"

#include <cmath>
#include <ranges>

#include "fieldfare/fdtd/discretise/conformal.hpp"
#include "fieldfare/fdtd/discretise/face_survey.hpp"
#include "fieldfare/fdtd/discretise/factors.hpp"
#include "fieldfare/fdtd/discretise/rim_potential.hpp"
#include "fieldfare/fdtd/discretise/rims.hpp"
#include "fieldfare/fdtd/discretise/wires.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// No straight rim needs less, but on the faces that it cuts. Where rims meet, it spares the timestep.
constexpr double least_rim_factor = 0.6;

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
  for (const Gap& gap : lumped_gaps(model)) {
    for (const Box& end : gap.ends()) boxes.push_back(grid.nearest(end));
  }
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
        thickness_(grid[normal_].lines[bearing.top] - grid[normal_].lines[line_]) {
    const Box& drawn = scene.bodies[bearing.body].drawn;
    if (thickness_ == 0) widening_ = widening_by_thickness(grid, filling, drawn, spot.node(), normal_, bearing.cell);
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
    const double field = (at(1, 0, 0) - at(-1, 0, 0)) / span(own);
    // Along the side of a plate neither may have a part.
    if (std::abs(field) * std::sqrt(bearing_.cell) < 1e-7 && is_level_with_metal(edge) && is_of_plate()) return 1;
    const bool is_cut_face = edge.component == magnetic(normal_) && is_level_with_metal(edge);
    return std::fmin(std::max(std::abs(flux / field), is_cut_face ? 0.03 : least_rim_factor),
                     is_electric(edge.component) ? 16 : 4);
  }

  [[nodiscard]] bool is_of_plate() const { return thickness_ > 0; }
  /// Whether it lies in the plane of the sheet, or from one face of the plate to the other.
  [[nodiscard]] bool is_level_with_metal(const Edge& edge) const {
    const int line = edge.node[normal_];
    return line >= line_ && line + (is_staggered(edge.component, normal_) ? 1 : 0) <= bearing_.top;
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
    const double height = grid_.centre(edge)[normal_] + offset(edge, normal_, steps[normal_]) -
                          grid_[normal_].lines[line_] - thickness_ / 2;
    const bool is_node = (steps[edge.component % 3] != 0) == is_electric(edge.component);
    if (is_node && node[normal_] >= line_ && node[normal_] <= bearing_.top)
      return potential_beside(node, outside, height);
    const Complex value = rim_potential(outside, height, thickness_);
    return is_node ? value.real() : value.imag();
  }

  /// Of a node level with the metal. Its value is free, since the rest of the field stays exact whatever it is. So it
  /// can follow the metal that the grid has, and keep far enough from the rim to bound the factors.
  [[nodiscard]] double potential_beside(const Int3& node, double outside, double height) const {
    constexpr double least_gap = 0.02;  // In cells.
    if (is_on_sheet(grid_, filling_, node, normal_)) return 0;
    return rim_potential(std::max(outside, least_gap * bearing_.cell), height, thickness_).real();
  }

  const YeeGrid& grid_;
  const Filling& filling_;
  int normal_;
  int line_;
  const Bearing& bearing_;
  double thickness_;  ///< On the grid. A foil has none, and is widened instead.
  Vec2 widening_{};
  Vec3 outwards_{};
};

class RimCorrector {
 public:
  RimCorrector(const YeeGrid& grid, const Scene& scene, const Filling& filling, const Bearings& bearings)
      : grid_(grid), scene_(scene), filling_(filling), bearings_(bearings) {}

  void correct(const Spot& spot, const Bearing& bearing, Factors& factors) const {
    const RimField field(grid_, scene_, filling_, spot, bearing);
    const int normal = spot.normal;
    const double height =
        std::sqrt(std::max(std::pow(rim_reach * bearing.cell, 2) - std::pow(bearing.outside, 2), 0.0));
    const Vec2 levels{grid_[normal].lines[spot.line] - height, grid_[normal].lines[bearing.top] + height};
    const std::array lines{last_line(spot, spot.line, levels[0]), last_line(spot, bearing.top, levels[1])};
    for (int component = 0; component < component_count; ++component) {
      Edge edge{spot.node(), component};
      if (Spot::under(edge, normal, spot.line) != spot) continue;
      for (int& k = edge.node[normal] = lines[0]; k < lines[1] + (is_staggered(component, normal) ? 0 : 1); ++k) {
        if (!grid_.exists(edge) || is_closed(edge)) continue;
        if (const double level = grid_.centre(edge)[normal]; level < levels[0] || level > levels[1]) continue;
        const double factor = final_factor(edge, spot, field);
        if (factor != 1) factors.add({edge.node, edge.node}, component, factor);
      }
    }
  }

 private:
  /// It takes the place of the cut cells on the side of a plate, and gives way to those of any other body.
  [[nodiscard]] double final_factor(const Edge& edge, const Spot& spot, const RimField& field) const {
    const bool is_level = field.is_level_with_metal(edge);
    const double of_cut = factor_of_cut(edge);
    if (of_cut != 1 && !(is_level && field.is_of_plate())) return 1;
    double least = 0;
    if (is_level && !is_staggered(edge.component, spot.normal))
      least = is_electric(edge.component) ? least_in_plane(edge, spot) : least_of_cut_face(edge, spot);
    return in_steps(std::max(field.factor(edge), least)) / of_cut;
  }

  /// This bounds the number of media.
  static double in_steps(double factor) {
    constexpr double steps = 24;  // In a doubling.
    return std::exp2(std::round(steps * std::log2(factor)) / steps);
  }

  [[nodiscard]] bool is_closed(const Edge& edge) const {
    const auto is_metal = [&](const Edge& one) { return filling_.is_metal(one); };
    return is_electric(edge.component) ? is_metal(edge) : std::ranges::all_of(edges_around(edge), is_metal);
  }

  /// What its cut cell has given the edge already.
  [[nodiscard]] double factor_of_cut(const Edge& edge) const {
    if (const CutFace* face = scene_.cuts.find(edge)) return face->open;
    const CutEdge* cut = find_cut(scene_.cuts.edges, edge);
    return cut != nullptr && cut->open > 0 ? 1 / cut->open : 1;
  }

  /// Going out from a face: the line nearest to a level, or that of other metal which shields it.
  [[nodiscard]] int last_line(const Spot& spot, int face, double level) const {
    const int last = grid_[spot.normal].nearest(level);
    Int3 node = spot.node();
    for (int& line = node[spot.normal] = face; line != last;) {
      line += last > line ? 1 : -1;
      if (is_on_sheet(grid_, filling_, node, spot.normal)) break;
    }
    return node[spot.normal];
  }

  /// An edge that runs nearly along the rim would ring fast with the sliver of a face beside it. It has little voltage,
  /// so more capacitance there does little harm.
  [[nodiscard]] double least_in_plane(const Edge& edge, const Spot& spot) const {
    constexpr double least_product = 0.23;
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

  /// A sliver of a face needs all its open edges to be corrected with it.
  [[nodiscard]] double least_of_cut_face(const Edge& face, const Spot& spot) const {
    const auto is_tame = [&](const Edge& edge) {
      return filling_.is_metal(edge) || bearings_.contains(Spot::under(edge, spot.normal, spot.line));
    };
    return std::ranges::all_of(edges_around(face), is_tame) ? 0 : least_rim_factor;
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

void SlantedRims::correct(Filling& filling, int threads) const {
  const RimCorrector corrector(grid_, scene_, filling, bearings_);
  // In order, so that neighbours find each other's rows in the cache.
  std::vector<std::pair<Spot, Bearing>> spots(std::from_range, bearings_);
  std::ranges::sort(spots, {}, [](const auto& entry) { return Spot::Hash{}(entry.first); });
  const auto batches = spots | std::views::chunk(1024);
  std::vector<Factors> of_batches(batches.size(), Factors(grid_));
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::size_t batch = 0; batch < of_batches.size(); ++batch) {
    for (const auto& [spot, bearing] : batches[batch]) corrector.correct(spot, bearing, of_batches[batch]);
  }
  Factors factors(grid_);
  for (const Factors& some : of_batches) factors.append(some);
  factors.apply(filling.substances, Overlap::replace);
}

}  // namespace fieldfare::fdtd
