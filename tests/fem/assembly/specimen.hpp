#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "fieldfare/fem/space/space.hpp"
#include "support/box_mesh.hpp"

namespace fieldfare::fem {

using Field = std::function<double(const Vec3& point, int which)>;

/// A space on a mesh, with the host's copies that tests need.
struct Specimen {
  Specimen(const Device& device, const mesh::Mesh& mesh, int order)
      : stream(device),
        topology(mesh::build_topology(stream, mesh)),
        space(stream, topology, order),
        positions(to_host(node_positions(stream, space))),
        one_region(stream, space.cell_count()) {}

  [[nodiscard]] std::vector<double> interpolate(const Field& field, int width = 1) const {
    std::vector<double> values;
    for (const Vec3& position : positions) {
      for (int which = 0; which < width; ++which) values.push_back(field(position, which));
    }
    return values;
  }
  Buffer<double> upload(const std::vector<double>& values) { return {stream, values}; }
  Buffer<double> zeros(int width) { return {stream, Index{space.node_count()} * width}; }
  Buffer<double> noise(int width) {
    std::mt19937 random(5);
    return upload(
        interpolate([&](const Vec3&, int) { return std::uniform_real_distribution(-1.0, 1.0)(random); }, width));
  }
  [[nodiscard]] std::vector<int> cell_nodes() {
    std::vector<int> nodes(space.view().cell_nodes.size());
    stream.copy(nodes.data(), space.view().cell_nodes.data(), std::ssize(nodes) * Index{sizeof(int)});
    stream.wait();
    return nodes;
  }

  Stream stream;
  mesh::Topology topology;
  Space space;
  std::vector<Vec3> positions;
  Buffer<int> one_region;
};

/// The unit cube in 3 x 3 x 4 bricks, with region 2 above z = 0.5.
inline mesh::Mesh jittered_cube(int geometry = 1, std::function<Vec3(const Vec3&)> map = {}) {
  return testing::box_mesh(
      {.bricks = {3, 3, 4}, .order = geometry, .jitter = 0.15, .map = std::move(map), .region = [](const Vec3& point) {
         return point[2] > 0.5 ? 2 : 1;
       }});
}

/// A rotation, a shear and a shift. It multiplies volumes by 1.
inline Vec3 skew(const Vec3& point) {
  const auto [x, y, z] = Vec3{point[0] + 0.7 * point[1], point[1] - 0.4 * point[2], point[2]};
  return {(2 * x - y + 2 * z) / 3 + 5, (2 * x + 2 * y - z) / 3 - 2, (-x + 2 * y + 2 * z) / 3};
}

/// Curves the cells above z = 0.25 and leaves the others straight. It multiplies volumes by 1.
inline Vec3 bend(const Vec3& point) {
  const double above = std::max(point[2] - 0.25, 0.0), x = point[0] + 0.3 * above * above;
  return skew({x, point[1] + 0.2 * above * std::sin(2 * x), point[2]});
}

inline double largest_of(const std::vector<double>& values) {
  // A NaN must not be lost.
  return std::accumulate(values.begin(), values.end(), 0.0, [](double most, double value) {
    return std::isnan(value) ? INFINITY : std::max(most, std::abs(value));
  });
}

inline double largest_difference(std::vector<double> a, const std::vector<double>& b) {
  FF_ASSERT(a.size() == b.size());
  std::ranges::transform(a, b, a.begin(), std::minus{});
  return largest_of(a);
}

inline double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Of sums of a few hundred numbers of size 1 or so.
inline constexpr double rounding = 1e-12;

}  // namespace fieldfare::fem
