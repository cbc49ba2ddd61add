// A plane cuts the triangles in segments, and lines cross those. A vertex on the plane counts as below it, and a
// segment's end on a line as before it. Neighbours work out a shared end from the same two vertices in the same order,
// so their segments meet to the last bit, and no line slips between them or counts a crossing twice.
#include "fieldfare/geometry/surface.hpp"

#include <bit>
#include <tuple>

#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/pierce.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;

constexpr std::size_t leaf_size = 8;
constexpr Box no_box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

void take(Box& box, const Vec3& point) {
  for (int axis = 0; axis < 3; ++axis) {
    box.from[axis] = std::min(box.from[axis], point[axis]);
    box.to[axis] = std::max(box.to[axis], point[axis]);
  }
}

/// The place on Morton's curve, which keeps neighbours together. The coordinates run from 0 to 1.
std::uint64_t morton_code(const Vec3& point) {
  std::uint64_t code = 0;
  for (const double part : point) {
    auto bits = static_cast<std::uint64_t>(std::clamp(part, 0.0, 1.0) * 1023);
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    code = code << 1 | ((bits | bits << 2) & 0x09249249);
  }
  return code;
}

Vec3 magnitudes(const Vec3& a) { return {std::abs(a[0]), std::abs(a[1]), std::abs(a[2])}; }

bool lies_within(const Box& inner, const Box& outer) {
  return std::ranges::min(inner.from - outer.from) > 0 && std::ranges::min(outer.to - inner.to) > 0;
}

}  // namespace

Surface::Surface(Mesh mesh, const Shells& shells) : mesh_(std::move(mesh)), signs_(shells.count, 1) {
  sort_triangles(shells.of_triangle);
  build_tree();
  if (shells.count > 1) find_hollows(shells.count);
}

void Surface::sort_triangles(const std::vector<int>& shell_of) {
  Box box = no_box;
  for (const Vec3& vertex : mesh_.vertices) take(box, vertex);
  const double scale = 1 / std::ranges::max(box.to - box.from);
  std::vector<std::uint64_t> order(mesh_.triangles.size());
  for (std::size_t number = 0; number < order.size(); ++number) {
    const auto [a, b, c] = mesh_.triangles[number];
    const Vec3 centre = 1.0 / 3 * (mesh_.vertices[a] + mesh_.vertices[b] + mesh_.vertices[c]);
    order[number] = morton_code(scale * (centre - box.from)) << 32 | number;
  }
  std::sort(order.begin(), order.end());
  std::vector<Int3> sorted;
  sorted.reserve(order.size());
  for (const std::uint64_t entry : order) {
    sorted.push_back(mesh_.triangles[static_cast<std::uint32_t>(entry)]);
    shell_of_.push_back(shell_of[static_cast<std::uint32_t>(entry)]);
  }
  mesh_.triangles = std::move(sorted);

  // The vertices follow, so that a leaf finds them in the cache.
  std::vector<int> numbers(mesh_.vertices.size(), -1);
  std::vector<Vec3> vertices;
  vertices.reserve(numbers.size());
  for (Int3& corners : mesh_.triangles) {
    for (int& corner : corners) {
      if (numbers[corner] < 0) {
        numbers[corner] = static_cast<int>(vertices.size());
        vertices.push_back(mesh_.vertices[corner]);
      }
      corner = numbers[corner];
    }
  }
  mesh_.vertices = std::move(vertices);
}

void Surface::build_tree() {
  const std::size_t leaves = std::bit_ceil(divide_up(mesh_.triangles.size(), leaf_size));
  std::vector<Box> boxes(2 * leaves, no_box);
  for (std::size_t number = 0; number < mesh_.triangles.size(); ++number) {
    for (const int corner : mesh_.triangles[number]) take(boxes[leaves + number / leaf_size], mesh_.vertices[corner]);
  }
  for (std::size_t node = leaves - 1; node > 0; --node) boxes[node] = hull(boxes[2 * node], boxes[2 * node + 1]);
  const Vec3 margin = 1e-12 * (magnitudes(boxes[1].from) + magnitudes(boxes[1].to));  // For the rounding of a map.
  tree_.resize(boxes.size());
  for (std::size_t node = 1; node < boxes.size(); ++node) {
    const Box& box = boxes[node];
    if (box.from[0] <= box.to[0]) tree_[node] = {0.5 * (box.from + box.to), 0.5 * (box.to - box.from) + margin};
  }
}

template <class Enter, class Visit>
void Surface::walk(Enter enter, Visit visit) const {
  const std::size_t leaves = tree_.size() / 2;
  for (std::size_t node = 1;;) {
    if (tree_[node].half[0] >= 0 && enter(tree_[node])) {
      if (node < leaves) {
        node *= 2;
        continue;
      }
      const std::size_t first = (node - leaves) * leaf_size;
      for (std::size_t number = first; number < std::min(first + leaf_size, shell_of_.size()); ++number) visit(number);
    }
    node >>= std::countr_one(node);
    if (node++ == 0) return;
  }
}

