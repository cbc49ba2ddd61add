#include "fieldfare/fem/space/prolongation.hpp"

#include <cmath>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/fem/space/kernels.hpp"

namespace fieldfare::fem {
namespace {

/// For each of a cell's nodes at the higher order.
std::vector<spaces::Stencil> stencils_between(int lower, int higher) {
  // With no nodes on faces, this is the order of their numbers in every cell.
  const spaces::NodesByCorner rising(lower);
  std::vector<spaces::Stencil> stencils(mesh::nodes_of_order(higher));
  for (int row = 0; row < std::ssize(stencils); ++row) {
    spaces::Stencil& stencil = stencils[row];
    for (int k = 0; k < mesh::nodes_of_order(lower); ++k) {
      const double weight =
          kernels::lagrange_basis<3>(lower, rising.locals[k], kernels::node_weights<3>(higher, row)).value;
      if (std::abs(weight) < 1e-12) continue;
      stencil.locals[stencil.size] = rising.locals[k];
      stencil.weights[stencil.size++] = weight;
    }
  }
  return stencils;
}

}  // namespace

kernels::CsrMatrix<double> prolongation(Stream& stream, const Space& lower, const Space& higher) {
  FF_ASSERT(&lower.topology() == &higher.topology() && lower.order() < higher.order());
  const Index rows = higher.node_count();
  const Buffer<spaces::Stencil> stencils(stream, stencils_between(lower.order(), higher.order()));
  kernels::CsrMatrix<double> matrix{{rows, lower.node_count()}, {stream, rows + 1, unset}};
  for_each(stream, rows, spaces::CountStencils{higher.view(), stencils.view(), matrix.starts.view()});
  const Index entries = scan_to_total(stream, matrix.starts.view());
  matrix.columns = {stream, entries, unset};
  matrix.values = {stream, entries, unset};
  for_each(stream, rows,
           spaces::CopyStencils{higher.view(), lower.view(), stencils.view(), matrix.starts.view(),
                                matrix.columns.view(), matrix.values.view()});
  return matrix;
}

}  // namespace fieldfare::fem
