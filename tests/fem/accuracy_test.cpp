// Energies and frequencies converge at twice the order, and the estimate of the error follows the true one.
#include "fieldfare/fem/assembly/loads.hpp"
#include "fieldfare/fem/studies/measures.hpp"
#include "fieldfare/fem/studies/system.hpp"
#include "models.hpp"

namespace fieldfare::testing {
namespace {

using enum BoundaryKind;

struct Errors {
  double actual = 0, estimated = 0;
};

/// Halving the cells falls short of the limiting rate by up to a half on meshes that a test can afford.
void check_convergence(int order, const std::function<Errors(int)>& errors_at) {
  const int fineness = order == 1 ? 4 : 2;
  const Errors coarse = errors_at(fineness), fine = errors_at(2 * fineness);
  CAPTURE(order, coarse.actual, coarse.estimated, fine.actual, fine.estimated);
  CHECK_THAT(std::log2(coarse.actual / fine.actual), WithinAbs(2.0 * order, 0.5));
  CHECK(std::abs(std::log2(fine.estimated / fine.actual)) < 2.1);  // Within a factor of about four.
}

Errors errors_of(const Results& results, double found, double exact) {
  return {std::abs(found / exact - 1), results.run.error_estimate.value()};
}

TEST_CASE("the capacitance of a coaxial line converges at the full rate") {
  const int order = GENERATE(1, 2, 3);
  const Model model =
      model_of(StudyKind::electrostatics, {boundary(terminal, on({"xmin"})), boundary(ground, on({"xmax"}))}, order);
  check_convergence(order, [&](int fineness) {
    const Results results = solved(model, quarter_tube(fineness));
    return errors_of(results, results.capacitance.value().matrix[0][0], pi / 4 * vacuum_permittivity / std::log(2.0));
  });
}

TEST_CASE("the strain energy of a tube under pressure converges at the full rate") {
  const int order = GENERATE(1, 2);  // At order 3 the error of the cubic arcs is the larger.
  const Model model = model_of(StudyKind::elasticity,
                               {roller(on({"ymin"}), 1), roller(on({"ymax"}), 0), roller(on({"zmin", "zmax"}), 2),
                                boundary(pressure, on({"xmin"}), 1e6)},
                               order);
  const double swelling =
      1e6 * (1 + steel_poisson) / steel_young * (1 - 2 * steel_poisson + 4) / 3;  // Lame's, at the bore.
  check_convergence(order, [&](int fineness) {
    const Results results = solved(model, quarter_tube(fineness));
    return errors_of(results, results.strain_energy.value(), 1e6 * swelling * pi / 8);
  });
}

TEST_CASE("the frequency of a rod converges at the full rate") {
  const int order = GENERATE(1, 2, 3);
  Model model = model_of(
      StudyKind::vibration,
      {boundary(fixed, on({"xmin"})), roller(on({"ymin", "ymax"}), 1), roller(on({"zmin", "zmax"}), 2)}, order);
  model.materials["solid"].poisson = 0;
  model.study.count = 1;
  model.study.solver_tolerance = 1e-7;
  check_convergence(order, [&](int fineness) {
    const Results results =
        solved(model, box_mesh({.bricks = {fineness, fineness / 2, fineness / 2}, .size = {1, 0.5, 0.5}}));
    return errors_of(results, results.modes.value().at(0).frequency, std::sqrt(steel_young / steel_density) / 4);
  });
}

/// In the L2 norm, for u = amplitudes sin(k . x) with k = (1, 2, 3), given on all sides. Its load is `loads` sin(k .
/// x).
template <class Medium>
double manufactured_error(const Medium& medium, const Vec3& amplitudes, const Vec3& loads, int order, int fineness) {
  constexpr int width = Medium::components(3);
  const auto wave = [](const Vec3& p) { return std::sin(p[0] + 2 * p[1] + 3 * p[2]); };
  const Model model = model_of(StudyKind::heat, {}, order);
  const mesh::Mesh mesh = box_mesh({.bricks = {fineness, fineness, fineness}, .jitter = 0.1});
  Stream stream(Device::cpu());
  const fem::Problem problem(stream, model, mesh, fem::assign_materials(model, mesh));
  const fem::Space space(stream, problem.topology, order);
  std::vector<double> given;
  for (const Vec3& point : to_host(fem::node_positions(stream, space))) {
    for (int c = 0; c < width; ++c) given.push_back(amplitudes[c] * wave(point));
  }
  std::vector<double> load(given.size()), solution(given.size());
  fem::add_cell_load(stream, space, [&](const Vec3& point, int c) { return loads[c] * wave(point); }, width, load);
  fem::Hold sides;
  sides.where[2] = to_host(problem.topology.boundary_faces);
  fem::Reporter reporter(stream, {});
  const fem::System system(stream, reporter, space, fem::Form<Medium>{problem.cell_zones.view(), {medium}}, {sides},
                           given, load, 1);
  system.solve(load, solution, 1e-11);
  system.constraints().impose(stream, given, solution, 1);

  double square = 0;
  const fem::SpaceView view = space.view();
  for (const auto& [at, weight] : kernels::quadrature<3>(2 * order + 2)) {
    for (int cell = 0; cell < space.cell_count(); ++cell) {
      const fem::CellMap map = fem::cell_map(view.mesh, cell, at);
      const double error = view.sample(solution, width, 0, cell, at, map).value - amplitudes[0] * wave(map.position);
      square += weight * map.measure * error * error;
    }
  }
  return std::sqrt(square);
}

TEST_CASE("manufactured solutions converge at the order plus one") {
  const int order = GENERATE(1, 2, 3);
  const auto rate = [&](const auto& medium, const Vec3& amplitudes, const Vec3& loads) {
    return std::log2(manufactured_error(medium, amplitudes, loads, order, 3) /
                     manufactured_error(medium, amplitudes, loads, order, 6));
  };
  CHECK_THAT(rate(fem::Diffusion{{1, 2, 3}}, {1}, {36}), WithinAbs(order + 1.0, 0.3));
  // The load is mu k^2 a + (lambda + mu) (k . a) k.
  CHECK_THAT(rate(fem::Elasticity{.lambda = 2, .mu = 1}, {1, -1, 1}, {20, -2, 32}), WithinAbs(order + 1.0, 0.3));
}

TEST_CASE("the estimate sees the error at the edge of a sheet, and points to it") {
  // A strip of width 2 midway between planes 2 apart, cut along its middle: C = 2 K(k') / K(k), k = sech(pi / 2).
  const double k = 1 / std::cosh(pi / 2),
               exact = 2 * vacuum_permittivity * std::comp_ellint_1(std::sqrt(1 - k * k)) / std::comp_ellint_1(k);
  const int order = GENERATE(1, 2, 3);
  Model model =
      model_of(StudyKind::electrostatics,
               {boundary(terminal, in_box({0, 1, 0}, {1, 1, 1})), boundary(ground, on({"ymin", "ymax"}))}, order);
  model.study.tolerance = 1e-3;
  model.field_monitors = {{"fields"}};

  const Results results = solved(model, box_mesh({.bricks = {8, 4, 2}, .size = {4, 2, 1}}));

  const Errors errors = errors_of(results, results.capacitance.value().matrix[0][0], exact);
  CAPTURE(order, errors.actual, errors.estimated);
  CHECK(std::abs(std::log2(errors.estimated / errors.actual)) < 2.1);
  CHECK(warns(results, "coarse-mesh"));
  const MeshFields& fields = results.mesh_fields.value();
  const std::vector<float>& indicators = fields.in_cells.at(0).values;
  const int* worst =
      &fields.cells[(std::ranges::max_element(indicators) - indicators.begin()) * mesh::nodes_of_order(order)];
  CHECK(std::any_of(worst, worst + 4,
                    [&](int node) { return std::hypot(fields.nodes[node][0] - 1, fields.nodes[node][1] - 1) < 1e-9; }));
}

}  // namespace
}  // namespace fieldfare::testing
