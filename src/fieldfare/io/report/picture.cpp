#include "fieldfare/io/report/picture.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/io/report/html.hpp"
#include "fieldfare/io/report/png.hpp"

namespace fieldfare::io::report {
namespace {

constexpr int picture_width = 680, picture_height = 520;
constexpr int shades = 18;  ///< Of each colour. Pixel 0 is transparent, and then come the shades from dark to light.
static_assert(most_colours * shades < 256);

/// Looks along a direction, without perspective.
class Camera {
 public:
  Camera(const Vec3& towards_viewer, const Box& focus) {
    using namespace vectors;
    axes_[2] = normalised(towards_viewer);
    axes_[0] = normalised(cross(Vec3{0, 0, 1}, axes_[2]));
    axes_[1] = cross(axes_[0], axes_[2]);
    centre_ = 0.5 * (focus.from + focus.to);
    const auto extent = [&](const Vec3& axis) {
      return dot(focus.to - focus.from, {std::abs(axis[0]), std::abs(axis[1]), std::abs(axis[2])});
    };
    scale_ = 0.94 * std::min(picture_width / extent(axes_[0]), picture_height / extent(axes_[1]));
  }

  /// Pixels to the right and down, and as many towards the viewer.
  [[nodiscard]] Vec3 project(const Vec3& point) const {
    using namespace vectors;
    return scale_ * turn(point - centre_) + Vec3{picture_width / 2.0, picture_height / 2.0, 0};
  }

  [[nodiscard]] Vec3 turn(const Vec3& direction) const {
    return {vectors::dot(axes_[0], direction), vectors::dot(axes_[1], direction), vectors::dot(axes_[2], direction)};
  }

 private:
  std::array<Vec3, 3> axes_{};
  Vec3 centre_{};
  double scale_ = 1;
};

/// Each pixel keeps the nearest facet that covers its middle.
class Raster {
 public:
  void draw(const Facet& facet, const std::array<Vec3, 3>& seen, bool with_edges) {
    using namespace vectors;
    const Vec3 normal = cross(seen[1] - seen[0], seen[2] - seen[0]);  // The picture's axes are left-handed.
    if (!std::isnormal(normal[2]) || (facet.is_window && normal[2] < 0)) return;
    const double light = std::abs(dot(normalised(normal), normalised(Vec3{-0.25, -0.55, 0.8})));
    const int shade = shades / 3 + static_cast<int>(light * (shades - 1 - shades / 3.0));
    Vec3 heights{};  // Over the edge opposite each corner.
    for (int i = 0; i < 3; ++i) {
      const Vec3 edge = seen[next_axis(i)] - seen[next_axis(i, 2)];
      heights[i] = std::abs(normal[2]) / std::hypot(edge[0], edge[1]);
    }
    with_edges = with_edges && std::ranges::max(heights) > 5;
    const Vec3 depths{seen[0][2], seen[1][2], seen[2][2]},
        colours{facet.colours[0], facet.colours[1], facet.colours[2]};
    for_pixels(seen, normal[2], [&](int pixel, const Vec3& weights) {
      const auto depth = static_cast<float>(dot(weights, depths));
      if (depth < depths_[pixel]) return;
      const bool on_edge =
          with_edges && std::min({weights[0] * heights[0], weights[1] * heights[1], weights[2] * heights[2]}) < 0.6;
      depths_[pixel] = depth;
      pixels_[pixel] = static_cast<char>(1 + static_cast<int>(dot(weights, colours)) * shades +
                                         (on_edge ? shade - shades / 3 : shade));
    });
  }

  [[nodiscard]] const std::string& pixels() const { return pixels_; }

 private:
  /// Visits those in a triangle with the weights of its corners.
  template <class Visit>
  static void for_pixels(const std::array<Vec3, 3>& corners, double twice_area, Visit visit) {
    const auto range = [&](int axis, double size) {
      const auto [low, high] = std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
      return std::pair{static_cast<int>(std::clamp(std::ceil(low), 0.0, size)),
                       static_cast<int>(std::clamp(std::floor(high) + 1, 0.0, size))};
    };
    const auto [left, right] = range(0, picture_width);
    const auto [top, bottom] = range(1, picture_height);
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        Vec3 weights{};
        for (int i = 0; i < 3; ++i) {
          const Vec3 &a = corners[next_axis(i)], &b = corners[next_axis(i, 2)];
          weights[i] = ((a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x)) / twice_area;
        }
        if (weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0) visit(y * picture_width + x, weights);
      }
    }
  }

  std::string pixels_ = std::string(std::size_t{picture_width} * picture_height, '\0');
  std::vector<float> depths_ = std::vector<float>(pixels_.size(), -HUGE_VALF);
};

/// Red, green and blue of each pixel value.
std::string shaded_palette(std::span<const Colour> colours) {
  std::string bytes(3, '\0');
  for (const Colour colour : colours) {
    for (int shade = 0; shade < shades; ++shade) {
      const double brightness = 0.4 + 0.6 * shade / (shades - 1);
      for (const int shift : {16, 8, 0})
        bytes += static_cast<char>(static_cast<int>((colour >> shift & 0xFFU) * brightness));
    }
  }
  return bytes;
}

std::string axes_mark(const Camera& camera) {
  constexpr double arm = 34, x = 56, y = picture_height - 56;
  std::string svg;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 direction{};
    direction[axis] = arm;
    const Vec3 end = camera.turn(direction);
    svg += std::format(
        R"(<path d="M{} {}l{:.0f} {:.0f}" stroke="currentColor"/><text x="{:.0f}" y="{:.0f}" class="axis">{}</text>)",
        x, y, end[0], end[1], x + 1.35 * end[0], y + 6 + 1.35 * end[1], "xyz"[axis]);
  }
  return svg;
}

std::string draw_view(const Scene& scene, const Vec3& towards_viewer, std::string_view title) {
  const Camera camera(towards_viewer, scene.focus);
  Raster raster;
  for (const Facet& facet : scene.facets) {
    const auto& [a, b, c] = facet.corners;
    raster.draw(facet, {camera.project(a), camera.project(b), camera.project(c)}, scene.with_edges);
  }
  const std::string image = std::format(R"(<image width="{}" height="{}" href="{}"/>)", picture_width, picture_height,
                                        png_address(picture_width, raster.pixels(), shaded_palette(scene.palette)));
  return figure(title, "", {picture_width, picture_height}, image + axes_mark(camera));
}

}  // namespace

std::string css(Colour colour) { return std::format("#{:06x}", colour); }

std::string draw_scene(const Scene& scene) {
  return std::format("<div class=\"pair\">\n{}{}</div>\n", draw_view(scene, {0.55, -0.7, 0.46}, "From above"),
                     draw_view(scene, {-0.55, 0.7, -0.46}, "From below and behind"));
}

}  // namespace fieldfare::io::report
