#include "fieldfare/fdtd/discretise/conformal.hpp"

#include <cmath>
#include <ranges>

#include "fieldfare/fdtd/discretise/face_survey.hpp"
#include "fieldfare/fdtd/discretise/thin_walls.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"

namespace fieldfare::fdtd {
namespace {

/// A cut face rings no faster than a whole one would with this share of its area.
constexpr double least_area = 2.0 / 3;
/// Shares come in steps, which bounds the number of media.
constexpr double steps = 128;

double rounded(double share) { return std::round(share * steps) / steps; }

template <class Item>
std::vector<Item> joined(const std::vector<std::vector<Item>>& lists) {
  std::vector<Item> all;
  for (const std::vector<Item>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

bool lies_on_lines(const Piece& piece, const YeeGrid& grid) {
  const auto is_on_line = [&](int axis, double place) {
    return !grid[axis].holds(place) || std::abs(grid[axis].lines[grid[axis].nearest(place)] - place) <= grid.slack();
  };
  return std::holds_alternative<Box>(*piece.geometry) && std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
           return is_on_line(axis, piece.bounds.from[axis]) && is_on_line(axis, piece.bounds.to[axis]);
         });
}

bool cuts_cells(const Remainder& conductor, const YeeGrid& grid) {
  const auto is_off = [&](const Piece& piece) { return !lies_on_lines(piece, grid); };
  return !conductor.is_line && conductor.whole.is_volume() &&
         (is_off(conductor.whole) || std::ranges::any_of(conductor.cutters, is_off));
}

class CutFinder {
 public:
  CutFinder(const Model& model, const YeeGrid& grid, const Scene& scene, const std::vector<Remainder>& conductors,
            int threads)
      : model_(model),
        grid_(grid),
        scene_(scene),
        conductors_(conductors),
        threads_(threads),
        survey_(grid, conductors, threads),
        faces_(grid[2].nodes()) {}

  Cuts find() && {
    std::vector<CutEdge> edges = survey_.crossed_edges();
    list_faces(edges);
    // Where a wall is thinner than the cells, or where a wire ends, an edge is all metal or all open.
    fixed_ = joined(for_planes([&](int k) { return survey_faces(faces_[k]); }));
    find_thin_bodies();
    sort_by_rank(fixed_);
    seal_walls();
    reach_walls();
    join_ends();
    for (CutEdge& cut : edges) cut.open = rounded(survey_.open_share(cut.edge));
    // An edge that only grazes metal with its middle is kept, or that point would short it.
    std::erase_if(edges, [&](const CutEdge& cut) {
      return cut.open == 0 || (cut.open == 1 && !survey_.has_metal_at(cut.edge, 0.5));
    });
    edges.insert(edges.begin(), fixed_.begin(), fixed_.end());
    sort_by_rank(edges);

    for_planes([&](int k) { return weigh_faces(faces_[k]); });
    lend_area(joined(for_planes([&](int k) { return ask_for_area(faces_[k]); })));
    return {std::move(edges), joined(for_planes([&](int k) { return finish_faces(faces_[k]); })), is_thin_};
  }

 private:
  struct Face : CutFace {
    double least = least_area;  ///< Of its open share. Zero if all its edges are metal.
    double asked = 0;           ///< The share of its area that neighbours ask it for.

    [[nodiscard]] double spare() const { return least > 0 ? std::max(open - least, 0.0) : 0; }
  };

  template <class Make>
  std::vector<std::invoke_result_t<Make, int>> for_planes(Make make) const {
    return make_each(grid_[2].nodes(), threads_, make);
  }

  void list_faces(const std::vector<CutEdge>& edges) {
    for (const CutEdge& cut : edges) {
      for (int number = 0; number < 4; ++number) {
        const Edge face = face_beside(cut.edge, 1 + number / 2, number % 2);
        if (survey_.exists(face)) faces_[face.node[2]].push_back({{face, 1, 0, cut.body}});
      }
    }
  }

  /// Returns the edges of the faces that a thin wall parts.
  std::vector<CutEdge> survey_faces(std::vector<Face>& faces) const {
    sort_by_rank(faces);
    std::vector<CutEdge> of_walls;
    for (Face& face : faces) {
      const FaceView view = survey_.view(face.edge);
      if (survey_.is_parted(face.edge, view)) {
        for (const Edge& edge : edges_around(face.edge)) of_walls.push_back({edge, 1, face.body});
      } else {
        face.open = view.open;
        face.wall = view.wall;
      }
    }
    return of_walls;
  }

  /// Those that part more faces than they fill a good share of. Any other is best left to its cut cells.
  void find_thin_bodies() {
    std::vector<Index> balance(scene_.bodies.size());
    for (const CutEdge& cut : fixed_) ++balance[cut.body];  // Still four for each parted face.
    for (const Face& face : std::views::join(faces_)) balance[face.body] -= face.open < 0.75 ? 4 : 0;
    for (const Index surplus : balance) is_thin_.push_back(surplus > 0);
  }

