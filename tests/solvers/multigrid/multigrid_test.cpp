// Limits on iterations are about a third above what the cycle takes. With Jacobi alone these systems take hundreds.
#include "fieldfare/solvers/multigrid/multigrid.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <ranges>

#include "fieldfare/solvers/krylov.hpp"
#include "fieldfare/solvers/multigrid/blocks.hpp"
#include "fieldfare/solvers/multigrid/spectrum.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/lattice_problems.hpp"

namespace fieldfare::solvers {
namespace {

using HostMatrix = kernels::HostCsr<double>;
using testing::assemble_on_lattice;
using testing::LatticeProblem;
using testing::LinearSystem;
using testing::Support;

kernels::CsrMatrix<double> upload_in_blocks(Stream& stream, const HostMatrix& host) {
  auto matrix = kernels::upload(stream, host);
  auto blocks = in_node_blocks(stream, matrix);
  return blocks ? std::move(*blocks) : std::move(matrix);
}

MultigridHints rigid_hints(Stream& stream, const std::vector<double>& points) {
  return {.near_null = rigid_body_modes(stream, Buffer(stream, points).view())};
}

struct Solved {
  int iterations = 0;
  std::vector<double> x;
  std::vector<MultigridLevel> levels;
};

/// To the default tolerance, or as near as rounding allows.
Solved solve_with_multigrid(Stream& stream, const LinearSystem& system, MultigridHints hints = {}) {
  const auto matrix = upload_in_blocks(stream, system.matrix);
  const Multigrid multigrid(stream, matrix, std::move(hints));
  const FunctionOperator<double> product(multigrid.size(), [&](Stream& on, auto x, auto y, int count) {
    kernels::multiply<double>(on, matrix, x, y, count);
  });
  const Buffer<double> b(stream, system.load);
  Buffer<double> x(stream, b.size(), unset);
  const KrylovReport report = conjugate_gradients<double>(stream, product, multigrid, b.view(), x.view());
  INFO(describe(report.outcome) << " at " << report.residual << " after " << report.iterations);
  REQUIRE(report.succeeded());
  return {report.iterations, to_host(x), multigrid.levels()};
}

std::vector<double> one_cycle(Stream& stream, const Multigrid& multigrid, const std::vector<double>& r, int count = 1) {
  Buffer<double> z(stream, std::ssize(r), unset);
  multigrid.apply(stream, Buffer(stream, r).view(), z.view(), count);
  return to_host(z);
}

std::vector<double> noise(Index size, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> values(size);
  for (double& value : values) value = std::normal_distribution<double>()(random);
  return values;
}

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Calls `change(row, column, value)`.
void change_entries(HostMatrix& matrix, auto change) {
  for (Index row = 0; row < matrix.shape.rows(); ++row) {
    for (Index at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at)
      change(row, matrix.columns[at], matrix.values[at]);
  }
}

/// Leaves only the diagonal in their rows and columns.
void fix_unknowns(LinearSystem& system, auto is_fixed) {
  change_entries(system.matrix, [&](Index row, Index column, double& value) {
    if (row != column && (is_fixed(row) || is_fixed(column))) value = 0;
    if (is_fixed(row)) system.load[row] = 0;
  });
}

void add_body(LinearSystem& system, const LinearSystem& body) {
  const Index rows = system.matrix.shape.rows(), entries = system.matrix.starts.back();
  system.matrix.shape = {rows + body.matrix.shape.rows(), rows + body.matrix.shape.rows()};
  for (const Index start : body.matrix.starts | std::views::drop(1)) system.matrix.starts.push_back(entries + start);
  for (const int column : body.matrix.columns) system.matrix.columns.push_back(static_cast<int>(rows) + column);
  system.matrix.values.append_range(body.matrix.values);
  system.load.append_range(body.load);
  system.points.append_range(body.points);
}

/// A graph's Laplacian, with a little more on the diagonal.
LinearSystem graph_system(int nodes, const std::vector<std::pair<int, int>>& edges) {
  std::vector<std::map<int, double>> rows(nodes);
  for (int i = 0; i < nodes; ++i) rows[i][i] = 1e-3;
  for (const auto& [a, b] : edges) ++rows[a][a], ++rows[b][b], --rows[a][b], --rows[b][a];
  LinearSystem system{{{nodes, nodes}}, noise(nodes, 1)};
  for (const auto& row : rows) {
    system.matrix.columns.append_range(std::views::keys(row));
    system.matrix.values.append_range(std::views::values(row));
    system.matrix.starts.push_back(std::ssize(system.matrix.columns));
  }
  return system;
}

const LatticeProblem clamped_cube{.vertices = {12, 12, 12}, .elastic = true, .support = Support::side_xmin};

TEST_CASE("multigrid solves Poisson's equation in a number of iterations that hardly grows", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));

