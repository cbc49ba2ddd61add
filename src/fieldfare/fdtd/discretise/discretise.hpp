// From a model on given grid lines to the scheme that a stepper runs.
#pragma once

#include <vector>

#include "fieldfare/fdtd/stepping/scheme.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

/// The lumped element of a port, and how to drive and read it. The probes are indices into `Scheme::probes`.
struct PlacedPort {
  int waveform = 0;  ///< Drives the port with an open-circuit voltage, in V, taken at time (step + 1/2) dt.
  int voltage = 0;   ///< Signal against reference, in V.
  int current = 0;   ///< Into the structure at the signal conductor, in A.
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
  std::vector<PlacedPort> ports;
  std::vector<int> dipoles;  ///< The waveform of each: its moment in A m, taken at time (step + 1/2) dt.
  std::vector<PlacedProbe> probes;
  std::vector<PlacedProbe> monitors;  ///< Channels Ex, Ey, Ez, Hx, Hy, Hz.
  bool lossless = false;              ///< No conductivity, resistor, port or absorbing wall.
  std::vector<Warning> warnings;
};

/// The model must have all its grid lines. Absorber cells are added outside them, unless its conventions put the
/// walls inside. Throws InputError for a dead or shorted port, a lost conductor, or a source that meets no edge.
Discretisation discretise(const Model& model, int threads);

}  // namespace fieldfare::fdtd
