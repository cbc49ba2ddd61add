#include "fieldfare/fem/binding/problem.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fem {
namespace {

Buffer<int> in_topology_order(Stream& stream, const mesh::Topology& topology, const std::vector<int>& of_mesh_cells) {
  const Buffer<int> given(stream, of_mesh_cells);
  Buffer<int> ordered(stream, topology.cell_count(), unset);
  for_each(stream, ordered.size(), GatherAt<int>{given.view(), topology.cell_source.view(), ordered.view()});
  return ordered;
}

}  // namespace

Problem::Problem(Stream& stream, const Model& model, const mesh::Mesh& mesh, Zoning zoning)
    : stream(stream),
      model(model),
      mesh(mesh),
      topology(mesh::build_topology(stream, mesh)),
      bounds(bounds_of(stream, topology)),
      zones(std::move(zoning.zones)),
      regions(std::move(zoning.regions)),
      cell_zones(in_topology_order(stream, topology, zoning.cell_zones)),
      warnings(topology.warnings) {
  warnings.append_range(zoning.warnings);
  if (!model.monitors.empty()) locate_monitors();
}

void Problem::locate_monitors() {
  std::vector<Vec3> points;
  points.reserve(model.monitors.size());
  for (const PointMonitor& monitor : model.monitors) points.push_back(monitor.at);
  for (auto monitor = model.monitors.begin();
       const std::vector<mesh::Place>& places : mesh::locate(stream, topology, points)) {
    if (places.empty()) {
      const bool has_holes = model.study.kind == StudyKind::electrostatics;
      throw InputError(
          monitor->origin,
          std::format("{} is in no cell of the mesh, which spans {} to {}.{}\nMove the monitor \"{}\" into the mesh.",
                      mesh.unit.describe(monitor->at), mesh.unit.describe(bounds.from), mesh.unit.describe(bounds.to),
                      has_holes ? " It may be inside a conductor, which has one potential and no field." : "",
                      monitor->name));
    }
    std::vector<int> cells;
    cells.reserve(places.size());
    for (const mesh::Place& place : places) cells.push_back(place.cell);
    const std::vector<int> around = gather(stream, cell_zones, cells);
    const auto rank = [&](int zone) { return std::pair{zones[zone].is_held || conducts(zones[zone]), zone}; };
    const int medium = zones[std::ranges::min(around, {}, rank)].medium;
    monitor_places.emplace_back();
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (zones[around[i]].medium == medium) monitor_places.back().push_back(places[i]);
    }
    ++monitor;
  }
}

double Problem::size() const {
  return std::hypot(bounds.to[0] - bounds.from[0], bounds.to[1] - bounds.from[1], bounds.to[2] - bounds.from[2]);
}

bool Problem::conducts(const Zone& zone) const {
  return model.study.kind == StudyKind::electrostatics && (zone.is_held || is_metal(*zone.material));
}

std::string Problem::describe_piece(int piece) const {
  const mesh::Piece& found = topology.pieces[piece];
  const std::string& name = zones[fetch(stream, cell_zones.data() + found.first_cell)].name;
  if (topology.pieces.size() == 1) return regions.size() == 1 ? std::format("the body \"{}\"", name) : "the body";
  return std::format("the piece of \"{}\" at {}", name, mesh.unit.describe(found.point));
}

std::string Problem::describe_vertex(int vertex) const {
  return mesh.unit.describe(fetch(stream, topology.vertices.data() + vertex));
}

}  // namespace fieldfare::fem