  const Solved small = solve_with_multigrid(stream, testing::seven_point_system(15));
  const Solved large = solve_with_multigrid(stream, testing::seven_point_system(39));

  CHECK(large.iterations <= 14);
  CHECK(large.iterations <= small.iterations + 3);
  CHECK(large.levels.size() >= 3);
  // The potential at the middle of a uniformly charged, grounded cube. Differences err by about 0.06 h^2.
  CHECK_THAT(large.x[large.x.size() / 2], WithinAbs(0.0562128, 1e-4));
}

TEST_CASE("multigrid solves bare matrices of orders 1 and 2, with any contrast", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const int order = GENERATE(1, 2);
  const double contrast = GENERATE(1e-6, 1.0, 1e6);
  CAPTURE(order, contrast);
  // Islands that touch nothing else: each is nearly free if it is stiff.
  const auto stiffness = [&](const Int3& brick) {
    return std::ranges::all_of(brick, [&](int i) { return i * order / 4 % 2 == 1; }) ? contrast : 1;
  };
  const int side = 20 / order + 1;

  const LinearSystem system =
      assemble_on_lattice({.vertices = {side, side, side}, .order = order, .stiffness = stiffness});

  CHECK(solve_with_multigrid(stream, system).iterations <= (order == 1 ? 15 : 20));
}

TEST_CASE("multigrid coarsens by order, with the lower matrix given or not", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const bool elastic = GENERATE(false, true), has_matrix = GENERATE(false, true);
  CAPTURE(elastic, has_matrix);
  const int side = elastic ? 7 : 9;
  LatticeProblem problem{.vertices = {side, side, side}, .elastic = elastic, .support = Support::side_xmin};
  const LinearSystem lower = assemble_on_lattice(problem);
  MultigridHints hints = elastic ? rigid_hints(stream, lower.points) : MultigridHints{};
  problem.order = 2;
  LinearSystem system = assemble_on_lattice(problem);
  hints.lower_orders.push_back({kernels::upload(stream, testing::lattice_prolongation(problem))});
  if (has_matrix) hints.lower_orders[0].matrix = upload_in_blocks(stream, lower.matrix);

  const Solved solved = solve_with_multigrid(stream, system, std::move(hints));

  CHECK(solved.iterations <= (elastic ? 21 : 15));
  REQUIRE(solved.levels.size() >= 3);
  CHECK(solved.levels[1].unknowns == lower.matrix.shape.rows());
}

TEST_CASE("rotations speed up elasticity, wherever the body lies", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  LinearSystem system = assemble_on_lattice(clamped_cube);
  const int bare = solve_with_multigrid(stream, system).iterations;
  const int rigid = solve_with_multigrid(stream, system, rigid_hints(stream, system.points)).iterations;

  CHECK(bare <= 36);
  CHECK(rigid <= 18);

  LinearSystem far = system;
  for (double& coordinate : far.points) coordinate += 1e4;
  add_body(system, far);
  for (double& coordinate : system.points) coordinate += 1e8;
  CHECK(solve_with_multigrid(stream, system, rigid_hints(stream, system.points)).iterations <= rigid + 3);
}

TEST_CASE("single precision does not break a beam whose condition number is 1e11", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const LinearSystem beam = assemble_on_lattice(
      {.vertices = {601, 4, 4}, .size = {200, 1, 1}, .elastic = true, .support = Support::side_xmin});

  CHECK(solve_with_multigrid(stream, beam, rigid_hints(stream, beam.points)).iterations <= 75);
}

TEST_CASE("slivers cost few iterations", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const int side = 20;
  LinearSystem system = assemble_on_lattice({.vertices = {side + 2, side + 2, side + 2}});
  // A sliver adds a huge stiffness against one combination of its nodes. These three are all coupled already.
  std::minstd_rand random(7);
  const kernels::CsrView<double> view{system.matrix.shape, system.matrix.starts, system.matrix.columns,
                                      system.matrix.values};
  for (int x = 1; x < side - 1; x += 4) {
    for (int y = 1; y < side - 1; y += 4) {
      const int first = (x * side + y) * side + static_cast<int>(random() % (side - 1));
      const int nodes[] = {first, first + 1, first + 1 + side};
      const double strain[] = {1, -2, 1}, stiffness = std::pow(10.0, static_cast<double>(random() % 100) / 50);
      for (int i = 0; i < 9; ++i)
        view.values[view.find(nodes[i / 3], nodes[i % 3])] += stiffness * strain[i / 3] * strain[i % 3];
    }
  }

  CHECK(solve_with_multigrid(stream, system).iterations <= 30);
}

