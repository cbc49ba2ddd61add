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
  std::function<double(double time)> value;
  double top_frequency = 0;
  std::optional<double> duration;  ///< Absent if it never ends.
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
};

enum class TimestepRule { courant, openems };

/// Choices that differ between tools and change the numbers. The defaults are ours.
struct Conventions {
  TimestepRule timestep_rule = TimestepRule::courant;
  bool walls_inside_grid = false;  ///< Absorbers take the outer cells of the given lines; PMC lies half a cell in.
  bool strict_conductors = true;   ///< Metal snaps to near lines, and a conductor that leaves no edge is an error.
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
};

}  // namespace fieldfare
