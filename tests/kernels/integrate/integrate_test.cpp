#include "fieldfare/kernels/integrate/integrate.hpp"

#include <cmath>
#include <limits>
#include <random>

#include "fieldfare/kernels/integrate/gpu_integration.hpp"
#include "fieldfare/kernels/integrate/quadrature.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/fibers.hpp"

namespace fieldfare::kernels {
namespace {

template <int kDim>
double worst_monomial_error(int degree) {
  const auto rule = quadrature<kDim>(degree);
  double worst = 0;
  // Every polynomial up to a degree is a sum of products of that many barycentric coordinates.
  for (int code = 0; code < std::pow(degree + 1, kDim); ++code) {
    std::array<int, kDim + 1> powers{degree};
    for (int corner = 1, rest = code; corner <= kDim; ++corner, rest /= degree + 1)
      powers[0] -= powers[corner] = rest % (degree + 1);
    if (powers[0] < 0) continue;
    double exact = std::tgamma(kDim + 1) / std::tgamma(degree + kDim + 1), mean = 0;
    for (const int power : powers) exact *= std::tgamma(power + 1);
    for (auto [at, term] : rule) {
      if (term <= 0 || std::ranges::min(at) <= 0) return 1;
      for (int corner = 0; corner <= kDim; ++corner) term *= std::pow(at[corner], powers[corner]);
      mean += term;
    }
    worst = std::max(worst, std::abs(mean / exact - 1));
  }
  return worst;
}

TEST_CASE("a quadrature rule is exact up to its degree, with positive weights and points inside") {
  const int degree = GENERATE(range(0, 12));
  CHECK(worst_monomial_error<2>(degree) < 1e-14);
  CHECK(worst_monomial_error<3>(degree) < 1e-14);
}

TEMPLATE_TEST_CASE_SIG("a basis function is 1 at its node and 0 at the others", "", ((int kDim), kDim), 2, 3) {
  const int order = GENERATE(1, 2, 3), nodes = lagrange_nodes<kDim>(order);
  for (int pair = 0; pair < nodes * nodes; ++pair) {
    const int a = pair / nodes, b = pair % nodes;
    REQUIRE(std::abs(lagrange_basis<kDim>(order, a, node_weights<kDim>(order, b)).value - (a == b)) < 1e-15);
  }
}

constexpr Diffusion some_diffusion{{1, 2.5, 0.4}, 3};
constexpr Elasticity some_elasticity{1.3, 0.7, 3};

// The integrands for component p of a and component q of b, from their definitions.
template <int kDim>
double integrand(const Diffusion& medium, const Sample<kDim>& a, int /*p*/, const Sample<kDim>& b, int /*q*/) {
  double sum = medium.mass * a.value * b.value;
  for (int i = 0; i < kDim; ++i) sum += medium.conductivity[i] * a.gradient[i] * b.gradient[i];
  return sum;
}

template <int kDim>
double integrand(const Elasticity& medium, const Sample<kDim>& a, int p, const Sample<kDim>& b, int q) {
  const auto strain = [](const Sample<kDim>& u, int along, int i, int j) {
    return ((i == along) * u.gradient[j] + (j == along) * u.gradient[i]) / 2;
  };
  double sum = medium.mass * a.value * b.value * (p == q) + medium.lambda * a.gradient[p] * b.gradient[q];
  for (int i = 0; i < kDim; ++i) {
    for (int j = 0; j < kDim; ++j) sum += 2 * medium.mu * strain(a, p, i, j) * strain(b, q, i, j);
  }
  return sum;
}

/// Random cells of either hand, and their matrices by quadrature.
template <int kDim, class Medium>
struct Cells {
  Cells(int order, const Medium& medium, int count) {
    std::mt19937 random(order);
    for (int cell = 0; cell < count; ++cell) {
      Square<double, kDim> tangents;
      for (int i = 0; i < kDim * kDim; ++i) {
        const float edge = (i / kDim == i % kDim) * (cell % 2 == 0 || i > 0 ? 1 : -1) +
                           std::uniform_real_distribution(-0.25F, 0.25F)(random);
        edges.push_back(tangents[i / kDim][i % kDim] = edge);
      }
      add_matrix(order, medium, frame_of<double, kDim>(tangents));
    }
  }

  void add_matrix(int order, const Medium& medium, const Frame<double, kDim>& frame) {
    const int components = Medium::components(kDim), rows = lagrange_nodes<kDim>(order) * components;
    std::vector<double> matrix(Index{rows} * rows);
    for (const auto& point : quadrature<kDim>(2 * order)) {
      auto basis = tabulate_basis<kDim>(order, {point});
      for (Sample<kDim>& sample : basis) sample.gradient = frame.gradient(sample.gradient);
      for (int i = 0; i < rows * rows; ++i) {
        const int row = i / rows, column = i % rows;
        matrix[i] += point.weight * frame.measure *
                     integrand(medium, basis[row / components], row % components, basis[column / components],
                               column % components);
      }
    }
    matrices.append_range(matrix);
  }

