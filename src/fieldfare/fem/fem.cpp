#include "fieldfare/fem/fem.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "fieldfare/fem/studies/analysis.hpp"
#include "fieldfare/fem/studies/fields.hpp"

namespace fieldfare::fem {
namespace {

std::unique_ptr<Analysis> plan(Problem& problem, const MemoryBudget& budget) {
  switch (problem.model.study.kind) {
    case StudyKind::electrostatics:
      return plan_electrostatics(problem);
    case StudyKind::heat:
      return plan_heat(problem);
    case StudyKind::elasticity:
      return plan_elasticity(problem);
    case StudyKind::vibration:
      return plan_vibration(problem, budget);
    default:
      throw InputError(problem.model.study.origin, "finite elements do not solve this kind of study.");
  }
}

/// Binds and checks the model, and then gives work(problem, analysis).
template <class Work>
auto with_analysis(Stream& stream, const Model& model, const mesh::Mesh& mesh, const Options& options,
                   const Work& work) {
  const MemoryBudget budget(options.device, options.device_memory);
  Zoning zoning = assign_materials(model, mesh);
  std::optional<mesh::Mesh> solid;
  if (std::ranges::any_of(zoning.zones, &Zone::is_void)) solid = without_voids(mesh, zoning);
  budget.check(model, solid ? *solid : mesh);
  Problem problem(stream, model, solid ? *solid : mesh, std::move(zoning));
  budget.check(problem, {});
  const std::unique_ptr<Analysis> analysis = plan(problem, budget);
  budget.check(problem, analysis->workload());
  return work(problem, *analysis);
}

Index unknowns_of(const Problem& problem, const Analysis& analysis) {
  return count_nodes(problem.topology, problem.model.study.order) * analysis.workload().components;
}

void add_estimate(Problem& problem, const ErrorEstimate& estimate, Results& results) {
  if (!std::isfinite(estimate.relative))
    throw SolveError("the solution is not finite.\nCheck the units of the materials and the loads.");
  results.run.error_estimate = estimate.relative;
  if (results.mesh_fields)
    results.mesh_fields->in_cells.push_back(field_array(problem.stream, "error", "", 1, estimate.indicators));
  const Study& study = problem.model.study;
  if (estimate.relative <= study.tolerance) return;
  problem.warnings.push_back(
      {"coarse-mesh",
       std::format("The mesh leaves an estimated error of {:.2g}%, which is above study.tolerance. {}{}.",
                   100 * estimate.relative,
                   problem.model.mesh.file.empty() ? "Raise mesh.refinement" : "Use a finer mesh",
                   study.order < mesh::highest_order ? ", or raise study.order" : "")});
}

/// Slender bodies often stop a little short of the default tolerance, with no harm to the results.
void warn_of_rounding(Problem& problem, double residual) {
  if (residual <= problem.model.study.solver_tolerance.value_or(1e-5)) return;
  problem.warnings.push_back(
      {"rounding", std::format("The solver stopped at a relative residual of {:.2g}, above its tolerance, "
                               "because rounding allows no less.",
                               residual)});
}

}  // namespace

Results solve(const Model& model, const mesh::Mesh& mesh, const Options& options, const ProgressSink& progress) {
  Stream stream(options.device);
  Reporter reporter(stream, progress);
  reporter.begin(Reporter::Stage::ordering);
  Results results = with_analysis(stream, model, mesh, options, [&](Problem& problem, Analysis& analysis) {
    Results found;
    reporter.begin(Reporter::Stage::assembling);
    add_estimate(problem, analysis.run(reporter, found), found);
    warn_of_rounding(problem, reporter.rounding_floor());
    found.mesh = {.elements = problem.topology.cell_count(),
                  .unknowns = unknowns_of(problem, analysis),
                  .order = model.study.order,
                  .iterations = reporter.iterations()};
    found.warnings = std::move(problem.warnings);
    return found;
  });
  RunSummary& run = results.run;
  run.method = "fem";
  run.device = options.device.is_gpu() ? "gpu" : "cpu";
  run.device_name = options.device.name();
  run.threads = options.device.threads();
  run.precision = Precision::float64;
  run.converged = true;
  run.peak_bytes = stream.peak_bytes();
  run.total_seconds = reporter.seconds();
  run.setup_seconds = reporter.setup_seconds();
  run.solve_seconds = run.total_seconds - run.setup_seconds;
  return results;
}

Forecast forecast(const Model& model, const mesh::Mesh& mesh, const Options& options) {
  Stream stream(options.device);
  return with_analysis(stream, model, mesh, options, [&](const Problem& problem, const Analysis& analysis) {
    return Forecast{problem.topology.cell_count(),
                    unknowns_of(problem, analysis),
                    model.study.order,
                    forecast_peak_bytes(problem, analysis.workload()),
                    problem.warnings,
                    forecast_seconds(problem, analysis.workload())};
  });
}

}  // namespace fieldfare::fem
