// Set-up plus solve to a true residual of 1e-8, from a bare matrix that is already on the device.
#include "multigrid/cases.hpp"

#include <format>
#include <stdexcept>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/kernels/sparse/mcto.hpp"
#include "fieldfare/solvers/krylov.hpp"
#include "fieldfare/solvers/multigrid/blocks.hpp"
#include "fieldfare/solvers/multigrid/multigrid.hpp"
#include "support/lattice_problems.hpp"

namespace fieldfare::bench {
namespace {

struct StaticProblem {
  const char* name;
  testing::LinearSystem (*make)(int side);
  int gpu_side, cpu_side;
  double hypre_seconds;  ///< Of hypre 3.1 on an H100, at the best of many settings.
};

template <int kOrder, bool kElastic>
testing::LinearSystem cube_of_elements(int side) {
  return testing::assemble_on_lattice(
      {.vertices = {side, side, side},
       .order = kOrder,
       .elastic = kElastic,
       .support = kElastic ? testing::Support::side_xmin : testing::Support::all_sides});
}

constexpr StaticProblem static_problems[] = {{"poisson7", testing::seven_point_system, 256, 100, 0.328},
                                             {"lagrange1", cube_of_elements<1, false>, 160, 80, 0.110},
                                             {"lagrange2", cube_of_elements<2, false>, 80, 40, 0.145},
                                             {"elasticity1", cube_of_elements<1, true>, 100, 45, 0.255}};

Measurement set_up_and_solve(Stream& stream, kernels::CsrView<const double> bare, Span<const double> b) {
  Buffer<double> x(stream, b.size(), unset);
  stream.wait();
  const Stopwatch clock;
  const auto blocks = solvers::in_node_blocks(stream, bare);
  const kernels::CsrView<const double> matrix = blocks ? blocks->view() : bare;
  const solvers::Multigrid multigrid(stream, matrix);
  const kernels::Mcto<double> fast(stream, matrix);
  stream.wait();
  const double setup_seconds = clock.seconds();

  const solvers::FunctionOperator<double> product(
      b.size(), [&](Stream& on, auto from, auto to, int count) { fast.multiply(on, from, to, count); });
  const auto report =
      solvers::conjugate_gradients<double>(stream, product, multigrid, b, x.view(), {.tolerance = 1e-8});
  stream.wait();
  const double seconds = clock.seconds();
  if (report.outcome != solvers::Outcome::converged) {
    throw std::runtime_error(std::format("the residual stayed at {}", report.residual));
  }
  return {.seconds = seconds,
          .figure = Figure{"iterations", static_cast<double>(report.iterations),
                           std::format("{} iterations", report.iterations)},
          .method = std::format("{} levels, set-up {:.1f} ms", multigrid.levels().size(), 1e3 * setup_seconds)};
}

Measurement measure_static(const Device& device, const StaticProblem& problem, int side) {
  Stream stream(device);
  const testing::LinearSystem system = problem.make(side);
  const auto matrix = kernels::upload(stream, system.matrix);
  const Buffer<double> b(stream, system.load);
  if (!device.is_gpu()) return set_up_and_solve(stream, matrix, b.view());
  set_up_and_solve(stream, matrix, b.view());  // Loads the kernels and fills the pool.
  Measurement measurement = set_up_and_solve(stream, matrix, b.view());
  measurement.peer = Peer{"hypre, as recorded on an H100", problem.hypre_seconds};
  return measurement;
}

}  // namespace

std::vector<Case> multigrid_cases(const Device& device) {
  std::vector<Case> cases;
  for (const StaticProblem& problem : static_problems) {
    const int side = device.is_gpu() ? problem.gpu_side : problem.cpu_side;
    cases.push_back({"amg", std::format("{} {}", problem.name, side),
                     [=](const Machine& machine) { return measure_static(machine.device, problem, side); }});
  }
  return cases;
}

}  // namespace fieldfare::bench