double Surface::reach(const Vec3& way) const {
  const Vec3 spread = magnitudes(way);
  double most = -HUGE_VAL;
  walk([&](const Node& node) { return dot(node.centre, way) + dot(node.half, spread) > most; },
       [&](std::size_t triangle) {
         for (const int corner : mesh_.triangles[triangle]) most = std::max(most, dot(mesh_.vertices[corner], way));
       });
  return most;
}

template <class Visit>
void Surface::for_facets(const Affine& map, const Box& window, Visit visit) const {
  const std::array<Vec3, 3> spreads{Vec3{}, magnitudes(map.matrix[1]), magnitudes(map.matrix[2])};
  const auto place = [&](const Vec3& point, int axis) { return dot(point, map.matrix[axis]) + map.offset[axis]; };
  const auto meets = [&](const Node& node, int axis) {
    const double centre = place(node.centre, axis);
    const double half = dot(node.half, spreads[axis]);
    return centre + half >= window.from[axis] && centre - half <= window.to[axis];
  };
  walk([&](const Node& node) { return meets(node, 2) && meets(node, 1); },
       [&](std::size_t triangle) {
         const auto corner = [&](int i) -> const Vec3& { return mesh_.vertices[mesh_.triangles[triangle][i]]; };
         const Vec3 heights{place(corner(0), 2), place(corner(1), 2), place(corner(2), 2)};
         if (std::max(heights[0], std::max(heights[1], heights[2])) < window.from[2] ||
             std::min(heights[0], std::min(heights[1], heights[2])) > window.to[2])
           return;
         Facet facet{.shell = shell_of_[triangle]};
         for (int i = 0; i < 3; ++i) facet.corners[i] = {place(corner(i), 0), place(corner(i), 1), heights[i]};
         visit(facet);
       });
}

void Surface::cut(const Facet& facet, std::span<const double> ys, double z, std::vector<Crossing>& crossings) {
  std::array<Vec2, 2> ends{};
  int count = 0;
  for (int i = 0; i < 3; ++i) {
    const bool rises = facet.corners[i][2] <= z;
    const Vec3& low = facet.corners[rises ? i : next_axis(i)];
    const Vec3& high = facet.corners[rises ? next_axis(i) : i];
    if (low[2] > z || high[2] <= z) continue;
    const double share = (z - low[2]) / (high[2] - low[2]);
    ends[count++] = {low[0] + share * (high[0] - low[0]), low[1] + share * (high[1] - low[1])};
  }
  if (count == 0) return;
  if (ends[0][1] > ends[1][1]) std::swap(ends[0], ends[1]);
  for_lines(ys, ends[0][1], ends[1][1], [&](int line, double y) {
    if (y == ends[1][1]) return;
    const double share = (y - ends[0][1]) / (ends[1][1] - ends[0][1]);
    crossings.push_back({line, facet.shell, ends[0][0] + share * (ends[1][0] - ends[0][0])});
  });
}

void Surface::add_chords(const std::vector<Crossing>& crossings, double slack, Chords& chords) const {
  std::vector<std::tuple<int, double, int>> steps;  // Line, place, and the change in the count of solids.
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
    const auto [line, shell, from] = crossings[i];
    steps.emplace_back(line, from, signs_[shell]);
    steps.emplace_back(line, crossings[i + 1].at, -signs_[shell]);
  }
  if (signs_.size() > 1) std::ranges::sort(steps);
  int solids = 0;
  double entry = 0;
  for (const auto& [line, at, change] : steps) {
    if (solids == 0) entry = at;
    if (solids == 1 && change < 0) chords.push_back({line, entry - slack, at + slack});
    solids += change;
  }
}

/// A line that runs along a face, or grazes an edge or a vertex, may cross nothing. It then meets edges of the facet.
void Surface::add_touches(const Facet& facet, std::span<const double> ys, double z, double slack, Chords& chords) {
  const std::size_t first = chords.size();
  for (int i = 0; i < 3; ++i) {
    const Vec3& start = facet.corners[i];
    const Vec3 run = facet.corners[next_axis(i)] - start;
    const Interval level = common({0, 1}, within(start[2], run[2], z - slack, z + slack));
    if (level.from > level.to) continue;
    const auto reach = [&](const Interval& part, int axis) {
      const auto [low, high] = std::minmax({start[axis] + part.from * run[axis], start[axis] + part.to * run[axis]});
      return Interval{low - slack, high + slack};
    };
    for_lines(ys, reach(level, 1).from, reach(level, 1).to, [&](int line, double y) {
      const Interval near = common(level, within(start[1], run[1], y - slack, y + slack));
      if (near.from <= near.to) chords.push_back({line, reach(near, 0).from, reach(near, 0).to});
    });
  }
  // The facet is convex, so it holds all between two touches of one line.
  const std::span touches = std::span(chords).subspan(first);
  std::ranges::sort(touches, {}, [](const Chord& chord) { return std::tie(chord.line, chord.from); });
  for (std::size_t i = 1; i < touches.size(); ++i) {
    if (touches[i].line == touches[i - 1].line) touches[i].from = touches[i - 1].from;
  }
}

