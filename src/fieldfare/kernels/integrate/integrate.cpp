#include "fieldfare/kernels/integrate/integrate.hpp"

#include <algorithm>

#include "fieldfare/kernels/integrate/gpu_integration.hpp"
#include "fieldfare/kernels/require.hpp"

namespace fieldfare::kernels {
namespace {

/// As on a GPU, with batches whose matrices stay in the first-level cache.
template <int kDim, class Real, class Medium>
void integrate_on_cpu(int threads, int order, const Medium& medium, Span<const Real> edges, Span<Real> matrices) {
  using V = std::conditional_t<kDim == 3, Lanes<Real>, Real>;
  using Slot = integration::Slot<Medium, Real, kDim, V>;
  constexpr Index edge_numbers = Index{kDim} * kDim, most = 32;
  const int nodes = lagrange_nodes<kDim>(order);
  const Index size = Slot::matrix_size(nodes), cells = edges.size() / edge_numbers;
  const Index batch = std::clamp<Index>((16 << 10) / (size * sizeof(Real)), 1, most);
  const std::vector<V> reference = reference_tensor<Medium, kDim, Real, V>(order);
  for_each_on_cpu(threads, divide_up(cells, batch), [=, terms = reference.data()](Index i) {
    const Index first = i * batch, count = std::min(batch, cells - first);
    typename Slot::Tensor tensors[most];
    for (Index cell = 0; cell < count; ++cell)
      tensors[cell] = Slot::tensor_of(&edges[(first + cell) * edge_numbers], medium);
    for (int place = 0; place < Slot::count(nodes); ++place) {
      const Slot slot(terms, nodes, place);
      for (Index cell = 0; cell < count; ++cell) slot.write(tensors[cell], &matrices[(first + cell) * size]);
    }
  });
}

template <int kDim, class Real, class Medium>
void integrate_on_device(Stream& stream, int order, const Medium& medium, Span<const Real> edges, Span<Real> matrices,
                         const IntegrationTuning& tuning) {
  if constexpr (built_with_cuda) {
    if (stream.device().is_gpu()) {
      return integration::integrate_on_gpu<kDim>(stream, GpuLauncher{}, order, medium, edges, matrices, tuning);
    }
  }
  integrate_on_cpu<kDim>(stream.device().threads(), order, medium, edges, matrices);
}

}  // namespace

template <class Real, class Medium>
void element_matrices(Stream& stream, LagrangeElement element, const Medium& medium,
                      std::type_identity_t<Span<const Real>> edges, Span<Real> matrices,
                      const IntegrationTuning& tuning) {
  const auto [dimension, order] = element;
  require(dimension == 2 || dimension == 3, "Elements have dimension 2 or 3, not {}.", dimension);
  require(order >= 1 && order <= highest_lagrange_order, "Elements have order 1 to {}, not {}.", highest_lagrange_order,
          order);
  const Index edge_numbers = Index{dimension} * dimension, cells = edges.size() / edge_numbers;
  const Index rows = Index{element.nodes()} * Medium::components(dimension);
  require(edges.size() % edge_numbers == 0 && matrices.size() == cells * rows * rows,
          "Each cell takes {} numbers and gives {}, but there are {} and {}.", edge_numbers, rows * rows, edges.size(),
          matrices.size());
  require(tuning.batch.value_or(1) > 0 && tuning.concurrent.value_or(1) > 0,
          "The batch and the concurrent cells must be at least 1.");
  if (cells == 0) return;
  const std::less<const Real*> before;
  require(
      !before(edges.data(), matrices.data() + matrices.size()) || !before(matrices.data(), edges.data() + edges.size()),
      "The matrices overlap the edges.");
  if (dimension == 2) return integrate_on_device<2>(stream, order, medium, edges, matrices, tuning);
  integrate_on_device<3>(stream, order, medium, edges, matrices, tuning);
}

#define FF_INSTANTIATE(Real, Medium)                                                                          \
  template void element_matrices<Real>(Stream&, LagrangeElement, const Medium&, Span<const Real>, Span<Real>, \
                                       const IntegrationTuning&)
FF_INSTANTIATE(float, Diffusion);
FF_INSTANTIATE(double, Diffusion);
FF_INSTANTIATE(float, Elasticity);
FF_INSTANTIATE(double, Elasticity);
#undef FF_INSTANTIATE

}  // namespace fieldfare::kernels
