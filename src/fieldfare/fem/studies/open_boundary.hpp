// Free space beyond the mesh, in electrostatics.
//
// Far from the conductors the potential is that of a charge at their middle, with its images in any grounded planes. On
// any surface it meets d(phi)/dn = -k phi (n . r) / r^2, where k is 1 without such planes. What this misses of a
// capacitance falls at least as the cube of the distance to the boundary.
#pragma once

#include "fieldfare/fem/assembly/assembly.hpp"
#include "fieldfare/fem/binding/conductors.hpp"
#include "fieldfare/fem/studies/measure_kernels.hpp"

namespace fieldfare::fem {

/// It borrows the problem and the space.
class OpenBoundary {
 public:
  /// With a medium for each zone. Throws InputError if its faces turn towards the conductors, and warns if they do not
  /// surround them.
  OpenBoundary(Problem& problem, const Space& space, const Conductors& conductors, const std::vector<Diffusion>& media);

  /// It borrows from this.
  [[nodiscard]] FaceMass term() const { return {faces_.view(), coefficients_.view(), far_.centre}; }

  /// About how much the condition takes from x . A x: the energy of the part of the potential that falls faster.
  [[nodiscard]] double error_in(Column potential) const;

 private:
  /// Moves the centre onto the planes that cut the open faces off. Gives how many there are.
  int find_planes(const Conductors& conductors);

  Problem& problem_;
  const Space& space_;
  Buffer<int> faces_;
  Buffer<double> zone_permittivities_, coefficients_;
  FarPotential far_;
};

}  // namespace fieldfare::fem
