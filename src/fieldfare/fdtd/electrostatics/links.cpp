#include "fieldfare/fdtd/electrostatics/links.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/electrostatics/wiring.hpp"
#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/scan.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd::statics {
namespace {

using namespace vectors;

/// Of a cell. A centre that is nearer to metal is taken to be this far, which bounds the matrix's entries.
constexpr double shortest_link = 1e-3;

/// Takes the stretch out of the pieces. A sheet on the face of a volume stays, and no sliver of a volume does.
void carve(std::vector<Piece>& pieces, double from, double to, double rounding) {
  const double margin = to - from > rounding ? rounding : -rounding;
  std::vector<Piece> kept;
  for (const Piece& piece : pieces) {
    if (piece.to - piece.from <= rounding) {
      if (piece.from < from + margin || piece.to > to - margin) kept.push_back(piece);
    } else if (margin < 0 || piece.to <= from || piece.from >= to) {
      kept.push_back(piece);
    } else {
      if (from - piece.from > rounding) kept.push_back({piece.from, from, piece.body});
      if (piece.to - to > rounding) kept.push_back({to, piece.to, piece.body});
    }
  }
  pieces = std::move(kept);
}

void paint(const Scene& scene, const Piece& piece, Profile& line) {
  const bool is_metal = scene.bodies[piece.body].is_metal;
  if (!is_metal) carve(line.metal, piece.from, piece.to, scene.rounding);
  if (!is_metal && piece.to - piece.from <= scene.rounding) return;
  std::vector<Piece>& pieces = is_metal ? line.metal : line.dielectrics;
  if (!is_metal) carve(pieces, piece.from, piece.to, scene.rounding);
  pieces.insert(std::ranges::upper_bound(pieces, piece.from, {}, &Piece::from), piece);
}

std::vector<Profile> paint_lines(const Scene& scene, const Cells& cells, int axis, int threads) {
  const int normal = next_axis(axis, 2);
  const std::vector<double>&rows = cells.centres[next_axis(axis)], &planes = cells.centres[normal];
  std::vector<Geometry> turned;
  turned.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies) turned.emplace_back(Composite{{body.geometry}, {}, axis_to_x(axis)});
  std::vector<Profile> lines(rows.size() * planes.size(), {.dielectrics = {{-infinite, infinite, 0}}});
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    for (int body = scene.bodies[0].is_metal ? 0 : 1; body < std::ssize(scene.bodies); ++body) {
      const Box& bounds = scene.bodies[body].bounds;
      if (planes[plane] < bounds.from[normal] || planes[plane] > bounds.to[normal]) continue;
      for (const Chord& chord : scan(turned[body], rows, planes[plane], scene.rounding / 100))
        paint(scene, {chord.from, chord.to, body}, lines[plane * rows.size() + chord.line]);
    }
  }
  return lines;
}

}  // namespace

Links::Links(const Model& model, const Scene& scene, const Cells& cells, int threads)
    : scene_(scene), cells_(cells), centre_(0.5 * (scene.contents.from + scene.contents.to)) {
  for (int axis = 0; axis < 3; ++axis) {
    profiles_[axis] = paint_lines(scene, cells, axis, threads);
    // A lone wall is a mirror, and the image in a conducting one cancels the leading term.
    const auto& walls = scene.walls[axis];
    if (std::ranges::count(walls, WallKind::open) == 1)
      centre_[axis] = walls[0] == WallKind::open ? scene.domain.to[axis] : scene.domain.from[axis];
    if (std::ranges::contains(walls, WallKind::pec)) ++decay_;
  }
  find_holders();
  check_conductors(model);
}

void Links::find_holders() {
  holders_.assign(cells_.total(), Body::unwired);
  for (Index first = 0; const Profile& line : profiles_[0]) {
    for (const Piece& piece : line.metal) {
      for_lines(cells_.centres[0], piece.from, piece.to,
                [&](int i, double) { holders_[first + i] = scene_.bodies[piece.body].conductor; });
    }
    first += cells_.count(0);
  }
}

