// Circuits before there is a timestep. Their branches count time in seconds, where a scheme's count it in steps.
#pragma once

#include <map>

#include "fieldfare/fdtd/discretise/foster.hpp"
#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::fdtd {

/// What a material, a surface or a part adds to an edge, over the permittivity or permeability of vacuum.
struct Loading {
  double constant = 0;
  double rate = 0;  ///< The conductivity, in 1/s.
  Circuit circuit;
};

/// The loading whose conductivity is the fit, where vacuum has the given constant.
Loading loading_of(const Foster& conductivity, double of_vacuum);

Circuit in_steps(Circuit circuit, double timestep);

/// Numbers distinct circuits. The first is empty.
class CircuitBook {
 public:
  [[nodiscard]] const Circuit& operator[](std::uint32_t number) const { return circuits_[number]; }

  /// The number of a circuit with `share` times the admittance of another beside it. Branches with the same time
  /// constants become one.
  std::uint32_t add(std::uint32_t number, const Circuit& other, double share);

 private:
  std::vector<Circuit> circuits_{{}};
  std::map<std::vector<Vec3>, std::uint32_t> numbers_{{{}, 0}};
};

}  // namespace fieldfare::fdtd
