#include "fieldfare/fdtd/discretise/rim_bearings.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/fdtd/discretise/remainders.hpp"
#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;
using Outline = std::vector<Vec3>;

Outline circle_of(const Cylinder& disc, int normal) {
  constexpr int sides = 256;
  Outline corners;
  if (length(in_plane(disc.to - disc.from, normal)) > 1e-6 * disc.radius) return corners;
  for (int corner = 0; corner < sides; ++corner) {
    const double angle = 2 * pi * corner / sides;
    corners.push_back(disc.from + in_space(disc.radius * Vec2{std::cos(angle), std::sin(angle)}, normal, 0));
  }
  return corners;
}

/// The closed lines along which the body may have a rim in a plane across `normal`.
std::vector<Outline> outlines_of(const Geometry& geometry, int normal) {
  std::vector<Outline> outlines;
  const auto add_corners = [&](const std::vector<Vec2>& corners, double at) {
    Outline& outline = outlines.emplace_back();
    for (const Vec2& corner : corners) outline.push_back(in_space(corner, normal, at));
  };
  const auto add_box = [&](const Box& box) {
    const Vec2 low = in_plane(box.from, normal);
    const Vec2 high = in_plane(box.to, normal);
    add_corners({low, {high[0], low[1]}, high, {low[0], high[1]}}, box.from[normal]);
  };
  const auto add_polygon = [&](const Polygon& polygon) {
    if (polygon.normal == normal) add_corners(polygon.points, polygon.at);
  };
  const auto add_composite = [&](const Composite& composite) {
    for (const auto* members : {&composite.parts, &composite.holes}) {
      for (const Geometry& member : *members) outlines.append_range(outlines_of(member, normal));
    }
    for (Outline& outline : outlines) {
      for (Vec3& corner : outline) corner = image(composite.map, corner);
    }
  };
  std::visit(Overloaded{add_box, add_polygon, add_composite,
                        [&](const Cylinder& disc) { outlines.push_back(circle_of(disc, normal)); }, [](const auto&) {}},
             geometry);
  return outlines;
}

/// A straight part of a rim, from a quarter of a cell to a whole one long.
struct RimPiece {
  Vec2 from{};
  Vec2 run{};
  Vec2 outwards{};
  double cell = 0;         ///< The largest beside it.
  bool is_narrow = false;  ///< The strip behind it or the slot before it need not hold a chain of nodes.
};

/// One conductor that lies in a plane of the grid, or between two.
class FlatSheet {
 public:
  FlatSheet(const YeeGrid& grid, const std::vector<Remainder>& conductors, const Remainder& sheet, int normal)
      : grid_(grid),
        conductors_(conductors),
        sheet_(sheet),
        normal_(normal),
        line_(grid[normal].nearest(sheet.whole.bounds.from[normal])),
        top_(grid[normal].nearest(sheet.whole.bounds.to[normal])) {}

  /// Of its slanted rims, as if there were no others.
  [[nodiscard]] Bearings bearings() {
    Bearings found;
    for_pieces(true, [&](RimPiece piece) {
      if (!measure(piece)) return;
      if (piece.is_narrow) return narrows_.push_back(piece);
      for_spots(piece, [&](const Spot& spot, const Bearing& bearing) {
        Bearing& known = found.try_emplace(spot, bearing).first->second;
        if (std::abs(bearing.outside) < std::abs(known.outside)) known = bearing;
      });
    });
    for (auto& [spot, bearing] : found) {
      const bool is_close = bearing.outside > -0.1 * bearing.cell && bearing.outside < 0.55 * bearing.cell;
      bearing.is_bare = top_ == line_ && spot.is_node() && is_close && !is_metal(place(spot.halves));
    }
    return found;
  }

  /// The spots that its upright and narrow rims keep for themselves. Call `bearings` first.
  [[nodiscard]] std::vector<Spot> claims(const Bearings& all) {
    std::vector<Spot> claimed;
    const auto claim = [&](const RimPiece& piece) {
      for_spots(piece, [&](const Spot& spot, const Bearing& own) {
        const auto other = all.find(spot);
        if (other == all.end()) return;
        const double limit = std::max(std::abs(other->second.outside), piece.is_narrow ? own.cell : 0);
        if (std::abs(own.outside) < limit - grid_.nudge()) claimed.push_back(spot);
      });
    };
    std::ranges::for_each(narrows_, claim);
    for_pieces(false, [&](RimPiece piece) {
      const auto is_near = [&](const Vec2& end) {
        return all.contains({normal_, line_, {2 * along(0).nearest(end[0]), 2 * along(1).nearest(end[1])}});
      };
      if (!(is_near(piece.from) || is_near(piece.from + piece.run)) || !measure(piece)) return;
      piece.is_narrow = false;
      claim(piece);
    });
    return claimed;
  }

