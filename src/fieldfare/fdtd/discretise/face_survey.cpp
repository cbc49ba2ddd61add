#include "fieldfare/fdtd/discretise/face_survey.hpp"

#include <cmath>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/scan.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// Of a side. It is far above a nudge.
constexpr double trifle = 1e-4;

/// A stretch of a face's rim, which runs from 0 to 4 with a corner at each whole number.
struct Arc {
  double from = 0;
  double to = 0;
};

/// On the unit square.
Vec2 rim_point(double place) {
  const int side = static_cast<int>(place);
  const double rest = place - side;
  return std::array<Vec2, 4>{{{rest, 0}, {1, rest}, {1 - rest, 1}, {0, 1 - rest}}}[side % 4];
}

/// The area that an arc sweeps, seen from the square's first corner.
double swept_area(const Arc& arc) {
  double twice = 0;
  for (double from = arc.from; from < arc.to;) {
    const double to = std::min(std::floor(from) + 1, arc.to);
    twice += cross(rim_point(from), rim_point(to));
    from = to;
  }
  return twice / 2;
}

/// Takes the arcs of metal in order. The last of the result may run on past 4.
std::vector<Arc> arcs_between(const std::vector<Arc>& metal) {
  std::vector<Arc> open;
  for (std::size_t i = 0; i < metal.size(); ++i) {
    const Arc arc{metal[i].to, i + 1 < metal.size() ? metal[i + 1].from : metal[0].from + 4};
    if (arc.to - arc.from > trifle) open.push_back(arc);
  }
  return open;
}

/// The side within which the arc lies, clear of both corners, or -1.
int side_that_holds(const Arc& arc) {
  const double side = std::floor(arc.from + trifle);
  return arc.from > side + trifle && arc.to < side + 1 - trifle ? static_cast<int>(side) % 4 : -1;
}

FaceView view_of(const std::vector<Arc>& open, const Vec2& size) {
  FaceView view{.open = 0, .open_arcs = static_cast<int>(open.size())};
  const auto next = [&](std::size_t i) { return i + 1 < open.size() ? open[i + 1].from : open[0].from + 4; };
  for (std::size_t i = 0; i < open.size(); ++i) {
    if (const int side = side_that_holds({open[i].to, next(i)}); side >= 0) view.pierced |= 1 << side;
    if (i < 2) view.openings[i] = rim_point((open[i].from + open[i].to) / 2);
  }
  // Metal that pierces a side reaches across the face, and cuts off each arc. Otherwise the arcs are ends of one gap.
  for (std::size_t i = 0; i < open.size(); ++i) {
    const Vec2 end = rim_point(open[i].to);
    const Vec2 start = rim_point(view.pierced != 0 ? open[i].from : next(i));
    view.open += swept_area(open[i]) + cross(end, start) / 2;
    view.wall += length(Vec2{(start[0] - end[0]) * size[0], (start[1] - end[1]) * size[1]});
  }
  return view;
}

Vec2 ends_of(const YeeGrid& grid, const Edge& edge) {
  const std::vector<double>& lines = grid[edge.component].lines;
  return {lines[edge.node[edge.component]], lines[edge.node[edge.component] + 1]};
}

double share_outside(std::span<const Chord> chords, double low, double high) {
  double inside = 0;
  for (const Chord& chord : chords) inside += std::min(chord.to, high) - std::max(chord.from, low);
  return 1 - inside / (high - low);
}

Edge moved(Edge edge, int axis, int steps) {
  edge.node[axis] += steps;
  return edge;
}

}  // namespace

std::array<Edge, 4> edges_around(const Edge& face) {
  const int p = next_axis(face.component);
  const int q = next_axis(face.component, 2);
  return {Edge{face.node, p}, moved({face.node, q}, p, 1), moved({face.node, p}, q, 1), Edge{face.node, q}};
}

Edge face_beside(const Edge& edge, int turns, int side) {
  return moved({edge.node, magnetic(next_axis(edge.component, 3 - turns))}, next_axis(edge.component, turns), side - 1);
}

FaceSurvey::FaceSurvey(const YeeGrid& grid, const std::vector<Remainder>& conductors, int threads)
    : grid_(grid), conductors_(conductors) {
  for (int axis = 0; axis < 3; ++axis) lines_.emplace_back(grid, conductors, axis, false, threads);
}

std::vector<CutEdge> FaceSurvey::crossed_edges() const {
  std::vector<CutEdge> all;
  for (const MetalLines& lines : lines_) std::ranges::copy(lines.crossed_edges(), std::back_inserter(all));
  std::ranges::sort(all, {}, [](const CutEdge& cut) { return std::pair(rank(cut.edge), ~cut.body); });
  all.erase(std::ranges::unique(all, {}, [](const CutEdge& cut) { return rank(cut.edge); }).begin(), all.end());
  return all;
}

bool FaceSurvey::exists(const Edge& face) const {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return face.node[axis] >= 0 && face.node[axis] < grid_[axis].nodes() - (is_staggered(face.component, axis) ? 1 : 0);
  });
}

double FaceSurvey::open_share(const Edge& edge) const {
  const auto [low, high] = ends_of(grid_, edge);
  return share_outside(lines_[edge.component].along(edge.node, low, high), low, high);
}

double FaceSurvey::open_beside(const Edge& face, int side) const {
  const auto [low, high] = ends_of(grid_, edges_around(face)[side]);
  return share_outside(chords_beside(face, side), low, high);
}

