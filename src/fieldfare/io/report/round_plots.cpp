#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/io/report/html.hpp"
#include "fieldfare/io/report/plot.hpp"

namespace fieldfare::io::report {
namespace {

constexpr double side = 356, middle = side / 2, rim = 140;
constexpr double decibels_shown = 40, decibels_a_ring = 10;
constexpr std::size_t most_points = 1500;

/// From the unit disc, with y upwards.
Vec2 pixel(Complex point) { return {middle + rim * point.real(), middle - rim * point.imag()}; }

Complex clockwise_from_top(double radius, double angle) { return radius * Complex(std::sin(angle), std::cos(angle)); }

std::string ring(Complex centre, double radius) {
  const auto [x, y] = pixel(centre);
  return std::format(R"(<circle class="rule" fill="none" cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)", x, y, rim * radius);
}

std::string spoke(Complex from, Complex to) {
  return std::format(R"(<path class="rule" d="M{} {}"/>)", joined(pixel(from), " ", "{:.1f}"),
                     joined(pixel(to), " ", "{:.1f}"));
}

std::string label(Complex place, std::string_view text) {
  const auto [x, y] = pixel(place);
  return std::format(R"(<text x="{:.1f}" y="{:.1f}" dy="4" text-anchor="middle">{}</text>)", x, y, escape(text));
}

template <class Place>
std::string trace(const Curve& curve, std::size_t index, Place place) {
  std::string points;
  for (std::size_t i = 0; i < curve.x.size(); i += divide_up(curve.x.size(), most_points)) {
    const auto [x, y] = pixel(place(curve.x[i], curve.y[i]));
    if (std::isfinite(x + y)) points += std::format("{:.1f},{:.1f} ", x, y);
  }
  return std::format(R"(<polyline {} points="{}"/>)", stroke(index), points);
}

Complex reflection(Complex impedance) { return (impedance - 1.0) / (impedance + 1.0); }

std::string smith_rules() {
  std::string svg = ring(0, 1) + spoke(-1, 1);
  for (const double value : {0.2, 0.5, 1.0, 2.0, 5.0}) {
    svg += ring(value / (1 + value), 1 / (1 + value)) +
           label(reflection(value) + Complex(0, -0.05), std::format("{}", value));
    for (const int sign : {1, -1}) {
      const Complex end = reflection({0, sign * value});
      svg += std::format(R"(<path class="rule" fill="none" d="M{0}A{1:.1f} {1:.1f} 0 0 {2} {3}"/>)",
                         joined(pixel(1), " ", "{:.1f}"), rim / value, sign > 0 ? 1 : 0,
                         joined(pixel(end), " ", "{:.1f}"));
      svg += label(1.09 * end, std::format("{}j", sign * value));
    }
  }
  return svg;
}

}  // namespace

std::string draw_polar(const Plot& plot, const std::array<std::string_view, 4>& directions) {
  double highest = -300;
  for (const Curve& curve : plot.curves) {
    for (const double level : curve.y) highest = std::isfinite(level) ? std::max(highest, level) : highest;
  }
  const double outer = 5 * std::ceil(highest / 5);
  const auto radius = [&](double level) { return std::max(1 + (level - outer) / decibels_shown, 0.0); };
  std::string svg;
  for (int i = 0; i < 12; ++i) {
    svg += spoke(0, clockwise_from_top(1, i * pi / 6));
    svg += label(clockwise_from_top(1.1, i * pi / 6),
                 i % 3 == 0 ? std::string(directions[i / 3]) : std::format("{}\u00b0", 30 * std::min(i, 12 - i)));
  }
  for (int i = 0; i < decibels_shown / decibels_a_ring; ++i) {
    const double level = outer - i * decibels_a_ring;
    svg += ring(0, radius(level));
    svg += label(clockwise_from_top(radius(level) - 0.05, 1.08 * pi),
                 std::format("{} {}", level + 0.0, i == 0 ? plot.y_label : ""));
  }
  for (std::size_t i = 0; i < plot.curves.size(); ++i) {
    svg +=
        trace(plot.curves[i], i, [&](double angle, double level) { return clockwise_from_top(radius(level), angle); });
  }
  return figure(plot.title, legend(plot.curves), {side, side}, svg);
}

std::string draw_smith_chart(const Plot& plot) {
  std::string svg = smith_rules();
  for (std::size_t i = 0; i < plot.curves.size(); ++i) {
    const Curve& curve = plot.curves[i];
    svg += trace(curve, i, [](double real, double imag) { return Complex(real, imag); });
    if (curve.x.empty() || !std::isfinite(curve.x[0] + curve.y[0])) continue;
    const auto [x, y] = pixel({curve.x[0], curve.y[0]});
    svg += std::format(R"(<circle {} cx="{:.1f}" cy="{:.1f}" r="3"/>)", stroke(i), x, y);
  }
  return figure(plot.title, legend(plot.curves), {side, side}, svg);
}

}  // namespace fieldfare::io::report
