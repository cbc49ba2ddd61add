#include "fieldfare/fem/studies/recovery.hpp"

#include "fieldfare/device/reduce.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/fem/studies/recovery_kernels.hpp"
#include "fieldfare/kernels/integrate/quadrature.hpp"

namespace fieldfare::fem {
namespace {

std::vector<Sample> basis_at_nodes(int order, int order_of_nodes) {
  std::vector<Sample> table;
  for (int target = 0; target < mesh::nodes_of_order(order_of_nodes); ++target) {
    for (int node = 0; node < mesh::nodes_of_order(order); ++node)
      table.push_back(kernels::lagrange_basis<3>(order, node, kernels::node_weights<3>(order_of_nodes, target)));
  }
  return table;
}

std::vector<double> unit_mass_matrix(int order) {
  const Index nodes = mesh::nodes_of_order(order);
  std::vector<double> mass(nodes * nodes);
  for (const auto& [at, weight] : kernels::quadrature<3>(2 * order)) {
    for (int a = 0; a < nodes; ++a) {
      for (int b = 0; b < nodes; ++b)
        mass[a * nodes + b] +=
            weight * kernels::lagrange_basis<3>(order, a, at).value * kernels::lagrange_basis<3>(order, b, at).value;
    }
  }
  return mass;
}

Buffer<std::uint8_t> seams_of_cells(const Problem& problem) {
  Stream& stream = problem.stream;
  const Buffer<int> faces(stream, problem.sheets);
  Buffer<std::uint8_t> sheets(stream, problem.topology.face_count());
  for_each(stream, faces.size(), FlagSheets{faces.view(), sheets.view()});
  std::vector<int> media;
  media.reserve(problem.zones.size());
  for (const Zone& zone : problem.zones) media.push_back(zone.medium);
  const Buffer<int> zone_media(stream, media);
  Buffer<std::uint8_t> seams(stream, problem.topology.cell_count(), unset);
  for_each(
      stream, seams.size(),
      FindSeams{problem.topology.view(), sheets.view(), problem.cell_zones.view(), zone_media.view(), seams.view()});
  return seams;
}

}  // namespace

Recovery::Recovery(const Problem& problem, const Space& of_solution, int order)
    : problem_(problem), source_(of_solution), basis_(problem.stream, basis_at_nodes(of_solution.order(), order)) {
  Stream& stream = problem.stream;
  if (order != source_.order()) own_space_.emplace(stream, problem.topology, order);
  const Space& space = target();
  const Buffer<std::uint8_t> seams = seams_of_cells(problem);
  cell_points_ = Buffer<int>(stream, Index{space.cell_count()} * space.nodes_per_cell(), unset);
  Buffer<int> first_points(stream, Index{space.node_count()} + 1, unset);
  for_each(stream, space.node_count(),
           SplitNodes{space.view(), seams.view(), cell_points_.view(), first_points.view()});
  homes_ = Buffer<Incidence>(stream, scan_to_total(stream, first_points.view()), unset);
  for_each(stream, space.node_count(),
           NumberPoints{space.view(), first_points.view(), cell_points_.view(), homes_.view()});
}

Buffer<Vec3> Recovery::positions() const {
  Buffer<Vec3> positions(problem_.stream, point_count(), unset);
  for_each(problem_.stream, point_count(),
           PositionsOfPoints{problem_.topology.view(), order(), homes_.view(), positions.view()});
  return positions;
}

Buffer<double> Recovery::values(Column solution, int components, double offset) const {
  Buffer<double> values(problem_.stream, point_count() * components, unset);
  for_each(problem_.stream, point_count(),
           ValuesAtPoints{source_.view(), solution, components, offset, homes_.view(), basis_.view(), values.view()});
  return values;
}

template <class Medium>
Recovery::Fluxes<Medium> Recovery::own_fluxes(Span<const Medium> media, Column solution) const {
  Fluxes<Medium> own(problem_.stream, cell_points_.size(), unset);
  for_each(problem_.stream, source_.cell_count(),
           CellFluxes<Medium>{source_.view(), solution, problem_.cell_zones.view(), media, order(),
                              target().nodes_per_cell(), basis_.view(), own.view()});
  return own;
}

template <class Medium>
Buffer<double> Recovery::averaged(const Fluxes<Medium>& own) const {
  constexpr int width = Law<Medium>::flux_components;
  Buffer<double> means(problem_.stream, point_count() * width, unset);
  for_each(problem_.stream, point_count(),
           AverageAtPoints<width>{target().view(), cell_points_.view(), homes_.view(), own.view(), means.view()});
  return means;
}

template <class Medium>
Buffer<double> Recovery::fluxes(const std::vector<Medium>& media, Column solution) const {
  const Buffer<Medium> table(problem_.stream, media);
  return averaged<Medium>(own_fluxes(table.view(), solution));
}

template <class Medium>
double Recovery::misfit(const std::vector<Medium>& media, Column solution, double weight,
                        Span<double> indicators) const {
  Stream& stream = problem_.stream;
  const Buffer<Medium> table(stream, media);
  const Buffer<double> mass(stream, unit_mass_matrix(order()));
  Fluxes<Medium> own = own_fluxes(table.view(), solution);
  const Buffer<double> recovered = averaged<Medium>(own);
  return sum_each(stream, source_.cell_count(),
                  FluxMisfit<Medium>{problem_.topology.view(), target().nodes_per_cell(), cell_points_.view(),
                                     problem_.cell_zones.view(), table.view(), mass.view(), own.view(),
                                     recovered.view(), weight, indicators});
}

template Buffer<double> Recovery::fluxes(const std::vector<kernels::Diffusion>&, Column) const;
template Buffer<double> Recovery::fluxes(const std::vector<kernels::Elasticity>&, Column) const;
template double Recovery::misfit(const std::vector<kernels::Diffusion>&, Column, double, Span<double>) const;
template double Recovery::misfit(const std::vector<kernels::Elasticity>&, Column, double, Span<double>) const;

}  // namespace fieldfare::fem
