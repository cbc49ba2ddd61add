#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fieldfare::io::report {

struct Curve {
  std::string label;
  std::vector<double> x;  ///< Rising.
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

/// Text as it must stand in HTML.
std::string escape(std::string_view text);

}  // namespace fieldfare::io::report
