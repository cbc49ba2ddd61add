#include "fieldfare/fdtd/engine.hpp"

#include <algorithm>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/fdtd/discretise/causal.hpp"
#include "fieldfare/fdtd/grid/domain.hpp"
#include "fieldfare/fdtd/grid/grid.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/ports/enclosure.hpp"
#include "fieldfare/fdtd/ports/openings.hpp"
#include "fieldfare/fdtd/studies/studies.hpp"

namespace fieldfare::fdtd {

Model resolve(const Model& model, const StepperOptions& options) {
  Model resolved = model;
  resolved.study.method = Method::fdtd;
  split_elements(resolved);
  simplify_drude_metals(resolved);
  close_walls_in_metal(resolved);
  resolved.domain.box = choose_domain(resolved);
  resolved.domain.padding.reset();
  open_walls_for_ports(resolved);
  if (counts_modes(model.study)) {
    const Band band = study_band(resolved);
    resolved.study.frequencies = {band.from, band.to};
  }
  const auto check_size = [&](std::array<Index, 3> shape) {
    for (int axis = 0; axis < 3 && !model.time_domain.conventions.walls_inside_grid; ++axis) {
      for (const Wall& wall : model.domain.walls[axis]) {
        if (wall.kind == WallKind::open) shape[axis] += wall.absorber_cells;
      }
    }
    require_memory(shape, options);
  };
  resolved.grid.lines = choose_grid(resolved, check_size, resolved.warnings);
  const bool is_automatic =
      !model.domain.box && !model.domain.padding && std::ranges::all_of(model.grid.lines, &std::vector<double>::empty);
  if (is_automatic) drop_dead_padding(resolved, Device::cpu(options.device.threads()).threads());
  return resolved;
}

void run_study(Problem& problem, Results& results) {
  switch (problem.model.study.kind) {
    case StudyKind::s_parameters:
      solve_s_parameters(problem, results);
      break;
    case StudyKind::resonances:
      solve_resonances(problem, results);
      break;
    case StudyKind::scattering:
      solve_scattering(problem, results);
      break;
    case StudyKind::transient:
      solve_transient(problem, results);
      break;
    default:
      FF_ASSERT(has_waves(problem.model.study.kind));
  }
}

Results solve(const Model& model, const StepperOptions& options, const ProgressSink& progress,
              const FrameSink& frames) {
  const Stopwatch stopwatch;
  Model resolved = resolve(model, options);
  const SlowElements slow_elements(resolved);
  Problem problem{resolved, discretise(resolved, Device::cpu(options.device.threads()).threads()),
                  options,  progress,
                  frames,   slow_elements};

  Results results{.run = {.method = "fdtd",
                          .device = options.device.is_gpu() ? "gpu" : "cpu",
                          .device_name = options.device.name(),
                          .threads = options.device.threads(),
                          .precision = options.precision,
                          .converged = true,
                          .setup_seconds = stopwatch.seconds()},
                  .warnings = resolved.warnings};
  const std::vector<Warning>& found = problem.discretisation.warnings;
  results.warnings.insert(results.warnings.end(), found.begin(), found.end());
  run_study(problem, results);
  results.run.total_seconds = stopwatch.seconds();
  return results;
}

}  // namespace fieldfare::fdtd
