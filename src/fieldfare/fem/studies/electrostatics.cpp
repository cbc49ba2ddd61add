// div (epsilon grad phi) = 0, with each terminal in turn at 1 V. The forms hold relative permittivities.
#include <optional>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fem/studies/estimate.hpp"
#include "fieldfare/fem/studies/fields.hpp"
#include "fieldfare/fem/studies/measures.hpp"
#include "fieldfare/fem/studies/open_boundary.hpp"
#include "fieldfare/fem/studies/system.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fem {
namespace {

constexpr Diffusion unit_medium{{1, 1, 1}};

class Electrostatics final : public Analysis {
 public:
  explicit Electrostatics(Problem& problem)
      : problem_(problem),
        conductors_(find_conductors(problem)),
        count_(static_cast<int>(conductors_.terminals.size())),
        space_(stream_, problem.topology, problem.model.study.order),
        form_{problem.cell_zones.view()} {
    for (const Zone& zone : problem.zones)
      form_.media.push_back(problem.conducts(zone) ? unit_medium : Diffusion{static_permittivity(*zone.material)});
    if (conductors_.open_faces.empty()) return;
    form_.face_masses.push_back(open_.emplace(problem, space_, conductors_, form_.media).term());
  }

  [[nodiscard]] Workload workload() const override { return {.vectors = count_}; }

  ErrorEstimate run(Reporter& reporter, Results& results) override {
    const auto [potentials, matrix] = solve(reporter);
    results.capacitance = listed(matrix);
    results.energies = energies_by_region(potentials, *results.capacitance);
    results.points = monitored(potentials);
    if (wants_fields(problem_.model)) add_fields(potentials, results);
    return estimate_error(potentials, matrix);
  }

 private:
  struct Solution {
    Buffer<double> potentials;
    std::vector<double> matrix;  ///< The capacitances, divided by the permittivity of vacuum.
  };

  /// Adds 1 on each terminal to its own vector.
  void raise_terminals(Span<double> potentials) const {
    for (int j = 0; j < count_; ++j) {
      const Buffer<int> nodes = nodes_of(stream_, space_, conductors_.terminals[j].where);
      for_each(stream_, nodes.size(), AddAt{nodes.view(), 1, potentials, count_, j});
    }
  }

  Solution solve(Reporter& reporter) const {
    std::vector<Hold> holds{{conductors_.ground}};
    for (const Terminal& terminal : conductors_.terminals) holds.push_back({terminal.where});
    const Index size = Index{space_.node_count()} * count_;
    Buffer<double> potentials(stream_, size), right_sides(stream_, size);
    raise_terminals(potentials.view());
    const System system(stream_, reporter, space_, form_, holds, potentials.view(), right_sides.view(), count_);
    // The error of a capacitance is the square of the solver's; that of a potential is not.
    const double tolerance =
        problem_.model.study.solver_tolerance.value_or(problem_.model.monitors.empty() ? 1e-6 : 1e-8);
    system.solve(right_sides.view(), potentials.view(), tolerance);
    reporter.begin(Reporter::Stage::evaluating);
    std::vector<double> matrix = capacitance(system, right_sides, potentials);
    raise_terminals(potentials.view());
    return {std::move(potentials), std::move(matrix)};
  }

  /// The energies (V + X)' A (V + X), which are stationary at the solution. V is 1 on the terminals and X is zero
  /// there, and the right sides B stand for -A V.
  [[nodiscard]] std::vector<double> capacitance(const System& system, const Buffer<double>& b,
                                                const Buffer<double>& x) const {
    Buffer<double> product(stream_, x.size(), unset);
    system.apply(stream_, x.view(), product.view(), count_);
    const std::vector<double> xax = inner_products(stream_, x.view(), count_, product.view(), count_);
    const std::vector<double> xb = inner_products(stream_, x.view(), count_, b.view(), count_);
    std::vector<double> matrix = system.value_products();
    for (Index i = 0; i < count_; ++i) {
      for (Index j = 0; j < count_; ++j)
        matrix[i * count_ + j] += xax[i * count_ + j] - xb[i * count_ + j] - xb[j * count_ + i];
    }
    return matrix;
  }

