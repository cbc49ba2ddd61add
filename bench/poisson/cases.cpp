// Each row times `solve`, with its check of the right side. The peers check nothing.
#include "poisson/cases.hpp"

#include <format>
#include <limits>

#include "fft/scipy.hpp"
#include "fieldfare/base/constants.hpp"
#include "fieldfare/kernels/poisson/poisson.hpp"
#include "poisson/cufft_solver.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

using namespace spectral;

struct PoissonProblem {
  int n;
  Walled walled;
  bool stretched = false;

  [[nodiscard]] std::string label() const {
    constexpr std::array names{"periodic", "walls on z", "walls all round"};
    return std::format("{}{} {}^3", names.at(static_cast<int>(walled)), stretched ? ", stretched" : "", n);
  }

  [[nodiscard]] kernels::PoissonGrid grid() const {
    const auto wall = [](bool present) { return present ? kernels::Wall::neumann : kernels::Wall::periodic; };
    const kernels::PoissonAxis lateral(n, 1, wall(walled == Walled::all));
    std::vector<double> heights(n, 1);
    for (int k = 0; stretched && k < n; ++k) heights[k] = 0.5 + std::sin(pi * (k + 0.5) / n);
    return {lateral, lateral, {heights, wall(walled != Walled::none)}};
  }

  /// SciPy's transforms round one product with a stored table.
  [[nodiscard]] std::string scipy_script(bool single) const {
    return std::format(R"(
n, walls = {}, {}
periodic = [axis for axis in range(3) if axis not in walls]
f = np.random.rand(n, n, n).astype(np.{})
k = np.ix_(range(n), range(n), range(n // 2 + 1 if periodic else n))
table = -sum(4 * np.sin(np.pi * k[axis] / (2 * n if axis in walls else n)) ** 2 for axis in range(3))
table[0, 0, 0] = np.inf
table = (1 / table).astype(f.dtype)
def work():
    a = fft.dctn(f, axes=walls) if walls else f
    a = fft.rfftn(a, axes=periodic) if periodic else a
    a *= table
    a = fft.irfftn(a, [n] * len(periodic), periodic, overwrite_x=True) if periodic else a
    return fft.idctn(a, axes=walls, overwrite_x=True) if walls else a)",
                       n, std::array{"[]", "[0]", "[0, 1, 2]"}.at(static_cast<int>(walled)),
                       single ? "float32" : "float64");
  }
};

template <class Real>
std::optional<Measurement> measure_poisson(const Machine& machine, const PoissonProblem& problem) {
  const Device& device = machine.device;
  const Index bytes = Index{problem.n} * problem.n * problem.n * Index{sizeof(Real)};
  if (6 * bytes > device.free_bytes()) return {};
  Stream stream(device);
  const kernels::PoissonGrid grid = problem.grid();
  const Buffer<double> heights(stream, grid[2].widths);
  const Cube cube{problem.n, problem.walled, heights.data()};
  Buffer<Real> f(stream, cube.size(), unset), u(stream, cube.size());
  for_each(stream, cube.size(), FillRightSide<Real>{cube, f.data()});
  const auto check = [&](std::string_view whose) {
    // The solution is of order ten, and the stencil's weights add up to twelve.
    const double residual = root_mean_square(stream, cube.size(), Residual<Real>{cube, f.data(), u.data()});
    if (residual < 1000 * std::numeric_limits<Real>::epsilon()) return u.clear();
    throw std::runtime_error(std::format("{} residual is {:.2g}.", whose, residual));
  };

  kernels::Poisson<Real> poisson(stream, grid);
  Measurement result{.seconds = median_seconds(stream, [&] { poisson.solve(stream, f.view(), u.view()); }),
                     .floor_seconds = 2 * static_cast<double>(bytes) / machine.bytes_per_second};
  check("our");
  if constexpr (built_with_cuda) {
    if (device.is_gpu()) {
      constexpr std::array names{"cuFFT, scaling", "cuFFT, tridiagonal", "cuFFT, reordering"};
      result.peer = {names.at(static_cast<int>(problem.walled)), time_cufft_solver(stream, cube, f.data(), u.data())};
      check("the peer's");
    }
  }
  if (!device.is_gpu() && !problem.stretched) {
    result.peer = time_scipy(problem.scipy_script(sizeof(Real) == sizeof(float)), device.threads());
  }
  return result;
}

}  // namespace

std::vector<Case> poisson_cases(const Device& device) {
  using Sizes = std::vector<int>;
  const bool gpu = device.is_gpu();
  std::vector<Case> cases;
  const auto add = [&](const char* name, auto measure, const Sizes& sizes, Walled walled, bool stretched = false) {
    for (const int n : sizes) {
      const PoissonProblem problem{n, walled, stretched};
      cases.push_back({name, problem.label(), [=](const Machine& machine) { return measure(machine, problem); }});
    }
  };
  const Sizes usual = gpu ? Sizes{256, 512} : Sizes{256};
  add("poisson", measure_poisson<double>, usual, Walled::none);
  add("poisson-walls", measure_poisson<double>, usual, Walled::z);
  add("poisson-walls", measure_poisson<double>, usual, Walled::all);
  add("poisson-stretched", measure_poisson<double>, usual, Walled::z, true);
  for (const Walled walled : {Walled::none, Walled::all}) {
    add("poisson-sizes", measure_poisson<double>, gpu ? Sizes{128, 200, 384, 1024} : Sizes{120}, walled);
    add("poisson-single", measure_poisson<float>, {gpu ? 512 : 128}, walled);
  }
  return cases;
}

}  // namespace fieldfare::bench
