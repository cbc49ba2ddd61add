// The stiffness matrices of two steel tetrahedra with quadratic elements, and the energy of a stretch.
#include "fieldfare/kernels/integrate/integrate.hpp"

#include <cmath>
#include <print>

#include "fieldfare/device/buffer.hpp"

int main() try {
  using namespace fieldfare;
  Stream stream(survey_gpus().count > 0 ? Device::gpu() : Device::cpu());

  const kernels::LagrangeElement element{.dimension = 3, .order = 2};
  const kernels::Elasticity steel{.lambda = 121e9, .mu = 81e9};
  const Index rows = Index{3} * element.nodes();
  const Buffer<double> edges(stream, {1, 0, 0, 0, 1, 0, 0, 0, 1,    // From corner 0 to corners 1, 2 and 3.
                                      2, 0, 0, 1, 1, 0, 0, 1, 3});  // The second cell.
  Buffer<double> matrices(stream, 2 * rows * rows, unset);
  kernels::element_matrices(stream, element, steel, edges.view(), matrices.view());

  // In the first cell, x is the weight of corner 1.
  const double strain = 1e-4;
  std::vector<double> u(rows);
  for (int node = 0; node < element.nodes(); ++node) {
    u[Index{3} * node] = strain * kernels::node_weights<3>(element.order, node)[1];
  }
  const std::vector<double> first = matrices.download(rows * rows);
  double energy = 0;
  for (Index i = 0; i < rows * rows; ++i) energy += u[i / rows] * first[i] * u[i % rows] / 2;

  const double exact = (steel.lambda + 2 * steel.mu) * strain * strain / 12;
  std::println("{}: the stretch stores {:.6g} J, and should store {:.6g} J.", stream.device().name(), energy, exact);
  return std::abs(energy / exact - 1) < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
