// Passive fits with few poles, for losses that follow no rational law.
#pragma once

#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare::fdtd {

/// constant + j f slope + the sum of weight j f / (j f + corner), with nothing negative and f in Hz. It is the
/// impedance of any network of resistors and inductors, and the admittance of any of resistors and capacitors.
struct Foster {
  struct Pole {
    double weight = 0;
    double corner = 0;
  };
  double constant = 0;
  double slope = 0;
  std::vector<Pole> poles;

  [[nodiscard]] Complex at(double frequency) const;
};

/// A value that a fit should take, and by how much its real and its imaginary part may miss.
struct Aim {
  double frequency = 0;
  Complex value;
  double real_leeway = 0;
  double imaginary_leeway = 0;
};

struct FosterLimits {
  int most_poles = 4;
  bool has_constant = true;
};

/// The fit with the fewest poles that meets every aim, or else the best that the limits allow.
/// The aims are in rising order, and the last is above 0 Hz.
Foster fit_foster(const std::vector<Aim>& aims, const FosterLimits& limits);

/// From one frequency to another in equal ratios, close enough that a fit cannot stray between them.
std::vector<double> fit_frequencies(double from, double to);

}  // namespace fieldfare::fdtd
