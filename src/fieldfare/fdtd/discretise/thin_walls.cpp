#include "fieldfare/fdtd/discretise/thin_walls.hpp"

#include <cmath>

#include "fieldfare/fdtd/discretise/conformal.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// Of an edge, in its own lengths. A longer one would cost the timestep. One whose line passes the rim of a sheet gets
/// this too, which takes away some of the capacitance that a staircase adds there.
constexpr double longest_reach = 6;

/// At the lower (0) or upper end.
Int3 end_of(const Edge& edge, int end) {
  Int3 node = edge.node;
  node[edge.component] += end;
  return node;
}

class WallReach {
 public:
  WallReach(const YeeGrid& grid, const FaceSurvey& survey, const std::vector<CutEdge>& sealed,
            const std::vector<bool>& is_thin)
      : grid_(grid), survey_(survey), sealed_(sealed) {
    for (const CutEdge& cut : sealed) {
      for (int end = 0; end < 2 && cut.open == 0 && is_thin[cut.body]; ++end)
        nodes_.push_back({{end_of(cut.edge, end), 0}, 0, cut.body});
    }
    sort_by_rank(nodes_);
  }

  Cuts find() && {
    for (const CutEdge& node : nodes_) {
      for (int number = 0; number < 6; ++number) {
        Edge edge{node.edge.node, number / 2};
        edge.node[edge.component] -= number % 2;
        if (const double share = reach(edge, number % 2); share != 1) cuts_.edges.push_back({edge, share, node.body});
      }
    }
    sort_by_rank(cuts_.edges);
    for (const CutEdge& cut : cuts_.edges) {
      for (int number = 0; number < 4; ++number) {
        const Edge face = face_beside(cut.edge, 1 + number / 2, number % 2);
        if (survey_.exists(face)) cuts_.faces.push_back({face, 1, 0, cut.body});
      }
    }
    sort_by_rank(cuts_.faces);
    for (CutFace& face : cuts_.faces) face.open = area(face.edge);
    return std::move(cuts_);
  }

 private:
  [[nodiscard]] bool is_on_wall(const Int3& node) const { return find_cut(nodes_, {node, 0}) != nullptr; }

  /// Of an edge with that end on the staircase. It is 1 unless the other end is free, and the wall is all that it
  /// meets.
  [[nodiscard]] double reach(const Edge& edge, int end) const {
    if (!grid_.exists(edge) || is_on_wall(end_of(edge, 1 - end))) return 1;
    const YeeAxis& along = grid_[edge.component];
    const int line = end_of(edge, end)[edge.component];
    if (line <= along.first || line >= along.last) return 1;
    const double share = survey_.share_to_metal(edge, 1 - end, longest_reach);
    if (share <= 0.5 || (share < 1 && find_cut(sealed_, edge) == nullptr)) return 1;
    return std::isinf(share) && survey_.lies_in_sheet(edge) ? 1 : std::min(share, longest_reach);
  }

  /// Within the ends of its open edges, where those on the staircase have moved to the true surface.
  [[nodiscard]] double area(const Edge& face) const {
    constexpr std::array<Vec2, 5> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
    const std::array<Edge, 4> edges = edges_around(face);
    std::vector<Vec2> outline;
    for (int side = 0; side < 4; ++side) {
      const CutEdge* sealed = find_cut(sealed_, edges[side]);
      if (sealed != nullptr && sealed->open == 0) continue;
      Vec2 from = corners[side], to = corners[side + 1];
      if (const CutEdge* cut = find_cut(cuts_.edges, edges[side])) {
        const Vec2 run = cut->open * (to - from);
        if (is_on_wall(end_of(edges[side], side < 2 ? 0 : 1))) {
          from = to - run;
        } else {
          to = from + run;
        }
      }
      outline.insert(outline.end(), {from, to});
    }
    double twice = cross(outline.back(), outline.front());
    for (std::size_t i = 1; i < outline.size(); ++i) twice += cross(outline[i - 1], outline[i]);
    return twice / 2;
  }

  const YeeGrid& grid_;
  const FaceSurvey& survey_;
  const std::vector<CutEdge>& sealed_;
  std::vector<CutEdge> nodes_;  ///< Of the staircase, each as its edge along x.
  Cuts cuts_;
};

}  // namespace

Cuts reach_thin_walls(const YeeGrid& grid, const FaceSurvey& survey, const std::vector<CutEdge>& sealed,
                      const std::vector<bool>& is_thin) {
  return WallReach(grid, survey, sealed, is_thin).find();
}

}  // namespace fieldfare::fdtd
