#include "support/random_scheme.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::testing {
namespace {

using namespace fdtd;

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int among(int first, int last) { return std::uniform_int_distribution(first, last)(engine_); }
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }

 private:
  std::mt19937 engine_;
};

/// No cell is smaller than this, so the Courant number is at most 0.5.
constexpr double smallest_cell = 1e-3;
constexpr double light_step = smallest_cell / 2;

Axis metal_walled_axis(Dice& dice, int nodes) {
  Axis axis{.lines = {0}, .over_cell = std::vector<double>(nodes), .over_dual = std::vector<double>(nodes)};
  for (int i = 1; i < nodes; ++i) axis.lines.push_back(axis.lines.back() + smallest_cell * dice.between(1, 1.3));
  for (int i = 0; i + 1 < nodes; ++i) axis.over_cell[i] = light_step / (axis.lines[i + 1] - axis.lines[i]);
  for (int i = 1; i + 1 < nodes; ++i) axis.over_dual[i] = 2 * light_step / (axis.lines[i + 1] - axis.lines[i - 1]);
  return axis;
}

Absorber cpml(int thickness, int side) {
  const auto decay = [&](double place) {
    const double depth = (side == 0 ? thickness - place : place) / thickness;
    const double keep = std::exp(-0.6 * depth * depth);
    return Decay{0.999 * keep, keep - 1};
  };
  Absorber absorber;
  for (int i = 0; i < thickness; ++i) {
    absorber.electric.push_back(decay(i));
    absorber.magnetic.push_back(decay(i + 0.5));
  }
  return absorber;
}

void choose_wall(Dice& dice, const RandomSchemeOptions& options, Axis& axis, int side, int face_nodes) {
  const int last = static_cast<int>(axis.lines.size()) - 1;
  const int cell = side == 0 ? 0 : last - 1;
  const int kind = dice.among(0, options.mur ? 7 : 5);
  if (kind == 1) axis.over_dual[side == 0 ? 0 : last] = 2 * axis.over_cell[cell];
  if (kind == 2) axis.over_cell[cell] = 0;
  if (kind >= 3 && kind <= 5) {
    const int most = std::min(options.thickest_layer, last / 2);
    axis.absorbers[side] = cpml(dice.among((most + 1) / 2, most), side);
  }
  if (kind >= 6) {
    axis.absorbers[side].mur.resize(face_nodes);
    for (auto& factors : axis.absorbers[side].mur) factors = {dice.between(-0.5, -0.4), dice.between(-0.5, -0.4)};
    axis.absorbers[side].mur_first_step = kind == 6 ? 0 : dice.among(1, 30);
  }
}

/// Of one to three branches of any kind.
Circuit random_circuit(Dice& dice) {
  Circuit circuit(dice.among(1, 3));
  for (Branch& branch : circuit) {
    const int kind = dice.among(0, 2);
    branch = {dice.between(0.5, 5), kind == 0 ? 0 : dice.between(2, 20), kind == 1 ? 0 : dice.between(0.2, 2)};
  }
  return circuit;
}

void add_circuits(Dice& dice, Medium& medium, std::vector<Circuit>& circuits) {
  for (Response& response : medium) {
    if (response == Response{} || dice.among(0, 3) == 0) continue;
    response.circuit = std::ssize(circuits);
    circuits.push_back(random_circuit(dice));
  }
}

Medium random_medium(Dice& dice, bool magnetic) {
  Medium medium;
  for (int component = 0; component < (magnetic ? 6 : 3); ++component) {
    const bool metal = is_electric(component) && dice.among(0, 4) == 0;
    medium[component] = metal ? Response{1, 0} : Response{dice.between(0, 0.02), dice.between(0.3, 0.95)};
  }
  return medium;
}

