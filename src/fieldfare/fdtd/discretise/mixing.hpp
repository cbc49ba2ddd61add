// The constant that stands for several materials in the cell of an edge.
//
// A field across a surface wants the harmonic mean along the edge, and one along it the plain mean over the cell. On a
// slanted surface one edge carries both. Kottke's tensor serves both, but the Yee scheme holds only its diagonal, which
// leaves an error of first order. So the edge keeps the harmonic mean, and passes what that lacks of the plain mean to
// a parallel edge within the denser material. There the field across the surface is weak, and that along it the same.
#pragma once

#include <span>

#include "fieldfare/base/types.hpp"

namespace fieldfare::fdtd {

/// A permittivity and its conductivity, or a permeability and its.
struct Constants {
  double relative = 0;
  double loss = 0;
};

/// `factor` times the second, added to the first.
inline Constants plus(const Constants& a, double factor, const Constants& b) {
  return {a.relative + factor * b.relative, a.loss + factor * b.loss};
}

struct Ingredient {
  Constants constants;
  double share = 0;       ///< Of the cell.
  double line_share = 0;  ///< Of the edge.
  Vec3 gradient{};        ///< Of `share` as the cell moves, which is along the normal of the surface.
};

/// Rounds constants to a few values between those of the ingredients, which bounds the number of media.
struct Steps {
  double least = 0;
  double most = 0;
  double most_loss = 0;

  [[nodiscard]] Constants operator()(const Constants& constants) const;
};

struct Mixture {
  Constants alone;    ///< The diagonal of Kottke's tensor, for an edge that can pass nothing on.
  Constants kept;     ///< For one that can.
  Constants surplus;  ///< What it then passes on. Zero if there is nothing to pass.
  Vec3 inwards{};     ///< Along the normal, towards the denser material.
  Steps steps;
};

/// For a field along `axis`. The shares need not add up to 1.
Mixture mix(std::span<const Ingredient> ingredients, int axis);

}  // namespace fieldfare::fdtd
