// What a model may say about time stepping itself: a given waveform, sources and probes on the grid's own edges,
// and the conventions of the tool that it was written for.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

enum class Field { electric, magnetic };

/// A waveform that the model dictates, in place of the pulse that a study would choose.
struct Signal {
  std::function<double(double time)> value;  ///< Empty for an impulse, which is 1 in step 1 alone.
  double top_frequency = 0;                  ///< Zero if it fills the whole band that the timestep allows.
  std::optional<double> duration;            ///< Absent if it never ends.
  std::optional<double> period;              ///< Of a sinusoid. It is made a whole number of steps.

  /// How many steps it lasts, if it ends.
  [[nodiscard]] std::optional<Index> steps(double timestep) const;
  /// What a source of the field adds in a step. That of a magnetic source is taken half a step later.
  [[nodiscard]] double sample(Index step, double timestep, Field field) const;
  /// The most steps between samples that still resolve the top frequency, and a higher one if that is given.
  [[nodiscard]] int nyquist_interval(double timestep, double frequency = 0) const;
};

/// A function of position for each component.
using VectorFunction = std::array<std::function<double(const Vec3& point)>, 3>;

/// Each step adds `amplitude` times the signal to the field on every edge whose midpoint lies in the region.
struct FieldSource {
  std::string name;
  Geometry region;
  Field field = Field::electric;
  bool hard = false;  ///< Sets the field instead of adding to it.
  Vec3 amplitude{};
  double delay = 0;
  Origin origin;
  VectorFunction weights;    ///< 1 if empty.
  std::optional<int> group;  ///< Successive sources of one group are parts of a whole: they drive no edge twice.
};

/// When a probe or a dump is read.
struct Timing {
  std::vector<double> frequencies;  ///< Of its Fourier sums.
  double start_time = 0;            ///< With `stop_time`, the part of the run that it reports.
  std::optional<double> stop_time;
  std::optional<int> oversampling;  ///< That of the model if absent.

  [[nodiscard]] bool windowed() const { return start_time > 0 || stop_time.has_value(); }
  [[nodiscard]] Index first_step(double timestep) const;
  [[nodiscard]] Index last_step(double timestep) const;
};

enum class ProbeKind { voltage, current, electric_field, magnetic_field, electric_mode, magnetic_mode };

/// Reads the grid's own edges, without interpolation; or, on the nodes of a plane, how much of a mode the field holds.
struct FieldProbe {
  std::string name;
  ProbeKind kind = ProbeKind::voltage;
  Box box;
  int normal = 2;  ///< Of a current loop.
  double weight = 1;
  Timing timing;
  Origin origin;
  VectorFunction mode;         ///< 0 if empty.
  bool mode_in_cells = false;  ///< A node takes the mode and its area from the cell above it.

  [[nodiscard]] bool matches_mode() const {
    return kind == ProbeKind::electric_mode || kind == ProbeKind::magnetic_mode;
  }
};

/// `current` is the density of the conduction current.
enum class DumpQuantity { e, h, current, curl_h, d, b };
/// Where each component is stored, or all together on the nodes or in the middles of the cells.
enum class DumpPoints { edges, nodes, cells };
/// HDF5 has two versions, and the later may keep the arrays of the earlier: z first, real and imaginary parts apart.
enum class DumpFormat { vtk, hdf5_v2, hdf5_v3_legacy, hdf5_v3 };

/// A field in a box: as frames in time, or as Fourier integrals if it has frequencies.
struct FieldDump {
  std::string name;
  Box box;
  DumpQuantity quantity = DumpQuantity::e;
  DumpPoints points = DumpPoints::edges;
  DumpFormat format = DumpFormat::vtk;
  Int3 stride{1, 1, 1};            ///< Of the lines that are kept.
  std::optional<Vec3> resolution;  ///< Keeps lines about this far apart, in place of `stride`.
  Timing timing;
  bool placed_as_electric = false;  ///< What comes from H is reported half a step early, and on the grid's own lines.
  Origin origin;

  [[nodiscard]] bool comes_from_h() const {
    return quantity == DumpQuantity::h || quantity == DumpQuantity::curl_h || quantity == DumpQuantity::b;
  }
  [[nodiscard]] bool on_half_steps() const { return comes_from_h() && !placed_as_electric; }
  /// Whether its coordinates are the middles of the cells.
  [[nodiscard]] bool on_dual_lines() const {
    return points == DumpPoints::cells || (points == DumpPoints::edges && on_half_steps());
  }
};

enum class TimestepRule { courant, openems, openems_simple };

/// Choices that differ between tools and change the numbers. The defaults are ours.
struct Conventions {
  TimestepRule timestep_rule = TimestepRule::courant;
  /// Absorbers take the outer cells of the given lines, where materials lose their loss; PMC lies half a cell in.
  bool walls_inside_grid = false;
  /// Shapes snap to near lines, metal keeps its faces, and a conductor that leaves no edge is an error.
  /// Otherwise the last shape at the midpoint of an edge decides, faces included.
  bool strict_conductors = true;
  bool elements_replace_material = false;  ///< Instead of lying in parallel with it.
  bool cell_centre_materials = false;      ///< One sample of the materials for each cell.
  /// Poles and lossy sheets apply where they win at the midpoint of an edge, without averaging.
  bool dispersion_at_midpoints = false;
};

struct TimeDomain {
  std::optional<Signal> signal;
  std::vector<FieldSource> sources;
  std::vector<FieldProbe> probes;
  std::vector<FieldDump> dumps;
  std::optional<double> timestep;
  double timestep_factor = 1;
  std::optional<double> end_energy;  ///< Stop when the energy falls below this share of its peak.
  std::optional<double> end_time;
  int oversampling = 4;  ///< Probe samples in a Nyquist interval.
  Conventions conventions;

  /// Steps between the samples that a probe or a dump reports, and between those of its Fourier sums.
  [[nodiscard]] int sample_interval(const Timing& timing, double step_length) const;
  [[nodiscard]] int fourier_interval(const Timing& timing, double step_length) const;
};

}  // namespace fieldfare
