// -div (k grad T) = q. The unknown is the rise above one of the given temperatures, so that the solver's tolerance
// applies to differences, and not to the 300 K that they ride on.
#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/fem/assembly/loads.hpp"
#include "fieldfare/fem/binding/selection.hpp"
#include "fieldfare/fem/studies/estimate.hpp"
#include "fieldfare/fem/studies/fields.hpp"
#include "fieldfare/fem/studies/measures.hpp"
#include "fieldfare/fem/studies/system.hpp"

namespace fieldfare::fem {
namespace {

void check_every_piece_loses_heat(const Problem& problem, const std::vector<BoundBoundary>& boundaries) {
  Entities anchors;
  for (const auto& [boundary, where] : boundaries) {
    if (boundary.kind == BoundaryKind::heat_flux) continue;
    for (const int dimension : {2, 3}) anchors[dimension].append_range(where[dimension]);
  }
  const std::vector<bool> held = pieces_with(problem.stream, problem.topology, anchors);
  const auto loose = std::ranges::find(held, false);
  if (loose == held.end()) return;
  throw InputError(problem.model.study.origin,
                   std::format("{} has no way to lose heat, so nothing sets its temperature.\nGive it a temperature or "
                               "convection{}.",
                               problem.describe_piece(static_cast<int>(loose - held.begin())),
                               held.size() > 1 ? ", or fuse it to its neighbours with BooleanFragments in Gmsh" : ""));
}

void warn_of_touching_temperatures(Problem& problem, const std::vector<BoundBoundary>& boundaries) {
  std::vector<const Boundary*> owners(problem.topology.vertex_count());
  for (const auto& [boundary, where] : boundaries) {
    if (boundary.kind != BoundaryKind::temperature) continue;
    for (const int vertex : vertices_of(problem.stream, problem.topology, where)) {
      const Boundary* other = std::exchange(owners[vertex], &boundary);
      if (other == nullptr || other->value == boundary.value) continue;
      problem.warnings.push_back(
          {"touching-temperatures",
           std::format("\"{}\" and \"{}\" have different temperatures but touch, at {}. The heat flow between "
                       "them has no limit as the mesh gets finer.",
                       other->name, boundary.name, problem.describe_vertex(vertex))});
      return;
    }
  }
}

class Heat final : public Analysis {
 public:
  explicit Heat(Problem& problem)
      : problem_(problem),
        boundaries_(bind_boundaries(problem)),
        space_(stream_, problem.topology, problem.model.study.order),
        form_{problem.cell_zones.view()} {
    check_every_piece_loses_heat(problem, boundaries_);
    warn_of_touching_temperatures(problem, boundaries_);
    for (const HeatSource& source : problem.model.heat_sources)
      heated_cells_.push_back(select_cells(problem, source.on));
    for (const Zone& zone : problem.zones)
      form_.media.push_back({zone.material->thermal_conductivity.value_or(Vec3{1, 1, 1})});
    const auto sets_level = [](const BoundBoundary& each) { return each.boundary.kind != BoundaryKind::heat_flux; };
    const Boundary& first = std::ranges::find_if(boundaries_, sets_level)->boundary;
    reference_ = first.kind == BoundaryKind::temperature ? first.value : first.ambient;
    for (const auto& [boundary, where] : boundaries_) add_boundary(boundary, where);
  }

  [[nodiscard]] Workload workload() const override { return {}; }

  ErrorEstimate run(Reporter& reporter, Results& results) override {
    const Solution solution = solve(reporter);
    reporter.begin(Reporter::Stage::evaluating);
    const Buffer<double>& rise = solution.rise;
    results.heat_flows = solution.flows;
    results.temperatures = temperatures(rise);
    check_above_zero(results.temperatures);
    for (const auto& readings : read_monitors(problem_, space_, form_.media, rise.view(), 1)) {
      results.points.push_back({.name = problem_.model.monitors[results.points.size()].name,
                                .temperature = reference_ + readings[0].value[0],
                                .heat_flux = readings[0].flux});
    }
    if (wants_fields(problem_.model)) add_fields({rise.view()}, results);
    Estimator estimator(problem_, space_);
    estimator.add(form_.media, {rise.view()}, solution.energy);
    return std::move(estimator).take();
  }

