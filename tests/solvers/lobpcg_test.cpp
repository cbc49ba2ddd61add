#include "fieldfare/solvers/eigen/lobpcg.hpp"

#include <algorithm>
#include <numbers>

#include "solvers/systems.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

namespace fieldfare::solvers {
namespace {

using namespace testing;

/// Of the second difference over `cells` cells, fixed or free at both ends.
double string_value(int mode, int cells) { return 2 - 2 * std::cos(std::numbers::pi * mode / cells); }

Entries<double> free_string(int order) {
  Entries<double> matrix = laplacian(order, 1);
  matrix(0, 0) = matrix(order - 1, order - 1) = 1;
  return matrix;
}

/// The error of a value is about the square of the tolerance, times what the preconditioner leaves of the condition.
void check_values(const EigenSolution& solution, const std::vector<double>& expected) {
  CHECK(solution.outcome == Outcome::converged);
  REQUIRE(solution.values.size() == expected.size());
  for (std::size_t j = 0; j < expected.size(); ++j) CHECK_THAT(solution.values[j], WithinRel(expected[j], 1e-8));
}

TEST_CASE("no repeated mode of a cube is missed, wherever the count cuts a cluster", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const int side = 7, count = GENERATE(1, 2, 6, 12);
  std::vector<double> exact;
  for (int i = 0; i < side * side * side; ++i) {
    const auto along = [&](int stride) { return string_value(1 + i / stride % side, side + 1); };
    exact.push_back(along(1) + along(side) + along(side * side));
  }
  std::ranges::sort(exact);
  exact.resize(count);
  const CsrOperator<double> stiffness(stream, laplacian(side, 3));
  const Identity<double> identity(stiffness.size());

  check_values(lobpcg(stream, {stiffness, identity, identity}, {count}), exact);
}

TEST_CASE("modes are M-orthonormal and satisfy their equation, in any units", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const int order = 40, count = 5;
  const double k = GENERATE(1e12, 1e-15), m = 1e-18;
  const auto stiffness = stencil<double>(order, 1, -k, 2 * k, -k), mass = stencil<double>(order, 1, m, 4 * m, m);
  std::vector<double> exact;
  for (int mode = 1; mode <= count; ++mode) {
    exact.push_back(k / m * string_value(mode, order + 1) / (6 - string_value(mode, order + 1)));
  }

  const EigenSolution solution = lobpcg(
      stream, {CsrOperator<double>(stream, stiffness), CsrOperator<double>(stream, mass), Identity<double>(order)},
      {count});

  check_values(solution, exact);
  const std::vector<double> x = to_host(solution.vectors);
  std::vector<double> mx = mass.times(x);
  for (int pair = 0; pair < count * count; ++pair) {
    double product = 0;
    for (int i = 0; i < order; ++i) product += x[i * count + pair / count] * mx[i * count + pair % count];
    CHECK_THAT(product, WithinAbs(pair / count == pair % count, 1e-12));
  }
  for (int at = 0; at < order * count; ++at) mx[at] *= solution.values[at % count];
  CHECK(stiffness.residual(mx, x) < 1e-4);  // The tolerance times the root of the condition.
}

TEST_CASE("a problem with few unknowns gives all the modes that it has", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  for (int order = 1; order <= 26; ++order) {
    CAPTURE(order);
    std::vector<double> exact;
    for (int mode = 1; mode <= std::min(order, 6); ++mode) exact.push_back(string_value(mode, order + 1));
    const Identity<double> identity(order);
    check_values(lobpcg(stream, {CsrOperator<double>(stream, laplacian(order, 1)), identity, identity}, {6}), exact);
  }
}

TEST_CASE("constraints and fixed unknowns remove modes", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const int order = GENERATE(2, 4, 60);
  const CsrOperator<double> stiffness(stream, free_string(order));
  const Identity<double> identity(order);
  const auto lowest = [](int cells) {
    std::vector<double> values;
    for (int mode = 1; mode < std::min(cells, 5); ++mode) values.push_back(string_value(mode, cells));
    return values;
  };

  const Buffer<double> same_twice(stream, std::vector(Index{2} * order, 3.0));
  check_values(lobpcg(stream, {stiffness, identity, identity, {}, same_twice.view()}, {4}), lowest(order));

  Entries<double> less_mean{order};
  for (int at = 0; at < order * order; ++at)
    less_mean(at / order, at % order) = (at / order == at % order) - 1.0 / order;
  const CsrOperator<double> projector(stream, less_mean);
  check_values(lobpcg(stream, {stiffness, identity, identity, {}, {}, &projector}, {4}), lowest(order));

  std::vector<std::uint8_t> ends(order);
  ends.front() = ends.back() = 1;
  const Buffer<std::uint8_t> fixed(stream, ends);
  check_values(lobpcg(stream, {stiffness, identity, identity, fixed.view()}, {4}), lowest(order - 1));
}

TEST_CASE("a slender beam converges with a single-precision preconditioner") {
  const int order = 999;
  Stream stream(Device::cpu(1));
  const CsrOperator<double> stiffness(stream, beam(order));
  const Identity<double> mass(order);
  const auto preconditioner = beam_inverse<float>(order);

  const EigenSolution solution = lobpcg(stream, {stiffness, mass, preconditioner}, {10});

  CHECK(solution.outcome == Outcome::converged);
  CHECK(solution.iterations < 15);
  // Rounding in K x costs at most epsilon times the condition, 1.6e11.
  for (int j = 0; j < 10; ++j)
    CHECK_THAT(solution.values[j], WithinRel(std::pow(string_value(j + 1, order + 1), 2), 1e-5));
  CHECK(lobpcg(stream, {stiffness, mass, preconditioner}, {10, 1e-15}).outcome == Outcome::limited_by_rounding);
}

TEST_CASE("an eigensolve that fails says why") {
  Stream stream(Device::cpu(1));
  const Identity<double> identity(80);
  const auto outcome = [&](const Entries<double>& matrix, const EigenOptions& options = {}) {
    return lobpcg(stream, {CsrOperator<double>(stream, matrix), identity, identity}, options).outcome;
  };
  CHECK(outcome(stencil<double>(80, 1, -1, 1, -1)) == Outcome::indefinite);
  CHECK(outcome(stencil<double>(80, 1, -1, NAN, -1)) == Outcome::not_finite);
  CHECK_FALSE(succeeded(outcome(free_string(80))));
  CHECK(outcome(laplacian(80, 1), {.max_iterations = 3}) == Outcome::iteration_limit);
  CHECK(outcome(laplacian(80, 1), {.progress = [](const Progress&) { return false; }}) == Outcome::cancelled);
}

}  // namespace
}  // namespace fieldfare::solvers
