// Sources that are not ports, and what is recorded of the fields.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/error.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// A short current element. It carries the study's pulse, with a peak moment of 1 A m.
struct Dipole {
  std::string name;
  Vec3 at{};
  Vec3 direction{0, 0, 1};
  Origin origin;
};

/// Exists only inside its box, so that the field outside is what the model scatters.
struct PlaneWave {
  std::string name;
  Vec3 direction{0, 0, 1};     ///< Of travel; a unit vector.
  Vec3 polarization{1, 0, 0};  ///< The electric field in V/m, less its part along `direction`.
  std::optional<Box> box;      ///< Around all shapes and all monitors but far fields if absent.
  /// With the model's own signal: the wave has the grid's phase velocity at this frequency, or else that of light.
  std::optional<double> frequency;
  Origin origin;
};

/// Records the fields of the study at a point.
struct PointMonitor {
  std::string name;
  Vec3 at{};
  std::vector<double> frequencies;
  Origin origin;
};

/// Asks for the fields in a box, which may be flat: with waves, the phasors of E and H.
struct FieldMonitor {
  std::string name;
  std::optional<Box> box;           ///< The whole domain if absent.
  std::vector<double> frequencies;  ///< The centre of the study's band if empty.
  Origin origin;
};

/// The mean power through a flat box along its positive axis, or out of a solid one.
struct FluxMonitor {
  std::string name;
  Box box;
  std::vector<double> frequencies;  ///< Those of the study if empty.
  Origin origin;
};

struct FarFieldMonitor {
  std::string name;
  std::optional<Box> box;           ///< Around everything that radiates if absent.
  std::vector<double> frequencies;  ///< Those of a scattering study, or else the centre of the band, if empty.
  double angle_step = pi / 36;      ///< Of the pattern, in theta and in phi.
  Origin origin;
  /// The axes whose pec wall is a plane of symmetry, and not a ground plane. A pmc wall always is one.
  std::array<bool, 3> symmetry{};
};

}  // namespace fieldfare
