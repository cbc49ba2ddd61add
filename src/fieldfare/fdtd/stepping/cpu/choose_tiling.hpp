#pragma once

#include "fieldfare/fdtd/stepping/cpu/tiles.hpp"
#include "fieldfare/fdtd/stepping/layout.hpp"

namespace fieldfare::fdtd::cpu {

/// The tiling that should be fastest with at most that many threads.
Tiling choose_tiling(const Layout& layout, int number_bytes, int threads);

}  // namespace fieldfare::fdtd::cpu
