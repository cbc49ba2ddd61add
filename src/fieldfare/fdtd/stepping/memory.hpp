// Refusing a grid that is too large, before anything is allocated.
#pragma once

#include "fieldfare/device/device.hpp"
#include "fieldfare/fdtd/stepping/layout.hpp"

namespace fieldfare::fdtd {

/// Throws InputError if a grid of that shape needs more than is available on the device.
void require_bytes(const std::array<Index, 3>& shape, double needed, const Device& device, Index available);

/// Returns the bytes that the views take. Throws MemoryError if they alone do not fit.
Index require_room_for_views(const Scheme& scheme, const Device& device, Index available);

/// What a stepper needs with that many copies of its state: the states, a tag offset for each row, and about a
/// byte for every eight nodes for tables and records.
template <class Real>
double stepper_bytes(const Layout& layout, int copies = 1) {
  const double rows = static_cast<double>(layout.nodes[1]) * layout.nodes[2];
  return static_cast<double>(layout.size) * sizeof(Real) * copies + rows * (4 + layout.nodes[0] / 8.0);
}

template <class Real>
void require_room(const Layout& layout, const Device& device, Index available, int copies = 1) {
  require_bytes({layout.nodes[0], layout.nodes[1], layout.nodes[2]}, stepper_bytes<Real>(layout, copies), device,
                available);
}

}  // namespace fieldfare::fdtd