void Surface::scan(const Affine& map, std::span<const double> ys, double z, double slack, Chords& chords) const {
  if (ys.empty()) return;
  std::vector<Crossing> crossings;
  auto next_line = ys.begin();  // Most facets of a fine mesh lie between the same two lines as the one before.
  for_facets(map, {{0, ys.front() - slack, z - slack}, {0, ys.back() + slack, z + slack}}, [&](const Facet& facet) {
    const auto [low, high] = std::minmax({facet.corners[0][1], facet.corners[1][1], facet.corners[2][1]});
    if (next_line == ys.end() || *next_line < low - slack || (next_line != ys.begin() && next_line[-1] >= low - slack))
      next_line = std::ranges::lower_bound(ys, low - slack);
    if (next_line == ys.end() || *next_line > high + slack) return;
    cut(facet, ys, z, crossings);
    if (slack > 0) add_touches(facet, ys, z, slack, chords);
  });
  std::ranges::sort(crossings, std::less{});
  add_chords(crossings, slack, chords);
}

std::vector<int> Surface::shells_around(const Vec3& point) const {
  std::vector<Crossing> crossings;
  for_facets({}, {point, point}, [&](const Facet& facet) { cut(facet, {&point[1], 1}, point[2], crossings); });
  std::ranges::sort(crossings, std::less{});
  std::vector<int> shells;
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
    if (crossings[i].at < point[0] && point[0] < crossings[i + 1].at) shells.push_back(crossings[i].shell);
  }
  return shells;
}

/// A shell lies within another if its bounds do, and all of a spread of its vertices and triangles' centres.
void Surface::find_hollows(int shell_count) {
  constexpr std::size_t samples = 64;
  struct Shell {
    Box box = no_box;
    double volume = 0;
    std::vector<std::size_t> triangles;
    int depth = 0;
  };
  std::vector<Shell> shells(shell_count);
  const auto corner = [&](std::size_t triangle, int i) { return mesh_.vertices[mesh_.triangles[triangle][i]]; };
  for (std::size_t triangle = 0; triangle < shell_of_.size(); ++triangle) {
    Shell& shell = shells[shell_of_[triangle]];
    for (int i = 0; i < 3; ++i) take(shell.box, corner(triangle, i));
    shell.volume += dot(corner(triangle, 0), cross(corner(triangle, 1), corner(triangle, 2)));
    shell.triangles.push_back(triangle);
  }
  std::vector<std::pair<double, int>> widest_first;
  widest_first.reserve(shell_count);
  for (int number = 0; number < shell_count; ++number) {
    widest_first.emplace_back(shells[number].box.from[0] - shells[number].box.to[0], number);
  }
  std::ranges::sort(widest_first);
  widest_first_.clear();

  for (const auto& [width, number] : widest_first) {
    widest_first_.push_back(number);
    Shell& shell = shells[number];
    const Vec3 start = corner(shell.triangles[0], 0);
    std::vector<int> outer = shells_around(start);
    std::erase_if(outer, [&](int other) { return !lies_within(shell.box, shells[other].box); });
    const std::size_t stride = divide_up(shell.triangles.size(), samples);
    for (std::size_t i = 0; i < shell.triangles.size() && !outer.empty(); i += stride) {
      const std::size_t triangle = shell.triangles[i];
      const Vec3 centre = 1.0 / 3 * (corner(triangle, 0) + corner(triangle, 1) + corner(triangle, 2));
      for (const Vec3& point : {centre, corner(triangle, static_cast<int>(i % 3))}) {
        const std::vector<int> around = shells_around(point);
        std::erase_if(outer, [&](int other) { return !std::ranges::binary_search(around, other); });
      }
    }
    if (outer.empty()) continue;
    const Shell& nearest = shells[std::ranges::max(outer, {}, [&](int other) { return shells[other].depth; })];
    shell.depth = nearest.depth + 1;
    signs_[number] = shell.depth % 2 == 0 ? 1 : -1;
    if (signs_[number] < 0 && shell.volume * nearest.volume > 0) doubtful_hollows_.push_back(start);
  }
}

}  // namespace fieldfare
