#pragma once

#include <optional>
#include <string>

#include "benchmark.hpp"

namespace fieldfare::bench::spectral {

/// Times the function `work()` that a Python script defines, as the best of two runs. The script has `np` and `fft`,
/// with that many workers, and no single quotes. Gives nothing if no Python has SciPy.
std::optional<Peer> time_scipy(const std::string& script, int threads);

}  // namespace fieldfare::bench::spectral