void Links::check_conductors(const Model& model) const {
  for (int axis = 0; axis < 3; ++axis) {
    for (int number = 0; const Profile& line : profiles_[axis]) {
      double end = -infinite;
      int last = Body::unwired;
      for (const Piece& piece : line.metal) {
        if (piece.to < cells_.faces[axis].front() || piece.from > cells_.faces[axis].back()) continue;
        const int conductor = scene_.bodies[piece.body].conductor;
        if (conductor != last && piece.from <= end + scene_.rounding)
          refuse_short(model, scene_, conductor, last,
                       point(axis, number / rows(axis), number % rows(axis), piece.from));
        end = std::max(end, piece.to);
        last = conductor;
      }
      ++number;
    }
  }
}

Vec3 Links::point(int axis, int plane, int row, double at) const {
  return in_space({cells_.centres[next_axis(axis)][row], cells_.centres[next_axis(axis, 2)][plane]}, axis, at);
}

double Links::far_potential(const Vec3& point) const {
  double potential = 1 / std::pow(length(point - centre_), 2 * decay_ - 1);
  for (int axis = 0; axis < 3; ++axis) {
    if (std::ranges::contains(scene_.walls[axis], WallKind::pec)) potential *= point[axis] - centre_[axis];
  }
  return potential;
}

/// Robin's condition: the potential falls across the wall as `far_potential` does.
void Links::add_open_link(int axis, int side, Link link, const Profile& line, const Vec3& wall_point,
                          std::vector<Link>& links) const {
  const Vec3 way = wall_point - centre_;
  const double distance = std::abs(way[axis]);
  const bool faces_ground = scene_.walls[axis][1 - side] == WallKind::pec;
  const double slope = (2 * decay_ - 1) * distance / dot(way, way) - (faces_ground ? 1 / distance : 0);
  if (slope <= 0) return;  // A capacitor cannot be negative.
  const double permittivity = scene_.bodies[dielectric_at(line, std::midpoint(link.from, link.to))].permittivity[axis];
  link.elastance = (link.to - link.from + 1 / slope) / permittivity;
  link.is_open = true;
  links.push_back(link);
}

void Links::find(int axis, int plane, int row, std::vector<Link>& links) const {
  links.clear();
  const Profile& line = profile(axis, plane, row);
  const int across = next_axis(axis), normal = next_axis(axis, 2);
  const double area = cells_.widths[across][row] * cells_.widths[normal][plane];
  const double start = cells_.faces[axis].front(), end = cells_.faces[axis].back();
  const Station infinity = station_of(scene_.ground());
  const auto leave = [&](int side, const Link& link) {
    if (scene_.walls[axis][side] == WallKind::open && link.low != link.high && link.to >= link.from)
      add_open_link(axis, side, link, line, point(axis, plane, row, side == 0 ? start : end), links);
  };

  std::optional<Station> last;
  double reached = start;
  const auto come_to = [&](Station next, double from, double to) {
    if (!last) {
      leave(0, {infinity, next, start, from, area});
    } else if (*last != next) {
      Link link{*last, next, reached, from, area};
      for_dielectrics(line, reached, from, [&](int body, double length) {
        link.elastance += length / scene_.bodies[body].permittivity[axis];
      });
      const double least = shortest_link * cells_.size;
      if (from - reached < least && std::max(*last, next) >= 0)
        link.elastance = least / scene_.bodies[dielectric_at(line, std::midpoint(reached, from))].permittivity[axis];
      if (link.elastance > 0) links.push_back(link);
    }
    last = next;
    reached = std::max(reached, to);
  };
  auto piece = line.metal.begin();
  const auto pass_metal_before = [&](double at) {
    for (; piece != line.metal.end() && piece->from <= at; ++piece) {
      if (piece->to >= start - scene_.rounding)
        come_to(station_of(scene_.bodies[piece->body].conductor), piece->from, piece->to);
    }
  };

  const Index stride = cells_.stride(axis);
  Index cell = row * cells_.stride(across) + plane * cells_.stride(normal);
  for (const double centre : cells_.centres[axis]) {
    pass_metal_before(centre);
    come_to(station(cell), centre, centre);
    cell += stride;
  }
  pass_metal_before(end + scene_.rounding);
  leave(1, {last.value_or(infinity), infinity, reached, end, area});
}

}  // namespace fieldfare::fdtd::statics
