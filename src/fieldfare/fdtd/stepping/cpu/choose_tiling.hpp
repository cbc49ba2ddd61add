#pragma once

#include "fieldfare/fdtd/stepping/cpu/tiles.hpp"
#include "fieldfare/fdtd/stepping/layout.hpp"

namespace fieldfare::fdtd::cpu {

struct Cores {
  int count = 1;
  Index cache_bytes = 0;  ///< What each can keep close at hand.
};

/// This machine's cores, as many as there are threads.
Cores these_cores(int threads);

/// The tiling that should take the fewest seconds for a batch of that many steps. It may leave some cores idle.
Tiling choose_tiling(const Layout& layout, int number_bytes, int steps, const Cores& cores);

}  // namespace fieldfare::fdtd::cpu
