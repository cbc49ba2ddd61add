#include "fieldfare/fdtd/electrostatics/electrostatics.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>
#include <span>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/fdtd/electrostatics/fields.hpp"
#include "fieldfare/fdtd/electrostatics/network.hpp"
#include "fieldfare/fdtd/stepping/memory.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace statics {
namespace {

using Matrix = std::vector<std::vector<double>>;

/// Leaves charges within about 1e-5, far below the error of any grid.
constexpr double default_solver_tolerance = 1e-6;
/// Iterations grow as the root of the cells along an axis times the contrast of the permittivities.
constexpr int most_iterations = 20'000;

struct Answer {
  double cell = 0;
  Matrix capacitance;
};

void check_monitors(const Model& model, const Scene& scene) {
  for (const PointMonitor& monitor : model.monitors) {
    if (encloses(grown(scene.domain, scene.rounding), {monitor.at, monitor.at})) continue;
    throw InputError(monitor.origin, std::format("{} is outside the domain, {}.\nMove the monitor inside.",
                                                 describe_point(model, monitor.at), describe_box(model, scene.domain)));
  }
}

void check_memory(const Cells& cells, const ElectrostaticOptions& options) {
  const Index free = options.device.free_bytes();
  require_bytes({cells.count(0), cells.count(1), cells.count(2)},
                static_cast<double>(cells.total() * Network::bytes_a_cell), options.device,
                std::min(free, options.device_memory.value_or(free)));
}

/// Richardson's estimate for first order, which edges of metal have. Faces and round bodies do better. Taking the
/// worse of two grids guards against one that agrees by chance.
double grid_error(const std::vector<Answer>& answers) {
  constexpr double safety = 2;  // A strip about one cell thick converges more slowly still.
  const Answer& fine = answers.back();
  double error = 0;
  for (const Answer& coarse : std::span(answers).last(least_grids).first(least_grids - 1)) {
    for (std::size_t i = 0; i < fine.capacitance.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const double scale = std::sqrt(fine.capacitance[i][i] * fine.capacitance[j][j]);
        const double change =
            scale > 0 ? std::abs(fine.capacitance[i][j] - coarse.capacitance[i][j]) / scale : infinite;
        error = std::max(error, change / (coarse.cell / fine.cell - 1));
      }
    }
  }
  return safety * error;
}

/// Solves on finer and finer grids until the capacitances have settled.
class Refinement {
 public:
  Refinement(const Model& model, const ElectrostaticOptions& options, const ProgressSink& progress)
      : model_(model),
        options_(options),
        progress_(progress),
        scene_(make_scene(model)),
        grids_(plan_grids(model, scene_)),
        stream_(options.device) {
    check_monitors(model, scene_);
    check_memory(grids_[least_grids - 1], options);
  }

  Results run() {
    for (std::size_t grid = 0;; ++grid) {
      const Cells& cells = grids_[grid];
      check_memory(cells, options_);
      const Links links(model_, scene_, cells, options_.device.threads());
      const std::vector<Excitation> excitations = solve(links);
      if (answers_.size() < least_grids) continue;
      const double error = grid_error(answers_);
      if (error <= model_.study.tolerance || grid + 1 == grids_.size()) return report(links, excitations, error);
    }
  }

 private:
  std::vector<Excitation> solve(const Links& links) {
    const int terminals = scene_.ground();
    Network network(stream_, links);
    std::vector<Excitation> excitations;
    for (int terminal = 0; terminal < terminals; ++terminal) {
      const Stopwatch clock;
      excitations.push_back(network.excite(terminal, solver_options(terminal)));
      solve_seconds_ += clock.seconds();
    }
    Matrix capacitance(terminals, std::vector<double>(terminals));
    for (int i = 0; i < terminals; ++i) {
      for (int j = 0; j < terminals; ++j)
        capacitance[i][j] = std::midpoint(excitations[i].charges[j], excitations[j].charges[i]);
    }
    answers_.push_back({links.cells().size, std::move(capacitance)});
    return excitations;
  }

