#include "fieldfare/io/openems/mode_file.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <memory>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/hdf5/file.hpp"

namespace fieldfare::openems {
namespace {

struct Table {
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> values;  ///< [ix][iy]

  /// Bilinear, and level beyond the rim.
  [[nodiscard]] double at(double at_x, double at_y) const {
    const auto [i, u] = locate(x, at_x);
    const auto [j, v] = locate(y, at_y);
    const auto along_y = [&, j = j, v = v](std::size_t row) {
      return std::lerp(values[row * y.size() + j], values[row * y.size() + j + 1], v);
    };
    return std::lerp(along_y(i), along_y(i + 1), u);
  }

  static std::pair<std::size_t, double> locate(const std::vector<double>& axis, double position) {
    const auto upper = std::upper_bound(axis.begin() + 1, axis.end() - 1, position);
    return {upper - axis.begin() - 1, std::clamp((position - upper[-1]) / (upper[0] - upper[-1]), 0.0, 1.0)};
  }
};

}  // namespace

VectorFunction read_mode_file(const Node& property, const char* attribute, int normal, double metres_per_unit,
                              const Vec3& zero) {
  const Origin origin = property.origin(attribute);
  std::filesystem::path file = property.text(attribute);
  if (std::error_code failure; !exists(file, failure)) file = std::filesystem::path(origin.file).parent_path() / file;
  const auto read_axis = [&](const char* name) {
    std::vector<double> axis = io::hdf5::read_array(file, name, origin).values;
    if (axis.size() < 2 || std::ranges::adjacent_find(axis, std::not_fn(std::less{})) != axis.end())
      property.fail(attribute, std::format("{} of this file must hold two or more rising numbers.", name));
    return axis;
  };
  const std::vector<double> x = read_axis("/x");
  const std::vector<double> y = read_axis("/y");
  const int p = next_axis(normal);
  const int q = next_axis(normal, 2);
  VectorFunction mode;
  mode[normal] = [](const Vec3&) { return 0.0; };
  for (const auto& [axis, name] : {std::pair(p, "/Vx"), std::pair(q, "/Vy")}) {
    io::hdf5::Array component = io::hdf5::read_array(file, name, origin);
    if (component.shape != std::vector{x.size(), y.size()}) {
      property.fail(attribute, std::format("{} of this file has the shape ({}), but /x and /y ask for ({}, {}).", name,
                                           joined(component.shape, ", "), x.size(), y.size()));
    }
    mode[axis] = [=,
                  table = std::make_shared<const Table>(Table{x, y, std::move(component.values)})](const Vec3& point) {
      return table->at(point[p] / metres_per_unit - zero[p], point[q] / metres_per_unit - zero[q]);
    };
  }
  return mode;
}

}  // namespace fieldfare::openems
