#include "fieldfare/fem/assembly/cells.hpp"

namespace fieldfare::fem::assembly {

CurvedTables::CurvedTables(Stream& stream, const Space& space) {
  const int geometry = space.topology().order;
  if (geometry == 1) return;
  // Exact for a straight cell's mass, with a degree more for each of the geometry. That is also enough to keep a
  // uniform gradient exact, whose integrand has degree (order - 1) + 2 (geometry - 1).
  const auto points = kernels::quadrature<3>(2 * space.order() + geometry - 1);
  points_ = {stream, points};
  geometry_basis_ = {stream, kernels::tabulate_basis(geometry, points)};
  const std::vector<Sample> basis = kernels::tabulate_basis(space.order(), points);
  basis_ = {stream, basis};
  std::vector<PairSample> paired(basis.size() / 2);
  for (int i = 0; i < std::ssize(basis); ++i) {
    paired[i / 2].value[i % 2] = basis[i].value;
    for (int m = 0; m < 3; ++m) paired[i / 2].gradient[m][i % 2] = basis[i].gradient[m];
  }
  paired_basis_ = {stream, paired};
}

}  // namespace fieldfare::fem::assembly