MediumMap random_blocks(Dice& dice, const RandomSchemeOptions& options) {
  const Int3& shape = options.shape;
  MediumMap map{.media = {Medium{}}};
  std::vector<std::vector<std::uint32_t>> rows(Index{shape[1]} * shape[2], std::vector<std::uint32_t>(shape[0]));
  for (std::uint32_t block = 1; block <= 5; ++block) {
    map.media.push_back(random_medium(dice, options.magnetic && block % 2 == 0));
    if (options.circuits && block >= 3) add_circuits(dice, map.media.back(), map.circuits);
    Int3 from, to;
    for (int axis = 0; axis < 3; ++axis) {
      const int size = dice.among(1, std::max(1, shape[axis] / 2));
      const int start = dice.among(1 - size, shape[axis] - 1);
      from[axis] = std::max(0, start);
      to[axis] = std::min(shape[axis], start + size);
    }
    for (int z = from[2]; z < to[2]; ++z) {
      for (int y = from[1]; y < to[1]; ++y)
        std::fill_n(rows[z * shape[1] + y].begin() + from[0], to[0] - from[0], block);
    }
  }
  for (const auto& row : rows) {
    std::vector<Run> runs;
    for (int x = 0; x < shape[0]; ++x) {
      if (x + 1 == shape[0] || row[x + 1] != row[x]) runs.push_back({x + 1, row[x]});
    }
    if (map.rows.empty() || runs != map.rows.back()) map.rows.push_back(runs);
    map.row_of.push_back(map.rows.size() - 1);
  }
  return map;
}

Edge inner_edge(Dice& dice, const Int3& shape, int first_component, int last_component) {
  Edge edge{.component = dice.among(first_component, last_component)};
  for (int axis = 0; axis < 3; ++axis) edge.node[axis] = dice.among(1, shape[axis] - 2);
  return edge;
}

Sampling random_sampling(Dice& dice, const Int3& shape, int component) {
  Sampling sampling{component};
  for (int axis = 0; axis < 3; ++axis) {
    sampling.taps[axis].resize(dice.among(1, 3));
    for (Tap& tap : sampling.taps[axis]) {
      tap = {dice.among(0, shape[axis] - 1), {dice.between(0, 1), dice.between(0, 1)}};
      if (tap.node == shape[axis] - 1) tap.weights[1] = 0;
    }
  }
  return sampling;
}

void add_views(Dice& dice, Scheme& scheme) {
  const auto part = [&](int component) { return random_sampling(dice, scheme.shape(), component); };
  scheme.views = {
      {{part(0), part(4), part(2)}, 2, {1e10, 2.3e10}, 3}, {{part(1), part(2)}, 7}, {{part(5)}, 5, {}, 1, 21}};
  Probe& wide =
      scheme.probes.emplace_back(Probe{.interval = 6, .frequencies = {1.7e10}, .fourier_interval = 3, .wide = true});
  for (int i = 0; i < 100; ++i) wide.terms.push_back({inner_edge(dice, scheme.shape(), 3, 5), dice.between(-1, 1)});
}

void make_periodic(Axis& axis) {
  axis.periodic = true;
  axis.over_dual[0] = 2 / (1 / axis.over_cell[0] + 1 / axis.over_cell[axis.lines.size() - 2]);
}

}  // namespace

DrivenScheme random_scheme(unsigned seed, const RandomSchemeOptions& options) {
  Dice dice(seed);
  const Int3& shape = options.shape;
  Scheme scheme{.timestep = light_step / speed_of_light, .media = random_blocks(dice, options)};
  for (int axis = 0; axis < 3; ++axis) {
    scheme.axes[axis] = metal_walled_axis(dice, shape[axis]);
    const int face_nodes = shape[next_axis(axis)] * shape[next_axis(axis, 2)];
    if (options.periodic[axis]) make_periodic(scheme.axes[axis]);
    for (int side = 0; side < 2 && !options.periodic[axis]; ++side)
      choose_wall(dice, options, scheme.axes[axis], side, face_nodes);
  }
  scheme.probes.resize(4);
  for (int i = 0; i < 4; ++i) {
    scheme.probes[i] = {.interval = 1 + 2 * i, .frequencies = {1e10, 2.3e10}, .fourier_interval = 4 - i};
  }
  for (int i = 0; i < options.sites; ++i) {
    const Edge driven = inner_edge(dice, shape, 0, 5);
    scheme.drives.push_back({driven, dice.between(0.5, 1), dice.among(0, 2)});
    if (i % 5 == 0) scheme.drives.push_back({driven, dice.between(-1, 1), dice.among(0, 2), dice.between(0, 9)});
    const int first = i % 2 * 3;
    const Edge probed =
        i % 3 == 0 ? Edge{driven.node, first + driven.component % 3} : inner_edge(dice, shape, first, first + 2);
    scheme.probes[i % 4].terms.push_back({probed, dice.between(-1, 1)});
  }
  if (options.views) add_views(dice, scheme);
  std::vector<Waveform> waveforms;
  for (const double turn : {0.31, 0.53, 0.77}) {
    waveforms.emplace_back([turn](Index step) { return std::cos(turn * static_cast<double>(step)); });
  }
  return {scheme, waveforms};
}

}  // namespace fieldfare::testing