  /// Of what `integrate(edges, matrices)` gives, in units of rounding. The matrices start `shift` numbers into memory
  /// that holds NaN, with one more number after them.
  template <class Real>
  double error(Stream& stream, int shift, const auto& integrate) const {
    const Buffer<Real> input(stream, std::vector<Real>(edges.begin(), edges.end()));
    Buffer<Real> output(stream, std::vector<Real>(matrices.size() + shift + 1, NAN));
    integrate(input.view(), Span<Real>{output.data() + shift, std::ssize(matrices)});
    const std::vector<Real> found = to_host(output);
    double worst = std::isnan(found.back()) ? 0 : INFINITY;
    for (Index i = 0; i < std::ssize(matrices); ++i) {
      worst = std::isnan(found[i + shift]) ? INFINITY : std::max(worst, std::abs(found[i + shift] - matrices[i]));
    }
    return worst / std::numeric_limits<Real>::epsilon();
  }

  std::vector<double> edges, matrices;
};

template <int kDim, class Real, class Medium>
void check_matrices(int order, const Medium& medium) {
  // Entries reach 15, and each has a few dozen roundings.
  constexpr double roundings = 200;
  const Cells<kDim, Medium> cells(order, medium, order == 1 ? 601 : order == 2 ? 19 : 3);
  const IntegrationTuning tunings[] = {{},
                                       {.batch = 7, .concurrent = 3, .interleaved = false},
                                       {.batch = 100'000, .concurrent = 500, .interleaved = true}};
  for (int trial = 0; trial < 4; ++trial) {
    const IntegrationTuning& tuning = tunings[trial % 3];
    const int shift = trial / 3;
    CAPTURE(kDim, order, trial, Medium::components(kDim));
    for (const Device& device : testing::available_devices()) {
      Stream stream(device);
      CHECK(cells.template error<Real>(stream, shift, [&](auto edges, auto matrices) {
        element_matrices(stream, {kDim, order}, medium, edges, matrices, tuning);
      }) < roundings);
    }
    Stream host(Device::cpu());
    const testing::FiberLauncher fibers{{.multiprocessors = 2, .shared_bytes = 48 << 10}};
    CHECK(cells.template error<Real>(host, shift, [&](auto edges, auto matrices) {
      integration::integrate_on_gpu<kDim>(host, fibers, order, medium, edges, matrices, tuning);
    }) < roundings);
  }
}

TEMPLATE_TEST_CASE("element matrices are those of quadrature, however they are tuned", "[card]", float, double) {
  const int order = GENERATE(1, 2, 3);
  check_matrices<2, TestType>(order, some_diffusion);
  check_matrices<3, TestType>(order, some_diffusion);
  check_matrices<2, TestType>(order, some_elasticity);
  check_matrices<3, TestType>(order, some_elasticity);
}

TEST_CASE("a triangle's Laplacian follows the cotangent formula") {
  Stream stream(Device::cpu());
  // The angles at corners 0, 1 and 2 have cotangents 1/2, 1 and 1/3.
  const std::vector<double> edges{3, 0, 1, 2};
  std::vector<double> matrix(9);
  element_matrices<double>(stream, {.dimension = 2}, Diffusion{{1, 1}}, edges, matrix);
  CHECK_THAT((std::vector{matrix[5], matrix[2], matrix[1]}), Catch::Matchers::Approx<double>({-0.25, -0.5, -1.0 / 6}));
}

TEST_CASE("element matrices refuse arguments that do not fit together") {
  Stream stream(Device::cpu());
  std::vector<float> edges(9), matrices(16);
  const auto integrate = [&](LagrangeElement element, Span<const float> input, const IntegrationTuning& tuning = {}) {
    element_matrices<float>(stream, element, some_diffusion, input, matrices, tuning);
  };
  CHECK_THROWS_AS(integrate({1, 1}, edges), std::invalid_argument);
  CHECK_THROWS_AS(integrate({3, 4}, edges), std::invalid_argument);
  CHECK_THROWS_AS(integrate({3, 2}, edges), std::invalid_argument);
  CHECK_THROWS_AS(integrate({}, {matrices.data(), 9}), std::invalid_argument);
  CHECK_THROWS_AS(integrate({}, edges, {.batch = 0}), std::invalid_argument);
}

}  // namespace
}  // namespace fieldfare::kernels
