// K u = omega^2 M u, with the consistent mass. A body that can move freely is solved as K + shift M, which is definite.
#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/fem/assembly/loads.hpp"
#include "fieldfare/fem/studies/estimate.hpp"
#include "fieldfare/fem/studies/fields.hpp"
#include "fieldfare/fem/studies/measures.hpp"
#include "fieldfare/fem/studies/solid.hpp"
#include "fieldfare/solvers/eigen/lobpcg.hpp"

namespace fieldfare::fem {
namespace {

/// All the modes below those that are wanted must be found too, at a cost that grows as the square of their number.
constexpr int most_modes = 500;

class Vibration final : public Analysis {
 public:
  Vibration(Problem& problem, const MemoryBudget& budget)
      : problem_(problem),
        budget_(budget),
        solid_(problem),
        wanted_(problem.model.study.count.value_or(default_vibration_modes)) {
    if (!problem.model.study.frequencies.empty()) lowest_ = problem.model.study.frequencies.front();
    check_count(first_count());
    if (solid_.freedom.motions == 0 || lowest_ > 0) return;
    std::string example = solid_.freedom.example;
    example[0] = 'T';
    problem.warnings.push_back(
        {"rigid-motions", std::format("{}, so the first {} modes are rigid motions at 0 Hz. Give study.frequencies "
                                      "a `from` above zero to leave them out.",
                                      example, solid_.freedom.motions)});
  }

  [[nodiscard]] Workload workload() const override {
    return {.components = 3, .vectors = first_count(), .finds_modes = true};
  }

  ErrorEstimate run(Reporter& reporter, Results& results) override {
    const Modes modes = solve(reporter);
    reporter.begin(Reporter::Stage::evaluating);
    add_modes(modes, results);
    for (const auto& readings :
         read_monitors(problem_, space_, solid_.stiffness.media, modes.shapes.view(), modes.count())) {
      PointValues& point = results.points.emplace_back(problem_.model.monitors[results.points.size()].name);
      for (const int mode : modes.chosen()) point.mode_shapes.push_back(readings[mode].value);
    }
    if (wants_fields(problem_.model)) add_fields(modes, results);
    Estimator estimator(problem_, space_);
    for (const int mode : modes.chosen()) {
      // A mode of unit mass has the energy omega^2 / 2, and its frequency has half the error of that.
      estimator.add(solid_.stiffness.media, modes.shape(mode), std::pow(2 * pi * modes.frequencies[mode], 2));
    }
    ErrorEstimate estimate = std::move(estimator).take();
    solid_.check_locking(estimate);
    return estimate;
  }

 private:
  struct Modes {
    std::vector<double> frequencies;  ///< From the very lowest.
    Buffer<double> shapes;            ///< Each of unit mass.
    int first = 0, end = 0;           ///< Of those that were asked for.

    [[nodiscard]] int count() const { return static_cast<int>(frequencies.size()); }
    [[nodiscard]] std::ranges::iota_view<int, int> chosen() const { return std::views::iota(first, end); }
    [[nodiscard]] Column shape(int mode) const { return {shapes.view(), count(), mode}; }
  };

  [[nodiscard]] int first_count() const { return wanted_ + (lowest_ > 0 ? solid_.freedom.motions : 0); }

  void check_count(int modes) const {
    if (modes <= most_modes) return;
    throw InputError(
        problem_.model.study.origin,
        std::format(
            "this needs more than the lowest {} modes.\nLower study.count, or the frequency that they start from.",
            most_modes));
  }

  /// About a quarter of the first omega^2 of a free beam with the body's length and thickness. The modes do not depend
  /// on it, but one that is far too large slows the eigensolver.
  [[nodiscard]] double shift() const {
    if (solid_.freedom.motions == 0) return 0;
    const std::vector<double> densities = solid_.densities(), volumes = zone_integrals(problem_, space_).volumes;
    double volume = 0, speed_squared = infinite;
    for (std::size_t zone = 0; zone < densities.size(); ++zone) {
      volume += volumes[zone];
      if (!problem_.zones[zone].is_void)
        speed_squared = std::min(speed_squared, 2.5 * solid_.stiffness.media[zone].mu / densities[zone]);
    }
    const double thickness =
        2 * volume / integrate_faces(stream_, space_, problem_.topology.boundary_faces.view(), AreaAndValue{})[0];
    return 10 * speed_squared * thickness * thickness / std::pow(problem_.size(), 4);
  }

