#pragma once

#include "fieldfare/base/span.hpp"
#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd {

/// Gives every pack its own copy of its tag, laid out like a field, for kernels that cannot wait for two loads in a
/// row. One item a pack.
template <class Real>
struct SpreadTags {
  Tables<Real> tables;
  Span<Tag> tags;
  Span<std::uint32_t> first_states;  ///< Likewise, if there are circuits.

  FF_HD void operator()(Index item) const {
    const Layout& layout = tables.layout;
    const Index row = item / layout.packs;
    const auto pack = static_cast<int>(item % layout.packs);
    const auto y = static_cast<int>(row % layout.nodes[1]), z = static_cast<int>(row / layout.nodes[1]);
    const Index place = layout.field_at(pack * layout.width, y, z) / layout.width;
    tags[place] = tables.tag(pack, y, z);
    if (layout.has_circuits()) first_states[place] = tables.first_state(pack, y, z);
  }
};

}  // namespace fieldfare::fdtd
