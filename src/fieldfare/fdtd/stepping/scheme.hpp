// The discrete problem: all that a stepper needs, with no trace of shapes, units or files.
//
// Node (i, j, k) holds Ex at (i + 1/2, j, k), Hx at (i, j + 1/2, k + 1/2), and so on cyclically. H is stored
// times the impedance of vacuum, so both fields are in V/m. Step n, from 0, takes H from time (n - 1/2) dt to
// (n + 1/2) dt and adds its drives, then takes E from n dt to (n + 1) dt and adds its drives.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare::fdtd {

/// Components are numbered Ex, Ey, Ez, Hx, Hy, Hz.
inline constexpr int component_count = 6;
constexpr int electric(int axis) { return axis; }
constexpr int magnetic(int axis) { return 3 + axis; }
constexpr bool is_electric(int component) { return component < 3; }

/// field += gain * increment - loss * field, where the increment is what vacuum would add.
/// With s = sigma dt / (2 eps): loss = 2 s / (1 + s), gain = 1 / (eps_r (1 + s)). Metal is loss 1, gain 0.
/// The loss is kept apart from the 1 because single precision would round a small one away.
struct Response {
  double loss = 0;
  double gain = 1;
  Index circuit = 0;  ///< In `MediumMap::circuits`, or 0 for none. `loss` and `gain` are those without it.

  bool operator==(const Response&) const = default;
};

/// A resistor, an inductor and a capacitor in series across an edge: a pole of a material, a term of a sheet's
/// admittance, or a lumped part. With n the time in steps, it takes J from the increment, where
///
///     field = resistance J + inductance dJ/dn + elastance integral(J dn).
///
/// So a current density j is J = j dt / eps0; magnetic edges are the dual. None is negative, and a branch has a
/// resistance or an inductance. The trapezoidal rule integrates it, which is passive at any timestep. It costs one
/// number of state, or two if it has both an inductance and an elastance.
struct Branch {
  double resistance = 0;
  double inductance = 0;
  double elastance = 0;

  bool operator==(const Branch&) const = default;
};

/// Branches in parallel.
using Circuit = std::vector<Branch>;

/// How the six components of one node respond.
using Medium = std::array<Response, component_count>;

/// Nodes along x that share a medium. It starts where the run before it ends.
struct Run {
  int end = 0;
  std::uint32_t medium = 0;

  auto operator<=>(const Run&) const = default;
};

/// The medium of every node, in space that grows with the surfaces of a model and not with its volume.
struct MediumMap {
  std::vector<Medium> media;
  std::vector<std::vector<Run>> rows;  ///< Distinct rows along x; the last run of each ends at the node count.
  std::vector<std::uint32_t> row_of;   ///< [k * ny + j]
  std::vector<Circuit> circuits{{}};   ///< The first is empty.
};

/// One node's CPML recursion on a difference d across the layer: sum = keep * sum + feed * d; d += sum.
struct Decay {
  double keep = 0;
  double feed = 0;
};

/// What absorbs at one wall. Of n nodes it takes [0, t) at the lower wall and [n - 1 - t, n - 1) at the upper.
/// A CPML has t decays for each field, in rising order of node. A Mur wall has t = 1 and no decays.
///
/// A Mur wall's tangential E stays zero in the arrays, like that of a metal wall. Its true value follows from the
/// field one cell inside, so the update of the H between them carries it as a running sum, just as CPML does.
struct Absorber {
  std::vector<Decay> electric;
  std::vector<Decay> magnetic;
  /// (v dt - cell) / (v dt + cell) for E along the next axis p and the one after, q, at [iq * np + ip].
  std::vector<std::array<double, 2>> mur;
  Index mur_first_step = 0;  ///< Before this step the Mur wall acts as metal.

  [[nodiscard]] int thickness() const { return mur.empty() ? static_cast<int>(magnetic.size()) : 1; }
};