TEST_CASE("the cycle is symmetric, definite, and takes several vectors as it takes one", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const LinearSystem system =
      GENERATE(true, false) ? assemble_on_lattice(clamped_cube) : testing::seven_point_system(9);
  const Multigrid multigrid(stream, kernels::upload(stream, system.matrix));
  const Index size = multigrid.size();
  const std::vector<double> u = noise(size, 1), v = noise(size, 2);
  std::vector<double> side_by_side;
  for (Index i = 0; i < size; ++i) side_by_side.append_range(std::array{1e-200 * u[i], 0.0, 1e200 * v[i]});

  const std::vector<double> bu = one_cycle(stream, multigrid, u),
                            together = one_cycle(stream, multigrid, side_by_side, 3);
  const std::vector<double> bv = one_cycle(stream, multigrid, v);

  const double single = 1e-5;  // A hundred roundings of float.
  CHECK(inner(u, bu) > 0);
  CHECK(std::abs(inner(u, bv) - inner(v, bu)) < single * inner(u, bu));
  double gap = 0;
  for (Index i = 0; i < size; ++i) {
    gap += std::pow(1e200 * together[3 * i] - bu[i], 2) + std::pow(1e-200 * together[3 * i + 2] - bv[i], 2);
    gap += together[3 * i + 1] == 0 ? 0 : 1e300;
  }
  CHECK(std::sqrt(gap / inner(bu, bu)) < single);
}

TEST_CASE("the matrix's units do not matter", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  LinearSystem system = assemble_on_lattice(clamped_cube);
  const int plain = solve_with_multigrid(stream, system, rigid_hints(stream, system.points)).iterations;
  const double unit = GENERATE(1e-90, 1e90);

  for (double& value : system.matrix.values) value *= unit;
  for (double& coordinate : system.points) coordinate *= 1e-9;

  CHECK(std::abs(solve_with_multigrid(stream, system, rigid_hints(stream, system.points)).iterations - plain) <= 1);
}

TEST_CASE("fixed unknowns stay zero, also in nodes that are partly free", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  LinearSystem system = assemble_on_lattice({.vertices = {12, 12, 12}, .elastic = true, .support = Support::none});
  // Rollers on three sides, and a solid corner.
  const auto is_fixed = [&](Index i) {
    const double* point = &system.points[i - i % 3];
    return system.points[i] == 0 || point[0] + point[1] + point[2] < 0.6;
  };
  fix_unknowns(system, is_fixed);

  const Solved solved = solve_with_multigrid(stream, system, rigid_hints(stream, system.points));

  CHECK(solved.iterations <= 17);
  CHECK(std::ranges::all_of(std::views::iota(Index{0}, std::ssize(solved.x)),
                            [&](Index i) { return !is_fixed(i) || solved.x[i] == 0; }));
}

TEST_CASE("free bodies of every size give one of their solutions", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const bool elastic = GENERATE(false, true);
  const std::vector<int> sides = GENERATE(std::vector{3}, std::vector{12}, std::vector{2, 10, 3, 2, 6});
  CAPTURE(elastic, sides);
  LinearSystem system;
  for (const int side : sides) {
    add_body(system,
             assemble_on_lattice({.vertices = {side, side, side}, .elastic = elastic, .support = Support::none}));
  }
  // A load that is in balance.
  Stream host(Device::cpu());
  kernels::multiply<double>(host, kernels::upload(host, system.matrix), noise(std::ssize(system.load), 3), system.load);

  const Solved solved =
      solve_with_multigrid(stream, system, elastic ? rigid_hints(stream, system.points) : MultigridHints{});

  CHECK(solved.iterations <= 18);
}

TEST_CASE("tiny and diagonal systems are solved at once", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));

  CHECK(Multigrid(stream, kernels::upload(stream, HostMatrix{})).size() == 0);
  for (const int size : {1, 2, 3, 3000}) CHECK(solve_with_multigrid(stream, graph_system(size, {})).iterations <= 2);
  CHECK(solve_with_multigrid(stream, testing::seven_point_system(5)).iterations <= 2);
}

TEST_CASE("graphs that are no meshes do not fill the coarse levels", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const bool has_hub = GENERATE(false, true);
  const int nodes = 12000;
  std::minstd_rand random(5);
  std::vector<std::pair<int, int>> edges;
  for (int i = 1; i < nodes; ++i) {
    edges.emplace_back(i, i - 1);
    edges.emplace_back(i, has_hub ? 0 : random() % i);
  }

  const Solved solved = solve_with_multigrid(stream, graph_system(nodes, edges));

  CHECK(solved.iterations <= 25);
  for (const auto& [fine, coarse] : std::views::pairwise(solved.levels)) {
    CHECK(coarse.entries <= fine.entries + fine.unknowns);
  }
}

