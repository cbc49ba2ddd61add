#include "fieldfare/geometry/cover.hpp"

#include <algorithm>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/scan.hpp"
#include "fieldfare/geometry/ties.hpp"

namespace fieldfare {
namespace {

Cover sample(const Region& region, std::span<const double> xs, std::span<const double> ys, double z) {
  std::vector<Stretch> stretches;
  for (int line = 0; line < std::ssize(ys); ++line) {
    for (int i = 0; i < std::ssize(xs); ++i) {
      const Vec3 point{xs[i], ys[line], z};
      if (overlap(region.bounds, {point, point}) && region.holds(point)) stretches.push_back({line, i, i + 1});
    }
  }
  return unite(std::move(stretches));
}

}  // namespace

Cover cover(const Geometry& geometry, std::span<const double> xs, std::span<const double> ys, double z, double slack) {
  if (const auto* region = std::get_if<Region>(&geometry)) return sample(*region, xs, ys, z);
  const std::vector<Chord> chords = scan(geometry, ys, z, slack);
  std::vector<Stretch> stretches;
  stretches.reserve(chords.size());
  const Chord* searched = nullptr;  // Most chords repeat the one before.
  int begin = 0;
  int end = 0;
  for (const Chord& chord : chords) {
    if (searched == nullptr || chord.from != searched->from || chord.to != searched->to) {
      begin = static_cast<int>(std::ranges::lower_bound(xs, chord.from) - xs.begin());
      end = static_cast<int>(std::ranges::upper_bound(xs, chord.to) - xs.begin());
      searched = &chord;
    }
    if (begin < end) stretches.push_back({chord.line, begin, end});
  }
  const auto* polygon = std::get_if<Polygon>(&geometry);
  if (polygon == nullptr || polygon->drawn_unit == 0 || stretches.empty()) return unite(std::move(stretches));
  return subtract(unite(std::move(stretches)), ties_outside(*polygon, xs, ys, z, slack));
}

bool holds(const Geometry& geometry, const Vec3& point, double slack) {
  return !cover(geometry, {&point[0], 1}, {&point[1], 1}, point[2], slack).empty();
}

Cover unite(std::vector<Stretch> stretches) {
  if (!std::ranges::is_sorted(stretches)) std::ranges::sort(stretches);
  std::size_t count = 0;
  for (const Stretch& stretch : stretches) {
    if (count > 0 && stretches[count - 1].line == stretch.line && stretches[count - 1].end >= stretch.begin) {
      stretches[count - 1].end = std::max(stretches[count - 1].end, stretch.end);
    } else {
      stretches[count++] = stretch;
    }
  }
  stretches.resize(count);
  return stretches;
}

Cover subtract(const Cover& kept, const Cover& removed) {
  Cover rest;
  auto hole = removed.begin();
  for (Stretch stretch : kept) {
    while (hole != removed.end() && std::pair(hole->line, hole->end) <= std::pair(stretch.line, stretch.begin)) ++hole;
    for (auto next = hole; next != removed.end() && next->line == stretch.line && next->begin < stretch.end; ++next) {
      if (next->begin > stretch.begin) rest.push_back({stretch.line, stretch.begin, next->begin});
      stretch.begin = next->end;
    }
    if (stretch.begin < stretch.end) rest.push_back(stretch);
  }
  return rest;
}

Cover intersect(const Cover& a, const Cover& b) { return subtract(a, subtract(a, b)); }

}  // namespace fieldfare
