#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/base/units.hpp"

namespace fieldfare::io::report {

struct Curve {
  std::string label;
  std::vector<double> x;  ///< Rising, but in a Smith chart.
  std::vector<double> y;  ///< Points that are NaN are left out.
};

struct Plot {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Curve> curves;
  std::optional<double> y_floor;  ///< Lower values are drawn at this one.
};

/// An HTML figure that holds an SVG line plot. Its size is bounded, however many points there are.
std::string draw(const Plot& plot);

/// The same, with x in the SI prefix that suits it.
std::string draw_against(Plot plot, std::string_view quantity, Dimension dimension);

/// The x of the curves are angles in radians, clockwise from the top, and their y are decibels. `directions` label
/// the top, the right, the bottom and the left.
std::string draw_polar(const Plot& plot, const std::array<std::string_view, 4>& directions);

/// The x and y of the curves are the real and imaginary parts of reflections. A dot marks the start of each.
std::string draw_smith_chart(const Plot& plot);

/// Round values from `low` to `high`, no more than `most` + 1 of them.
std::vector<double> round_values(double low, double high, int most);

/// The attributes that tell the curves of a plot apart, and the HTML that explains them.
std::string stroke(std::size_t curve);
std::string legend(const std::vector<Curve>& curves);

}  // namespace fieldfare::io::report
