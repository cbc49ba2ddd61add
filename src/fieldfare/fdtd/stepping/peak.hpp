#pragma once

#include "fieldfare/device/stream.hpp"
#include "fieldfare/fdtd/stepping/layout.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"

namespace fieldfare::fdtd {

/// Searches a state where it lies.
template <class Real>
Peak find_peak(Stream& stream, const Layout& layout, const Real* state);

}  // namespace fieldfare::fdtd
