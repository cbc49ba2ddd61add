#include "fieldfare/mesh/locate.hpp"

#include "fieldfare/device/launch.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/mesh/search_kernels.hpp"

namespace fieldfare::mesh {

CellSearch::CellSearch(Stream& stream, const TopologyView& mesh) : tree_{mesh, CurvedMap(mesh.order)} {
  int count = static_cast<int>(mesh.cell_vertices.size());
  do {
    count = divide_up(count, CellTree::fan);
    tree_.level_starts[tree_.levels + 1] = tree_.level_starts[tree_.levels] + count;
    ++tree_.levels;
  } while (count > 1);
  boxes_ = Buffer<Extent>(stream, tree_.level_starts[tree_.levels], unset);
  tree_.boxes = boxes_.view();
  for (int level = 0; level < tree_.levels; ++level) for_each(stream, tree_.count(level), BoundLevel{tree_, level});
}

std::vector<std::vector<Place>> locate(Stream& stream, const Topology& topology, const std::vector<Vec3>& points) {
  if (points.empty()) return {};
  const Index count = std::ssize(points);
  const CellSearch search(stream, topology.view());
  const Buffer<Vec3> on_device(stream, points);
  Buffer<Place> found(stream, count, unset);
  Buffer<Index> starts(stream, count + 1);
  for_each(stream, count, FindPoints{search.tree(), on_device.view(), found.view(), starts.view()});
  Buffer<Place> places(stream, scan_to_total(stream, starts.view()), unset);
  for_each(stream, count, ListTouching{topology.view(), found.view(), starts.view(), places.view()});

  const std::vector<Index> bounds = to_host(starts);
  const std::vector<Place> all = to_host(places);
  std::vector<std::vector<Place>> result;
  result.reserve(count);
  for (Index i = 0; i < count; ++i) result.emplace_back(all.begin() + bounds[i], all.begin() + bounds[i + 1]);
  return result;
}

}  // namespace fieldfare::mesh
