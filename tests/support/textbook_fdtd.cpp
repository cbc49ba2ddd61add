#include "support/textbook_fdtd.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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
    for_each_node([&](const Int3& node) {
      const Medium& medium = medium_at(node);
      for (int axis = 0; axis < 3; ++axis) {
        const Edge edge{node, electric ? axis : 3 + axis};
        const int p = next_axis(axis), q = next_axis(axis, 2);
        const double curl = derivative(edge, p, q) - derivative(edge, q, p);
        const auto [loss, gain] = medium[edge.component];
        at(edge) = (1 - loss) * at(edge) + gain * (electric ? curl : -curl);
      }
    });
    for (const Drive& drive : scheme_.drives) {
      if (is_electric(drive.edge.component) != electric) continue;
      at(drive.edge) += drive.amplitude * waveforms[drive.waveform](step);
    }
    if (electric) update_mur_walls(before, step + 1);
  }

  double& at(const Edge& edge) { return fields_[index(edge)]; }
  [[nodiscard]] Snapshot snapshot() const { return {shape_, fields_}; }

 private:
  template <class Visit>
  void for_each_node(Visit visit) const {
    for (int z = 0; z < shape_[2]; ++z) {
      for (int y = 0; y < shape_[1]; ++y) {
        for (int x = 0; x < shape_[0]; ++x) visit(Int3{x, y, z});
      }
    }
  }

  [[nodiscard]] Index index(const Edge& edge) const {
    return edge.component * nodes_ + (Index{edge.node[2]} * shape_[1] + edge.node[1]) * shape_[0] + edge.node[0];
  }

  [[nodiscard]] const Medium& medium_at(const Int3& node) const {
    const auto& row = scheme_.media.rows[scheme_.media.row_of[node[2] * shape_[1] + node[1]]];
    return scheme_.media.media[std::ranges::upper_bound(row, node[0], {}, &Run::end)->medium];
  }

  /// As seen along `axis`, so that E on a Mur wall across that axis has its true value.
  [[nodiscard]] double value(Edge edge, int axis, int shift) const {
    edge.node[axis] += shift;
    if (edge.node[axis] < 0 || edge.node[axis] >= shape_[axis]) return 0;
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
};

void record(Textbook& solver, const Scheme& scheme, Index step, std::vector<Recording>& recordings) {
  for (std::size_t i = 0; i < recordings.size(); ++i) {
    const Probe& probe = scheme.probes[i];
    double value = 0;
    for (const Term& term : probe.terms) value += term.weight * solver.at(term.edge);
    if (step % probe.interval == 0) recordings[i].samples.push_back(value);
    recordings[i].spectrum.resize(probe.frequencies.size());
    if (step % probe.fourier_interval != 0 || probe.terms.empty()) continue;
    const double time =
        (static_cast<double>(step) + (is_electric(probe.terms[0].edge.component) ? 0 : 0.5)) * scheme.timestep;
    for (std::size_t f = 0; f < probe.frequencies.size(); ++f) {
      recordings[i].spectrum[f] +=
          value * std::polar(probe.fourier_interval * scheme.timestep, -2 * pi * probe.frequencies[f] * time);
    }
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
  for (Index step = 0; step < steps; ++step) {
    solver.update(false, step, driven.waveforms);
    record(solver, driven.scheme, step, recordings);
    solver.update(true, step, driven.waveforms);
  }
  return {solver.snapshot(), recordings};
}

Outcome run_stepper(Stepper& stepper, const DrivenScheme& driven, int steps) {
  stepper.start(driven.waveforms);
  stepper.advance(steps - std::min(steps, 12));
  for (const int piece : {1, 2, 3, 6}) stepper.advance(std::min<Index>(piece, steps - stepper.step()));
  return {stepper.snapshot(), stepper.recordings()};
}

double disagreement(const Outcome& expected, const Outcome& found) {
  return std::max({relative_gap(expected.fields.values, found.fields.values),
                   relative_gap(joined(expected, &Recording::samples), joined(found, &Recording::samples)),
                   relative_gap(joined(expected, &Recording::spectrum), joined(found, &Recording::spectrum))});
}

}  // namespace fieldfare::testing