 private:
  [[nodiscard]] const YeeAxis& along(int part) const { return grid_[next_axis(normal_, part + 1)]; }
  [[nodiscard]] Vec2 place(const std::array<int, 2>& halves) const {
    const auto on = [&](int part) {
      return halves[part] % 2 == 0 ? along(part).lines[halves[part] / 2] : along(part).middle(halves[part] / 2);
    };
    return {on(0), on(1)};
  }
  [[nodiscard]] Vec2 cell_at(const Vec2& point) const {
    return {along(0).cell(along(0).cell_of(point[0])), along(1).cell(along(1).cell_of(point[1]))};
  }

  /// Visits the slanted or the upright pieces of its own outline and those of its cutters.
  template <class Visit>
  void for_pieces(bool slanted, Visit visit) const {
    std::vector<Outline> outlines = outlines_of(*sheet_.whole.geometry, normal_);
    for (const Piece& cutter : sheet_.cutters) outlines.append_range(outlines_of(*cutter.geometry, normal_));
    for (const Outline& corners : outlines) {
      Vec2 from = corners.empty() ? Vec2{} : in_plane(corners.back(), normal_);
      for (const Vec3& corner : corners) {
        const Vec2 run = in_plane(corner, normal_) - from;
        const double cell = std::min(std::ranges::min(cell_at(from)), std::ranges::min(cell_at(from + run)));
        if (length(run) < cell / 4) continue;
        const bool is_slanted = std::min(std::abs(run[0]), std::abs(run[1])) > grid_.slack();
        // An upright side that short is part of a curve.
        if ((is_slanted || length(run) < 0.9 * cell) == slanted) visit_side(from, run, visit);
        from = in_plane(corner, normal_);
      }
    }
  }

  template <class Visit>
  void visit_side(const Vec2& from, const Vec2& run, Visit visit) const {
    constexpr double most_pieces = 1e5;
    for (double done = 0; done < 1 - 1e-9;) {
      const Vec2 cell = cell_at(from + done * run);
      const double cells = std::max(std::abs(run[0]) / cell[0], std::abs(run[1]) / cell[1]);
      const double share = (1 - done) / std::ceil((1 - done) * std::min(cells, most_pieces));
      visit(RimPiece{from + done * run, share * run});
      done += share;
    }
  }

  /// Fills in the rest of a piece, and returns whether it is a rim: whether it has metal on one side alone.
  [[nodiscard]] bool measure(RimPiece& piece) {
    const Vec2 middle = piece.from + 0.5 * piece.run;
    if (!along(0).holds(middle[0]) || !along(1).holds(middle[1])) return false;
    const Vec2 cell = cell_at(middle);
    const Vec2 right = normalised(Vec2{piece.run[1], -piece.run[0]});
    const double stride = std::abs(right[0]) * cell[0] + std::abs(right[1]) * cell[1];
    const bool on_right = is_metal(middle + 0.05 * stride * right);
    if (on_right == is_metal(middle - 0.05 * stride * right)) return false;
    piece.outwards = (on_right ? -1.0 : 1.0) * right;
    piece.cell = std::max({cell[0], cell[1], grid_[normal_].cell(line_ - 1), grid_[normal_].cell(top_)});
    piece.is_narrow = !is_metal(middle - stride * piece.outwards) || is_metal(middle + stride * piece.outwards);
    return top_ == line_ || is_side_of_plate(middle, 0.05 * stride * piece.outwards);
  }

  /// Whether the rim goes straight up through the plate, and no other metal lies on either face there.
  [[nodiscard]] bool is_side_of_plate(const Vec2& rim, const Vec2& step) {
    const YeeAxis& lines = grid_[normal_];
    return is_metal(rim - step, lines.lines[top_]) && !is_metal(rim + step, lines.lines[top_]) &&
           !is_metal(rim - step, lines.middle(line_ - 1)) && !is_metal(rim - step, lines.middle(top_));
  }

  template <class Visit>
  void for_spots(const RimPiece& piece, Visit visit) const {
    const double reach = rim_reach * piece.cell;
    const auto range = [&](int part) {
      const auto [low, high] = std::minmax({piece.from[part], piece.from[part] + piece.run[part]});
      return std::array{2 * along(part).nearest(low - reach), 2 * along(part).nearest(high + reach)};
    };
    const std::array ranges{range(0), range(1)};
    for (int p = ranges[0][0]; p <= ranges[0][1]; ++p) {
      for (int q = ranges[1][0]; q <= ranges[1][1]; ++q) {
        const Vec2 offset = place({p, q}) - piece.from;
        const Vec2 away = offset - std::clamp(dot(offset, piece.run) / dot(piece.run, piece.run), 0.0, 1.0) * piece.run;
        const double outside = std::copysign(length(away), dot(away, piece.outwards));
        if (std::abs(outside) > reach) continue;
        const Vec2 outwards = std::abs(outside) > grid_.nudge() ? 1 / outside * away : piece.outwards;
        visit(Spot{normal_, line_, {p, q}}, Bearing{outside, outwards, piece.cell, sheet_.body, top_});
      }
    }
  }

