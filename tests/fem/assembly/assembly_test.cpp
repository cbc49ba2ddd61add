#include "fieldfare/fem/assembly/assembly.hpp"

#include <numbers>
#include <set>

#include "fieldfare/fem/assembly/constraints.hpp"
#include "fieldfare/fem/assembly/loads.hpp"
#include "fieldfare/kernels/integrate/quadrature.hpp"
#include "specimen.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

namespace fieldfare::fem {
namespace {

using Catch::Matchers::WithinRel;

constexpr Diffusion crystal{{1, 2.5, 0.4}};
constexpr Elasticity solid{.lambda = 1.3, .mu = 0.7};

/// Needles around one edge, whose rows are longer than any that a mesher makes. One more cell touches at a vertex.
mesh::Mesh fan(int needles) {
  mesh::Mesh mesh{.nodes = {{0, 0, -1}, {0, 0, 1}, {0, 0, 2}, {1, 0, 2}, {0, 1, 2}}};
  mesh.cells.nodes = {1, 2, 3, 4};
  for (int i = 0; i < needles; ++i) {
    const double angle = 2 * std::numbers::pi * i / needles;
    mesh.nodes.push_back({std::cos(angle), std::sin(angle), 0});
    mesh.cells.nodes.append_range(std::array{0, 1, 5 + i, 5 + (i + 1) % needles});
  }
  return mesh;
}

std::vector<double> product(Specimen& specimen, const kernels::CsrMatrix<double>& matrix, const Buffer<double>& x,
                            int count = 1) {
  Buffer<double> y(specimen.stream, x.size(), unset);
  kernels::multiply(specimen.stream, matrix, x.view(), y.view(), count);
  return to_host(y);
}

Buffer<double> on_boundary(Specimen& specimen, double value) {
  return specimen.upload(std::vector(specimen.topology.boundary_faces.size(), value));
}

/// Of a `jittered_cube`.
Buffer<int> two_regions(Specimen& cube) {
  std::vector<int> regions(cube.space.cell_count());
  for (const int cell : cube.topology.members[7]) regions[cell] = 1;
  return {cube.stream, regions};
}

TEST_CASE("a matrix has a block for each pair of nodes that share a cell", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  const int order = GENERATE(1, 2, 3);
  Specimen body(device, GENERATE(false, true) ? fan(90) : jittered_cube(), order);
  const auto matrix = download(assemble(body.stream, body.space, Form<Diffusion>{body.one_region.view(), {crystal}}));

  std::vector<std::set<int>> rows(body.space.node_count());
  const std::vector<int> nodes = body.cell_nodes();
  for (auto cell = nodes.begin(); cell != nodes.end(); cell += body.space.nodes_per_cell()) {
    const auto end = cell + body.space.nodes_per_cell();
    for (auto node = cell; node != end; ++node) rows[*node].insert(cell, end);
  }
  kernels::HostCsr<double> exact;
  for (const auto& row : rows) {
    exact.columns.append_range(row);
    exact.starts.push_back(std::ssize(exact.columns));
  }
  CHECK(matrix.starts == exact.starts);
  CHECK(matrix.columns == exact.columns);
}

TEST_CASE("a polynomial of the element's order solves the discrete Poisson problem", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  // On curved cells only linear functions lie in the space.
  const auto [order, geometry] = GENERATE(table<int, int>({{1, 1}, {2, 1}, {3, 1}, {2, 2}, {3, 2}, {3, 3}}));
  const int degree = geometry == 1 ? order : 1, count = 2;
  Specimen cube(device, jittered_cube(geometry, geometry == 1 ? skew : bend), order);
  const auto base = [](const Vec3& point, int j) { return (point[0] - 5) * j + 0.5 * point[1] - point[2]; };
  const Buffer<double> exact =
      cube.upload(cube.interpolate([&](const Vec3& point, int j) { return std::pow(base(point, j), degree); }, count));
  const Field source = [&](const Vec3& point, int j) {
    const auto [x, y, z] = crystal.conductivity;
    return -(x * j * j + y / 4 + z) * degree * (degree - 1) * std::pow(base(point, j), std::max(degree - 2, 0));
  };

  auto matrix = assemble(cube.stream, cube.space, Form<Diffusion>{cube.one_region.view(), {crystal}});
  Buffer<double> load = cube.zeros(count), free_part = cube.upload(to_host(exact));
  add_cell_load(cube.stream, cube.space, source, count, load.view());
  Constraints walls(cube.stream, cube.space.node_count(), 1);
  walls.fix(cube.stream, nodes_on(cube.stream, cube.space, 2, cube.topology.boundary_faces.view()).view());
  walls.eliminate(cube.stream, matrix, exact.view(), load.view(), count);
  walls.impose(cube.stream, {}, free_part.view(), count);

  CHECK(largest_of(to_host(load)) > 0.1);
  CHECK(largest_difference(product(cube, matrix, free_part, count), to_host(load)) < rounding);
  walls.impose(cube.stream, exact.view(), free_part.view(), count);
  CHECK(to_host(free_part) == to_host(exact));
}

TEST_CASE("the six rigid motions cost no energy on a rotated, skewed mesh", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  const auto [order, geometry] = GENERATE(table<int, int>({{1, 1}, {2, 1}, {3, 1}, {2, 2}, {3, 3}}));
  Specimen cube(device, jittered_cube(geometry, geometry == 1 ? skew : bend), order);
  const Field rigid = [](const Vec3& point, int which) {
    const int component = which / 6, axis = which % 3;
    if (which % 6 < 3) return component == axis ? 1.0 : 0.0;
    return component == axis ? 0 : (component == next_axis(axis) ? -1 : 1) * point[3 - axis - component];
  };
  const Buffer<double> motions = cube.upload(cube.interpolate(rigid, 18));
  const Form<Elasticity> form{cube.one_region.view(), {solid}};

  CHECK(largest_of(product(cube, assemble(cube.stream, cube.space, form), motions, 6)) < rounding);
  // The rounding of every row adds up, times a motion of up to 7.
  CHECK(largest_of(energies(cube.stream, cube.space, form, motions.view(), 6)) < 1000 * rounding);
}

TEST_CASE("a uniform pressure on any shape balances a uniform shrinking", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  const auto [order, geometry] = GENERATE(table<int, int>({{1, 1}, {2, 1}, {2, 2}, {3, 2}, {3, 3}}));
  Specimen body(device, jittered_cube(geometry, bend), order);
  Buffer<double> load = body.zeros(3);
  add_pressure(body.stream, body.space, body.topology.boundary_faces.view(),
               on_boundary(body, 3 * solid.lambda + 2 * solid.mu).view(), load.view());

  const auto matrix = assemble(body.stream, body.space, Form<Elasticity>{body.one_region.view(), {solid}});
  const Buffer<double> shrinking = body.upload(body.interpolate([](const Vec3& point, int p) { return -point[p]; }, 3));
  CHECK(largest_difference(product(body, matrix, shrinking), to_host(load)) < rounding);
}

TEST_CASE("tractions and gravity balance a column's quadratic sag", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  Specimen cube(device, jittered_cube(), GENERATE(2, 3));
  // u = (z^2 / 2, 0, z^2 / 2), so the stresses xz and zz are mu z and (lambda + 2 mu) z. Only the top is free.
  const Vec3 stress{solid.mu, 0, solid.lambda + 2 * solid.mu};
  const Buffer<double> sag =
      cube.upload(cube.interpolate([](const Vec3& point, int p) { return p == 1 ? 0 : point[2] * point[2] / 2; }, 3));
  const Buffer<int> top(cube.stream, cube.topology.members[5]);
  std::vector<double> weights, tractions;
  for (int i = 0; i < 3 * cube.space.cell_count(); ++i) weights.push_back(-stress[i % 3]);
  for (int i = 0; i < 3 * top.size(); ++i) tractions.push_back(stress[i % 3]);
  Buffer<double> load = cube.zeros(3), free_part = cube.upload(to_host(sag));
  add_cell_load(cube.stream, cube.space, cube.upload(weights).view(), 3, load.view());
  add_face_load(cube.stream, cube.space, top.view(), cube.upload(tractions).view(), 3, load.view());

  // The sides y = 0 and y = 1 bear no shear, so they may slide.
  Constraints supports(cube.stream, cube.space.node_count(), 3);
  for (int side = 0; side < 5; ++side) {
    const Buffer<int> faces(cube.stream, cube.topology.members[side]);
    supports.fix(cube.stream, nodes_on(cube.stream, cube.space, 2, faces.view()).view(), side / 2 == 1 ? 0b010 : 0b111);
  }
  auto matrix = assemble(cube.stream, cube.space, Form<Elasticity>{cube.one_region.view(), {solid}});
  supports.eliminate(cube.stream, matrix, sag.view(), load.view(), 1);
  supports.impose(cube.stream, {}, free_part.view(), 1);

  CHECK(largest_difference(product(cube, matrix, free_part), to_host(load)) < rounding);
  Buffer<double> diagonal = cube.zeros(3);
  kernels::diagonal(cube.stream, matrix, diagonal.view());
  CHECK(std::ranges::min(to_host(diagonal)) > 0);
}

TEST_CASE("each region has the energy of its own medium", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  Specimen cube(device, jittered_cube(), GENERATE(1, 2, 3));
  const Buffer<int> regions = two_regions(cube);
  const Buffer<double> coordinates =
      cube.upload(cube.interpolate([](const Vec3& point, int p) { return point[p]; }, 3));

  // Each region is half the cube. The means of x^2 and y^2 are 1/3, and that of z^2 is 7/12 in the upper one.
  const Form<Diffusion> diffusion{regions.view(), {crystal, {.mass = 12}}};
  CHECK(largest_difference(energies(cube.stream, cube.space, diffusion, coordinates.view(), 3),
                           {0.25, 0.625, 0.1, 1, 1, 1.75}) < rounding);
  const Form<Elasticity> elasticity{regions.view(), {solid, {.mass = 12}}};
  CHECK(largest_difference(energies(cube.stream, cube.space, elasticity, coordinates.view(), 1),
                           {(9 * solid.lambda + 6 * solid.mu) / 4, 3.75}) < rounding);
}

TEST_CASE("curved cells have the energy and the load that a far finer rule gives") {
  const int order = GENERATE(1, 2, 3), geometry = GENERATE(2, 3);
  Specimen body(Device::cpu(), jittered_cube(geometry, bend), order);
  REQUIRE((body.topology.curved_cells.size() > 100 && body.topology.curved_cells.size() < body.space.cell_count()));
  const auto field =
      body.interpolate([](const Vec3& point, int) { return 2 + std::sin(2 * point[0] + point[1] * point[2]); });
  const Diffusion medium{crystal.conductivity, 3};

  double energy = 0, integral = 0;
  for (const auto& [at, weight] : kernels::quadrature<3>(9)) {
    for (int cell = 0; cell < body.space.cell_count(); ++cell) {
      const CellMap map = cell_map(body.topology.view(), cell, at);
      const auto [value, gradient] = body.space.view().sample(field, 1, 0, cell, at, map);
      double density = medium.mass * value * value;
      for (int p = 0; p < 3; ++p) density += medium.conductivity[p] * gradient[p] * gradient[p];
      energy += weight * map.measure * density / 2;
      integral += weight * map.measure * value;
    }
  }
  std::vector<double> load(field.size());
  add_cell_load(body.stream, body.space, body.upload(std::vector(body.space.cell_count(), 1.0)).view(), 1, load);

  // A hundredth of what is asked of results on a given mesh.
  CHECK_THAT(energies(body.stream, body.space, Form<Diffusion>{body.one_region.view(), {medium}}, field, 1)[0],
             WithinRel(energy, 1e-6));
  CHECK_THAT(inner(load, field), WithinRel(integral, 1e-6));
}

TEST_CASE("the masses of faces integrate over them", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  const int order = GENERATE(1, 2, 3);
  Specimen cube(device, jittered_cube(), order);
  const Buffer<double> twos = on_boundary(cube, 2);
  Form<Diffusion> form{cube.one_region.view(), {{}}, {{cube.topology.boundary_faces.view(), twos.view()}}};
  const auto bilinear = [&](const Field& u, const Field& v) {
    return inner(product(cube, assemble(cube.stream, cube.space, form), cube.upload(cube.interpolate(u))),
                 cube.interpolate(v));
  };

  const Field power = [&](const Vec3& point, int) { return std::pow(point[0], order); };
  CHECK_THAT(bilinear(power, power), WithinRel(2 * (1 + 4.0 / (2 * order + 1)), rounding));

  // Gauss's law: the flux of a charge inside is 4 pi. The tolerance is that of interpolating 1 / r on bricks of 1/3.
  const Vec3 centre{0.5, 0.45, 0.55};
  form.face_masses[0].centre = centre;
  const Field potential = [&](const Vec3& point, int) {
    return 1 / std::hypot(point[0] - centre[0], point[1] - centre[1], point[2] - centre[2]);
  };
  CHECK_THAT(bilinear(potential, [](const Vec3&, int) { return 1; }),
             WithinRel(8 * std::numbers::pi, order == 1 ? 0.05 : 0.003));
}

TEMPLATE_TEST_CASE("products and energies without a matrix are those of the matrix", "[card]", Diffusion, Elasticity) {
  const Device device = GENERATE(from_range(testing::available_devices()));
  const auto [order, geometry] = GENERATE(table<int, int>({{1, 1}, {1, 3}, {2, 2}, {3, 3}}));
  Specimen body(device, jittered_cube(geometry, bend), order);
  const int components = TestType::components(3);
  const Buffer<int> regions = two_regions(body);
  const Buffer<double> coefficients = on_boundary(body, 2), x = body.noise(3 * components),
                       one = body.noise(components);
  Form<TestType> form{regions.view(), {std::get<TestType>(std::tuple{crystal, solid}), {}}};
  form.media[1] = form.media[0];
  form.media[1].mass = 40;

  const std::vector<double> by_region = energies(body.stream, body.space, form, one.view(), 1);
  CHECK_THAT(by_region[0] + by_region[1],
             WithinRel(inner(product(body, assemble(body.stream, body.space, form), one), to_host(one)) / 2, rounding));

  form.face_masses.push_back({body.topology.boundary_faces.view(), coefficients.view()});
  Buffer<double> y = body.noise(3 * components);
  multiply(body.stream, body.space, form, x.view(), y.view(), 3);
  CHECK(largest_difference(to_host(y), product(body, assemble(body.stream, body.space, form), x, 3)) < rounding);
}

TEST_CASE("a matrix has the same bits with any number of threads") {
  const auto values = [](int threads) {
    Specimen body(Device::cpu(threads), jittered_cube(2, bend), 2);
    return to_host(assemble(body.stream, body.space, Form<Elasticity>{body.one_region.view(), {solid}}).values);
  };
  CHECK(values(1) == values(3));
}

}  // namespace
}  // namespace fieldfare::fem
