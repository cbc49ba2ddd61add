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

/// Each step adds `amplitude` times the signal to the field on every edge whose midpoint lies in the region.
struct FieldSource {
  std::string name;
  Geometry region;
  Field field = Field::electric;
  bool hard = false;  ///< Sets the field instead of adding to it.
  Vec3 amplitude{};
  double delay = 0;
  Origin origin;
  std::array<std::function<double(const Vec3& point)>, 3> weights;  ///< Of each component; 1 if empty.
  std::optional<int> group;  ///< Successive sources of one group are parts of a whole: they drive no edge twice.
};

enum class ProbeKind { voltage, current, electric_field, magnetic_field };

/// Reads the grid's own edges, without interpolation.
struct FieldProbe {
  std::string name;
  ProbeKind kind = ProbeKind::voltage;
  Box box;
  int normal = 2;  ///< Of a current loop.
  double weight = 1;
  std::vector<double> frequencies;
  Origin origin;
  double start_time = 0;  ///< With `stop_time`, the part of the run that its files report.
  std::optional<double> stop_time;

  [[nodiscard]] bool windowed() const { return start_time > 0 || stop_time.has_value(); }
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
};

struct TimeDomain {
  std::optional<Signal> signal;
  std::vector<FieldSource> sources;
  std::vector<FieldProbe> probes;
  std::optional<double> timestep;
  double timestep_factor = 1;
  std::optional<double> end_energy;  ///< Stop when the energy falls below this share of its peak.
  std::optional<double> end_time;
  int oversampling = 4;  ///< Probe samples in a Nyquist interval.
  Conventions conventions;

  /// Steps between the samples that a probe reports, and between those of its Fourier sums.
  [[nodiscard]] int sample_interval(double step_length) const;
  [[nodiscard]] int fourier_interval(const FieldProbe& probe, double step_length) const;
};

}  // namespace fieldfare