TEST_CASE("the same matrix gives the same bits, with any number of threads", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  const LinearSystem system =
      GENERATE(true, false) ? assemble_on_lattice(clamped_cube) : testing::seven_point_system(24);
  const auto cycle_with = [&](int threads) {
    Stream stream(device.is_gpu() ? device : Device::cpu(threads));
    return one_cycle(stream, Multigrid(stream, kernels::upload(stream, system.matrix)), system.load);
  };

  CHECK((cycle_with(1) == cycle_with(3)));
}

TEST_CASE("the estimate of the spectral radius finds a lone eigenvalue above the rest", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const int nodes = 300000;
  // The diagonal is one. A chain has eigenvalues up to 1 + 2 / 4, and a pair that is apart from it has 1 + its
  // coupling.
  const auto estimate = [&](int pair, double coupling) {
    const auto link = [&](int i) { return i == pair ? coupling : std::abs(i - pair) == 1 ? 0 : 0.25; };
    kernels::HostCsr<float> matrix{{nodes, nodes}};
    for (int i = 0; i < nodes; ++i) {
      for (int j = std::max(i - 1, 0); j <= std::min(i + 1, nodes - 1); ++j) {
        matrix.columns.push_back(j);
        matrix.values.push_back(static_cast<float>(i == j ? 1 : -link(std::min(i, j))));
      }
      matrix.starts.push_back(std::ssize(matrix.columns));
    }
    return multigrid::spectral_radius(stream, {stream, kernels::upload(stream, matrix)});
  };

  CHECK_THAT(estimate(9, 0), WithinRel(1.5, 0.03));
  for (const int pair : {1234, 77777, 201000}) CHECK_THAT(estimate(pair, 0.7), WithinRel(1.7, 0.01));
}

TEST_CASE("blocks are found in elasticity, even without its zeros, and not in a scalar problem", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  HostMatrix full = assemble_on_lattice({.vertices = {9, 9, 9}, .elastic = true, .jitter = 0}).matrix, lean{full.shape};
  lean.starts.resize(full.starts.size());
  change_entries(full, [&](Index row, int column, double& value) {
    if (std::abs(value) < 1e-12) value = 0;
    if (value != 0) lean.columns.push_back(column), lean.values.push_back(value);
    lean.starts[row + 1] = std::ssize(lean.columns);
  });
  REQUIRE(lean.columns.size() < full.columns.size());

  const auto blocks = in_node_blocks(stream, kernels::upload(stream, lean));

  REQUIRE(blocks.has_value());
  const Buffer<double> x(stream, noise(full.shape.rows(), 4));
  Buffer<double> expected(stream, x.size()), y(stream, x.size());
  kernels::multiply<double>(stream, kernels::upload(stream, full), x.view(), expected.view());
  kernels::multiply<double>(stream, *blocks, x.view(), y.view());
  CHECK_THAT(to_host(y), Catch::Matchers::Approx(to_host(expected)).margin(1e-13));
  CHECK_FALSE(in_node_blocks(stream, kernels::upload(stream, testing::seven_point_system(6).matrix)));
  CHECK_FALSE(
      in_node_blocks(stream, kernels::upload(stream, assemble_on_lattice({.vertices = {6, 6, 6}, .order = 2}).matrix)));
}

TEST_CASE("multigrid refuses what it cannot take", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const HostMatrix good = testing::seven_point_system(GENERATE(4, 10)).matrix;
  const auto build_with = [&](int entry, double value) {
    HostMatrix matrix = good;
    matrix.values[entry] = value;
    return Multigrid(stream, kernels::upload(stream, matrix));
  };
  const auto matrix = kernels::upload(stream, good);
  MultigridHints wrong_order;
  wrong_order.lower_orders.push_back({kernels::upload(stream, testing::seven_point_system(2).matrix)});

  CHECK_THROWS_AS(build_with(0, -1), SolveError);
  CHECK_THROWS_AS(build_with(0, INFINITY), SolveError);
  CHECK_THROWS_AS(build_with(1, NAN), SolveError);
  CHECK_THROWS_AS(Multigrid(stream, matrix, {.near_null = {stream, 2 * good.shape.rows()}}), std::invalid_argument);
  CHECK_THROWS_AS(Multigrid(stream, matrix, std::move(wrong_order)), std::invalid_argument);
  CHECK_THROWS_AS(one_cycle(stream, Multigrid(stream, matrix), noise(5, 1)), std::invalid_argument);
}

}  // namespace
}  // namespace fieldfare::solvers
