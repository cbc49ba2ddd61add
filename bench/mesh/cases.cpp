// From a mesh file to its topology, on a box of a million tetrahedra.
#include "mesh/cases.hpp"

#include <algorithm>
#include <format>
#include <stdexcept>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/gmsh/reader.hpp"
#include "fieldfare/mesh/topology.hpp"
#include "support/box_mesh.hpp"
#include "support/msh_writer.hpp"
#include "support/scratch.hpp"

namespace fieldfare::bench {
namespace {

/// At order 2 the outer tenth of the box is curved.
mesh::Mesh million_cells(int order) {
  const auto bulge = [](const Vec3& p) {
    const double beyond = std::max(p[0] - 0.9, 0.0);
    return Vec3{p[0] + beyond * p[1] * (1 - p[1]), p[1], p[2]};
  };
  return testing::box_mesh({.bricks = {55, 55, 56}, .order = order, .jitter = 0.15, .map = bulge});
}

/// The median of three, by the wall clock, since the host takes part.
Measurement time_mesh_work(int cells, const std::function<void()>& work) {
  std::array<double, 3> seconds{};
  for (double& one : seconds) {
    const Stopwatch watch;
    work();
    one = watch.seconds();
  }
  std::ranges::sort(seconds);
  const double rate = cells / seconds[1];
  return {.seconds = seconds[1], .figure = Figure{"cells_per_second", rate, std::format("{:.1f} Mcell/s", rate / 1e6)}};
}

Measurement measure_reading(int order, bool binary) {
  const mesh::Mesh box = million_cells(order);
  const testing::Scratch folder;
  io::write_file(folder / "box.msh", testing::to_msh(box, binary));
  mesh::Mesh read;
  const Measurement result = time_mesh_work(box.cells.size(), [&] { read = io::gmsh::read_mesh(folder / "box.msh"); });
  if (read.nodes != box.nodes || read.cells.nodes != box.cells.nodes) throw std::runtime_error("the mesh has changed");
  return result;
}

Measurement measure_topology(const Device& device, int order) {
  const mesh::Mesh box = million_cells(order);
  Stream stream(device);
  return time_mesh_work(box.cells.size(), [&] {
    const mesh::Topology built = mesh::build_topology(stream, box);
    const int euler = built.vertex_count() - built.edge_count() + built.face_count() - built.cell_count();
    if (euler != 1 || built.pieces.size() != 1 || !built.warnings.empty())
      throw std::runtime_error("the topology is not that of a box");
  });
}

}  // namespace

std::vector<Case> mesh_cases(const Device& /*device*/) {
  return {{"mesh-read", "1M binary order 1", [](const Machine&) { return measure_reading(1, true); }},
          {"mesh-read", "1M binary order 2", [](const Machine&) { return measure_reading(2, true); }},
          {"mesh-read", "1M text order 1", [](const Machine&) { return measure_reading(1, false); }},
          {"mesh-topology", "1M order 1", [](const Machine& machine) { return measure_topology(machine.device, 1); }},
          {"mesh-topology", "1M order 2", [](const Machine& machine) { return measure_topology(machine.device, 2); }}};
}

}  // namespace fieldfare::bench
