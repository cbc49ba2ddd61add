// Regroups a scheme's media, drives and probed edges by packs, on the host.
#pragma once

#include <vector>

#include "fieldfare/fdtd/stepping/circuits.hpp"

namespace fieldfare::fdtd {

/// A batch is at most this long.
inline constexpr int most_batch_steps = 1200;

/// The part of the table of waveform values that holds one waveform: the steps before a batch that its delays
/// reach back to, and then the batch.
struct WaveformWindow {
  int first = 0;
  int history = 0;
};

inline constexpr std::uint32_t no_medium = ~0U;

struct SitePlace {
  int pack, y, z;
  Tag tag;
};

/// The host's copy of what `Tables` points to.
struct Packing {
  std::vector<std::uint32_t> first_tag;
  std::vector<Tag> tags;
  std::vector<std::uint32_t>
      entry_media;  ///< [entry][lane], into `MediumMap::media`. Vacuum and unused entries have `no_medium`.
  std::vector<Site> sites;
  std::vector<SitePlace> site_places;
  std::vector<LaneDrive<double>> drives;
  std::vector<WaveformWindow> waveforms;
  int waveform_values = 0;
  int batch_steps = 0;
  int record_size = 0;  ///< The numbers that one step records: the edges of sites, then the parts of wide probes.
  int first_part = 0;
  std::vector<int> term_places;       ///< Where in a record each term of each probe that is not wide lies, in order.
  std::vector<int> first_view_terms;  ///< Those of each recorded view follow, from here on.
  std::vector<PackRecursions> recursions;
  std::vector<std::uint32_t> circuit_entries;  ///< The first entry that uses each stretch of the circuit table.
  int circuit_rows = 0;
  CircuitPlaces states;  ///< With `in_row` laid out like `tags`.
};

/// A wide probe is summed from the state between passes, so many terms to a part, and needs no sites.
inline constexpr int terms_in_part = 32;

Packing pack_scheme(const Scheme& scheme, const Layout& layout);

}  // namespace fieldfare::fdtd
