#include "fieldfare/fdtd/studies/slow_elements.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/studies/stopping.hpp"
#include "fieldfare/post/network.hpp"

namespace fieldfare::fdtd {
namespace {

/// In series with a line between two of the model's ports, or across it, whichever takes longer.
double settling_time(const Element& element, const Model& model) {
  std::vector<double> impedances(std::from_range, model.ports | std::views::transform(&Port::impedance));
  if (impedances.empty()) impedances.push_back(default_impedance);
  const auto [least, most] = std::ranges::minmax(impedances);
  return std::max(2 * most * element.capacitance.value_or(0), 2 * element.inductance.value_or(0) / least);
}

/// The frequency below which a run would miss some of the element's effect, or 0 if it would miss none.
double missed_below(const Element& element, const Model& model) {
  constexpr double crossings_in_a_run = 15;
  const bool is_short_or_gap = element.capacitance == 0.0 || element.inductance == 0.0 ||
                               (element.resistance == 0.0 && element.topology == Topology::parallel);
  const double run = crossings_in_a_run * crossing_steps(model, study_band(model), 1);
  const double settling = settling_time(element, model);
  if (is_short_or_gap || settling < run) return 0;
  // Above its corner, its effect falls in proportion to the frequency.
  return 1 / (2 * pi * std::max(run, settling * model.study.tolerance / 3));
}

Complex reflection_of(const Element& element, double frequency) {
  constexpr double as_good_as_zero = 1e-9;  // Hz
  const Complex rate(0, 2 * pi * std::max(frequency, as_good_as_zero));
  const bool in_series = element.topology == Topology::series;
  Complex sum = 0;  // Of impedances or admittances, over the port's.
  const auto add = [&](Complex impedance) {
    sum += in_series ? impedance / default_impedance : default_impedance / impedance;
  };
  if (element.resistance) add(*element.resistance);
  if (element.inductance) add(rate * *element.inductance);
  if (element.capacitance) add(1.0 / (rate * *element.capacitance));
  return (in_series ? sum - 1.0 : 1.0 - sum) / (sum + 1.0);
}

Matrix block_of(const Matrix& matrix, Index first_row, Index rows, Index first_column, Index columns) {
  return transpose(transpose(matrix.columns(first_column, columns)).columns(first_row, rows));
}

}  // namespace

SlowElements::SlowElements(Model& model) {
  if (model.time_domain.signal || model.study.kind == StudyKind::resonances) return;
  std::vector<Port> ports;
  for (Element& element : model.elements) {
    const double limit = missed_below(element, model);
    if (study_band(model).from >= limit) continue;
    if (model.study.kind != StudyKind::s_parameters || model.study.steps) {
      model.warnings.push_back(
          {"slow-element",
           std::format("{}the element \"{}\" settles so slowly that spectra below {} may miss its effect. An "
                       "S-parameter study without `steps` is right there.",
                       element.origin.prefix(), element.name, with_prefix(limit, Dimension::frequency, 2))});
      continue;
    }
    elements_.push_back(element);
    ports.push_back(
        {.name = element.name, .box = element.box, .direction = element.direction, .origin = element.origin});
    // What is left of it is a gap, which still takes the place of any metal along it.
    element.topology = Topology::parallel;
    element.resistance = element.inductance = element.capacitance = std::nullopt;
  }
  model.ports.append_range(ports);
  if (ports.empty() || model.monitors.empty()) return;
  model.warnings.push_back(
      {"slow-element",
       std::format("{}the element \"{}\" settles so slowly that it is joined in afterwards, frequency by frequency. So "
                   "point monitors give their spectra alone. For their signals in time, run a transient study.",
                   ports.front().origin.prefix(), ports.front().name)});
}

Matrix SlowElements::reflections(double frequency) const {
  Matrix diagonal(size(), size());
  for (Index i = 0; i < size(); ++i) diagonal(i, i) = reflection_of(elements_[i], frequency);
  return diagonal;
}

SParameters SlowElements::join(SParameters network) const {
  if (elements_.empty()) return network;
  const Index inner = std::ssize(elements_);
  const Index outer = std::ssize(network.ports) - inner;
  SParameters joined{.frequencies = network.frequencies,
                     .ports = {network.ports.begin(), network.ports.begin() + outer},
                     .modal = network.modal};
  for (const auto& [f, frequency] : std::views::enumerate(network.frequencies)) {
    const Matrix all = matrix_at(network, f);
    const Matrix reflections = this->reflections(frequency);
    // The waves that the elements send back, for a unit wave at each of the model's ports.
    const Matrix returned = solve(Matrix::identity(inner) - reflections * block_of(all, outer, inner, outer, inner),
                                  reflections * block_of(all, outer, inner, 0, outer));
    const Matrix added = block_of(all, 0, outer, outer, inner) * returned;
    for (Index to = 0; to < outer; ++to) {
      joined.impedances.push_back(network.impedances[f * (outer + inner) + to]);
      for (Index from = 0; from < outer; ++from) {
        const Complex value = all(to, from) + added(to, from);
        joined.values.push_back(frequency > 0 || !is_known(network, from) ? value : value.real());
      }
    }
  }
  return joined;
}

}  // namespace fieldfare::fdtd
