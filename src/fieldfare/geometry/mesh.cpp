#include "fieldfare/geometry/mesh.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <span>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;
using Link = std::array<int, 2>;

std::uint64_t hash(const Vec3& point) {
  std::uint64_t sum = 0;
  for (const double part : point) {
    sum = (sum ^ std::bit_cast<std::uint64_t>(part + 0.0)) * 0x9e3779b97f4a7c15;  // Adding 0 makes -0 into 0.
    sum ^= sum >> 32;
  }
  return sum;
}

/// Joins the triangles that share an edge, and returns the edges that are left without a partner.
/// Where more than two meet, they pair off in the order of the file, which keeps apart bodies that touch.
std::vector<Link> pair_edges(const Mesh& mesh, Partition& shells) {
  const auto for_edges = [&](auto visit) {
    for (int number = 0; number < std::ssize(mesh.triangles); ++number) {
      const Int3& corners = mesh.triangles[number];
      for (int i = 0; i < 3; ++i) {
        visit(std::min(corners[i], corners[next_axis(i)]), std::max(corners[i], corners[next_axis(i)]), number);
      }
    }
  };
  std::vector<std::size_t> ends(mesh.vertices.size() + 1);
  for_edges([&](int low, int, int) { ++ends[low + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::pair<int, int>> uses(ends.back());  // The higher vertex and the triangle, by the lower vertex.
  for_edges([&](int low, int high, int triangle) { uses[ends[low]++] = {high, triangle}; });

  std::vector<Link> open;
  for (int low = 0; low < std::ssize(mesh.vertices); ++low) {
    const std::span fan(uses.data() + (low > 0 ? ends[low - 1] : 0), uses.data() + ends[low]);
    std::ranges::sort(fan);
    for (std::size_t i = 0; i < fan.size(); ++i) {
      if (i + 1 < fan.size() && fan[i].first == fan[i + 1].first) {
        shells.join(fan[i].second, fan[i + 1].second);
        ++i;
      } else {
        open.push_back({low, fan[i].first});
      }
    }
  }
  return open;
}

/// Moves together those ends of open edges that differ by rounding alone.
void close_seams(Mesh& mesh, const std::vector<Link>& open, double tolerance) {
  // Sorting along a crooked direction keeps the vertices of a flat seam apart.
  const Vec3 way = normalised(Vec3{1, 1.618, 2.718});
  std::vector<std::pair<double, int>> ends;
  for (const Link& edge : open) {
    for (const int vertex : edge) ends.emplace_back(dot(mesh.vertices[vertex], way), vertex);
  }
  std::ranges::sort(ends);
  for (std::size_t i = 1; i < ends.size(); ++i) {
    Vec3& point = mesh.vertices[ends[i].second];
    for (Index j = static_cast<Index>(i) - 1; j >= 0 && ends[i].first - ends[j].first <= tolerance; --j) {
      if (length(point - mesh.vertices[ends[j].second]) > tolerance) continue;
      point = mesh.vertices[ends[j].second];
      break;
    }
  }
  weld(mesh);
}

/// Fills each rim that encloses no area with a fan of slivers, and describes the others.
std::vector<Opening> fill_cracks(Mesh& mesh, const std::vector<Link>& open, double tolerance) {
  Partition joined(mesh.vertices.size());
  for (const auto& [from, to] : open) joined.join(from, to);
  std::map<int, std::vector<Link>> rims;
  for (const Link& edge : open) rims[joined.root(edge[0])].push_back(edge);

  std::vector<Opening> openings;
  for (const auto& [hub, rim] : rims) {
    // The rim is a crack if each edge lies along others, so that the middle of each lies on another.
    const auto is_doubled = [&](const Link& edge) {
      const Vec3 middle = 0.5 * (mesh.vertices[edge[0]] + mesh.vertices[edge[1]]);
      return std::ranges::any_of(rim, [&](const Link& other) {
        const Vec3 run = mesh.vertices[other[1]] - mesh.vertices[other[0]];
        const Vec3 offset = middle - mesh.vertices[other[0]];
        const double share = std::clamp(dot(offset, run) / dot(run, run), 0.0, 1.0);
        return other != edge && length(offset - share * run) <= tolerance;
      });
    };
    if (std::ranges::all_of(rim, is_doubled)) {
      for (const auto& [from, to] : rim) {
        if (from != hub) mesh.triangles.push_back({hub, from, to});
      }
      continue;
    }
    Box box{mesh.vertices[hub], mesh.vertices[hub]};
    for (const Link& edge : rim) {
      for (const int vertex : edge) box = hull(box, {mesh.vertices[vertex], mesh.vertices[vertex]});
    }
    openings.push_back({0.5 * (box.from + box.to), std::ranges::max(box.to - box.from), static_cast<int>(rim.size())});
  }
  std::ranges::stable_sort(openings, std::greater{}, &Opening::width);
  return openings;
}

}  // namespace

Partition::Partition(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

int Partition::root(int member) {
  while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
  return member;
}

void Partition::join(int one, int other) {
  one = root(one);
  other = root(other);
  parents_[std::max(one, other)] = std::min(one, other);
}

void weld(Mesh& mesh) {
  std::vector<Vec3> distinct;
  std::vector<int> table(std::bit_ceil(mesh.vertices.size() + 1), -1);
  const auto number_of = [&](const Vec3& point) {
    std::size_t slot = hash(point) & (table.size() - 1);
    while (table[slot] >= 0 && distinct[table[slot]] != point) slot = (slot + 1) & (table.size() - 1);
    if (table[slot] < 0) {
      table[slot] = static_cast<int>(distinct.size());
      distinct.push_back(point);
    }
    return table[slot];
  };
  std::erase_if(mesh.triangles, [&](const Int3& corners) {
    const auto at = [&](int corner) -> const Vec3& { return mesh.vertices[corners[corner]]; };
    return at(0) == at(1) || at(1) == at(2) || at(2) == at(0);
  });
  for (Int3& corners : mesh.triangles) {
    for (int& corner : corners) corner = number_of(mesh.vertices[corner]);
  }
  mesh.vertices = std::move(distinct);
}

Shells find_shells(Mesh& mesh) {
  Shells shells;
  Partition joined(0);
  const auto open_edges = [&] {
    joined = Partition(mesh.triangles.size());
    return pair_edges(mesh, joined);
  };
  if (const std::vector<Link> open = open_edges(); !open.empty()) {
    double size = 0;
    for (const Vec3& vertex : mesh.vertices) size = std::max(size, length(vertex));
    close_seams(mesh, open, file_rounding * size);
    shells.openings = fill_cracks(mesh, open_edges(), file_rounding * size);
    open_edges();
  }
  for (int triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
    const int root = joined.root(triangle);
    shells.of_triangle.push_back(root == triangle ? shells.count++ : shells.of_triangle[root]);
  }
  return shells;
}

}  // namespace fieldfare
