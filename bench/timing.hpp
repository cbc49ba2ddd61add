#pragma once

#include <functional>

#include "fieldfare/device/stream.hpp"

namespace fieldfare::bench {

/// The median time of work on a stream, by the device's clock, after one run to warm up. `prepare` runs before each
/// run and is not timed. Without it, short work is timed in trains of runs, so that launches overlap as in a solver.
double median_seconds(Stream& stream, const std::function<void()>& work, const std::function<void()>& prepare = {});

}  // namespace fieldfare::bench
