// Finds the frequencies and decay rates of ringing from a record far shorter than a Fourier transform would need.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/post/spectrum.hpp"

namespace fieldfare {

/// One system, rung in one or more ways and heard at several places after its sources have ended.
struct Ringing {
  double interval = 0;                                 ///< Between samples, in seconds.
  std::vector<std::vector<std::vector<double>>> runs;  ///< [run][channel][sample], all of one length.
  double driven_level = 0;  ///< Of the signals while the sources were on, whose rounding stays in the record.
};

/// exp((j 2 pi frequency - decay) t)
struct Harmonic {
  double frequency = 0;
  double decay = 0;  ///< Per second. Q is pi frequency / decay.
  double error = 0;  ///< How far j 2 pi frequency - decay moves if the last quarter of the record is left out.
};

struct Harmonics {
  std::vector<Harmonic> found;  ///< Rising. A frequency that several modes share comes up to once for each run.
  bool complete = false;        ///< False if the record is too short to tell its harmonics apart.
};

/// By the matrix pencil method, on filtered slices of the band, so the time is that of a few small matrices a slice.
/// With `count` it finds only the lowest. Harmonics weaker than 1e-5 of the signals are taken for noise, or up to 4e-4
/// in a noisier record.
Harmonics find_harmonics(const Ringing& ringing, const Band& band, std::optional<int> count = {});

}  // namespace fieldfare
