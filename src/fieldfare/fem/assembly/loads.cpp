#include "fieldfare/fem/assembly/loads.hpp"

#include "fieldfare/device/launch.hpp"
#include "fieldfare/fem/assembly/assembly.hpp"
#include "fieldfare/fem/assembly/cells.hpp"
#include "fieldfare/fem/assembly/faces.hpp"

namespace fieldfare::fem {
namespace {

std::vector<double> basis_means(int order) {
  std::vector<double> means(mesh::nodes_of_order(order));
  for (const auto& point : kernels::quadrature<3>(order)) {
    for (int node = 0; node < std::ssize(means); ++node) {
      means[node] += point.weight * kernels::lagrange_basis<3>(order, node, point.at).value;
    }
  }
  return means;
}

}  // namespace

void add_cell_load(Stream& stream, const Space& space, Span<const double> densities, int width, Span<double> load) {
  FF_ASSERT(densities.size() == Index{space.cell_count()} * width && load.size() == Index{space.node_count()} * width);
  const Index curved = space.topology().curved_cells.size();
  const assembly::CurvedTables tables(stream, space);
  Buffer<double> curved_integrals(stream, curved * space.nodes_per_cell());
  for_each(stream, curved, assembly::IntegrateCurvedBasis{space.view(), tables.rule(), curved_integrals.view()});
  const Buffer<double> means(stream, basis_means(space.order()));
  for_each(stream, space.node_count(),
           assembly::GatherCellLoad{space.view(), means.view(), curved_integrals.view(), densities, width, load});
}

void add_cell_load(Stream& stream, const Space& space, const std::function<double(const Vec3&, int)>& density,
                   int width, Span<double> load) {
  FF_ASSERT(load.size() == Index{space.node_count()} * width);
  std::vector<double> values;
  for (const Vec3& position : to_host(node_positions(stream, space))) {
    for (int j = 0; j < width; ++j) values.push_back(density(position, j));
  }
  const Buffer<int> one_region(stream, space.cell_count());
  Buffer<double> product(stream, load.size(), unset);
  multiply(stream, space, Form<Diffusion>{one_region.view(), {{.mass = 1}}}, Buffer<double>(stream, values).view(),
           product.view(), width);
  // The function has brought this to the host already.
  stream.copy(values.data(), load.data(), load.size() * Index{sizeof(double)});
  const std::vector<double> added = to_host(product);
  for (Index i = 0; i < load.size(); ++i) values[i] += added[i];
  stream.copy(load.data(), values.data(), load.size() * Index{sizeof(double)});
}

void add_face_load(Stream& stream, const Space& space, Span<const int> faces, Span<const double> densities, int width,
                   Span<double> load) {
  FF_ASSERT(densities.size() == faces.size() * width && load.size() == Index{space.node_count()} * width);
  const assembly::Faces loaded(stream, space, faces, {});
  for_each(stream, loaded.view().keys.size(), assembly::GatherFaceLoad{loaded.view(), densities, width, false, load});
}

void add_pressure(Stream& stream, const Space& space, Span<const int> faces, Span<const double> pressures,
                  Span<double> load) {
  FF_ASSERT(pressures.size() == faces.size() && load.size() == Index{space.node_count()} * 3);
  const assembly::Faces loaded(stream, space, faces, {assembly::FaceWeight::inward_normal});
  for_each(stream, loaded.view().keys.size(), assembly::GatherFaceLoad{loaded.view(), pressures, 3, true, load});
}

}  // namespace fieldfare::fem
