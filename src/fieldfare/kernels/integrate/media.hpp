// The coefficients of the bilinear forms. Each has a mass term, so that K + s M is one form.
#pragma once

#include "fieldfare/base/types.hpp"

namespace fieldfare::kernels {

/// The integral of grad u . C grad v + mass u v, with C diagonal.
struct Diffusion {
  Vec3 conductivity{};
  double mass = 0;

  static constexpr int components(int /*dimension*/) { return 1; }
};

/// The integral of lambda div u div v + 2 mu strain(u) : strain(v) + mass u . v. On triangles, plane strain.
struct Elasticity {
  double lambda = 0;
  double mu = 0;
  double mass = 0;

  static constexpr int components(int dimension) { return dimension; }
};

}  // namespace fieldfare::kernels
