// The fast GPU schedules cannot wait for a list of drives, so what each site gains in each step is summed beforehand.
#pragma once

#include "fieldfare/base/span.hpp"
#include "fieldfare/fdtd/stepping/yee.hpp"

namespace fieldfare::fdtd {

/// As [block of steps][site][component][step], so that a tag alone finds all that a pass needs of a site.
template <class Real>
struct DriveSums {
  using V = Pack<Real>;
  static constexpr unsigned block = 4;
  static constexpr unsigned site_packs = component_count * block;

  V* packs = nullptr;  ///< Null while all drives are silent.
  Index block_packs = 0;

  /// The bits of a tag that count.
  FF_HD Tag mask() const { return packs == nullptr ? ~has_drive : ~Tag{0}; }
  /// For a step of the first block.
  FF_HD V* at(unsigned entry, int component, int step) const {
    return packs + std::size_t{entry} * site_packs + component * block + step;
  }
  FF_HD DriveSums from(unsigned step) const {
    return {packs == nullptr ? nullptr : packs + step / block * block_packs + step % block, block_packs};
  }
};

struct alignas(pack_bytes) DrivenComponent {
  unsigned entry;
  int component;
  int first_drive, end_drive;
};

/// One item for each block of steps and each driven component.
template <class Real>
struct SumDrives {
  Tables<Real> tables;
  Batch<Real> batch;
  Span<const DrivenComponent> driven;
  DriveSums<Real> sums;

  FF_HD void operator()(Index item) const {
    constexpr unsigned block = DriveSums<Real>::block;
    const auto number = static_cast<unsigned>(item), count = static_cast<unsigned>(driven.size());
    const unsigned step = number / count * block;
    const auto [entry, component, first, end] = driven[number % count];
    Pack<Real> values[block] = {};
    sum_drives(tables, batch, first, end, static_cast<int>(step), values);
    FF_UNROLL for (unsigned n = 0; n < block; ++n) store_whole(sums.from(step).at(entry, component, n), values[n]);
  }
};

}  // namespace fieldfare::fdtd