  [[nodiscard]] TerminalMatrix listed(const std::vector<double>& relative) const {
    TerminalMatrix listed;
    for (Index i = 0; i < count_; ++i) {
      listed.terminals.push_back(conductors_.terminals[i].name);
      std::vector<double>& row = listed.matrix.emplace_back();
      for (Index j = 0; j < count_; ++j)
        row.push_back(vacuum_permittivity * (relative[i * count_ + j] + relative[j * count_ + i]) / 2);
    }
    return listed;
  }

  [[nodiscard]] std::vector<RegionEnergy> energies_by_region(const Buffer<double>& potentials,
                                                             const TerminalMatrix& capacitance) const {
    if (problem_.zones.size() == 1 && problem_.regions.size() == 1 && !open_) {
      RegionEnergy whole{problem_.regions[0].name};
      for (int j = 0; j < count_; ++j) whole.energy.push_back(capacitance.matrix[j][j] / 2);
      return {whole};
    }
    std::vector<double> of_zones = energies(stream_, space_, form_, potentials.view(), count_);
    for (Index i = 0; i < std::ssize(of_zones); ++i)
      of_zones[i] *= problem_.conducts(problem_.zones[i / count_]) ? 0 : vacuum_permittivity;
    std::vector<RegionEnergy> found;
    for (const NamedRegion& region : problem_.regions) {
      found.push_back({region.name});
      for (int j = 0; j < count_; ++j) found.back().energy.push_back(total_of(region, of_zones, count_, j));
    }
    return found;
  }

  /// In these, the flux is the electric field.
  [[nodiscard]] std::vector<Diffusion> unit_media() const { return {problem_.zones.size(), unit_medium}; }

  [[nodiscard]] std::vector<PointValues> monitored(const Buffer<double>& potentials) const {
    std::vector<PointValues> points;
    for (const auto& readings : read_monitors(problem_, space_, unit_media(), potentials.view(), count_)) {
      PointValues& point = points.emplace_back(problem_.model.monitors[points.size()].name);
      for (const auto& [value, flux] : readings) {
        point.potential.push_back(value[0]);
        point.electric_field.push_back(flux);
      }
    }
    return points;
  }

  void add_fields(const Buffer<double>& potentials, Results& results) const {
    const Recovery recovery = full_recovery(problem_, space_);
    std::vector<FieldArray>& arrays = start_fields(problem_, recovery, results).at_nodes;
    for (int j = 0; j < count_; ++j) {
      const Column potential{potentials.view(), count_, j};
      const std::string& name = conductors_.terminals[j].name;
      arrays.push_back(field_array(stream_, "potential", name, 1, recovery.values(potential, 1)));
      arrays.push_back(field_array(stream_, "electric_field", name, 3, recovery.fluxes(unit_media(), potential)));
    }
  }

  [[nodiscard]] ErrorEstimate estimate_error(const Buffer<double>& potentials,
                                             const std::vector<double>& relative) const {
    // Less than this is what the solver leaves of a terminal with no field.
    const double least = 1e-9 * problem_.size();
    Estimator estimator(problem_, space_);
    for (int j = 0; j < count_; ++j) {
      const Column potential{potentials.view(), count_, j};
      const double own = std::max(relative[Index{j} * count_ + j], least);
      estimator.add(form_.media, potential, own / 2, open_ ? open_->error_in(potential) / own : 0);
    }
    return std::move(estimator).take();
  }

  Problem& problem_;
  Stream& stream_ = problem_.stream;
  Conductors conductors_;
  int count_;
  Space space_;
  Form<Diffusion> form_;
  std::optional<OpenBoundary> open_;
};

}  // namespace

std::unique_ptr<Analysis> plan_electrostatics(Problem& problem) { return std::make_unique<Electrostatics>(problem); }

}  // namespace fieldfare::fem
