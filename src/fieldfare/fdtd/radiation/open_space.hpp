// The uniform space around a model, in which plane waves come and far fields leave, and what intrudes on it.
#pragma once

#include <optional>
#include <string>

#include "fieldfare/fdtd/radiation/enclosure.hpp"
#include "fieldfare/post/radiation_integral.hpp"

namespace fieldfare::fdtd {

/// The relative constants of the background.
struct OpenSpace {
  double permittivity = 1;
  double permeability = 1;

  [[nodiscard]] double speed() const;
  [[nodiscard]] double impedance() const;
};

/// Throws InputError about the item unless the background is uniform, isotropic, and free of loss and dispersion.
OpenSpace open_space(const Model& model, const Origin& origin, const std::string& item);

/// Of a wall that neither absorbs nor is periodic. A metal wall counts as a perfect one.
Mirror mirror_at(const YeeGrid& grid, WallSide wall, bool ground);

/// The nodes of a grid that are not open space. Walls do not count.
class Contents {
 public:
  Contents(const Model& model, const YeeGrid& grid, const MediumMap& media, const OpenSpace& space);

  /// Only those on one side of a conducting plane, which then counts as a wall.
  [[nodiscard]] Contents bounded_by(WallSide wall, int line) const;
  /// The hull of them all.
  [[nodiscard]] std::optional<NodeBox> hull() const { return hull_within(interior_); }
  /// The hull of those on and beyond one face.
  [[nodiscard]] std::optional<NodeBox> beyond(const Enclosure& enclosure, WallSide face) const;
  /// Such as `the shape "board"`, for messages.
  [[nodiscard]] std::string describe(const NodeBox& nodes) const;

 private:
  [[nodiscard]] std::optional<NodeBox> hull_within(const NodeBox& region) const;

  const Model& model_;
  const YeeGrid& grid_;
  const MediumMap& media_;
  std::vector<bool> is_open_;  ///< For each medium.
  NodeBox interior_;
};

}  // namespace fieldfare::fdtd
