#include "fieldfare/solvers/krylov.hpp"

#include <numbers>

#include "fieldfare/solvers/krylov_passes.hpp"
#include "solvers/systems.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/fibers.hpp"

namespace fieldfare::solvers {
namespace {

using namespace testing;

template <class T>
using KrylovMethod = decltype(&gmres<T>);

template <class T>
struct Solved {
  KrylovReport report;
  std::vector<T> x;
};

/// X starts as NaN unless there is a guess.
template <class T>
Solved<T> solve_with(KrylovMethod<T> method, const Device& device, const Entries<T>& matrix, const std::vector<T>& b,
                     KrylovOptions options = {}, const std::vector<T>& guess = {}) {
  Stream stream(device);
  const Buffer<T> sides(stream, b);
  options.has_guess = !guess.empty();
  Buffer<T> x(stream, options.has_guess ? guess : std::vector<T>(b.size(), NAN));
  const KrylovReport report =
      method(stream, CsrOperator<T>(stream, matrix), Identity<T>(matrix.order), sides.view(), x.view(), options);
  return {report, to_host(x)};
}

template <class T>
void check_solves(KrylovMethod<T> method, const Device& device, const Entries<T>& matrix, int count) {
  const std::vector<T> b = random_numbers<T>(Index{matrix.order} * count);
  const auto [report, x] = solve_with(method, device, matrix, b, {.restart = 20});
  CHECK(report.outcome == Outcome::converged);
  CHECK(report.residual <= 1e-8);
  CHECK_THAT(matrix.residual(b, x), WithinAbs(report.residual, 1e-13));
}

const std::vector<KrylovMethod<double>> real_methods{conjugate_gradients<double>, cocg<double>, gmres<double>,
                                                     bicgstab<double>};

TEST_CASE("each method solves its kinds of system, and reports the true residual", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const int count = GENERATE(1, 3, 19);
  const Complex i(0, 1);
  const auto hermitian = stencil<Complex>(9, 2, -1. + 0.2 * i, 4.2, -1. - 0.2 * i);
  const auto helmholtz = stencil<Complex>(9, 2, -1, 3. + 0.3 * i, -1);
  const auto convection = stencil<double>(9, 2, -1.8, 4, -0.2);

  check_solves(conjugate_gradients<double>, device, laplacian(9, 2), count);
  check_solves(conjugate_gradients<Complex>, device, hermitian, count);
  check_solves(cocg<double>, device, stencil<double>(9, 2, -1, 3.1, -1), count);
  check_solves(cocg<Complex>, device, helmholtz, count);
  check_solves(gmres<double>, device, convection, count);
  check_solves(gmres<Complex>, device, helmholtz, count);
  check_solves(bicgstab<double>, device, convection, count);
  check_solves(bicgstab<Complex>, device, helmholtz, count);
}

TEST_CASE("a matrix with five distinct eigenvalues takes five iterations", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  Entries<double> matrix{40};
  for (int i = 0; i < matrix.order; ++i) matrix(i, i) = 1 + i % 5;
  for (const auto method : real_methods) {
    CHECK(solve_with(method, device, matrix, random_numbers<double>(40)).report.iterations == 5);
  }
}

TEST_CASE("right sides do not disturb each other, whatever their scale, and when they are done", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const int order = 30;
  const auto matrix = laplacian(order, 1);
  std::vector<double> b = random_numbers<double>(Index{4} * order);
  for (Index i = 0; i < order; ++i) {
    b[4 * i] = 0;
    b[4 * i + 1] = std::sin(std::numbers::pi * (i + 1) / (order + 1));  // An eigenvector.
    b[4 * i + 2] *= 1e-60;
    b[4 * i + 3] *= 1e60;
  }
  for (const auto method : real_methods) {
    const auto [report, x] = solve_with(method, device, matrix, b);
    CHECK(report.outcome == Outcome::converged);
    CHECK(matrix.residual(b, x) <= 1e-8);

    std::vector<double> guess = x;
    guess[0] = 7;
    const auto again = solve_with(method, device, matrix, b, {}, guess);
    CHECK(again.report.iterations == 0);
    CHECK(again.x == x);
    CHECK(x[0] == 0);
  }
}

TEST_CASE("the bits do not depend on the threads") {
  const auto matrix = stencil<double>(150, 2, -1, 5, -1);
  const std::vector<double> b = random_numbers<double>(matrix.order);
  for (const auto method : {conjugate_gradients<double>, bicgstab<double>}) {
    CHECK((solve_with(method, Device::cpu(1), matrix, b).x == solve_with(method, Device::cpu(3), matrix, b).x));
  }
}

TEST_CASE("failures are told apart", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const std::vector<double> ones(50, 1);
  const auto outcome = [&](auto method, const Entries<double>& matrix, const std::vector<double>& b,
                           const KrylovOptions& options = {}) {
    return solve_with(method, device, matrix, b, options).report.outcome;
  };
  CHECK(outcome(conjugate_gradients<double>, stencil<double>(50, 1, -1, 1, -1), ones) == Outcome::indefinite);

  Entries<double> floating = laplacian(50, 1), spoilt = floating, shift{50};
  floating(0, 0) = floating(49, 49) = 1;
  spoilt(7, 7) = NAN;
  for (int i = 0; i < 50; ++i) shift((i + 1) % 50, i) = 1;
  std::vector<double> unit(50);
  unit[0] = 1;
  CHECK(outcome(gmres<double>, shift, unit, {.restart = 10}) == Outcome::stagnated);
  CHECK(outcome(gmres<double>, shift, unit) == Outcome::converged);

  for (const auto method : real_methods) {
    CHECK(outcome(method, floating, ones) == Outcome::breakdown);
    CHECK_FALSE(succeeded(outcome(method, floating, unit)));
    CHECK(outcome(method, spoilt, ones) == Outcome::not_finite);
    CHECK(outcome(method, laplacian(50, 1), std::vector(50, 1e-200)) == Outcome::not_finite);
    CHECK(outcome(method, laplacian(50, 1), ones, {.max_iterations = 3}) == Outcome::iteration_limit);
    const auto cancel = [](const Progress& progress) { return progress.iteration < 2; };
    const KrylovReport cancelled = solve_with(method, device, laplacian(50, 1), ones, {.progress = cancel}).report;
    CHECK(cancelled.outcome == Outcome::cancelled);
    CHECK(cancelled.iterations == 2);
  }
}

TEST_CASE("a slender beam stops soon at the limit of rounding, with a single-precision preconditioner") {
  const int order = 999;
  Stream stream(Device::cpu(1));
  const CsrOperator<double> matrix(stream, beam(order));
  const std::vector<double> load(order, 1);
  for (const auto method : real_methods) {
    std::vector<double> x(order);
    const KrylovReport report = method(stream, matrix, beam_inverse<float>(order), load, x, {.tolerance = 1e-10});
    CHECK(report.outcome == Outcome::limited_by_rounding);
    CHECK(report.residual > 1e-10);
    CHECK(report.backward_error < 1e-15);
    CHECK(report.iterations < (method == conjugate_gradients<double> ? 12 : 100));
    // The differences sag by 5 L^4 / 384 + L^2 / 96. Rounding costs at most epsilon times the condition, 1.6e11.
    CHECK_THAT(x[order / 2], WithinRel(5e12 / 384 + 1e6 / 96, 1e-5));
  }
}

TEST_CASE("sizes that do not match are refused") {
  Stream stream(Device::cpu(1));
  std::vector<double> b(6), x(6);
  CHECK_THROWS_AS(gmres(stream, Identity<double>(4), Identity<double>(4), b, x), std::invalid_argument);
  CHECK_THROWS_AS(gmres(stream, Identity<double>(3), Identity<double>(2), b, x), std::invalid_argument);
}

TEST_CASE("the GPU's schedule of a pass visits each entry once and sums each vector") {
  using namespace krylov;
  const int count = GENERATE(1, 3, 16);
  const Index rows = GENERATE(1, 5001);
  Stream stream(Device::cpu(1));
  VectorPasses passes(stream, rows, count);
  const FiberLauncher launcher{{.multiprocessors = 1, .shared_bytes = 48 << 10}};
  std::vector<Side<double>> sides(count, {.norm = 2});
  std::vector<double> b(rows * count), r(b.size());
  for (Index at = 0; at < rows * count; ++at) b[at] = 2 * (1 + at % count);

  passes.launch(launcher, Normalise<double>{b.data(), r.data()}, sides.data());
  for (int round = 0; round < 2; ++round) {  // The second finds the scratch as the first left it.
    for (Side<double>& side : sides) side.norm = 0;
    passes.launch(launcher, TrueResidual<double>{b.data(), r.data()}, sides.data());
    for (int j = 0; j < count; ++j) CHECK(sides[j].norm == std::sqrt(rows * (j + 1.0) * (j + 1)));
  }
}

}  // namespace
}  // namespace fieldfare::solvers
