// -div stress = density gravity, for small strains of isotropic materials.
#include <algorithm>
#include <format>

#include "fieldfare/fem/assembly/loads.hpp"
#include "fieldfare/fem/studies/estimate.hpp"
#include "fieldfare/fem/studies/fields.hpp"
#include "fieldfare/fem/studies/measures.hpp"
#include "fieldfare/fem/studies/solid.hpp"

namespace fieldfare::fem {
namespace {

class Statics final : public Analysis {
 public:
  explicit Statics(Problem& problem) : problem_(problem), solid_(problem) {
    if (solid_.freedom.motions == 0) return;
    throw InputError(
        problem.model.study.origin,
        std::format("{}.\nAdd a boundary with kind = \"fixed\" that stops this{}.", solid_.freedom.example,
                    problem.topology.pieces.size() > 1 ? ", or fuse the bodies with BooleanFragments in Gmsh" : ""));
  }

  [[nodiscard]] Workload workload() const override { return {.components = 3}; }

  ErrorEstimate run(Reporter& reporter, Results& results) override {
    const Buffer<double> displacement = solve(reporter);
    reporter.begin(Reporter::Stage::evaluating);
    const double energy = add_forces(displacement, results);
    add_stresses({displacement.view()}, results);
    for (const auto& readings : read_monitors(problem_, space_, solid_.stiffness.media, displacement.view(), 1)) {
      const auto& [value, s] = readings[0];
      results.points.push_back({.name = problem_.model.monitors[results.points.size()].name,
                                .displacement = value,
                                .stress = {{{{s[0], s[3], s[5]}, {s[3], s[1], s[4]}, {s[5], s[4], s[2]}}}},
                                .von_mises = von_mises(s.data())});
    }
    results.mass = solid_.mass();
    check_linearity(results.extremes);
    Estimator estimator(problem_, space_);
    estimator.add(solid_.stiffness.media, {displacement.view()}, energy);
    ErrorEstimate estimate = std::move(estimator).take();
    solid_.check_locking(estimate);
    return estimate;
  }

 private:
  [[nodiscard]] Buffer<double> loads() const {
    Buffer<double> load(stream_, 3 * Index{space_.node_count()});
    for (const auto& [boundary, where] : solid_.boundaries) {
      if (boundary.kind == BoundaryKind::fixed) continue;
      const Buffer<int> faces(stream_, where[2]);
      if (boundary.kind == BoundaryKind::pressure) {
        add_pressure(stream_, space_, faces.view(),
                     Buffer<double>(stream_, std::vector(faces.size(), boundary.value)).view(), load.view());
        continue;
      }
      std::vector<double> tractions;
      for (Index face = 0; face < faces.size(); ++face) tractions.append_range(boundary.traction);
      add_face_load(stream_, space_, faces.view(), Buffer<double>(stream_, tractions).view(), 3, load.view());
    }
    if (const Vec3& gravity = problem_.model.study.gravity; gravity != Vec3{}) {
      std::vector<double> weights;
      for (const double density : solid_.densities()) {
        for (const double pull : gravity) weights.push_back(density * pull);
      }
      add_cell_load(stream_, space_, spread_over_cells(problem_, weights, 3).view(), 3, load.view());
    }
    return load;
  }

  Buffer<double> solve(Reporter& reporter) const {
    Buffer<double> right_side = loads();
    const System system(stream_, reporter, space_, solid_.stiffness, solid_.supports, {}, right_side.view(), 1);
    Buffer<double> displacement(stream_, right_side.size(), unset);
    system.solve(right_side.view(), displacement.view(), problem_.model.study.solver_tolerance.value_or(1e-8));
    return displacement;
  }

  /// Gives the strain energy.
  double add_forces(const Buffer<double>& displacement, Results& results) const {
    Buffer<double> forces(stream_, displacement.size(), unset);
    multiply(stream_, space_, solid_.stiffness, displacement.view(), forces.view(), 1);
    const std::vector<Vec3> reactions =
        HeldNodes(stream_, space_, solid_.supports, 3).reactions(forces.view(), loads().view());
    for (const auto& [boundary, where] : solid_.boundaries) {
      if (boundary.kind == BoundaryKind::fixed)
        results.reactions.push_back({boundary.name, reactions[results.reactions.size()]});
    }
    return results.strain_energy.emplace(inner_products(stream_, displacement.view(), 1, forces.view(), 1)[0] / 2);
  }

  void add_stresses(Column solution, Results& results) const {
    const Recovery recovery = full_recovery(problem_, space_);
    const Buffer<double> stress = recovery.fluxes(solid_.stiffness.media, solution),
                         displacement = recovery.values(solution, 3);
    const Buffer<double> equivalent = magnitudes(stream_, stress, 6);
    const Buffer<Vec3> positions = recovery.positions();
    const auto extremes_of = [&](const Buffer<double>& values) {
      std::vector<Extreme> extremes;
      for (const Peak& peak : peaks_by_region(problem_, recovery.cell_points().view(), values.view()))
        extremes.push_back({peak.value, fetch(stream_, positions.data() + peak.place)});
      return extremes;
    };
    const std::vector<Extreme> furthest = extremes_of(magnitudes(stream_, displacement, 3)),
                               highest = extremes_of(equivalent);
    for (std::size_t i = 0; i < problem_.regions.size(); ++i)
      results.extremes.push_back({problem_.regions[i].name, furthest[i], highest[i]});
    if (!wants_fields(problem_.model)) return;
    std::vector<FieldArray>& arrays = start_fields(problem_, recovery, results).at_nodes;
    arrays.push_back(field_array(stream_, "displacement", "", 3, displacement));
    arrays.push_back(field_array(stream_, "stress", "", 6, stress));
    arrays.push_back(field_array(stream_, "von_mises", "", 1, equivalent));
  }

  void check_linearity(const std::vector<RegionExtremes>& extremes) const {
    const auto distance = [](const RegionExtremes& each) { return each.displacement.value; };
    const RegionExtremes& worst = *std::ranges::max_element(extremes, {}, distance);
    if (distance(worst) < 0.1 * problem_.size()) return;
    problem_.warnings.push_back(
        {"large-displacement",
         std::format("\"{}\" moves by {}, which is over a tenth of the model's size and beyond linear "
                     "elasticity. Check the units of the loads and of `young`.",
                     worst.region, problem_.mesh.unit.describe(distance(worst)))});
  }

  Problem& problem_;
  Stream& stream_ = problem_.stream;
  Solid solid_;
  const Space& space_ = solid_.space;
};

}  // namespace

std::unique_ptr<Analysis> plan_elasticity(Problem& problem) { return std::make_unique<Statics>(problem); }

}  // namespace fieldfare::fem
