#include "fieldfare/io/gmsh/outlines.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::io::gmsh {
namespace {

using namespace vectors;

int winding(const Loop& loop, const Vec2& point) {
  int turns = 0;
  for (Vec2 from = loop.back(); const Vec2& to : loop) {
    const double side = cross(to - from, point - from);
    if (from[1] <= point[1] && to[1] > point[1] && side > 0) ++turns;
    if (from[1] > point[1] && to[1] <= point[1] && side < 0) --turns;
    from = to;
  }
  return turns;
}

double signed_area(const Loop& loop) {
  double twice = 0;
  for (std::size_t i = 2; i < loop.size(); ++i) twice += cross(loop[i - 1] - loop[0], loop[i] - loop[0]);
  return twice / 2;
}

/// Cuts an outline wherever it meets itself, and keeps the parts that have the inside on one side only.
class Border {
 public:
  explicit Border(const Loop& outline) : outline_(outline) {
    for (const Vec2& point : outline) slack_ = std::max(slack_, 1e-8 * length(point - outline[0]));
    for (std::size_t i = 0; i < outline.size(); ++i) add_side(outline[i], outline[(i + 1) % outline.size()]);
  }

  /// The inside is on the left of each.
  std::vector<Loop> take_loops() {
    std::vector<Loop> found;
    while (!steps_.empty()) {
      std::vector<int> trail{steps_.begin()->first};
      for (auto step = steps_.begin(); step != steps_.end();) {
        const auto [from, to] = *step;
        steps_.erase(step);
        // Coming back to any corner closes a loop, so no loop touches itself.
        const auto again = std::ranges::find(trail, to);
        if (again != trail.end()) found.push_back(straightened({again, trail.end()}));
        trail.erase(again, trail.end());
        trail.push_back(to);
        step = leftmost_step(from, to, trail.size() == 1);
      }
    }
    std::erase_if(found, [](const Loop& loop) { return loop.size() < 3; });
    return found;
  }

  [[nodiscard]] Vec2 left_of(const Vec2& from, const Vec2& to) const {
    return 0.5 * (from + to) + 4 * slack_ * normalised(Vec2{from[1] - to[1], to[0] - from[0]});
  }

 private:
  using Steps = std::set<std::pair<int, int>>;

  int corner_at(const Vec2& point) {
    const auto known = std::ranges::find_if(
        corners_, [&](const Vec2& corner) { return dot(corner - point, corner - point) <= slack_ * slack_; });
    if (known != corners_.end()) return static_cast<int>(known - corners_.begin());
    corners_.push_back(point);
    return static_cast<int>(corners_.size()) - 1;
  }

  void add_side(const Vec2& from, const Vec2& to) {
    const double size = length(to - from);
    if (size <= slack_) return;
    const Vec2 along = normalised(to - from);
    std::map<double, Vec2> cuts{{0, from}, {size, to}};
    const auto cut_at = [&](const Vec2& point) {
      if (const double at = dot(point - from, along); at > 0 && at < size) cuts.emplace(at, point);
    };
    for (Vec2 a = outline_.back(); const Vec2& b : outline_) {
      const double before = cross(along, a - from), after = cross(along, b - from);
      if (std::abs(after) <= slack_) {
        cut_at(b);
      } else if (std::abs(before) > slack_ && before * after < 0) {
        cut_at(a + before / (before - after) * (b - a));
      }
      a = b;
    }
    for (int last = corner_at(from); const auto& [at, point] : cuts) {
      const int next = corner_at(point);
      if (next != last) add_step(last, next);
      last = next;
    }
  }

  void add_step(int a, int b) {
    const bool left = winding(outline_, left_of(corners_[a], corners_[b])) != 0;
    const bool right = winding(outline_, left_of(corners_[b], corners_[a])) != 0;
    if (left != right) steps_.insert(left ? std::pair{a, b} : std::pair{b, a});
  }

  Steps::iterator leftmost_step(int from, int to, bool is_done) {
    auto best = steps_.end();
    double sharpest = -4;
    const Vec2 in = corners_[to] - corners_[from];
    for (auto step = steps_.lower_bound({to, 0}); !is_done && step != steps_.end() && step->first == to; ++step) {
      const Vec2 out = corners_[step->second] - corners_[to];
      const double turn = std::atan2(cross(in, out), dot(in, out));
      if (turn > sharpest) std::tie(sharpest, best) = std::pair{turn, step};
    }
    return best;
  }

  /// Without the corners that do not turn.
  [[nodiscard]] Loop straightened(const std::vector<int>& trail) const {
    Loop loop;
    for (std::size_t i = 0; i < trail.size(); ++i) {
      const Vec2 &before = loop.empty() ? corners_[trail.back()] : loop.back(), &here = corners_[trail[i]];
      const Vec2 chord = corners_[trail[(i + 1) % trail.size()]] - before;
      if (std::abs(cross(chord, here - before)) > slack_ * length(chord)) loop.push_back(here);
    }
    return loop;
  }

  const Loop& outline_;
  double slack_ = 0;
  std::vector<Vec2> corners_;
  Steps steps_;
};

}  // namespace

std::vector<std::vector<Loop>> plain_areas(const Loop& outline) {
  Border border(outline);
  std::vector<Loop> loops = border.take_loops();
  std::ranges::stable_sort(loops, {}, signed_area);
  // The outer loops come from the smallest up, so that a hole goes to the nearest that lies around it.
  std::vector<std::vector<Loop>> areas;
  for (const Loop& loop : loops) {
    if (signed_area(loop) > 0) areas.push_back({loop});
  }
  for (const Loop& hole : loops) {
    if (signed_area(hole) > 0) break;
    const Vec2 beside = border.left_of(hole[0], hole[1]);
    const auto around = std::ranges::find_if(areas, [&](const auto& area) { return winding(area[0], beside) != 0; });
    if (around != areas.end()) around->emplace_back(hole.rbegin(), hole.rend());
  }
  return areas;
}

}  // namespace fieldfare::io::gmsh
