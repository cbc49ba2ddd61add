// What lies behind a wave port: its guide, continued into the absorber or ended in a load.
#pragma once

#include "fieldfare/fdtd/ports/band_modes.hpp"

namespace fieldfare::fdtd {

/// The media of a scheme while ports change them.
class FeedBuilder {
 public:
  explicit FeedBuilder(const Scheme& scheme);

  /// On an outer face, a hollow guide or an open line runs on through the absorber. Any other ends in a resistive sheet
  /// on the port's plane, with a metal cap one cell behind.
  void add(const Port& port, const CrossSection& section, const BandModes& modes, const Band& band);

  MediumMap release() &&;

 private:
  const Scheme& scheme_;
  NodeMap<Medium> media_;
};

/// The resistance that a mode is meant to end in: the reference of a line that has a sheet, or else its own impedance
/// in mid-band.
double load_of(const Port& port, const BandModes& modes, int number, const Band& band);

}  // namespace fieldfare::fdtd