  [[nodiscard]] solvers::KrylovOptions solver_options(int terminal) const {
    const double tolerance = model_.study.solver_tolerance.value_or(default_solver_tolerance);
    const std::string stage =
        std::format("grid {}, terminal {} of {}", answers_.size() + 1, terminal + 1, scene_.terminals.size());
    const auto tell = [=, this](const solvers::Progress& state) {
      const double solved = std::clamp(std::log(state.residual) / std::log(tolerance), 0.0, 1.0);
      return !progress_ ||
             progress_({.stage = stage, .done = (terminal + solved) / scene_.ground(), .iterations = state.iteration});
    };
    return {.tolerance = tolerance, .max_iterations = most_iterations, .progress = tell};
  }

  /// Each terminal must have met a line, or its capacitance would be given as zero.
  void check_terminals(const Cells& cells) const {
    for (const auto [terminal, name] : std::views::enumerate(scene_.terminals)) {
      if (answers_.back().capacitance[terminal][terminal] > 0) continue;
      throw InputError(std::ranges::find(model_.boundaries, name, &Boundary::name)->origin,
                       std::format("cells of {} find nothing of the terminal \"{}\": it is too thin, or later shapes "
                                   "cover it.\nCheck the order of the shapes, or use the method \"fem\".",
                                   describe_length(model_, cells.size), name));
    }
  }

  Results report(const Links& links, const std::vector<Excitation>& excitations, double error) const {
    const Cells& cells = links.cells();
    check_terminals(cells);
    const int threads = options_.device.threads();
    Results results;
    results.capacitance = {scene_.terminals, answers_.back().capacitance};
    for (const std::string& region : scene_.regions) results.energies.push_back({region});
    GridSummary& grid = results.grid.emplace(GridSummary{.lines = cells.centres, .cells = cells.total()});
    double doubt = 0;
    for (int terminal = 0; const Excitation& excitation : excitations) {
      const Energies energies = sum_energies(links, terminal, excitation.potential, threads);
      for (const auto [region, energy] : std::views::zip(results.energies, energies.by_region))
        region.energy.push_back(energy);
      doubt = std::max(doubt, energies.doubt);
      grid.iterations = std::max(grid.iterations, excitation.iterations);
      add_fields(model_, links, terminal++, excitation.potential, threads, results);
    }
    warn_of_errors(cells, error, doubt, results.warnings);
    results.run = {.method = "grid",
                   .device = options_.device.is_gpu() ? "gpu" : "cpu",
                   .device_name = options_.device.name(),
                   .threads = threads,
                   .precision = Precision::float64,
                   .converged = true,
                   .error_estimate = std::hypot(error, doubt),
                   .peak_bytes = stream_.peak_bytes(),
                   .setup_seconds = clock_.seconds() - solve_seconds_,
                   .solve_seconds = solve_seconds_};
    return results;
  }

  void warn_of_errors(const Cells& cells, double error, double doubt, std::vector<Warning>& warnings) const {
    if (error > model_.study.tolerance) {
      warnings.push_back({"coarse-grid", std::format("with cells of {} the capacitances may be {:.1f}% off. Use the "
                                                     "method \"fem\", or lower grid.max_cell.",
                                                     describe_length(model_, cells.size), 100 * error)});
    }
    if (doubt > model_.study.tolerance) {
      warnings.push_back({"near-walls", std::format("the open walls are so near that the capacitances may be {:.1f}% "
                                                    "off. Enlarge domain.padding or domain.box.",
                                                    100 * doubt)});
    }
  }

  const Stopwatch clock_;
  const Model& model_;
  const ElectrostaticOptions& options_;
  const ProgressSink& progress_;
  const Scene scene_;
  const std::vector<Cells> grids_;
  Stream stream_;
  std::vector<Answer> answers_;
  double solve_seconds_ = 0;
};

}  // namespace
}  // namespace statics

Results solve_electrostatics(const Model& model, const ElectrostaticOptions& options, const ProgressSink& progress) {
  return statics::Refinement(model, options, progress).run();
}

ElectrostaticForecast forecast_electrostatics(const Model& model, const ElectrostaticOptions& options) {
  using namespace statics;
  const Scene scene = make_scene(model);
  const std::vector<Cells> grids = plan_grids(model, scene);
  check_monitors(model, scene);
  check_memory(grids[least_grids - 1], options);
  const Cells& finest = grids.back();
  return {scene.domain, finest.centres, finest.total(), finest.total() * Network::bytes_a_cell};
}

}  // namespace fieldfare::fdtd
