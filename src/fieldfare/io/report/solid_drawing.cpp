// Plain bodies are drawn as exact outlines. Any other is scanned a row of pixels at a time, which bounds its size.
#include "fieldfare/io/report/solid_drawing.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/geometry/scan.hpp"
#include "fieldfare/geometry/transform.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::io::report {
namespace {

/// Thinner than this many pixels, a body could fall between two rows.
constexpr double thin = 1.5;

bool along(const Cylinder& cylinder, int axis) {
  return vectors::in_plane(cylinder.from, axis) == vectors::in_plane(cylinder.to, axis);
}

bool is_thin(const Canvas& canvas, const Box& box, int axis) {
  return box.to[axis] - box.from[axis] < thin * canvas.pixel_size();
}

bool is_edge_on(const Canvas& canvas, const Solid& solid) {
  return is_thin(canvas, solid.bounds, canvas.across()) || is_thin(canvas, solid.bounds, canvas.up());
}

/// The outline of a body whose sections along the normal are all alike; else nothing.
std::string prism_outline(const Canvas& canvas, const Solid& solid) {
  if (!solid.holes.empty()) return {};
  if (std::holds_alternative<Box>(solid.geometry) || std::holds_alternative<Region>(solid.geometry))
    return canvas.rectangle(solid.bounds);
  if (const auto* rod = std::get_if<Cylinder>(&solid.geometry); rod && along(*rod, canvas.normal()))
    return canvas.circle(rod->from, rod->radius);
  const auto* polygon = std::get_if<Polygon>(&solid.geometry);
  if (!polygon || polygon->normal != canvas.normal()) return {};
  std::vector<Vec3> corners;
  corners.reserve(polygon->points.size());
  for (const Vec2& point : polygon->points) corners.push_back(vectors::in_space(point, polygon->normal, 0));
  return canvas.line(corners) + 'z';
}

std::string shadow_outline(const Canvas& canvas, const Solid& solid) {
  if (std::string outline = prism_outline(canvas, solid); !outline.empty()) return outline;
  if (is_edge_on(canvas, solid)) return canvas.rectangle(solid.bounds);
  if (!solid.holes.empty()) return {};
  if (const auto* ball = std::get_if<Sphere>(&solid.geometry)) return canvas.circle(ball->center, ball->radius);
  const auto* rod = std::get_if<Cylinder>(&solid.geometry);
  const bool side_on = std::holds_alternative<Polygon>(solid.geometry) ||
                       (rod && (along(*rod, canvas.across()) || along(*rod, canvas.up())));
  return side_on ? canvas.rectangle(solid.bounds) : "";
}

/// The body with the given axes as its x, y and z.
Geometry turned(const Solid& solid, const Int3& axes) {
  Affine map{.matrix = {}};
  for (int row = 0; row < 3; ++row) map.matrix[row][axes[row]] = 1;
  return transformed(solid.carved(), map);
}

Cover scan_shadow(const Canvas& canvas, const Solid& solid) {
  const Geometry body = turned(solid, {canvas.normal(), canvas.across(), canvas.up()});
  std::vector<Stretch> pixels;
  for_lines(canvas.middles(canvas.up()), solid.bounds.from[canvas.up()], solid.bounds.to[canvas.up()],
            [&](int row, double height) {
              Chords chords = scan(body, canvas.middles(canvas.across()), height, 1e-6 * canvas.pixel_size());
              std::ranges::sort(chords, {}, &Chord::line);
              for (const Chord& chord : chords) {
                if (pixels.empty() || pixels.back().line != row || pixels.back().end < chord.line)
                  pixels.push_back({row, chord.line});
                pixels.back().end = chord.line + 1;
              }
            });
  return pixels;
}

/// The pixels of a section, by lines that run along one axis of the canvas and count along the other.
std::vector<Stretch> scan_lines(const Canvas& canvas, const Solid& solid, int axis, double level, double slack) {
  const int other = 3 - axis - canvas.normal();
  const double start = canvas.window().from[axis], count = static_cast<double>(canvas.middles(axis).size());
  const auto pixel = [&](double place) {
    return static_cast<int>(std::lround(std::clamp((place - start) / canvas.pixel_size(), 0.0, count)));
  };
  std::vector<double> lines = canvas.middles(other);
  if (is_thin(canvas, solid.bounds, other)) {
    const double middle = (solid.bounds.from[other] + solid.bounds.to[other]) / 2;
    *std::ranges::min_element(lines, {}, [&](double line) { return std::abs(line - middle); }) = middle;
  }
  std::vector<Stretch> pixels;
  for (const Chord& chord : scan(turned(solid, {axis, other, canvas.normal()}), lines, level, slack)) {
    pixels.push_back({chord.line, pixel(chord.from), std::max(pixel(chord.to), pixel(chord.from) + 1)});
  }
  return pixels;
}

Cover scan_section(const Canvas& canvas, const Solid& solid, double level, double slack) {
  std::vector<Stretch> pixels = scan_lines(canvas, solid, canvas.across(), level, slack);
  // A thin wall that runs across the page lies between two rows.
  for (const auto& [column, from, to] : scan_lines(canvas, solid, canvas.up(), level, slack)) {
    if (to == from + 1) pixels.push_back({from, column, column + 1});
  }
  return unite(std::move(pixels));
}

/// Returns whether the body is a wire, or a rod that is too thin to have a shape.
bool draw_as_line(Canvas& canvas, const Solid& solid, std::string_view colour) {
  Wire wire;
  if (const auto* rod = std::get_if<Cylinder>(&solid.geometry); rod && rod->radius < thin * canvas.pixel_size()) {
    wire = {{rod->from, rod->to}, rod->radius};
  } else if (const auto* drawn = std::get_if<Wire>(&solid.geometry)) {
    wire = *drawn;
  } else {
    return false;
  }
  canvas.draw(
      canvas.line(wire.points) + "h0",
      std::format(R"(fill="none" stroke="{}" stroke-width="{:.1f}" stroke-linecap="round" stroke-linejoin="round")",
                  colour, std::max(2 * wire.radius / canvas.pixel_size(), 2.0)));
  return true;
}

}  // namespace

void draw_shadow(Canvas& canvas, const Solid& solid, std::string_view colour, double opacity) {
  if (!canvas.sees(solid.bounds) || draw_as_line(canvas, solid, colour)) return;
  const std::string fill = std::format(R"(fill="{}" fill-opacity="{}")", colour, opacity);
  if (const std::string outline = shadow_outline(canvas, solid); !outline.empty()) {
    canvas.draw(outline,
                std::format(R"({} stroke="{}" stroke-width="{}")", fill, colour, is_edge_on(canvas, solid) ? 2 : 1));
  } else {
    canvas.draw(canvas.pixels(scan_shadow(canvas, solid)), fill);
  }
}

void draw_section(Canvas& canvas, const Solid& solid, double level, std::string_view colour) {
  const double slack = 1e-6 * canvas.pixel_size();
  const int normal = canvas.normal();
  if (!canvas.sees(solid.bounds) || level < solid.bounds.from[normal] - slack ||
      level > solid.bounds.to[normal] + slack)
    return;
  const std::string outline = prism_outline(canvas, solid);
  canvas.draw(outline.empty() ? canvas.pixels(scan_section(canvas, solid, level, slack)) : outline,
              std::format(R"(style="fill:{0};stroke:{0}" stroke-width="{1}" stroke-linecap="round")", colour,
                          is_edge_on(canvas, solid) ? 2 : 0));
}

}  // namespace fieldfare::io::report
