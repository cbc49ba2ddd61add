#include "support/textbook_fdtd.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::testing {
namespace {

using namespace fdtd;

class Textbook {
 public:
  explicit Textbook(const Scheme& scheme)
      : scheme_(scheme), shape_(scheme.shape()), nodes_(Index{shape_[0]} * shape_[1] * shape_[2]) {
    fields_.resize(component_count * nodes_);
    for (auto& sums : sums_) sums.resize(fields_.size());
    for (auto& wall : walls_) wall.resize(3 * nodes_);
  }

  void update(bool electric, Index step, const std::vector<Waveform>& waveforms) {
    const std::vector<double> before = electric ? fields_ : std::vector<double>{};
    std::vector<double> driven(fields_.size());
    for (const Drive& drive : scheme_.drives) {
      const double time = static_cast<double>(step) - drive.delay, late = time - std::floor(time);
      const auto value = [&](double n) { return n < 0 ? 0 : waveforms[drive.waveform](static_cast<Index>(n)); };
      driven[index(drive.edge)] +=
          drive.amplitude * ((1 - late) * value(std::floor(time)) + late * value(std::floor(time) + 1));
    }
    for_each_node([&](const Int3& node) {
      const Medium& medium = medium_at(node);
      for (int axis = 0; axis < 3; ++axis) {
        const Edge edge{node, electric ? axis : 3 + axis};
        const int p = next_axis(axis), q = next_axis(axis, 2);
        const double curl = derivative(edge, p, q) - derivative(edge, q, p);
        advance_edge(edge, medium[edge.component], electric ? curl : -curl, driven[index(edge)]);
      }
    });
    if (electric) update_mur_walls(before, step + 1);
  }

  double& at(const Edge& edge) { return fields_[index(edge)]; }

  [[nodiscard]] Snapshot snapshot() const {
    Snapshot snapshot{shape_};
    for (Index i = 0; i < std::ssize(fields_); ++i) {
      const Int3 node{int(i % shape_[0]), int(i / shape_[0] % shape_[1]), int(i / shape_[0] / shape_[1] % shape_[2])};
      snapshot.values.push_back(fields_[index({node, int(i / nodes_)})]);
    }
    return snapshot;
  }

 private:
  struct BranchState {
    double current = 0;
    double charge = 0;
  };

  /// By the trapezoidal rule, a branch's mean current over the step is linear in the mean field.
  void advance_edge(const Edge& edge, const Response& response, double increment, double driven) {
    const double old = at(edge);
    at(edge) = (1 - response.loss) * old + response.gain * increment + driven;
    if (response.circuit == 0 || response.gain == 0) return;
    const Circuit& circuit = scheme_.media.circuits[response.circuit];
    std::vector<BranchState>& states = branches_[index(edge)];
    states.resize(circuit.size());
    const auto mean_current = [&](std::size_t i, double field) {
      const auto [r, l, k] = circuit[i];
      return ((old + field) / 2 + 2 * l * states[i].current - k * states[i].charge) / (2 * l + r + k / 2);
    };
    double at_zero = 0, slope = 0;
    for (std::size_t i = 0; i < circuit.size(); ++i) {
      at_zero += mean_current(i, 0);
      slope += mean_current(i, 1) - mean_current(i, 0);
    }
    at(edge) = (at(edge) - driven - response.gain * at_zero) / (1 + response.gain * slope) + driven;
    for (std::size_t i = 0; i < circuit.size(); ++i) {
      const double mean = mean_current(i, at(edge));
      states[i] = {2 * mean - states[i].current, states[i].charge + mean};
    }
  }

  /// The last node of a periodic axis is the first.
  [[nodiscard]] int end(int axis) const { return shape_[axis] - (scheme_.axes[axis].periodic ? 1 : 0); }

  template <class Visit>
  void for_each_node(Visit visit) const {
    for (int z = 0; z < end(2); ++z) {
      for (int y = 0; y < end(1); ++y) {
        for (int x = 0; x < end(0); ++x) visit(Int3{x, y, z});
      }
    }
  }

  [[nodiscard]] Index index(Edge edge) const {
    for (int axis = 0; axis < 3; ++axis) edge.node[axis] = (edge.node[axis] + end(axis)) % end(axis);
    return edge.component * nodes_ + (Index{edge.node[2]} * shape_[1] + edge.node[1]) * shape_[0] + edge.node[0];
  }