  Modes solve(Reporter& reporter) const {
    const double shift = this->shift();
    Form<Elasticity> shifted = solid_.stiffness;
    Form<Diffusion> inertia{problem_.cell_zones.view()};
    for (const double density : solid_.densities()) {
      shifted.media[inertia.media.size()].mass = shift * density;
      inertia.media.push_back({.mass = density});
    }
    const System stiffness(stream_, reporter, space_, shifted, solid_.supports);
    const kernels::Mcto<double> scalar_mass(stream_, assemble(stream_, space_, inertia));
    const solvers::FunctionOperator<double> mass(stiffness.size(),
                                                 [&](Stream& stream, Span<const double> x, Span<double> y, int count) {
                                                   scalar_mass.multiply(stream, x, y, 3 * count);
                                                 });
    Buffer<std::uint8_t> fixed(stream_, stiffness.size(), unset);
    for_each(stream_, fixed.size(), UnpackMasks{stiffness.constraints().masks(), fixed.view()});
    const solvers::EigenProblem pencil{stiffness, mass, stiffness.preconditioner(), fixed.view()};

    for (int count = first_count();;) {
      Modes modes = lowest_modes(reporter, pencil, shift, count);
      if (modes.end - modes.first == wanted_) return modes;
      if (modes.count() < count) return all_there_are(std::move(modes));
      count = next_count(modes);
      check_count(count);
      budget_.check_room_for(problem_, solvers::lobpcg_bytes(stiffness.size(), count));
    }
  }

  Modes lowest_modes(Reporter& reporter, const solvers::EigenProblem& pencil, double shift, int count) const {
    // The error of a frequency is the square of this.
    const double tolerance = problem_.model.study.solver_tolerance.value_or(1e-5);
    solvers::EigenSolution found = solvers::lobpcg(
        stream_, pencil,
        {.count = count, .tolerance = tolerance, .max_iterations = 2000, .progress = reporter.iterating(tolerance)});
    reporter.conclude("the eigensolver", found.outcome, found.iterations,
                      found.residuals.empty() ? 1 : std::ranges::max(found.residuals));
    Modes modes{.shapes = std::move(found.vectors)};
    for (const double value : found.values) {
      const bool rigid = modes.count() < solid_.freedom.motions;
      // The supports were checked to leave exactly so many motions free.
      if (rigid ? value > 1.1 * shift : value <= shift)
        throw SolveError(
            "rounding hides the lowest modes of this body, so there is no result.\nIt may be too slender.");
      modes.frequencies.push_back(rigid ? 0 : std::sqrt(value - shift) / (2 * pi));
    }
    modes.first = static_cast<int>(std::ranges::lower_bound(modes.frequencies, lowest_) - modes.frequencies.begin());
    modes.end = smaller(modes.first + wanted_, modes.count());
    return modes;
  }

  /// Too few were above the lowest frequency. Their number below it grows about as that frequency does.
  [[nodiscard]] int next_count(const Modes& modes) const {
    if (modes.first < modes.count()) return modes.first + wanted_;
    const double growth = std::clamp(lowest_ / modes.frequencies.back(), 1.25, 3.0);
    const int count = static_cast<int>(growth * modes.count()) + wanted_;
    return modes.count() < most_modes ? smaller(count, most_modes) : count;
  }

  [[nodiscard]] Modes all_there_are(Modes modes) const {
    problem_.warnings.push_back(
        {"few-modes", std::format("This mesh has only {} modes from {}. Use a finer one.", modes.end - modes.first,
                                  with_prefix(lowest_, Dimension::frequency))});
    return modes;
  }

  void add_modes(const Modes& modes, Results& results) const {
    // M times a translation: the mass that each node stands for.
    Buffer<double> masses(stream_, space_.node_count());
    add_cell_load(stream_, space_, spread_over_cells(problem_, solid_.densities(), 1).view(), 1, masses.view());
    const std::vector<double> factors =
        inner_products(stream_, masses.view(), 1, modes.shapes.view(), 3 * modes.count());
    results.mass = solid_.mass();
    std::vector<Mode>& list = results.modes.emplace();
    for (const int mode : modes.chosen()) {
      const auto effective = [&](Index axis) { return std::pow(factors[axis * modes.count() + mode], 2); };
      list.push_back(
          {.frequency = modes.frequencies[mode], .effective_mass = Vec3{effective(0), effective(1), effective(2)}});
    }
  }

  void add_fields(const Modes& modes, Results& results) const {
    const Recovery recovery = full_recovery(problem_, space_);
    std::vector<FieldArray>& arrays = start_fields(problem_, recovery, results).at_nodes;
    for (const int mode : modes.chosen()) {
      arrays.push_back(field_array(stream_, "displacement", std::format("mode {}", mode - modes.first + 1), 3,
                                   recovery.values(modes.shape(mode), 3)));
    }
  }

  Problem& problem_;
  Stream& stream_ = problem_.stream;
  MemoryBudget budget_;
  Solid solid_;
  const Space& space_ = solid_.space;
  int wanted_;
  double lowest_ = 0;
};

}  // namespace

std::unique_ptr<Analysis> plan_vibration(Problem& problem, const MemoryBudget& budget) {
  return std::make_unique<Vibration>(problem, budget);
}

}  // namespace fieldfare::fem
