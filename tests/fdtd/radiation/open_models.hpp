// Small open models, with a wavelength of 100 mm at `top`.
#pragma once

#include <random>

#include "fdtd/studies/models.hpp"
#include "support/messages.hpp"

namespace fieldfare::testing {

inline constexpr double wavelength = 0.1;
inline constexpr double top = speed_of_light / wavelength;
inline constexpr double cell = wavelength / 20;

/// A cube about the origin.
inline Model open_cube(StudyKind kind, int cells) {
  Model model;
  model.study = {.kind = kind, .frequencies = {top / 2, top}};
  model.grid.lines.fill(evenly(-cells * cell / 2, cells * cell / 2, cells));
  return model;
}

/// Cells shrink from the faces to a third in the middle, by random steps of up to 1.3.
inline std::vector<double> graded_lines(std::mt19937& random) {
  std::vector<double> lines{0};
  for (const int sign : {1, -1}) {
    for (double size = cell / 3; std::abs(lines.back()) < 7 * cell;) {
      lines.push_back(lines.back() + sign * size);
      size = std::min(size * std::uniform_real_distribution(1.1, 1.3)(random), cell);
    }
    std::ranges::reverse(lines);
  }
  return lines;
}

/// Keeps the part of the grid on the positive side of the origin.
inline void halve(Model& model, int axis, WallKind wall) {
  std::erase_if(model.grid.lines[axis], [](double line) { return line < -1e-9; });
  model.domain.walls[axis][0].kind = wall;
}

inline const Trace& trace_of(const Results& results, const std::string& name) {
  return *std::ranges::find(results.traces, name, &Trace::name);
}

}  // namespace fieldfare::testing
