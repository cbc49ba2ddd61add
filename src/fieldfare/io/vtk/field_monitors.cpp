#include "fieldfare/io/vtk/field_monitors.hpp"

#include <cmath>
#include <format>
#include <set>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/vtk/appendix.hpp"
#include "fieldfare/io/vtk/formats.hpp"
#include "fieldfare/io/vtk/static_fields.hpp"

namespace fieldfare::io::vtk {
namespace {

std::string file_stem(const FieldMap& map, double frequency) {
  const auto [size, unit] = frequency >= 1e12  ? std::pair(1e12, "THz")
                            : frequency >= 1e9 ? std::pair(1e9, "GHz")
                                               : std::pair(1e6, "MHz");
  return std::format("field-{}{}{}-{:.9g}{}", safe_name(map.name), map.excitation.empty() ? "" : "-",
                     safe_name(map.excitation), frequency / size, unit);
}

void add_arrays(const FieldMap& map, std::size_t frequency, std::vector<PointArray>& arrays) {
  const std::size_t size = map.values.size() / map.frequencies.size();
  const auto values = std::span(map.values).subspan(frequency * size, size);
  const std::size_t points = size / 3;
  PointArray real{map.quantity + "_real"};
  PointArray imaginary{map.quantity + "_imag"};
  PointArray magnitude{map.quantity + "_abs"};
  for (const std::complex<float> value : values) {
    real.values.push_back(value.real());
    imaginary.values.push_back(value.imag());
  }
  for (std::size_t point = 0; point < points; ++point) {
    double square = 0;
    for (std::size_t i = point; i < size; i += points) square += std::norm(Complex(values[i]));
    magnitude.values.push_back(static_cast<float>(std::sqrt(square)));
  }
  for (PointArray* array : {&magnitude, &real, &imaginary}) arrays.push_back(std::move(*array));
}

}  // namespace

void format_field_monitors(const Model& model, const Results& results,
                           const std::function<void(std::string_view, const std::string&)>& put) {
  if (model.field_monitors.empty()) return;
  std::set<std::string> taken;  // Different names may be the same once they are safe, or but for their case.
  const auto put_as = [&](std::string stem, std::string_view extension, const std::string& bytes) {
    while (!taken.insert(lower_case(stem)).second) stem += std::format("_{}", taken.size());
    put(stem.append(extension), bytes);
  };
  for (const FieldMonitor& monitor : model.field_monitors) {
    const std::string stem = "field-" + safe_name(monitor.name);
    if (results.mesh_fields) put_as(stem, ".vtu", format_fields(*results.mesh_fields, monitor.box));
    if (results.grid_fields) put_as(stem, ".vtr", format_fields(*results.grid_fields, monitor.box));
  }
  for (std::size_t first = 0; first + 1 < results.field_maps.size(); first += 2) {
    const FieldMap& electric = results.field_maps[first];
    for (std::size_t f = 0; f < electric.frequencies.size(); ++f) {
      std::vector<PointArray> arrays;
      add_arrays(electric, f, arrays);
      add_arrays(results.field_maps[first + 1], f, arrays);
      put_as(file_stem(electric, electric.frequencies[f]), ".vtr", format_rectilinear(electric.coordinates, arrays));
    }
  }
}

}  // namespace fieldfare::io::vtk
