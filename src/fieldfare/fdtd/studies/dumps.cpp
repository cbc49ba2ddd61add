#include "fieldfare/fdtd/studies/dumps.hpp"

#include <algorithm>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/filling.hpp"
#include "fieldfare/fdtd/discretise/sampling.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr std::array quantity_names{"E", "H", "J", "RotH", "D", "B"};

/// The nodes that the taps read. The taps then count among those.
std::vector<int> renumber(std::vector<Tap>& taps) {
  std::vector<int> nodes;
  for (const Tap& tap : taps) {
    nodes.push_back(tap.node);
    if (tap.weights[1] != 0) nodes.push_back(tap.node + 1);
  }
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  for (Tap& tap : taps) tap.node = static_cast<int>(std::ranges::lower_bound(nodes, tap.node) - nodes.begin());
  return nodes;
}

double material_factor(DumpQuantity quantity, const Substance& substance, int axis) {
  if (quantity == DumpQuantity::current) return substance.conductivity[axis];
  if (quantity == DumpQuantity::d) return vacuum_permittivity * substance.permittivity[axis];
  return vacuum_permeability * substance.permeability[axis];
}

/// Applies the taps of one axis to an array of [k][j][i], and updates its shape.
template <class Value>
std::vector<Value> resample(const std::vector<Value>& values, Int3& shape, int axis, const std::vector<Tap>& taps) {
  Index inner = 1;
  for (int faster = 0; faster < axis; ++faster) inner *= shape[faster];
  std::vector<Value> result(values.size() / shape[axis] * taps.size());
  Value* to = result.data();
  for (Index block = 0; block < std::ssize(values); block += inner * shape[axis]) {
    for (const Tap& tap : taps) {
      const Value* lower = &values[block + tap.node * inner];
      const Value* upper = tap.weights[1] != 0 ? lower + inner : lower;
      const std::array weights{static_cast<float>(tap.weights[0]), static_cast<float>(tap.weights[1])};
#pragma omp simd
      for (Index i = 0; i < inner; ++i) to[i] = weights[0] * lower[i] + weights[1] * upper[i];
      to += inner;
    }
  }
  shape[axis] = static_cast<int>(taps.size());
  return result;
}

/// Fields are cheapest to read at multiples of 4 steps, and H together with E. That gives the same Fourier sum if the
/// sum takes in a whole pulse with its ringing, and nothing of the pulse's spectrum folds onto its frequencies.
bool needs_exact_steps(const Model& model, const Timing& timing, double timestep) {
  const TimeDomain& settings = model.time_domain;
  if (timing.windowed() || !settings.signal || !settings.signal->duration) return true;
  const double duration = *settings.signal->duration;
  const double limit = std::min(model.study.steps ? static_cast<double>(*model.study.steps) * timestep : infinite,
                                settings.end_time.value_or(infinite));
  const double lowest_alias =
      1 / (settings.fourier_interval(timing, timestep) * timestep) - std::ranges::max(timing.frequencies);
  // A Gaussian pulse is down to 1e-3 at 2 / duration above its top frequency.
  return limit < 3 * duration || (lowest_alias - settings.signal->top_frequency) * duration < 2;
}

}  // namespace

Dumps::Dumps(const Model& model, const YeeGrid& grid, Discretisation& discretisation, const FrameSink& sink)
    : dumps_(model.time_domain.dumps), sink_(sink), timestep_(discretisation.scheme.timestep) {
  const TimeDomain& settings = model.time_domain;
  for (const FieldDump& dump : dumps_) {
    const Timing& timing = dump.timing;
    const Selection lines = select_lines(grid, dump);
    Placed& placed = placed_.emplace_back(Placed{{.name = dump.name,
                                                  .quantity = quantity_names[static_cast<int>(dump.quantity)],
                                                  .coordinates = coordinates(grid, lines, dump.on_dual_lines()),
                                                  .frequencies = timing.frequencies}});
    if (timing.frequencies.empty() && !sink) continue;
    View view{.interval = settings.sample_interval(timing, timestep_),
              .frequencies = timing.frequencies,
              .first_step = timing.first_step(timestep_),
              .last_step = timing.last_step(timestep_)};
    if (!timing.frequencies.empty()) {
      const bool exact = needs_exact_steps(model, timing, timestep_);
      const int nyquist = settings.fourier_interval(timing, timestep_);
      view.interval = exact ? nyquist : quick_interval(nyquist);
      view.late = exact && dump.comes_from_h();
    }
    const bool on_faces = dump.quantity == DumpQuantity::h || dump.quantity == DumpQuantity::b;
    for (int axis = 0; axis < 3; ++axis) {
      Sampling wanted = dump_sampling(grid, lines, on_faces ? magnetic(axis) : electric(axis), dump.points);
      if (dump.quantity == DumpQuantity::e || dump.quantity == DumpQuantity::h) {
        view.parts.push_back(std::move(wanted));
      } else {
        placed.derived.push_back(derive(dump, grid, *discretisation.filling, std::move(wanted), view));
      }
    }
    placed.view = static_cast<int>(discretisation.scheme.views.size());
    discretisation.scheme.views.push_back(std::move(view));
  }
}

