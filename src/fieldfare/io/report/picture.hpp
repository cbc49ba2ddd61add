// A surface of any size, shaded and seen from a corner. It is a bitmap, so its size in a page is bounded.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare::io::report {

/// As 0xRRGGBB.
using Colour = unsigned;

inline constexpr std::size_t most_colours = 14;

/// "#c9822b"
std::string css(Colour colour);

struct Facet {
  std::array<Vec3, 3> corners;
  std::array<float, 3> colours{};  ///< Places in the palette. They are interpolated, and then rounded down.
  /// It is left out where it faces the viewer, who then sees into the body. Its front is the side from which its
  /// corners run anticlockwise.
  bool is_window = false;
};

struct Scene {
  std::vector<Facet> facets;
  std::span<const Colour> palette;
  Box focus;                ///< What must be in view.
  bool with_edges = false;  ///< Of the facets that are large enough to show them.
};

/// HTML of two figures, from opposite corners, with z upwards.
std::string draw_scene(const Scene& scene);

}  // namespace fieldfare::io::report