 private:
  struct Solution {
    Buffer<double> rise;
    std::vector<HeatFlow> flows;
    double energy = 0;  ///< Half the sum of heat times the temperature by which it falls.
  };

  void add_boundary(const Boundary& boundary, const Entities& where) {
    const Buffer<int>& faces = faces_.emplace_back(stream_, where[2]);
    if (boundary.kind == BoundaryKind::temperature) {
      holds_.push_back({where});
      held_rises_.push_back(boundary.value - reference_);
    } else if (boundary.kind == BoundaryKind::convection) {
      const Buffer<double>& coefficients =
          coefficients_.emplace_back(stream_, std::vector(faces.size(), boundary.coefficient));
      form_.face_masses.push_back({faces.view(), coefficients.view()});
    }
  }

  /// Where the rise is zero.
  [[nodiscard]] double inward_flux(const Boundary& boundary) const {
    return boundary.kind == BoundaryKind::convection ? boundary.coefficient * (boundary.ambient - reference_)
                                                     : boundary.value;
  }

  [[nodiscard]] Buffer<double> loads() const {
    Buffer<double> load(stream_, space_.node_count());
    for (std::size_t i = 0; i < boundaries_.size(); ++i) {
      if (boundaries_[i].boundary.kind == BoundaryKind::temperature) continue;
      const Buffer<double> fluxes(stream_, std::vector(faces_[i].size(), inward_flux(boundaries_[i].boundary)));
      add_face_load(stream_, space_, faces_[i].view(), fluxes.view(), 1, load.view());
    }
    if (heated_cells_.empty()) return load;
    const Buffer<double> volumes = cell_integrals(stream_, space_);
    Buffer<double> densities(stream_, space_.cell_count());
    for (std::size_t i = 0; i < heated_cells_.size(); ++i) {
      const Buffer<int> cells(stream_, heated_cells_[i]);
      const double volume = sum_each(stream_, cells.size(), VolumeOf{cells.view(), volumes.view()});
      for_each(stream_, cells.size(),
               AddAt{cells.view(), problem_.model.heat_sources[i].power / volume, densities.view()});
    }
    add_cell_load(stream_, space_, densities.view(), 1, load.view());
    return load;
  }

  Solution solve(Reporter& reporter) const {
    const HeldNodes held(stream_, space_, holds_, 1);
    const Buffer<double> given = held.prescribed(held_rises_), load = loads();
    Buffer<double> right_side(stream_, load.size(), unset);
    stream_.copy(right_side.data(), load.data(), load.size() * Index{sizeof(double)});
    const System system(stream_, reporter, space_, form_, holds_, given.view(), right_side.view(), 1);

    Solution solution{{stream_, load.size(), unset}};
    const auto solve_to = [&](double tolerance, System::Start start) {
      system.solve(right_side.view(), solution.rise.view(), tolerance, start);
      system.constraints().impose(stream_, given.view(), solution.rise.view(), 1);
      measure(held, load, solution);
    };
    const double tolerance = problem_.model.study.solver_tolerance.value_or(1e-8);
    solve_to(tolerance, System::Start::from_zero);
    // A good conductor at a fixed temperature swells the right side, and hides a residual that matters elsewhere.
    if (const double excess = imbalance(solution.flows) / (100 * tolerance); excess > 1) {
      system.constraints().impose(stream_, {}, solution.rise.view(), 1);
      solve_to(std::max(tolerance / (30 * excess), 1e-15), System::Start::from_x);
    }
    // Where no heat flows, the energy and its error are both rounding.
    const double least = 1e-12 * std::abs(inner_products(stream_, right_side.view(), 1, solution.rise.view(), 1)[0]);
    solution.energy = std::max(solution.energy, least);
    return solution;
  }