/// Fields beyond the nodes are zero, and walls are made by the factors alone, so that they need no medium:
/// `over_dual` of 0 on an outer line is a metal wall; that of half a cell is a magnetic wall on the line;
/// `over_cell` of 0 in an outer cell is a magnetic wall in the middle of that cell. A drive on a metal wall breaks
/// this, so such a wall also needs metal media.
struct Axis {
  std::vector<double> lines;      ///< Metres.
  std::vector<double> over_cell;  ///< c dt / (lines[i + 1] - lines[i]), for differences of E. The last is 0.
  std::vector<double> over_dual;  ///< c dt / the dual width at line i, for differences of H.
  std::array<Absorber, 2> absorbers;
  /// The last node is the first again: it takes that one's factors and media, whatever it is given, and a drive or a
  /// term on it counts for the first. Such an axis has no absorbers.
  bool periodic = false;
};

struct Edge {
  Int3 node{};
  int component = 0;
};

/// After its update in each step, the edge gains amplitude * waveform(step - delay), interpolated linearly between
/// whole steps and zero before step 0. A hard source sits on a metal medium.
struct Drive {
  Edge edge;
  double amplitude = 0;
  int waveform = 0;
  double delay = 0;  ///< In steps; not negative.
};

using Waveform = std::function<double(Index step)>;

struct Term {
  Edge edge;
  double weight = 0;
};

/// A weighted sum of edges, all electric or all magnetic. Its value number n is that at time n dt if electric, and
/// at (n + 1/2) dt if magnetic; after N steps the values 0 to N - 1 exist.
struct Probe {
  std::vector<Term> terms;
  int interval = 1;                 ///< Values 0, interval, 2 interval, ... are kept.
  std::vector<double> frequencies;  ///< Of the running Fourier sums, in Hz.
  int fourier_interval = 1;         ///< The sums take every value whose number is a multiple of this.
  /// It is read between passes, so its magnetic value number n is that at (n - 1/2) dt. That is far cheaper for a
  /// probe of many edges, if the intervals that it uses are multiples of 4.
  bool wide = false;
};

/// weights[0] times the value at a node of an axis, plus weights[1] times that at the next node.
struct Tap {
  int node = 0;
  std::array<double, 2> weights{1, 0};  ///< One that is zero may lie beyond the grid.
};

/// One component at all points of a lattice, as [k][j][i]. H is in V/m, as it is stored.
struct Sampling {
  int component = 0;
  std::array<std::vector<Tap>, 3> taps;

  [[nodiscard]] Index size() const { return std::ssize(taps[0]) * std::ssize(taps[1]) * std::ssize(taps[2]); }
};

/// Fields on planes or in volumes, read between passes in single precision: the values of its parts, one after the
/// other. It is read at the multiples of `interval` from `first_step` to `last_step`, and multiples of 4 are fastest.
///
/// With frequencies it gathers their Fourier integrals, each part with its true times. Without, it yields frames,
/// numbered and timed like the values of a Probe; its parts are then all electric or all magnetic.
struct View {
  std::vector<Sampling> parts;
  int interval = 1;
  std::vector<double> frequencies;
  Index first_step = 0;
  Index last_step = std::numeric_limits<Index>::max();
  bool late = false;  ///< Its Fourier integrals, all magnetic, take H at (n + 1/2) dt as frames do, which costs a stop.
};

/// The longest interval up to the given one that suits every schedule.
constexpr int quick_interval(int most) { return most < 4 ? most : most / 4 * 4; }

struct Scheme {
  double timestep = 0;
  std::array<Axis, 3> axes;
  MediumMap media;
  std::vector<Drive> drives;
  std::vector<Probe> probes;
  std::vector<View> views;
  int turns = 0;  ///< See turning.hpp.

  [[nodiscard]] int nodes(int axis) const { return static_cast<int>(axes[axis].lines.size()); }
  [[nodiscard]] Int3 shape() const { return {nodes(0), nodes(1), nodes(2)}; }
};

}  // namespace fieldfare::fdtd