  /// Shorts each edge for which a line from centre to centre of the four cells around it meets metal. Those edges frame
  /// the faces between cells on opposite sides of the wall, so they leave no leak.
  void seal_walls() {
    if (fixed_.empty()) return;
    std::vector<MetalLines> duals;
    duals.reserve(3);
    for (int axis = 0; axis < 3; ++axis) duals.emplace_back(grid_, conductors_, axis, true, threads_);
    const auto seals = [&](const Edge& edge) {
      bool metal = survey_.has_metal_at(edge, 0.5);
      for (int number = 0; number < 4 && !metal; ++number) {
        const int axis = next_axis(edge.component, 1 + number / 2);
        const int across = next_axis(edge.component, 2 - number / 2);
        Int3 cell = edge.node;
        cell[across] = grid_[across].clamp_cell(cell[across] - number % 2);
        metal = !duals[axis].along(cell, grid_[axis].middle(cell[axis] - 1), grid_[axis].middle(cell[axis])).empty();
      }
      return metal;
    };
    for (CutEdge& cut : fixed_) cut.open = seals(cut.edge) ? 0 : 1;
    // The faces at the rim of a wall are not parted, since there is a way round it. The staircase goes on through them.
    std::vector<CutEdge> of_rims;
    for (const Face& face : std::views::join(faces_)) {
      const std::array<Edge, 4> edges = edges_around(face.edge);
      const auto is_fixed = [&](const Edge& edge) { return find_cut(fixed_, edge) != nullptr; };
      const auto count = std::ranges::count_if(edges, is_fixed);
      if (count == 0 || count == 4 || !is_thin_[face.body]) continue;
      for (const Edge& edge : edges) {
        if (!is_fixed(edge) && seals(edge)) of_rims.push_back({edge, 0, face.body});
      }
    }
    fixed_.append_range(of_rims);
    sort_by_rank(fixed_);
  }

  /// A face that thicker metal cuts keeps the area that the survey gave it.
  void reach_walls() {
    Cuts reached = reach_thin_walls(grid_, survey_, fixed_, is_thin_);
    for (CutEdge& cut : reached.edges) cut.open = rounded(cut.open);
    fixed_.insert_range(fixed_.begin(), reached.edges);
    sort_by_rank(fixed_);
    for (std::vector<Face>& faces : faces_) {
      std::erase_if(faces,
                    [&](const Face& face) { return rounded(face.open) == 1 && reached.find(face.edge) != nullptr; });
    }
    for (const CutFace& face : reached.faces) faces_[face.edge.node[2]].push_back({face});
    if (!reached.faces.empty()) std::ranges::for_each(faces_, sort_by_rank<Face>);
  }

  /// The end of a wire, port or element that is drawn on curved metal may fall on a node just outside it.
  void join_ends() {
    for (const Remainder& conductor : conductors_) {
      if (!conductor.is_line) continue;
      const auto* wire = std::get_if<Wire>(conductor.whole.geometry);
      const auto* rod = std::get_if<Cylinder>(conductor.whole.geometry);
      for (const Vec3& end :
           wire ? std::array{wire->points.front(), wire->points.back()} : std::array{rod->from, rod->to})
        join({end, end});
    }
    for (const Gap& gap : lumped_gaps(model_)) {
      for (const Box& end : gap.ends()) join(end);
    }
    sort_by_rank(fixed_);
  }

  /// Shorts the edge with the narrowest gap between the nodes and metal, unless one is shorted already.
  void join(const Box& end) {
    CutEdge narrowest{.open = 1};
    grid_.nearest(end).for_each([&](const Int3& node) {
      for (int number = 0; number < 6; ++number) {
        Edge edge{node, number / 2};
        edge.node[edge.component] -= number % 2;
        if (!grid_.exists(edge) || !survey_.has_metal_at(edge, 1 - number % 2)) continue;
        if (const double open = survey_.open_share(edge); open < narrowest.open) narrowest = {edge, open};
      }
    });
    if (rounded(narrowest.open) == 0 || rounded(narrowest.open) == 1) return;
    const Vec3 centre{(end.from[0] + end.to[0]) / 2, (end.from[1] + end.to[1]) / 2, (end.from[2] + end.to[2]) / 2};
    const double reach = 0.05 * grid_.length(narrowest.edge);  // For a place that was typed with few digits.
    for (const Remainder& conductor : conductors_) {
      const auto holds_end = [&](const Piece& piece, double slack) { return holds(*piece.geometry, centre, slack); };
      if (conductor.is_line || !holds_end(conductor.whole, reach)) continue;
      fixed_.insert(fixed_.begin(), {narrowest.edge, 0, conductor.body});
      return;
    }
  }

  [[nodiscard]] double open_share(const Edge& edge) const {
    const CutEdge* fixed = find_cut(fixed_, edge);
    return fixed != nullptr ? fixed->open : rounded(survey_.open_share(edge));
  }

  [[nodiscard]] double area(const Edge& face) const {
    const std::array<Edge, 4> edges = edges_around(face);
    return grid_.length(edges[0]) * grid_.length(edges[1]);
  }

