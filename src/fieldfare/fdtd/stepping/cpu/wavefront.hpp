#pragma once

#include <optional>

#include "fieldfare/device/instruction_set.hpp"
#include "fieldfare/fdtd/stepping/cpu/tiles.hpp"
#include "fieldfare/fdtd/stepping/schedule.hpp"

namespace fieldfare::fdtd::cpu {

/// Each is the fastest, if absent. The tiling never changes a bit of the results.
struct WavefrontOptions {
  std::optional<InstructionSet> instruction_set;
  std::optional<Tiling> tiling;
};

/// Throws MemoryError if it needs more than `memory` bytes.
template <class Real>
std::unique_ptr<Schedule<Real>> make_wavefront_schedule(Stream& stream, const Scheme& scheme, Index memory,
                                                        const WavefrontOptions& options = {});

}  // namespace fieldfare::fdtd::cpu
