#include "fieldfare/io/report/plot.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/types.hpp"
#include "fieldfare/io/report/html.hpp"

namespace fieldfare::io::report {
namespace {

constexpr double width = 820, height = 330;
constexpr double left = 76, right = width - 20, top = 12, bottom = height - 46;
constexpr std::size_t most_columns = 750;

// Told apart with the common kinds of colour blindness too.
constexpr std::string_view colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"};
constexpr std::string_view dashes[] = {"none", "7 4", "2 3"};

/// Maps values to pixels, and has ticks at round numbers.
struct Scale {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double step = 1;

  void include(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }

  void choose_ticks(int most = 8) {
    if (low > high) low = high = 0;
    if (const double size = std::max(std::abs(low), std::abs(high)); high - low <= 1e-9 * size + 1e-300) {
      const double margin = size > 1e-290 ? size / 10 : 1;
      low -= margin;
      high += margin;
    }
    const double rough = (high - low) / most, decade = std::pow(10, std::floor(std::log10(rough)));
    step = decade * (rough <= decade ? 1 : rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
  }

  void widen_to_ticks() {
    low = step * std::floor(low / step + 1e-3);
    high = step * std::ceil(high / step - 1e-3);
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (auto i = std::llround(std::ceil(low / step - 1e-6)); i * step <= high + 1e-6 * step; ++i)
      values.push_back(i * step);
    return values;
  }

  [[nodiscard]] double pixel(double value, double first, double last) const {
    return first + (last - first) * (value - low) / (high - low);
  }
};

/// Keeps the lowest and highest point of each column of pixels, so that peaks and notches survive.
std::vector<Vec2> visible_points(const Curve& curve, double floor) {
  std::vector<Vec2> points;
  for (std::size_t i = 0; i < curve.x.size(); ++i) {
    if (const double y = std::max(curve.y[i], floor); std::isfinite(y)) points.push_back({curve.x[i], y});
  }
  if (points.size() <= 2 * most_columns) return points;
  std::vector<Vec2> kept;
  const auto start = [&](std::size_t column) { return points.begin() + column * points.size() / most_columns; };
  for (std::size_t column = 0; column < most_columns; ++column) {
    const auto [a, b] = std::ranges::minmax_element(start(column), start(column + 1), {}, [](Vec2 p) { return p[1]; });
    kept.push_back(*std::min(a, b));
    kept.push_back(*std::max(a, b));
  }
  return kept;
}

std::string draw_axes(const Plot& plot, const Scale& x, const Scale& y) {
  std::string svg;
  for (const double tick : x.ticks()) {
    svg += std::format(
        R"(<path class="rule" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4:.10g}</text>)",
        x.pixel(tick, left, right), top, bottom, bottom + 18, tick);
  }
  for (const double tick : y.ticks()) {
    svg += std::format(
        R"(<path class="rule" d="M{1} {0:.1f}H{2}"/><text x="{3}" y="{0:.1f}" dy="4" text-anchor="end">{4:.10g}</text>)",
        y.pixel(tick, bottom, top), left, right, left - 7, tick);
  }
  svg += std::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", (left + right) / 2, height - 6,
                     escape(plot.x_label));
  return svg + std::format(R"svg(<text transform="translate(14 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
                           (top + bottom) / 2, escape(plot.y_label));
}

std::string draw_curve(const std::vector<Vec2>& points, std::size_t index, const Scale& x, const Scale& y) {
  constexpr std::size_t most_marked = 12;
  std::string line, marks;
  for (const auto& [px, py] : points) {
    const double across = x.pixel(px, left, right), down = y.pixel(py, bottom, top);
    line += std::format("{:.1f},{:.1f} ", across, down);
    if (points.size() <= most_marked)
      marks += std::format(R"(<circle {} cx="{:.1f}" cy="{:.1f}" r="3"/>)", stroke(index), across, down);
  }
  return std::format(R"(<polyline {} points="{}"/>{})", stroke(index), line, marks);
}

}  // namespace

std::string stroke(std::size_t curve) {
  return std::format(R"(class="curve" stroke="{}" stroke-dasharray="{}")", colours[curve % std::size(colours)],
                     dashes[curve / std::size(colours) % std::size(dashes)]);
}

std::string legend(const std::vector<Curve>& curves) {
  std::string html;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    html += std::format(R"( <span><svg viewBox="0 0 22 10"><path {} d="M0 5H22"/></svg>{}</span>)", stroke(i),
                        escape(curves[i].label));
  }
  return html;
}

std::vector<double> round_values(double low, double high, int most) {
  Scale scale{low, high};
  scale.choose_ticks(most);
  return scale.ticks();
}

std::string draw(const Plot& plot) {
  std::vector<std::vector<Vec2>> curves;
  Scale x, y;
  for (const Curve& curve : plot.curves) {
    for (const double value : curve.x) x.include(value);
    for (const Vec2& point : curves.emplace_back(visible_points(curve, plot.y_floor.value_or(-HUGE_VAL))))
      y.include(point[1]);
  }
  x.choose_ticks();
  y.choose_ticks();
  y.widen_to_ticks();

  std::string svg = draw_axes(plot, x, y);
  for (std::size_t i = 0; i < curves.size(); ++i) svg += draw_curve(curves[i], i, x, y);
  return figure(plot.title, legend(plot.curves), {width, height}, svg);
}

std::string draw_against(Plot plot, std::string_view quantity, Dimension dimension) {
  double largest = 0;
  for (const Curve& curve : plot.curves) largest = std::max(largest, curve.x.empty() ? 0 : curve.x.back());
  const auto [symbol, size] = prefixed_unit(largest, dimension);
  for (Curve& curve : plot.curves) {
    for (double& x : curve.x) x /= size;
  }
  plot.x_label = std::format("{} ({})", quantity, symbol);
  return draw(plot);
}

}  // namespace fieldfare::io::report
