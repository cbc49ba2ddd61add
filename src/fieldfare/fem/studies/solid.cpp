#include "fieldfare/fem/studies/solid.hpp"

#include <algorithm>
#include <numeric>

#include "fieldfare/fem/studies/measures.hpp"

namespace fieldfare::fem {

Solid::Solid(Problem& problem)
    : problem(problem),
      boundaries(bind_boundaries(problem)),
      freedom(find_freedom(problem, boundaries)),
      space(problem.stream, problem.topology, problem.model.study.order),
      stiffness{problem.cell_zones.view()} {
  for (const auto& [boundary, where] : boundaries) {
    const auto [x, y, z] = boundary.axes;
    if (boundary.kind == BoundaryKind::fixed) supports.push_back({where, (x ? 1U : 0) | (y ? 2U : 0) | (z ? 4U : 0)});
  }
  for (const Zone& zone : problem.zones) {
    const double young = zone.material->young.value_or(1), poisson = zone.material->poisson.value_or(0);
    stiffness.media.push_back({young * poisson / ((1 + poisson) * (1 - 2 * poisson)), young / (2 * (1 + poisson))});
  }
}

std::vector<double> Solid::densities() const {
  std::vector<double> densities;
  densities.reserve(problem.zones.size());
  for (const Zone& zone : problem.zones) densities.push_back(zone.material->density.value_or(0));
  return densities;
}

std::optional<double> Solid::mass() const {
  const auto is_known = [](const Zone& zone) { return zone.is_void || zone.material->density; };
  if (!std::ranges::all_of(problem.zones, is_known)) return {};
  const std::vector<double> volumes = zone_integrals(problem, space).volumes;
  return std::inner_product(volumes.begin(), volumes.end(), densities().begin(), 0.0);
}

void Solid::check_locking(const ErrorEstimate& estimate) const {
  if (space.order() > 1 || estimate.relative < 0.02) return;
  problem.warnings.push_back(
      {"locking",
       "Elements of order 1 lock on this mesh: they are too stiff in bending, so displacements come "
       "out too small and frequencies too high, often by a factor. Use study.order = 2."});
}

}  // namespace fieldfare::fem
