// From a mesh's topology to a matrix of a million unknowns: the numbering, the pattern and the values.
#include <cmath>
#include <format>
#include <numeric>

#include "fieldfare/fem/assembly/assembly.hpp"
#include "integrate/cases.hpp"
#include "support/box_mesh.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

/// It keeps volumes, and curves every cell.
Vec3 swayed(const Vec3& point) { return {point[0] + 0.3 * point[2] * point[2], point[1], point[2]}; }

/// `energy` is u . A u for u = y, or a stretch along y.
template <class Medium>
Measurement measure_assembly(const Machine& machine, const Medium& medium, double energy, int order, int geometry) {
  constexpr int components = Medium::components(3);
  const int bricks = static_cast<int>(std::lround((std::cbrt(1e6 / components) - 1) / order));
  Stream stream(machine.device);
  const mesh::Topology topology =
      mesh::build_topology(stream, testing::box_mesh({.bricks = {bricks, bricks, bricks},
                                                      .order = geometry,
                                                      .jitter = 0.15,
                                                      .map = geometry > 1 ? swayed : nullptr}));
  const Buffer<int> regions(stream, topology.cell_count());
  kernels::CsrMatrix<double> matrix;

  const double seconds = median_seconds(
      stream,
      [&] {
        matrix = assemble(stream, fem::Space(stream, topology, order), fem::Form<Medium>{regions.view(), {medium}});
      },
      [&] { matrix = {}; });

  std::vector<double> u(matrix.shape.rows());
  for (Index node = 0; const Vec3& point : to_host(node_positions(stream, fem::Space(stream, topology, order)))) {
    u[node++ * components + components / 2] = point[1];
  }
  Buffer<double> product(stream, std::ssize(u), unset);
  kernels::multiply(stream, matrix, Buffer(stream, u).view(), product.view());
  const double found = std::inner_product(u.begin(), u.end(), to_host(product).begin(), 0.0);
  if (!(std::abs(found / energy - 1) < 1e-9))
    throw std::runtime_error(std::format("an energy is {}, not {}.", found, energy));

  const Index bytes = matrix.values.size() * Index{sizeof(double)} + matrix.entries() * Index{sizeof(int)};
  const double rate = topology.cell_count() / seconds;
  return {.seconds = seconds,
          .floor_seconds = static_cast<double>(bytes) / machine.bytes_per_second,
          .figure = Figure{"cells_per_second", rate, std::format("{:.1f} Mcell/s", rate / 1e6)}};
}

}  // namespace

std::vector<Case> assembly_cases() {
  std::vector<Case> cases;
  const auto add = [&](std::string_view physics, auto medium, double energy) {
    for (const auto [order, geometry] : {std::array{1, 1}, {2, 1}, {2, 2}}) {
      cases.push_back(
          {"assemble", std::format("{} order {} {}", physics, order, geometry > 1 ? "curved" : "straight"),
           [=](const Machine& machine) { return measure_assembly(machine, medium, energy, order, geometry); }});
    }
  };
  add("laplacian", kernels::Diffusion{{1, 1, 1}}, 1);
  add("elasticity", kernels::Elasticity{.lambda = 1.5, .mu = 1}, 3.5);
  return cases;
}

}  // namespace fieldfare::bench
