#include "fieldfare/fdtd/discretise/metal_lines.hpp"

#include <cmath>

#include "fieldfare/geometry/scan.hpp"
#include "fieldfare/geometry/transform.hpp"

namespace fieldfare::fdtd {
namespace {

void append(Chords& all, const Chords& more) { all.insert(all.end(), more.begin(), more.end()); }

}  // namespace

/// A conductor in the frame in which the lines run along x, and the planes lie across z.
struct MetalLines::Turned {
  const Remainder* remainder = nullptr;
  Geometry whole;
  std::vector<Geometry> cutters;
};

MetalLines::MetalLines(const YeeGrid& grid, const std::vector<Remainder>& conductors, int axis, bool middles,
                       int threads)
    : grid_(grid), axis_(axis), line_axis_(axis == 0 ? 1 : 0), plane_axis_(axis == 2 ? 1 : 2) {
  for (const int side : {-1, 0, 1}) {
    line_places_[side + 1] = grid[line_axis_].positions(middles, side * grid.nudge());
    plane_places_[side + 1] = grid[plane_axis_].positions(middles, side * grid.nudge());
  }
  for (std::size_t line = 0; line < line_places_[0].size(); ++line)
    paired_places_.insert(paired_places_.end(), {line_places_[0][line], line_places_[2][line]});
  const auto units = Affine{}.matrix;
  const Affine frame{{units[axis_], units[line_axis_], units[plane_axis_]}};
  std::vector<Turned> turned;
  for (const Remainder& conductor : conductors) {
    if (conductor.is_line || conductor.whole.is_flat(axis)) continue;
    turned.push_back({&conductor, transformed(*conductor.whole.geometry, frame)});
    for (const Piece& cutter : conductor.cutters) turned.back().cutters.push_back(transformed(*cutter.geometry, frame));
  }
  planes_ = make_each(grid[plane_axis_].nodes(), threads, [&](int plane) { return scan_plane(turned, plane); });
}

Chords MetalLines::scan_piece(const Piece& piece, const Geometry& turned, int plane, int line_side,
                              int plane_side) const {
  const double z = plane_places_[plane_side + 1][plane];
  if (!piece.reaches(plane_axis_, z, grid_.slack())) return {};
  Chords chords = scan(turned, line_places_[line_side + 1], z, grid_.slack());
  merge(chords);
  return chords;
}

/// One pass over a body serves both sides of the lines, which halves the cost of a large mesh.
std::array<Chords, 2> MetalLines::scan_line_sides(const Turned& conductor, int plane, int plane_side) const {
  const Piece& whole = conductor.remainder->whole;
  if (whole.is_flat(line_axis_)) return {scan_piece(whole, conductor.whole, plane, 0, plane_side), {}};
  const double z = plane_places_[plane_side + 1][plane];
  std::array<Chords, 2> sides;
  if (!whole.reaches(plane_axis_, z, grid_.slack())) return sides;
  for (const Chord& chord : scan(conductor.whole, paired_places_, z, grid_.slack()))
    sides[chord.line % 2].push_back({chord.line / 2, chord.from, chord.to});
  std::ranges::for_each(sides, merge);
  return sides;
}

Chords MetalLines::carve(const Turned& conductor, Chords chords, int plane, int line_side, int plane_side) const {
  const Remainder& remainder = *conductor.remainder;
  Chords holes;
  for (std::size_t number = 0; number < conductor.cutters.size() && !chords.empty(); ++number) {
    const Piece& cutter = remainder.cutters[number];
    const bool across_lines = remainder.must_cross(cutter, line_axis_);
    const bool across_planes = remainder.must_cross(cutter, plane_axis_);
    const auto on_side = [&](int side) {
      return scan_piece(cutter, conductor.cutters[number], plane, across_lines ? side : line_side,
                        across_planes ? side : plane_side);
    };
    const Chords under = on_side(-1);
    append(holes, across_lines || across_planes ? subtract(under, subtract(under, on_side(1))) : under);
  }
  merge(holes);
  if (!holes.empty()) chords = subtract(chords, holes);

  // What touches an outer face continues straight through the absorber.
  const YeeAxis& lines = grid_[axis_];
  const double low = lines.lines[lines.first];
  const double high = lines.lines[lines.last];
  std::erase_if(chords, [&](const Chord& chord) { return chord.to < low || chord.from > high; });
  for (Chord& chord : chords) {
    if (chord.from <= low) chord.from = -HUGE_VAL;
    if (chord.to >= high) chord.to = HUGE_VAL;
  }
  return chords;
}

MetalLines::Plane MetalLines::scan_plane(const std::vector<Turned>& conductors, int number) const {
  Plane plane;
  for (const Turned& conductor : conductors) {
    const Piece& whole = conductor.remainder->whole;
    if (!whole.reaches(plane_axis_, plane_places_[1][number], 2 * grid_.nudge())) continue;
    for (int plane_side = whole.is_flat(plane_axis_) ? 0 : -1; plane_side <= 1; plane_side += 2) {
      std::array<Chords, 2> sides = scan_line_sides(conductor, number, plane_side);
      for (int line_side = whole.is_flat(line_axis_) ? 0 : -1; line_side <= 1; line_side += 2) {
        const Chords chords = carve(conductor, std::move(sides[line_side > 0]), number, line_side, plane_side);
        append(plane.whole.chords, chords);
        if (line_side != 0) append(plane.sides[0][line_side > 0].chords, chords);
        if (plane_side != 0) append(plane.sides[1][plane_side > 0].chords, chords);
        if (whole.is_volume()) note_crossings(chords, number, conductor.remainder->body, plane.crossed);
      }
    }
  }
  plane.whole.merge_and_index();
  for (auto& pair : plane.sides) std::ranges::for_each(pair, &ByLine::merge_and_index);
  const auto key = [](const CutEdge& cut) { return std::pair(rank(cut.edge), cut.body); };
  std::ranges::sort(plane.crossed, {}, key);
  plane.crossed.erase(std::ranges::unique(plane.crossed, {}, key).begin(), plane.crossed.end());
  return plane;
}

/// A flat face on a line ends its chords there, and is left out. A slanted surface through a node misses it by a nudge.
void MetalLines::note_crossings(const Chords& chords, int plane, std::uint32_t body,
                                std::vector<CutEdge>& crossed) const {
  const YeeAxis& lines = grid_[axis_];
  const double margin = 10 * grid_.slack();
  for (const Chord& chord : chords) {
    for (const double end : {chord.from, chord.to}) {
      const int cell = lines.cell_of(end);
      if (end < lines.lines[cell] + margin || end > lines.lines[cell + 1] - margin) continue;
      CutEdge& cut = crossed.emplace_back(CutEdge{{{}, axis_}, 0, body});
      cut.edge.node[axis_] = cell;
      cut.edge.node[line_axis_] = chord.line;
      cut.edge.node[plane_axis_] = plane;
    }
  }
}

void MetalLines::ByLine::merge_and_index() {
  merge(chords);
  for (std::uint32_t number = 0; number < chords.size(); ++number) starts.resize(chords[number].line + 1, number);
  starts.push_back(static_cast<std::uint32_t>(chords.size()));
}

std::span<const Chord> MetalLines::select(const ByLine& lines, const Int3& node, double low, double high) const {
  const int line = node[line_axis_];
  if (line < 0 || line + 1 >= std::ssize(lines.starts)) return {};
  const auto end = lines.chords.begin() + lines.starts[line + 1];
  const auto first = std::ranges::lower_bound(lines.chords.begin() + lines.starts[line], end, low, {}, &Chord::to);
  return {first, std::find_if(first, end, [&](const Chord& chord) { return chord.from > high; })};
}

std::span<const Chord> MetalLines::along(const Int3& node, double low, double high) const {
  return select(planes_[node[plane_axis_]].whole, node, low, high);
}

std::span<const Chord> MetalLines::beside(const Int3& node, int towards, int side, double low, double high) const {
  return select(planes_[node[plane_axis_]].sides[towards == plane_axis_][side > 0], node, low, high);
}

std::vector<CutEdge> MetalLines::crossed_edges() const {
  std::vector<CutEdge> all;
  for (const Plane& plane : planes_) all.insert(all.end(), plane.crossed.begin(), plane.crossed.end());
  return all;
}

}  // namespace fieldfare::fdtd
