#include "fieldfare/fem/studies/fields.hpp"

#include <utility>

#include "fieldfare/fem/studies/measure_kernels.hpp"

namespace fieldfare::fem {

MeshFields& start_fields(const Problem& problem, const Recovery& recovery, Results& results) {
  std::vector<int> tags;
  tags.reserve(problem.zones.size());
  for (const Zone& zone : problem.zones) tags.push_back(zone.tag);
  const Buffer<int> zone_tags(problem.stream, tags);
  Buffer<int> cell_tags(problem.stream, problem.cell_zones.size(), unset);
  for_each(problem.stream, cell_tags.size(),
           GatherAt<int>{zone_tags.view(), problem.cell_zones.view(), cell_tags.view()});
  return results.mesh_fields.emplace(recovery.order(), to_host(recovery.positions()), to_host(recovery.cell_points()),
                                     to_host(cell_tags));
}

FieldArray field_array(Stream& stream, std::string quantity, std::string excitation, int components,
                       const Buffer<double>& values) {
  Buffer<float> single(stream, values.size(), unset);
  for_each(stream, single.size(), ToSingle{values.view(), single.view()});
  return {std::move(quantity), std::move(excitation), components, to_host(single)};
}

}  // namespace fieldfare::fem