  /// Each edge pulls on a face as its share over the square of the face's width across it.
  int weigh_faces(std::vector<Face>& faces) const {
    for (Face& face : faces) {
      const std::array<Edge, 4> edges = edges_around(face.edge);
      Vec2 pull{};
      double floor = 0;  // Flat metal that the face stands on.
      for (int side = 0; side < 4; ++side) {
        const double weight = std::pow(grid_.length(edges[side]), 2);
        const double share = open_share(edges[side]);
        pull = {pull[0] + share * weight, pull[1] + weight};
        if (share == 0 && face.wall > 0 && is_lossy(face))
          floor += survey_.open_beside(face.edge, side) * grid_.length(edges[side]);
      }
      face.least = least_area * pull[0] / pull[1];
      const bool has_wall = is_lossy(face) && face.least > 0 && face.wall > 1e-3 * grid_.length(edges[0]);
      face.wall = has_wall ? (face.wall / survey_.steepness(face.edge) + floor) / area(face.edge) : 0;
    }
    return 0;
  }

  [[nodiscard]] bool is_lossy(const Face& face) const { return !scene_.bodies[face.body].material->perfect_conductor; }

  /// A face that must count as larger than it is takes that area from its neighbours. They hold nearly the same field,
  /// so the magnetic energy stays right to first order.
  std::vector<Face> ask_for_area(const std::vector<Face>& faces) const {
    std::vector<Face> requests;
    for (const Face& face : faces) {
      if (face.open >= face.least) continue;
      const std::array<Edge, 4> edges = edges_around(face.edge);
      const std::size_t first = requests.size();
      double offered = 0;
      for (int side = 0; side < 4; ++side) {
        Face other{{face.edge}};
        other.edge.node[edges[(side + 1) % 4].component] += side == 0 || side == 3 ? -1 : 1;
        if (!survey_.exists(other.edge)) continue;
        if (const Face* known = find_cut(faces_[other.edge.node[2]], other.edge)) other = *known;
        other.asked = open_share(edges[side]) * other.spare();
        offered += other.asked * area(other.edge);
        if (other.asked > 0) requests.push_back(other);
      }
      for (Face& request : std::span(requests).subspan(first))
        request.asked *= (face.least - face.open) * area(face.edge) / offered;
    }
    return requests;
  }

  void lend_area(const std::vector<Face>& requests) {
    for (const Face& request : requests) faces_[request.edge.node[2]].push_back(request);
  }

  std::vector<CutFace> finish_faces(std::vector<Face>& faces) const {
    std::ranges::stable_sort(faces, {}, [](const Face& face) { return rank(face.edge); });
    std::vector<CutFace> finished;
    for (auto next = faces.begin(); next != faces.end();) {
      Face face = *next++;
      for (; next != faces.end() && rank(next->edge) == rank(face.edge); ++next) face.asked += next->asked;
      face.open = std::max(rounded(face.open - face.asked), std::ceil(face.least * steps) / steps);
      if (face.least > 0 && (face.open != 1 || face.wall > 0)) finished.push_back(face);
    }
    return finished;
  }

  const Model& model_;
  const YeeGrid& grid_;
  const Scene& scene_;
  const std::vector<Remainder>& conductors_;
  int threads_;
  FaceSurvey survey_;
  std::vector<std::vector<Face>> faces_;  ///< By plane.
  std::vector<CutEdge> fixed_;            ///< Edges whose shares are not those that the survey gives.
  std::vector<bool> is_thin_;             ///< Of each body.
};

}  // namespace

Cuts find_cuts(const Model& model, const YeeGrid& grid, const Scene& scene, int threads) {
  if (!model.time_domain.conventions.strict_conductors) return {};
  const std::vector<Remainder> conductors = find_remainders(scene, true);
  if (std::ranges::none_of(conductors, [&](const Remainder& conductor) { return cuts_cells(conductor, grid); }))
    return {};
  return CutFinder(model, grid, scene, conductors, threads).find();
}

void fit_curved_metal(const Model& /*model*/, const YeeGrid& /*grid*/, const Scene& scene, Filling& filling,
                      int /*threads*/, std::vector<Warning>& /*warnings*/) {
  std::vector<CutEdge> all;
  std::ranges::copy_if(scene.cuts.edges, std::back_inserter(all), [](const CutEdge& cut) { return cut.open > 0; });
  const auto edge_count = std::ssize(all);
  for (const CutFace& face : scene.cuts.faces) all.push_back({face.edge, face.open});
  std::ranges::inplace_merge(all, all.begin() + edge_count, {}, [](const CutEdge& cut) { return rank(cut.edge); });
  filling.substances.patch(all, [](Substance& substance, const CutEdge& cut) {
    const int axis = cut.edge.component % 3;
    if (is_electric(cut.edge.component)) {
      substance.permittivity[axis] /= cut.open;
      substance.conductivity[axis] /= cut.open;
    } else {
      substance.permeability[axis] *= cut.open;
      substance.magnetic_conductivity[axis] *= cut.open;
    }
  });
}

}  // namespace fieldfare::fdtd
