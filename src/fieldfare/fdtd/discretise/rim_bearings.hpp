// Where the places of a grid lie against the curved and slanted rims of sheets and thin plates in its planes.
#pragma once

#include <unordered_map>

#include "fieldfare/fdtd/discretise/bodies.hpp"

namespace fieldfare::fdtd {

/// Of the bearings, in cells from the rim. Farther out the errors of the plain grid cancel round it.
inline constexpr double rim_reach = 1.5;
/// In cells. A thicker plate is left to its cut cells.
inline constexpr int thickest_plate = 4;

/// A node of a plane, or the middle of one of its edges or faces.
struct Spot {
  int normal = 0;
  int line = 0;                 ///< That of a sheet, or of the lower face of a plate.
  std::array<int, 2> halves{};  ///< Half cells along the next two axes.

  bool operator==(const Spot&) const = default;
  [[nodiscard]] bool is_node() const { return halves[0] % 2 == 0 && halves[1] % 2 == 0; }
  /// Whose edge or face it is.
  [[nodiscard]] Int3 node() const;
  /// Below or above the centre of the edge.
  [[nodiscard]] static Spot under(const Edge& edge, int normal, int line);

  struct Hash {
    std::size_t operator()(const Spot& spot) const {
      return rank({{spot.halves[0], spot.halves[1], spot.line}, spot.normal});
    }
  };
};

/// A spot as the nearest rim sees it.
struct Bearing {
  double outside = 0;  ///< The distance from the rim. Negative over metal.
  Vec2 outwards{};
  double cell = 0;         ///< The largest at the rim.
  std::uint32_t body = 0;  ///< The sheet, in `Scene::bodies`.
  int top = 0;             ///< The line of its upper face.
  bool is_bare = false;    ///< It is a node that no metal holds, though some may reach its edges' midpoints.
};

using Bearings = std::unordered_map<Spot, Bearing, Spot::Hash>;

/// Leaves out the spots that are nearer to an upright rim, and those at a strip or slot too narrow for its cells.
Bearings take_bearings(const YeeGrid& grid, const Scene& scene, int threads);

}  // namespace fieldfare::fdtd
