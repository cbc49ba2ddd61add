#include "fieldfare/io/report/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <tuple>

#include "fieldfare/io/report/html.hpp"
#include "fieldfare/io/report/plot.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::io::report {
namespace {

constexpr double left_margin = 64, right_margin = 16, top_margin = 10, bottom_margin = 42;
constexpr double tallest = 0.75;  ///< As a share of the width.
constexpr std::size_t most_bytes = 400'000;

}  // namespace

Canvas::Canvas(int normal, const Box& window, double width) : normal_(normal), window_(window), width_(width) {
  const Vec2 extent{window.to[across()] - window.from[across()], window.to[up()] - window.from[up()]};
  pixel_size_ = std::max(extent[0] / (width - left_margin - right_margin), extent[1] / (tallest * width));
  for (int side = 0; side < 2; ++side) {
    size_[side] = extent[side] / pixel_size_;
    for (int i = 0; i < size_[side]; ++i)
      middles_[side].push_back(window.from[side == 0 ? across() : up()] + (i + 0.5) * pixel_size_);
  }
}

Vec2 Canvas::pixel(const Vec3& point) const {
  return {(point[across()] - window_.from[across()]) / pixel_size_, (window_.to[up()] - point[up()]) / pixel_size_};
}

bool Canvas::sees(const Box& box) const {
  const auto meets = [&](int axis) { return box.from[axis] <= window_.to[axis] && box.to[axis] >= window_.from[axis]; };
  return meets(across()) && meets(up());
}

std::string Canvas::rectangle(const Box& box) const {
  const auto near = [&](const Vec3& corner) {
    const auto [x, y] = pixel(corner);
    return Vec2{std::clamp(x, -9.0, size_[0] + 9), std::clamp(y, -9.0, size_[1] + 9)};
  };
  const Vec2 from = near(box.from), to = near(box.to);
  return std::format("M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z", from[0], from[1], to[0], to[1]);
}

std::string Canvas::circle(const Vec3& centre, double radius) const {
  const auto [x, y] = pixel(centre);
  const double r = std::max(radius / pixel_size_, 0.1);
  return std::format("M{0:.1f} {1:.1f}a{2:.2f} {2:.2f} 0 1 0 0-.01z", x - r, y, r);
}

std::string Canvas::line(std::span<const Vec3> points) const {
  constexpr double visible_step = 0.3;
  std::string path = "M";
  Vec2 last{HUGE_VAL, HUGE_VAL};
  for (const Vec3& point : points) {
    const Vec2 next = pixel(point);
    if (std::hypot(next[0] - last[0], next[1] - last[1]) < visible_step && &point != &points.back()) continue;
    path += std::format("{:.1f} {:.1f} ", next[0], next[1]);
    last = next;
  }
  return path;
}

std::string Canvas::pixels(const Cover& cover) const {
  Cover runs = cover;
  std::ranges::sort(runs, {}, [](const Stretch& run) { return std::tie(run.begin, run.end, run.line); });
  std::string path;
  for (std::size_t first = 0, next = 0; first < runs.size(); first = next) {
    const Stretch& run = runs[first];
    int height = 0;
    for (; next < runs.size() && runs[next] == Stretch{run.line + height, run.begin, run.end}; ++next) ++height;
    path += std::format("M{0} {1:.1f}H{2}v-{3}H{0}z", run.begin, size_[1] - run.line, run.end, height);
  }
  return path;
}

void Canvas::draw(const std::string& path, std::string_view attributes) {
  if (path.empty()) return;
  const auto [element, is_new] = drawn_.insert(std::format(R"(<path {} d="{}"/>)", attributes, path));
  if (is_new) svg_ += *element;
}

void Canvas::write(const Vec3& place, std::string_view text, std::string_view colour) {
  constexpr double line_height = 14, usual_length = 60;
  constexpr std::size_t most_labels = 40;
  const auto [x, y] = pixel(place);
  Vec2 start{std::clamp(x, 0.0, size_[0]), std::max(y - 5, line_height)};
  const auto covers = [&](const Vec2& other) {
    return std::abs(other[0] - start[0]) < usual_length && std::abs(other[1] - start[1]) < line_height;
  };
  if (std::ranges::any_of(labels_, covers)) start[1] += line_height;
  if (labels_.size() == most_labels || std::ranges::any_of(labels_, covers)) return;
  labels_.push_back(start);
  const bool leftwards = start[0] > size_[0] - 1.5 * usual_length;
  svg_ += std::format(R"(<text class="name" style="fill:{}" x="{:.0f}" y="{:.0f}" text-anchor="{}">{}</text>)", colour,
                      start[0] + (leftwards ? -5 : 5), start[1], leftwards ? "end" : "start", escape(text));
}

bool Canvas::full() const { return svg_.size() > most_bytes; }

std::string Canvas::scales(const Model& model) const {
  const double unit = model.metres_per_unit;
  const auto ticks = [&](int axis, double pixels_a_tick) {
    const double length = (window_.to[axis] - window_.from[axis]) / pixel_size_;
    return round_values(window_.from[axis] / unit, window_.to[axis] / unit,
                        std::max(1, static_cast<int>(length / pixels_a_tick)));
  };
  const auto place = [&](double tick) { return pixel({tick * unit, tick * unit, tick * unit}); };
  std::string svg;
  for (const double tick : ticks(across(), 55)) {
    svg += std::format(
        R"(<path stroke="#888" d="M{0:.1f} {1:.1f}v5"/><text x="{0:.1f}" y="{1:.1f}" dy="18" text-anchor="middle">{2:.6g}</text>)",
        left_margin + place(tick)[0], top_margin + size_[1], tick);
  }
  for (const double tick : ticks(up(), 28)) {
    svg += std::format(
        R"(<path stroke="#888" d="M{0} {1:.1f}h-5"/><text x="{0}" y="{1:.1f}" dx="-8" dy="4" text-anchor="end">{2:.6g}</text>)",
        left_margin, top_margin + place(tick)[1], tick);
  }
  svg += std::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="middle">{} ({})</text>)", left_margin + size_[0] / 2,
                     top_margin + size_[1] + bottom_margin - 6, axis_names[across()], model.length_unit);
  return svg + std::format(R"(<text x="2" y="{:.0f}" dy="4">{}</text>)", top_margin + size_[1] / 2, axis_names[up()]);
}

std::string Canvas::finish(const Model& model, std::string_view title) const {
  const std::string view =
      std::format(R"(<svg class="view" x="{0}" y="{1}" width="{2:.1f}" height="{3:.1f}">{4}</svg>)"
                  R"(<rect class="rule" fill="none" x="{0}" y="{1}" width="{2:.1f}" height="{3:.1f}"/>)",
                  left_margin, top_margin, size_[0], size_[1], svg_);
  return figure(title, full() ? " <span>There are more shapes than are drawn.</span>" : "",
                {width_, top_margin + size_[1] + bottom_margin}, view + scales(model));
}

}  // namespace fieldfare::io::report
