#pragma once

#include <optional>

#include "fdtd/board.hpp"

namespace fieldfare::bench {

struct PeerTimes {
  double stepping = 0;
  double whole = 0;
};

/// Runs the program `openEMS` on a board without parts. Gives nothing if it is not on the PATH, and throws if it fails.
std::optional<PeerTimes> run_openems(const Board& board, Index steps, int threads);

}  // namespace fieldfare::bench
