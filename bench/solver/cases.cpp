#include "solver/cases.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/io/matrix_market/reader.hpp"
#include "fieldfare/io/matrix_market/writer.hpp"
#include "fieldfare/solvers/eigen/lobpcg.hpp"
#include "fieldfare/solvers/krylov.hpp"
#include "fieldfare/solvers/multigrid/multigrid.hpp"
#include "fieldfare/solvers/scalars.hpp"
#include "fieldfare/solvers/sparse_operator.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

/// The seven-point Laplacian on a cube, with `shift` added to its diagonal.
kernels::HostCsr<double> shifted_laplacian(int side, double shift) {
  const int order = side * side * side;
  kernels::HostCsr<double> matrix{{order, order}};
  for (int row = 0; row < order; ++row) {
    for (const int step : {-side * side, -side, -1, 0, 1, side, side * side}) {
      if (step != 0 && row / std::abs(step) % side == (step < 0 ? 0 : side - 1)) continue;
      matrix.columns.push_back(row + step);
      matrix.values.push_back(step == 0 ? 6 + shift : -1);
    }
    matrix.starts.push_back(std::ssize(matrix.columns));
  }
  return matrix;
}

void expect_of_solver(bool right) {
  if (!right) throw std::runtime_error("The result is wrong.");
}

Figure iterations_figure(int iterations) {
  return {"iterations", static_cast<double>(iterations), std::format("{} iterations", iterations)};
}

struct KrylovRow {
  std::string name;
  decltype(&solvers::gmres<double>) method;
  int products;  ///< In an iteration.
  /// The vectors that iteration k reads or writes, outside the products, are `moved + k * growth`.
  int moved, growth;
};

/// With no preconditioner, and a matrix that needs none, so that the method's own passes count for most.
Measurement measure_krylov(const Machine& machine, const KrylovRow& row, int side, int count) {
  Stream stream(machine.device);
  const kernels::Mcto<double> product(stream, upload(stream, shifted_laplacian(side, 3)));
  const solvers::FunctionOperator<double> matrix(
      product.rows(), [&](Stream& on, auto x, auto y, int vectors) { product.multiply(on, x, y, vectors); });
  std::vector<double> exact(matrix.size() * count);
  for (Index at = 0; at < std::ssize(exact); ++at) exact[at] = solvers::scalars::noise(at);
  Buffer<double> x(stream, exact), b(stream, x.size(), unset);
  matrix.apply(stream, x.view(), b.view(), count);

  solvers::KrylovReport report;
  const auto solve = [&] {
    report = row.method(stream, matrix, solvers::Identity<double>(matrix.size()), b.view(), x.view(), {.restart = 20});
  };
  const double seconds = median_seconds(stream, solve, [] {});
  expect_of_solver(report.succeeded() &&
                   std::ranges::equal(to_host(x), exact, [](double u, double v) { return std::abs(u - v) < 1e-5; }));

  constexpr int vectors_of_product = 4;  // The matrix and the identity each read one and write one.
  const double vectors = row.moved + row.growth * (report.iterations + 1) / 2.0 + vectors_of_product * row.products;
  const double bytes = report.iterations * (vectors * x.size() * sizeof(double) + row.products * product.bytes());
  return {.seconds = seconds,
          .floor_seconds = bytes / machine.bytes_per_second,
          .figure = iterations_figure(report.iterations)};
}

Measurement measure_lobpcg(const Machine& machine, int side) {
  constexpr int count = 10, highest_wave = 3;
  Stream stream(machine.device);
  const kernels::CsrMatrix<double> matrix = upload(stream, shifted_laplacian(side, 0));
  const solvers::SparseOperator<double> stiffness(stream, matrix);
  const solvers::Multigrid multigrid(stream, matrix);
  const solvers::Identity<double> mass(stiffness.size());
  solvers::EigenSolution modes;
  const double seconds =
      median_seconds(stream, [&] { modes = solvers::lobpcg(stream, {stiffness, mass, multigrid}, {count}); }, [] {});

  const auto along = [&](int wave) {
    return 2 - 2 * std::cos(std::numbers::pi * (1 + wave % highest_wave) / (side + 1));
  };
  std::vector<double> exact(Index{highest_wave} * highest_wave * highest_wave);
  for (int i = 0; i < std::ssize(exact); ++i)
    exact[i] = along(i) + along(i / highest_wave) + along(i / highest_wave / highest_wave);
  std::ranges::sort(exact);
  exact.resize(count);
  expect_of_solver(modes.succeeded() && std::ranges::equal(modes.values, exact, [](double u, double v) {
                     return std::abs(u / v - 1) < 1e-9;
                   }));
  return {.seconds = seconds, .figure = iterations_figure(modes.iterations)};
}

Measurement measure_matrix_market(const Machine& machine, int side) {
  namespace market = io::matrix_market;
  const int threads = machine.device.threads();
  kernels::HostCsr<double> matrix = shifted_laplacian(side, 0);
  for (Index at = 0; at < std::ssize(matrix.values); ++at) matrix.values[at] = solvers::scalars::noise(at);
  const std::string text = market::format_coordinate(matrix, threads);
  const Stopwatch clock;
  const kernels::HostCsr<double> read = market::compress<double>(market::parse(text, "", threads), threads);
  const double seconds = clock.seconds(), rate = text.size() / seconds;
  expect_of_solver(read.starts == matrix.starts && read.columns == matrix.columns && read.values == matrix.values);
  return {.seconds = seconds, .figure = Figure{"bytes_per_second", rate, std::format("{:.2f} GB/s", rate / 1e9)}};
}

}  // namespace

std::vector<Case> solver_cases(const Device& device) {
  const int side = device.is_gpu() ? 160 : 100, mode_side = device.is_gpu() ? 100 : 40, file_side = 80;
  std::vector<Case> cases;
  for (const KrylovRow& row : {KrylovRow{"solver-cg", solvers::conjugate_gradients<double>, 1, 14, 0},
                               KrylovRow{"solver-bicgstab", solvers::bicgstab<double>, 2, 19, 0},
                               KrylovRow{"solver-gmres", solvers::gmres<double>, 1, 11, 4}}) {
    for (const int count : {1, 4}) {
      if (count > 1 && row.name != "solver-cg") continue;
      cases.push_back({row.name, std::format("{}^3 x {}", side, count),
                       [=](const Machine& machine) { return measure_krylov(machine, row, side, count); }});
    }
  }
  cases.push_back({"solver-lobpcg", std::format("{}^3, 10 modes", mode_side),
                   [=](const Machine& machine) { return measure_lobpcg(machine, mode_side); }});
  cases.push_back({"solver-matrix-market", std::format("read {}^3", file_side),
                   [=](const Machine& machine) { return measure_matrix_market(machine, file_side); }});
  return cases;
}

}  // namespace fieldfare::bench