  [[nodiscard]] bool is_metal(const Vec2& at) { return is_metal(at, sheet_.whole.bounds.from[normal_]); }

  /// Metal goes on straight beyond the domain.
  [[nodiscard]] bool is_metal(const Vec2& at, double level) {
    if (near_.empty()) find_neighbours();
    const Vec3 point = in_space({along(0).inward(at[0]), along(1).inward(at[1])}, normal_, level);
    const auto is_in = [&](const Piece& piece) {
      const auto reaches = [&](int axis) { return piece.reaches(axis, point[axis], grid_.slack()); };
      return reaches(0) && reaches(1) && reaches(2) && holds(*piece.geometry, point, grid_.slack());
    };
    return std::ranges::any_of(near_, [&](const Remainder* conductor) {
      return is_in(conductor->whole) && std::ranges::none_of(conductor->cutters, is_in);
    });
  }

  void find_neighbours() {
    const Box& own = sheet_.whole.bounds;
    const Vec3 margin = in_space(2 * cell_range(grid_, own)[1] * Vec2{1, 1}, normal_, grid_.slack());
    near_.push_back(&sheet_);
    for (const Remainder& other : conductors_) {
      if (&other != &sheet_ && !other.is_line && overlap(other.whole.bounds, {own.from - margin, own.to + margin}))
        near_.push_back(&other);
    }
  }

  const YeeGrid& grid_;
  const std::vector<Remainder>& conductors_;
  const Remainder& sheet_;
  int normal_;
  int line_;
  int top_;
  std::vector<const Remainder*> near_;  ///< The conductors that may touch the sheet, once a rim needs them.
  std::vector<RimPiece> narrows_;
};

/// Whether the conductor lies across this axis as a sheet, or as a plate of a few cells with both faces on lines. One
/// in a wall has no rim, unless it is a sheet and the wall a magnetic one.
bool lies_across(const YeeGrid& grid, const Remainder& conductor, int axis) {
  const Piece& whole = conductor.whole;
  if (conductor.is_line || whole.is_flat(next_axis(axis)) || whole.is_flat(next_axis(axis, 2))) return false;
  const YeeAxis& lines = grid[axis];
  const auto [first, last] = grid.nearest(whole.bounds);
  const auto is_clear_line = [&](int line, double face) {
    const auto is_wall = [&](int side) { return whole.is_volume() || grid.kind({axis, side}) != WallKind::pmc; };
    return std::abs(lines.lines[line] - face) <= grid.slack() && !(line == lines.first && is_wall(0)) &&
           !(line == lines.last && is_wall(1));
  };
  if (!is_clear_line(first[axis], whole.bounds.from[axis]) || !is_clear_line(last[axis], whole.bounds.to[axis]))
    return false;
  const Vec3 sides = whole.bounds.to - whole.bounds.from;
  return whole.is_flat(axis) ||
         (last[axis] - first[axis] <= thickest_plate && 2 * sides[axis] < std::ranges::min(in_plane(sides, axis)));
}

}  // namespace

Int3 Spot::node() const {
  Int3 node{line, line, line};
  for (const int part : {0, 1}) node[next_axis(normal, part + 1)] = halves[part] / 2;
  return node;
}

Spot Spot::under(const Edge& edge, int normal, int line) {
  const auto halves = [&](int axis) { return 2 * edge.node[axis] + (is_staggered(edge.component, axis) ? 1 : 0); };
  return {normal, line, {halves(next_axis(normal)), halves(next_axis(normal, 2))}};
}

Bearings take_bearings(const YeeGrid& grid, const Scene& scene, int threads) {
  if (std::ranges::none_of(scene.bodies, is_curved, &Body::geometry)) return {};
  const std::vector<Remainder> conductors = find_remainders(scene, true);
  std::vector<FlatSheet> sheets;
  for (const Remainder& conductor : conductors) {
    for (int axis = 0; axis < 3; ++axis) {
      if (lies_across(grid, conductor, axis)) sheets.emplace_back(grid, conductors, conductor, axis);
    }
  }
  const int count = static_cast<int>(sheets.size());
  Bearings all;
  for (Bearings& some : make_each(count, threads, [&](int number) { return sheets[number].bearings(); })) {
    all.merge(some);
    for (const auto& [spot, bearing] : some) {
      if (Bearing& known = all[spot]; std::abs(bearing.outside) < std::abs(known.outside)) known = bearing;
    }
  }
  if (all.empty()) return all;
  for (const auto& claimed : make_each(count, threads, [&](int number) { return sheets[number].claims(all); })) {
    for (const Spot& spot : claimed) all.erase(spot);
  }
  return all;
}

}  // namespace fieldfare::fdtd