  void measure(const HeldNodes& held, const Buffer<double>& load, Solution& solution) const {
    const Buffer<double>& rise = solution.rise;
    Buffer<double> product(stream_, rise.size(), unset);
    multiply(stream_, space_, form_, rise.view(), product.view(), 1);
    const std::vector<Vec3> reactions = held.reactions(product.view(), load.view());
    solution.flows.clear();
    solution.energy = inner_products(stream_, rise.view(), 1, product.view(), 1)[0] / 2;
    for (std::size_t hold = 0; const auto& [boundary, where] : boundaries_) {
      const Buffer<int>& faces = faces_[solution.flows.size()];
      double& power = solution.flows.emplace_back(boundary.name).power;
      if (boundary.kind == BoundaryKind::temperature) {
        power = reactions[hold++][0];
        continue;
      }
      const auto integrals = integrate_faces(stream_, space_, faces.view(), AreaAndValue{}, {rise.view()});
      power = inward_flux(boundary) * integrals[0];
      if (boundary.kind != BoundaryKind::convection) continue;
      power -= boundary.coefficient * integrals[1];
      // The form holds h rise^2; the film dissipates h (rise - ambient)^2.
      solution.energy += inward_flux(boundary) * ((boundary.ambient - reference_) * integrals[0] / 2 - integrals[1]);
    }
  }

  /// The heat that is unaccounted for, as a share of that which flows.
  [[nodiscard]] double imbalance(const std::vector<HeatFlow>& flows) const {
    double net = 0, gross = 0;
    const auto count = [&](const auto& inputs) {
      for (const auto& input : inputs) {
        net += input.power;
        gross += std::abs(input.power);
      }
    };
    count(flows);
    count(problem_.model.heat_sources);
    return gross > 0 ? 2 * std::abs(net) / gross : 0;
  }

  [[nodiscard]] std::vector<RegionTemperature> temperatures(const Buffer<double>& rise) const {
    const ZoneIntegrals integrals = zone_integrals(problem_, space_, rise.view());
    const std::vector<Peak> highest = peaks_by_region(problem_, space_.view().cell_nodes, rise.view());
    const std::vector<Peak> lowest = peaks_by_region(problem_, space_.view().cell_nodes, rise.view(), -1);
    std::vector<RegionTemperature> found;
    for (const NamedRegion& region : problem_.regions) {
      const double mean = total_of(region, integrals.of_field) / total_of(region, integrals.volumes);
      found.push_back({region.name, reference_ + highest[found.size()].value, reference_ + mean,
                       reference_ + lowest[found.size()].value});
    }
    return found;
  }

  void check_above_zero(const std::vector<RegionTemperature>& temperatures) const {
    const RegionTemperature& coldest = *std::ranges::min_element(temperatures, {}, &RegionTemperature::min);
    if (coldest.min >= 0) return;
    problem_.warnings.push_back(
        {"below-absolute-zero", std::format("\"{}\" falls to {:.4g} K, which cannot be. Check the signs and the "
                                            "sizes of the fluxes and sources.",
                                            coldest.region, coldest.min)});
  }

  void add_fields(Column rise, Results& results) const {
    const Recovery recovery = full_recovery(problem_, space_);
    std::vector<FieldArray>& arrays = start_fields(problem_, recovery, results).at_nodes;
    arrays.push_back(field_array(stream_, "temperature", "", 1, recovery.values(rise, 1, reference_)));
    arrays.push_back(field_array(stream_, "heat_flux", "", 3, recovery.fluxes(form_.media, rise)));
  }

  Problem& problem_;
  Stream& stream_ = problem_.stream;
  std::vector<BoundBoundary> boundaries_;
  Space space_;
  Form<Diffusion> form_;
  double reference_ = 0;
  std::vector<std::vector<int>> heated_cells_;  ///< Of each source.
  std::vector<Buffer<int>> faces_;              ///< Of each boundary.
  std::vector<Buffer<double>> coefficients_;    ///< Of each convection.
  std::vector<Hold> holds_;
  std::vector<double> held_rises_;
};

}  // namespace

std::unique_ptr<Analysis> plan_heat(Problem& problem) { return std::make_unique<Heat>(problem); }

}  // namespace fieldfare::fem
