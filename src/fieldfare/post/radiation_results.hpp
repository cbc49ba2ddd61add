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
  double radiated_power = 0;
  double peak_theta = 0;
  double peak_phi = 0;
  double directivity = 0;
  double axial_ratio = 0;
  std::optional<double> gain;  ///< This and the next three need a port.
  std::optional<double> realized_gain;
  std::optional<double> radiation_efficiency;
  std::optional<double> total_efficiency;
  std::optional<double> backscatter;  ///< m^2. This and the next need a plane wave.
  std::optional<double> scattering_cross_section;
};

/// One monitor in one excitation.
struct FarField {
  std::string name;
  std::string excitation;
  std::vector<double> frequencies;
  std::vector<double> theta;      ///< From +z, in radians.
  std::vector<double> phi;        ///< From +x towards +y.
  std::vector<Pattern> patterns;  ///< [frequency]
};

/// One monitor in one excitation.
struct Flux {
  std::string name;
  std::string excitation;
  std::vector<double> frequencies;
  std::vector<double> power;
};

}  // namespace fieldfare