  [[nodiscard]] const Medium& medium_at(const Int3& node) const {
    const auto& row = scheme_.media.rows[scheme_.media.row_of[node[2] * shape_[1] + node[1]]];
    return scheme_.media.media[std::ranges::upper_bound(row, node[0], {}, &Run::end)->medium];
  }

  /// As seen along `axis`, so that E on a Mur wall across that axis has its true value.
  [[nodiscard]] double value(Edge edge, int axis, int shift) const {
    edge.node[axis] += shift;
    if (!scheme_.axes[axis].periodic && (edge.node[axis] < 0 || edge.node[axis] >= shape_[axis])) return 0;
    return fields_[index(edge)] + (is_electric(edge.component) ? walls_[axis][index(edge)] : 0);
  }

  /// Along `axis`, of the other field's component along `of`, times c dt.
  double derivative(const Edge& updated, int axis, int of) {
    const bool electric = is_electric(updated.component);
    const Edge other{updated.node, electric ? 3 + of : of};
    const Axis& along = scheme_.axes[axis];
    const int i = updated.node[axis];
    double difference = value(other, axis, electric ? 0 : 1) - value(other, axis, electric ? -1 : 0);
    for (int side = 0; side < 2; ++side) {
      const auto& decays = electric ? along.absorbers[side].electric : along.absorbers[side].magnetic;
      const Index place = side == 0 ? i : i - (shape_[axis] - 1 - std::ssize(decays));
      if (place < 0 || place >= std::ssize(decays)) continue;
      double& sum = sums_[axis][index(updated)];
      sum = decays[place].keep * sum + decays[place].feed * difference;
      difference += sum;
    }
    return difference * (electric ? along.over_dual[i] : along.over_cell[i]);
  }

  void update_mur_walls(const std::vector<double>& before, Index next_step) {
    for_each_node([&](const Int3& node) {
      for (int axis = 0; axis < 3; ++axis) {
        if (node[axis] != 0 && node[axis] != shape_[axis] - 1) continue;
        const Absorber& absorber = scheme_.axes[axis].absorbers[node[axis] == 0 ? 0 : 1];
        if (absorber.mur.empty() || next_step < absorber.mur_first_step) continue;
        const int p = next_axis(axis), q = next_axis(axis, 2);
        for (int which = 0; which < 2; ++which) {
          Edge inner{node, which == 0 ? p : q};
          double& wall = walls_[axis][index(inner)];
          inner.node[axis] += node[axis] == 0 ? 1 : -1;
          wall = before[index(inner)] + absorber.mur[node[q] * shape_[p] + node[p]][which] * (at(inner) - wall);
        }
      }
    });
  }

