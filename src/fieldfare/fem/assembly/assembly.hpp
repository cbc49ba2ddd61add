// Matrices of bilinear forms, and their products and energies without a matrix. Each row gathers from the cells at its
// node, in a fixed order. Straight cells are integrated by the contraction of kernels/integrate, curved ones by
// quadrature. Every span lies on the stream's device, and vectors are laid out as space.hpp says.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/fem/space/space.hpp"
#include "fieldfare/kernels/integrate/media.hpp"
#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::fem {

using kernels::Diffusion;
using kernels::Elasticity;

/// The integral of c u . v over some faces, as for convection.
struct FaceMass {
  Span<const int> faces;
  Span<const double> coefficients;  ///< c, for each of `faces`.
  /// If given, c is multiplied by n . r / r^2, with r from this point and n out of the face's first cell. With c the
  /// permittivity, that is the condition which the potential of a charge at this point meets.
  std::optional<Vec3> centre;
};

/// `Medium` is Diffusion, with one unknown a node, or Elasticity, with three. A Diffusion with only its mass gives the
/// mass of elasticity in a ninth of the memory: apply it to three times as many vectors.
template <class Medium>
struct Form {
  Span<const int> cell_regions;  ///< Each cell's place in `media`.
  std::vector<Medium> media;
  std::vector<FaceMass> face_masses;
};

/// With no unknown fixed. Its blocks are 1 x 1 or 3 x 3.
template <class Medium>
kernels::CsrMatrix<double> assemble(Stream& stream, const Space& space, const Form<Medium>& form);

/// y = A x for `count` vectors, where A is what `assemble` would give.
template <class Medium>
void multiply(Stream& stream, const Space& space, const Form<Medium>& form, Span<const double> x, Span<double> y,
              int count);

/// x . A x / 2 for `count` vectors, within one region after another. The faces' terms are left out.
template <class Medium>
std::vector<double> energies(Stream& stream, const Space& space, const Form<Medium>& form, Span<const double> x,
                             int count);

/// For a forecast. Beside its result, each of those takes a geometry tensor for every cell, and after that at most this
/// much if some cells are curved.
Index curved_scratch_bytes(Index nodes);

}  // namespace fieldfare::fem
