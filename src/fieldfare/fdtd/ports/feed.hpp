// What lies behind a wave port: its guide, continued into the absorber or ended in a load.
#pragma once

#include "fieldfare/fdtd/ports/band_modes.hpp"

namespace fieldfare::fdtd {

/// The media of a scheme while ports change them.
class FeedBuilder {
 public:
  explicit FeedBuilder(const Scheme& scheme);

  /// A hollow guide on an outer face runs on through the absorber. Any other ends in a resistive sheet on the port's
  /// plane, with a metal cap one cell behind. For a line that is the better load: the absorber is no resistor at 0 Hz
  /// if the line has loss, and it can amplify the evanescent fields that arise where an open line meets the rim.
  void add(const Port& port, const CrossSection& section, const BandModes& modes, const Band& band);

  MediumMap release() &&;

 private:
  const Scheme& scheme_;
  NodeMap<Medium> media_;
};

/// The resistance that a mode is meant to end in: a line's reference, or a hollow guide's impedance in mid-band.
double load_of(const Port& port, const SampledMode& mode, const Band& band);

}  // namespace fieldfare::fdtd