std::span<const Chord> FaceSurvey::chords_beside(const Edge& face, int side) const {
  const double inset = grid_.nudge() / 2;  // Keeps clear of the flat surfaces that the face stands on.
  const Edge edge = edges_around(face)[side];
  const auto [low, high] = ends_of(grid_, edge);
  const int inwards = side == 0 || side == 3 ? 1 : -1;
  return lines_[edge.component].beside(edge.node, 3 - edge.component - face.component % 3, inwards, low + inset,
                                       high - inset);
}

bool FaceSurvey::has_metal_at(const Edge& edge, double share) const {
  const YeeAxis& axis = grid_[edge.component];
  const double place = axis.lines[edge.node[edge.component]] + share * axis.cell(edge.node[edge.component]);
  return !lines_[edge.component].along(edge.node, place, place).empty();
}

bool FaceSurvey::lies_in_sheet(const Edge& edge) const {
  const Vec3 middle = grid_.centre(edge);
  const auto is_in = [&](const Piece& piece) {
    const auto reaches = [&](int axis) { return piece.reaches(axis, middle[axis], grid_.slack()); };
    return reaches(0) && reaches(1) && reaches(2) && holds(*piece.geometry, middle, grid_.slack());
  };
  return std::ranges::any_of(conductors_, [&](const Remainder& conductor) {
    return is_in(conductor.whole) && std::ranges::none_of(conductor.cutters, is_in);
  });
}

double FaceSurvey::share_to_metal(const Edge& edge, int end, double most) const {
  const Vec2 ends = ends_of(grid_, edge);
  const double start = ends[end], run = ends[1 - end] - start;
  const auto [low, high] = std::minmax({start, start + most * run});
  const std::span<const Chord> chords = lines_[edge.component].along(edge.node, low, high);
  return chords.empty() ? HUGE_VAL : ((end == 0 ? chords.front().from : chords.back().to) - start) / run;
}

FaceView FaceSurvey::view(const Edge& face) const {
  const std::array<Edge, 4> edges = edges_around(face);
  std::vector<Arc> metal;
  Vec2 size{};
  for (int side = 0; side < 4; ++side) {
    const auto& [node, axis] = edges[side];
    const double low = grid_[axis].lines[node[axis]];
    const double cell = size[side % 2] = grid_[axis].cell(node[axis]);
    const std::size_t first = metal.size();
    for (const Chord& chord : chords_beside(face, side)) {
      const double from = std::max((chord.from - low) / cell, 0.0);
      const double to = std::min((chord.to - low) / cell, 1.0);
      metal.push_back(side < 2 ? Arc{side + from, side + to} : Arc{side + 1 - to, side + 1 - from});
    }
    if (side >= 2) std::reverse(metal.begin() + first, metal.end());
  }
  return metal.empty() ? FaceView{} : view_of(arcs_between(metal), size);
}

/// A surface that only bulges through an edge leaves a way round it, on one of the edge's other faces.
bool FaceSurvey::is_parted(const Edge& face, const FaceView& seen) const {
  if (seen.open_arcs < 2) return false;
  if (seen.pierced == 0) return has_metal_between(face, seen.openings);
  const std::array<Edge, 4> edges = edges_around(face);
  return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int side) {
    return (seen.pierced >> side & 1) != 0 && std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int number) {
             const Edge other = face_beside(edges[side], 1 + number / 2, number % 2);
             return !exists(other) || view(other).open_arcs > 1;
           });
  });
}

bool FaceSurvey::has_metal_between(const Edge& face, const std::array<Vec2, 2>& places) const {
  std::array<Vec3, 2> ends{grid_.centre(face), grid_.centre(face)};
  for (int end = 0; end < 2; ++end) {
    for (int part = 0; part < 2; ++part) {
      const int axis = next_axis(face.component, 1 + part);
      // Keeps clear of the flat surfaces that the face stands on.
      ends[end][axis] += (places[end][part] - 0.5) * (grid_[axis].cell(face.node[axis]) - 8 * grid_.nudge());
    }
    for (int axis = 0; axis < 3; ++axis) ends[end][axis] = grid_[axis].inward(ends[end][axis]);
  }
  if (ends[0] == ends[1]) return false;
  const Box reach = hull({ends[0], ends[0]}, {ends[1], ends[1]});
  const auto chords_in = [&](const Piece& piece, double slack) {
    const bool is_near = piece.is_volume() && overlap(piece.bounds, reach);
    return is_near ? scan_segment(*piece.geometry, ends[0], ends[1], slack) : Chords{};
  };
  return std::ranges::any_of(conductors_, [&](const Remainder& conductor) {
    Chords rest = conductor.is_line ? Chords{} : chords_in(conductor.whole, grid_.slack());
    for (std::size_t i = 0; i < conductor.cutters.size() && !rest.empty(); ++i)
      rest = subtract(rest, chords_in(conductor.cutters[i], 2 * grid_.slack()));
    return !rest.empty();
  });
}

/// The open faces of a cell and the wall in it close up, so their areas give the wall's normal.
double FaceSurvey::steepness(const Edge& face) const {
  constexpr double least = 0.2;
  const int normal = face.component % 3;
  Vec3 wall{};
  for (const int back : {0, 1}) {
    const Int3 cell = moved(face, normal, -back).node;
    if (cell[normal] < 0 || cell[normal] + 1 >= grid_[normal].nodes()) continue;
    for (int axis = 0; axis < 3; ++axis) {
      const Edge lower{cell, magnetic(axis)};
      wall[axis] += (view(moved(lower, axis, 1)).open - view(lower).open) / grid_[axis].cell(cell[axis]);
    }
  }
  return wall == Vec3{} ? 1 : std::max(length(in_plane(wall, normal)) / length(wall), least);
}

}  // namespace fieldfare::fdtd
