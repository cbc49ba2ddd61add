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
  basis_ = {stream, kernels::tabulate_basis(space.order(), points)};
}

}  // namespace fieldfare::fem::assembly
