// The field that given currents radiate into a uniform medium.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/model/time_domain.hpp"
#include "fieldfare/post/spherical_field.hpp"

namespace fieldfare {

/// Parallel current elements on a rectilinear lattice, which may be a plane, a line or one point. On a closed surface
/// with the outward normal n, the electric ones are n x H and the magnetic ones E x n, each times its area.
struct Currents {
  Field field = Field::electric;
  int axis = 0;
  std::array<std::vector<double>, 3> positions;
  std::vector<Complex> moments;  ///< In A m or V m, as [k][j][i].
};

/// A perfectly conducting plane, which acts by images.
struct Mirror {
  Direction front;  ///< Towards the currents.
  double position = 0;
  Field conductor = Field::electric;
  bool ground = false;  ///< There is no field behind it. Otherwise it is a plane of symmetry.

  /// Whether the image of a current or a field along an axis points the other way.
  [[nodiscard]] bool reverses(Field field, int axis) const { return (axis == front.axis) != (field == conductor); }
};

/// The power through the surface, where an engine conserves it exactly but its waves are not quite those of free space.
struct ConservedPower {
  double watts = 0;
  double largest_factor = 1;  ///< That between it and the power of the currents which such waves can explain.
};

struct Radiator {
  std::vector<Currents> currents;
  std::vector<Mirror> mirrors;  ///< At most one across each axis.
  double wavenumber = 0;
  double impedance = 0;
  std::optional<ConservedPower> conserved;  ///< A pattern is scaled to carry it.
};

struct RadiatedField {
  SphericalField field;  ///< r E exp(j k r) of the currents and their images, with r from the centre.
  Vec3 centre{};
};

RadiatedField radiate(const Radiator& radiator, int threads);

}  // namespace fieldfare