  const Scheme& scheme_;
  Int3 shape_;
  Index nodes_;
  std::vector<double> fields_;
  std::array<std::vector<double>, 3> sums_;
  std::array<std::vector<double>, 3> walls_;
  std::map<Index, std::vector<BranchState>> branches_;
};

/// Wide probes are read before the step, and the others between its halves.
void record(Textbook& solver, const Scheme& scheme, Index step, bool before, std::vector<Recording>& recordings) {
  for (std::size_t i = 0; i < recordings.size(); ++i) {
    const Probe& probe = scheme.probes[i];
    if (before != probe.wide) continue;
    double value = 0;
    for (const Term& term : probe.terms) value += term.weight * solver.at(term.edge);
    if (step % probe.interval == 0) recordings[i].samples.push_back(value);
    recordings[i].spectrum.resize(probe.frequencies.size());
    if (step % probe.fourier_interval != 0 || probe.terms.empty()) continue;
    const double time =
        (static_cast<double>(step) + (is_electric(probe.terms[0].edge.component) ? 0 : (before ? -0.5 : 0.5))) *
        scheme.timestep;
    for (std::size_t f = 0; f < probe.frequencies.size(); ++f) {
      recordings[i].spectrum[f] +=
          value * std::polar(probe.fourier_interval * scheme.timestep, -2 * pi * probe.frequencies[f] * time);
    }
  }
}

/// Appends the values of one part.
void sample(Textbook& solver, const Sampling& part, std::vector<double>& values) {
  for (const Tap& z : part.taps[2]) {
    for (const Tap& y : part.taps[1]) {
      for (const Tap& x : part.taps[0]) {
        double& sum = values.emplace_back();
        for (int corner = 0; corner < 8; ++corner) {
          const int i = corner % 2, j = corner / 2 % 2, k = corner / 4;
          const double weight = x.weights[i] * y.weights[j] * z.weights[k];
          if (weight != 0) sum += weight * solver.at({{x.node + i, y.node + j, z.node + k}, part.component});
        }
      }
    }
  }
}

/// Spectra are read before the step, and frames between its halves.
void read_view(Textbook& solver, const View& view, Index step, double timestep, std::vector<Complex>& result) {
  if (step % view.interval != 0 || step < view.first_step || step > view.last_step) return;
  std::vector<double> values, times;
  for (const Sampling& part : view.parts) {
    sample(solver, part, values);
    times.resize(values.size(), (static_cast<double>(step) - (is_electric(part.component) ? 0 : 0.5)) * timestep);
  }
  if (view.frequencies.empty()) {
    result.emplace_back(step);
    result.insert(result.end(), values.begin(), values.end());
    return;
  }
  result.resize(values.size() * view.frequencies.size());
  for (std::size_t i = 0; i < result.size(); ++i) {
    const std::size_t value = i % values.size();
    result[i] += values[value] *
                 std::polar(view.interval * timestep, -2 * pi * view.frequencies[i / values.size()] * times[value]);
  }
}

template <class T>
double relative_gap(const std::vector<T>& expected, const std::vector<T>& found) {
  if (expected.size() != found.size()) return std::numeric_limits<double>::infinity();
  double gap = 0, largest = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!std::isfinite(std::abs(found[i] - expected[i]))) return std::numeric_limits<double>::infinity();
    gap = std::max(gap, std::abs(found[i] - expected[i]));
    largest = std::max(largest, std::abs(expected[i]));
  }
  return gap == 0 ? 0 : gap / largest;
}

template <class T>
std::vector<T> joined(const Outcome& outcome, std::vector<T> Recording::* part) {
  std::vector<T> all;
  for (const Recording& one : outcome.recordings) all.insert(all.end(), (one.*part).begin(), (one.*part).end());
  return all;
}

}  // namespace

Outcome run_textbook(const DrivenScheme& driven, int steps) {
  Textbook solver(driven.scheme);
  std::vector<Recording> recordings(driven.scheme.probes.size());
  const Scheme& scheme = driven.scheme;
  std::vector<std::vector<Complex>> views(scheme.views.size());
  for (Index step = 0; step < steps; ++step) {
    for (const bool before : {true, false}) {
      record(solver, scheme, step, before, recordings);
      for (std::size_t i = 0; i < views.size(); ++i) {
        if (before != scheme.views[i].frequencies.empty())
          read_view(solver, scheme.views[i], step, scheme.timestep, views[i]);
      }
      solver.update(!before, step, driven.waveforms);
    }
  }
  return {solver.snapshot(), recordings, views};
}

Outcome run_stepper(Stepper& stepper, const DrivenScheme& driven, int steps) {
  std::vector<std::vector<Complex>> views(driven.scheme.views.size());
  stepper.start(driven.waveforms);
  stepper.send_frames_to([&](int view, Index step, std::span<const float> values) {
    views[view].emplace_back(step);
    views[view].insert(views[view].end(), values.begin(), values.end());
  });
  stepper.advance(steps - std::min(steps, 12));
  for (const int piece : {1, 2, 3, 6}) stepper.advance(std::min<Index>(piece, steps - stepper.step()));
  stepper.wait();
  stepper.send_frames_to({});
  for (int view = 0; view < std::ssize(views); ++view) {
    for (const std::complex<float> value : stepper.spectra(view)) views[view].emplace_back(value);
  }
  return {stepper.snapshot(), stepper.recordings(), views};
}

double view_disagreement(const Outcome& expected, const Outcome& found) {
  double worst = 0;
  for (std::size_t i = 0; i < expected.views.size(); ++i)
    worst = std::max(worst, relative_gap(expected.views[i], found.views.at(i)));
  return worst;
}

double disagreement(const Outcome& expected, const Outcome& found) {
  return std::max({relative_gap(expected.fields.values, found.fields.values),
                   relative_gap(joined(expected, &Recording::samples), joined(found, &Recording::samples)),
                   relative_gap(joined(expected, &Recording::spectrum), joined(found, &Recording::spectrum))});
}

}  // namespace fieldfare::testing
