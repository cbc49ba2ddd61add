#include "fieldfare/solvers/automatic/solve.hpp"
#include "solvers/systems.hpp"
#include "support/devices.hpp"
#include "support/messages.hpp"

namespace fieldfare::solvers {
namespace {

using namespace testing;

/// Solves for two known vectors. The error may be the tolerance times the condition, which is under 10^4 here.
template <class T>
LinearReport check_recovers(const Device& device, const Entries<T>& matrix, const LinearOptions& options = {}) {
  Stream stream(device);
  const std::vector<T> exact = random_numbers<T>(Index{2} * matrix.order);
  const auto [x, report] = solve_linear(stream, matrix.compressed(), matrix.times(exact), options);
  double error = 0;
  for (std::size_t at = 0; at < x.size(); ++at) error += std::norm(x[at] - exact[at]);
  CHECK(std::sqrt(error / x.size()) < 1e-4);
  CHECK(report.residual <= options.tolerance);
  CHECK(report.warnings.empty());
  return report;
}

std::string failure_of(const Entries<double>& matrix, const std::vector<double>& b, const LinearOptions& options = {}) {
  Stream stream(Device::cpu(1));
  try {
    solve_linear(stream, matrix.compressed(), b, options);
  } catch (const SolveError& error) {
    return error.what();
  }
  return "(solved)";
}

TEST_CASE("the method suits the matrix", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const Complex i(0, 1);
  CHECK(check_recovers(device, laplacian(5, 2)).method == "dense LU");
  CHECK(check_recovers(device, laplacian(30, 2)).method == "CG with multigrid");
  CHECK(check_recovers(device, stencil<double>(30, 2, 1e-200, -4e-200, 1e-200)).method == "CG with multigrid");
  CHECK(check_recovers(device, stencil<double>(30, 2, -1.05, 4, -0.95)).method == "BiCGStab with multigrid");
  CHECK(check_recovers(device, stencil<double>(30, 2, -6, 4, 4)).on_host);
  CHECK(check_recovers(device, stencil<double>(22, 3, -1.5, 6, -0.5)).method == "BiCGStab with Jacobi");
  CHECK(check_recovers(device, stencil<Complex>(30, 2, -1. + 0.1 * i, 4.1, -1. - 0.1 * i)).method == "CG with Jacobi");
  CHECK(check_recovers(device, stencil<Complex>(22, 3, -1, 5.9 + 0.2 * i, -1)).method == "COCG with Jacobi");
  CHECK(check_recovers(device, stencil<Complex>(30, 2, -1, 3.0 + 0.1 * i, -1)).on_host);
}

TEST_CASE("indefinite systems fall back on the direct solver", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const LinearReport helmholtz = check_recovers(device, stencil<double>(30, 2, -1, 3.5, -1));
  CHECK(helmholtz.on_host);
  CHECK(helmholtz.given_up.size() == 1);

  Entries<double> saddle = laplacian(20, 2), shift{300};
  for (int row = 0; row < 400; row += 4) {
    const int multiplier = saddle.order++;
    saddle(multiplier, row) = saddle(row, multiplier) = 1;
    saddle(multiplier, row + 1) = saddle(row + 1, multiplier) = -1;
  }
  check_recovers(device, saddle);
  check_recovers(device, saddle, {LinearMethod::gmres});
  for (int row = 0; row < shift.order; ++row) shift(row, (row + 7) % shift.order) = 1 + row;
  check_recovers(device, shift);
}

TEST_CASE("the direct solver is sparse, and uses symmetry") {
  const LinearOptions direct{LinearMethod::direct};
  CHECK(check_recovers(Device::cpu(1), laplacian(30, 2), direct).method == "sparse LDL'");
  CHECK(check_recovers(Device::cpu(1), stencil<Complex>(30, 2, -2, {4, 1}, -1), direct).method == "sparse LU");
}

TEST_CASE("unknowns fixed by a penalty or by a unit row leave the others accurate", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  Entries<double> penalised = laplacian(40, 2), replaced = stencil<double>(40, 2, 1, -4, 1);
  std::erase_if(replaced.values, [](const auto& entry) { return entry.first.first < 40; });
  for (int row = 0; row < 40; ++row) {
    penalised(row, row) = 1e30;
    replaced(row, row) = 1;
  }
  CHECK(check_recovers(device, penalised).method == "CG with multigrid");
  CHECK(check_recovers(device, replaced).method == "BiCGStab with multigrid");
}

TEST_CASE("three unknowns to a node are solved in blocks", "[card]") {
  Entries<double> matrix{3 * 900};
  for (const auto& [place, value] : laplacian(30, 2).values) {
    for (int k = 0; k < 9; ++k)
      matrix(3 * place.first + k / 3, 3 * place.second + k % 3) = value * (k % 4 == 0 ? 1 : 0.3);
  }
  // As few as for one unknown to a node.
  CHECK(check_recovers(GENERATE(from_range(available_devices())), matrix).iterations < 25);
}

TEST_CASE("a singular matrix gives no solution") {
  const int order = GENERATE(9, 400);
  Entries<double> floating = laplacian(order, 1), gapped = floating;
  floating(0, 0) = floating(order - 1, order - 1) = 1;
  const std::vector<double> ones(order, 1), consistent = floating.times(random_numbers<double>(order));
  CHECK_THAT(failure_of(floating, ones), says("singular: each of its rows sums to zero"));
  CHECK(failure_of(floating, consistent, {LinearMethod::cg}) == "(solved)");
  CHECK_THAT(failure_of(floating, ones, {LinearMethod::cg}), says("was not solved"));

  for (auto& [place, value] : floating.values) value *= (1.1 + std::sin(place.first)) * (1.1 + std::sin(place.second));
  CHECK_THAT(failure_of(floating, ones), says("the matrix is singular"));
  gapped(4, 3) = gapped(4, 4) = gapped(4, 5) = 0;
  CHECK_THAT(failure_of(gapped, ones), says("row 5 is all zeros"));
}

}  // namespace
}  // namespace fieldfare::solvers
