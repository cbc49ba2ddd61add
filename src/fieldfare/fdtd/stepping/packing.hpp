// Regroups a scheme's media, drives and probed edges by packs, on the host.
#pragma once

#include <vector>

#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd {

/// The host's copy of what `Tables` points to.
struct Packing {
  std::vector<std::uint32_t> first_tag;
  std::vector<Tag> tags;
  std::vector<std::uint32_t> entry_media;  ///< [entry][lane], into `MediumMap::media`. Entry 0 is vacuum and is unset.
  std::vector<Site> sites;
  std::vector<Int3> site_places;  ///< Pack, y and z.
  std::vector<double> drive_amplitudes;
  std::vector<int> drive_waveforms;
  int waveform_count = 0;
  int record_size = 0;           ///< The numbers that one step records.
  std::vector<int> term_places;  ///< Where in a record each term of each probe lies, in the scheme's order.
};

Packing pack_scheme(const Scheme& scheme, int width);

}  // namespace fieldfare::fdtd
