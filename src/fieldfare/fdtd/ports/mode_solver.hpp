// The eigenvectors of a cross-section at one frequency, by Arnoldi's method on the shifted inverse.
#pragma once

#include <vector>

#include "fieldfare/fdtd/ports/cross_section.hpp"

namespace fieldfare::fdtd {

/// A column for each mode.
struct Profiles {
  Matrix electric;  ///< The x of the cross-section.
  Matrix magnetic;  ///< Its y. Its product with x is 1 for the same mode, and 0 for another.
};

/// Neighbouring columns whose propagation constants are too close to tell them apart by.
struct Cluster {
  Index first = 0;
  Index count = 0;
  bool of_line = false;
};

/// The least attenuated, and of those that propagate the slowest, first. The values are the squared propagation
/// constants. `block` is the most modes that may share one. There are fewer than `count` only if the grid has no more.
Eigenpairs leading_modes(const CrossSection& section, double frequency, Index count, Index block);

/// Scales and mixes the magnetic profiles so that they are dual to the electric ones.
void make_dual(Profiles& profiles);

/// The modes at a frequency that are most like those given, with the same signs and split in the same way.
/// `square` estimates the squared propagation constant of the first. A line's mode is not parted from others whose
/// squares lie within the share `blur` of its own.
Profiles follow_modes(const CrossSection& section, double frequency, Complex square, const Profiles& known,
                      const std::vector<Cluster>& clusters, double blur);

}  // namespace fieldfare::fdtd
