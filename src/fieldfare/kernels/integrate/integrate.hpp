// Element matrices of straight triangles and tetrahedra, by the geometry-tensor contraction. See docs/integrate.md.
#pragma once

#include <optional>
#include <type_traits>

#include "fieldfare/base/span.hpp"
#include "fieldfare/device/stream.hpp"
#include "fieldfare/kernels/integrate/lagrange.hpp"
#include "fieldfare/kernels/integrate/media.hpp"

namespace fieldfare::kernels {

struct LagrangeElement {
  int dimension = 3;  ///< 2 for triangles.
  int order = 1;

  [[nodiscard]] int nodes() const { return dimension == 2 ? lagrange_nodes<2>(order) : lagrange_nodes<3>(order); }
};

/// How a GPU shares out the work. A CPU ignores it.
struct IntegrationTuning {
  std::optional<int> batch;         ///< Cells for each block of threads, or as many as fit in its shared memory.
  std::optional<int> concurrent;    ///< Cells of the batch that are in hand at once.
  std::optional<bool> interleaved;  ///< Each result is stored as it is made, not with the whole batch at the end.
};

/// `Real` is float or double, and `Medium` Diffusion or Elasticity.
///
/// For each cell, `edges` has the vectors from corner 0 to each other corner, and `matrices` gets a square matrix whose
/// row `node * components + component` follows the nodes of lagrange.hpp. A cell may be of either hand. One with no
/// volume gets numbers that are not finite.
template <class Real, class Medium>
void element_matrices(Stream& stream, LagrangeElement element, const Medium& medium,
                      std::type_identity_t<Span<const Real>> edges, Span<Real> matrices,
                      const IntegrationTuning& tuning = {});

}  // namespace fieldfare::kernels
