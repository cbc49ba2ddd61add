// A plane wave on the edges of an empty grid. Whatever it lacks of solving the grid's own equations leaks from its box.
#pragma once

#include <vector>

#include "fieldfare/fdtd/radiation/open_space.hpp"
#include "fieldfare/fdtd/studies/pulse.hpp"

namespace fieldfare::fdtd {

struct Incidence {
  Vec3 direction{};
  Vec3 polarization{};  ///< The electric field, across the direction.
  OpenSpace space;
  Enclosure enclosure;
  std::vector<Mirror> grounds;  ///< Those that the wave meets within its box, and whose echoes are part of it.
};

/// A sum of one term for each coordinate of an edge.
struct AxisSum {
  std::array<std::vector<double>, 3> terms;  ///< At a line, the middle after it, the next line, ...

  [[nodiscard]] double at(const Edge& edge) const {
    const auto term = [&](int axis) {
      return terms[axis].empty() ? 0 : terms[axis][2 * edge.node[axis] + (is_staggered(edge.component, axis) ? 1 : 0)];
    };
    return term(0) + term(1) + term(2);
  }
};

/// On an edge, the amplitude of its component times one of the waveforms, delayed. H is in V/m.
struct PartialWave {
  std::array<double, component_count> amplitudes{};
  AxisSum waveform;  ///< Its number is the nearest whole one.
  AxisSum delay;     ///< In steps.
};

/// The sum of its parts. A waveform's value for a step is that at the start of the step.
struct IncidentField {
  std::vector<PartialWave> parts;
  std::vector<Waveform> waveforms;
  double magnetic_lead = 0.5;  ///< The steps by which H must be brought forward to reach the middle of the step.
  Index steps = 0;             ///< After these the waveforms are zero.
  double lag = 0;              ///< Of the wave at the origin of coordinates behind the pulse, in seconds.
};

/// Carries the power of 1 V/m times the pulse. It is exact on any grid if it travels along an axis. Otherwise it
/// follows the grid's dispersion up to the top frequency, but not the faint echoes from changes of cell size.
IncidentField incident_pulse(const Incidence& incidence, const YeeGrid& grid, const Pulse& pulse, double top_frequency,
                             double timestep);

/// One waveform, delayed from the node that is one line outside the upstream corner of the box.
IncidentField incident_signal(const Incidence& incidence, const YeeGrid& grid, const PlaneWave& wave,
                              const Signal& signal, double timestep);

}  // namespace fieldfare::fdtd