Dumps::Derived Dumps::derive(const FieldDump& dump, const YeeGrid& grid, const Filling& filling, Sampling wanted,
                             View& view) {
  Derived derived{.from_edges = std::move(wanted)};
  const int component = derived.from_edges.component;
  Selection edges;
  Sampling stored{component};
  for (int axis = 0; axis < 3; ++axis) {
    edges[axis] = renumber(derived.from_edges.taps[axis]);
    derived.shape[axis] = static_cast<int>(edges[axis].size());
    for (const int node : edges[axis]) stored.taps[axis].push_back({node});
  }
  if (dump.quantity == DumpQuantity::curl_h) {
    for (Sampling& term : curl_sampling(grid, edges, component)) view.parts.push_back(std::move(term));
    derived.terms = 2;
    return derived;
  }
  view.parts.push_back(std::move(stored));
  for (const int k : edges[2]) {
    for (const int j : edges[1]) {
      for (const int i : edges[0]) {
        const double factor = material_factor(dump.quantity, filling.materials->at({i, j, k}), component % 3);
        derived.factors.push_back(static_cast<float>(factor));
      }
    }
  }
  return derived;
}

/// Appends the three components, and moves `terms` past what they took.
template <class Value>
void Dumps::interpolate(const Placed& placed, const Value*& terms, std::vector<Value>& result) {
  for (const Derived& derived : placed.derived) {
    Int3 shape = derived.shape;
    std::vector<Value> values(Index{shape[0]} * shape[1] * shape[2]);
    for (int term = 0; term < derived.terms; ++term) {
      for (Value& value : values) value += *terms++;
    }
    for (std::size_t i = 0; i < derived.factors.size(); ++i) values[i] *= derived.factors[i];
    for (const int axis : {2, 1, 0}) values = resample(values, shape, axis, derived.from_edges.taps[axis]);
    result.insert(result.end(), values.begin(), values.end());
  }
}

void Dumps::take(int view, Index step, std::span<const float> values) const {
  const auto placed = std::ranges::find(placed_, view, &Placed::view);
  if (placed == placed_.end()) return;
  const auto number = static_cast<std::size_t>(placed - placed_.begin());
  std::vector<float> derived;
  if (!placed->derived.empty()) derived.reserve(3 * placed->derived[0].from_edges.size());
  const float* terms = values.data();
  interpolate(*placed, terms, derived);
  const double time = (static_cast<double>(step) + (dumps_[number].on_half_steps() ? 0.5 : 0)) * timestep_;
  sink_({number, placed->map, step, time, placed->derived.empty() ? values : derived});
}

void Dumps::collect(Stepper& stepper, Results& results) const {
  for (std::size_t number = 0; number < placed_.size(); ++number) {
    const Placed& placed = placed_[number];
    FieldMap& map = results.field_maps.emplace_back(placed.map);
    if (map.frequencies.empty()) continue;
    std::vector<std::complex<float>> spectra = stepper.spectra(*placed.view);
    if (placed.derived.empty()) {
      map.values = std::move(spectra);
    } else {
      const std::complex<float>* terms = spectra.data();
      for (std::size_t f = 0; f < map.frequencies.size(); ++f) interpolate(placed, terms, map.values);
    }
    if (!dumps_[number].comes_from_h() || dumps_[number].on_half_steps()) continue;
    auto value = map.values.begin();
    for (const double frequency : map.frequencies) {
      const std::complex<float> half_step_early(std::polar(1.0, pi * frequency * timestep_));
      for (std::size_t i = 0; i < map.values.size() / map.frequencies.size(); ++i) *value++ *= half_step_early;
    }
  }
}

}  // namespace fieldfare::fdtd
