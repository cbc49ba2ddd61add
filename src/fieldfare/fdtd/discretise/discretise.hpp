// From a model on given grid lines to the scheme that a stepper runs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fieldfare/fdtd/stepping/scheme.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

struct Filling;

/// A port is a source U behind its resistor R. The resistor sees the mean of two successive voltages, which at
/// frequency f is V = voltage(f) cos(pi f dt). The current into the structure needs no probe: it is (U - V) / R.
/// So the power waves are a = U / (2 sqrt R) and b = (2 V - U) / (2 sqrt R), and S is exactly passive and reciprocal.
/// A loop of H around the port would miss the current that charges the port's own cells.
struct PlacedPort {
  int waveform = 0;  ///< U in V, taken at time (step + 1/2) dt.
  int voltage = 0;   ///< Index into `Scheme::probes`: signal against reference, in V.
};

/// A field probe or a point monitor. Each channel is one entry of `Scheme::probes`, in SI units.
struct PlacedProbe {
  struct Channel {
    std::string name;
    int probe = 0;
    Field field = Field::electric;
  };
  std::string name;
  std::vector<Channel> channels;
  Int3 first_node{};
  Int3 last_node{};
};

struct Discretisation {
  Scheme scheme;  ///< Field probes have their intervals and frequencies; those of ports and monitors are left open.
  std::vector<Waveform> waveforms;  ///< Filled for the model's own signal; empty for ports and dipoles.
  std::vector<PlacedPort> ports;    ///< The lumped ones.
  std::vector<int> dipoles;         ///< The waveform of each: its moment in A m, taken at time (step + 1/2) dt.
  std::vector<PlacedProbe> probes;
  std::vector<PlacedProbe> monitors;  ///< Channels Ex, Ey, Ez, Hx, Hy, Hz.
  std::optional<Index>
      signal_steps;       ///< After these the model's own signal has ended at every source, if it ever does.
  bool lossless = false;  ///< No conductivity, damped pole, resistor, port or absorber.
  std::vector<Warning> warnings;
  std::shared_ptr<const Filling> filling;  ///< For what a study places itself, on `YeeGrid(model)`.
};

/// The model must have all its grid lines. Absorber cells are added outside them, unless its conventions put the
/// walls inside. Throws InputError for a dead or shorted port, a lost conductor, or a source that meets no edge.
Discretisation discretise(const Model& model, int threads);

}  // namespace fieldfare::fdtd
