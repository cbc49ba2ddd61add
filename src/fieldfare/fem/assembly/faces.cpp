#include "fieldfare/fem/assembly/faces.hpp"

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/sort/sort.hpp"

namespace fieldfare::fem::assembly {
namespace {

/// At [side][point][node of the cell].
std::vector<double> basis_on_sides(int order, const std::vector<kernels::QuadraturePoint<2>>& rule) {
  std::vector<double> values;
  for (int side = 0; side < 4; ++side) {
    for (const auto& point : rule) {
      for (int node = 0; node < mesh::nodes_of_order(order); ++node) {
        values.push_back(kernels::lagrange_basis<3>(order, node, point_of_side(side, point.at)).value);
      }
    }
  }
  return values;
}

}  // namespace

Faces::Faces(Stream& stream, const Space& space, Span<const int> faces, const FaceWeight& weight)
    : keys_(stream, faces.size() * kernels::lagrange_nodes<2>(space.order()), unset) {
  for_each(stream, faces.size(), ListFaceNodes{space.view(), faces, keys_.view()});
  kernels::sort(stream, keys_.view());

  // The normal times the area is a polynomial of degree 2 (geometry - 1).
  const auto rule = kernels::quadrature<2>(2 * space.order() + 2 * (space.topology().order - 1));
  const Buffer<kernels::QuadraturePoint<2>> points(stream, rule);
  basis_ = {stream, basis_on_sides(space.order(), rule)};
  weights_ = {stream, faces.size() * points.size() * weight.width(), unset};
  for_each(stream, faces.size() * points.size(),
           WeighFacePoints{space.topology().view(), faces, points.view(), weight, weights_.view()});
  view_ = {space.view(), faces, keys_.view(), points.size(), basis_.view(), weights_.view()};
}

}  // namespace fieldfare::fem::assembly
