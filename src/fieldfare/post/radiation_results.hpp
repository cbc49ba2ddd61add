// What a run found far from the model, and the power that crossed its surfaces.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// The far field at one frequency. Figures are linear, and those of a direction are for the peak.
struct Pattern {
  std::vector<Complex> e_theta;  ///< r E exp(j k r) in V, as [theta][phi].
  std::vector<Complex> e_phi;
  double radiated_power = 0;  ///< In W, with that of the parts beyond planes of symmetry.
  double peak_field = 0;      ///< The largest |r E| in any direction, in V.
  double peak_theta = 0;
  double peak_phi = 0;
  double directivity = 0;
  double axial_ratio = 0;      ///< From 1 for circular polarisation to 1000 for linear.
  std::optional<double> gain;  ///< This and the next three need a port.
  std::optional<double> realized_gain;
  std::optional<double> radiation_efficiency;
  std::optional<double> total_efficiency;
  std::optional<double> backscatter;  ///< m^2. This and the next need a plane wave.
  std::optional<double> scattering_cross_section;

  /// |r E|^2 in one direction. For a plane wave, 4 pi times this is the bistatic radar cross-section.
  [[nodiscard]] double squared_field(std::size_t direction) const {
    return std::norm(e_theta[direction]) + std::norm(e_phi[direction]);
  }
  /// What the peak's directivity and gains are multiplied by in one direction.
  [[nodiscard]] double share_of_peak(std::size_t direction) const {
    return peak_field > 0 ? squared_field(direction) / (peak_field * peak_field) : 0;
  }
};

/// One monitor in one excitation.
struct FarField {
  std::string name;
  std::string excitation;
  std::vector<double> frequencies;
  std::vector<double> theta;                 ///< From +z, in radians: 0 to pi, both included.
  std::vector<double> phi;                   ///< From +x towards +y: 0 to 2 pi, both included.
  std::vector<Pattern> patterns;             ///< [frequency]
  std::vector<std::string> ground_planes;    ///< Walls such as "zmin", behind which there is no field.
  std::vector<std::string> symmetry_planes;  ///< Walls beyond which the figures count the model's mirror image.
};

/// One monitor in one excitation.
struct Flux {
  std::string name;
  std::string excitation;
  std::vector<double> frequencies;
  std::vector<double> power;  ///< In W.
};

}  // namespace fieldfare
