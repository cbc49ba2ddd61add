#include "fieldfare/fdtd/stepping/packing.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <string>
#include <unordered_map>

#include "fieldfare/base/error.hpp"

namespace fieldfare::fdtd {
namespace {

/// The media of a pack's lanes. A string, because the library hashes those.
using LaneMedia = std::u32string;

Tag medium_flags(const Medium& medium) {
  Tag flags = 0;
  for (int component = 0; component < component_count; ++component) {
    if (medium[component] != Response{}) flags |= is_electric(component) ? has_electric_medium : has_magnetic_medium;
  }
  return flags;
}

/// Lanes past the end of the row repeat its last medium; their fields stay zero whatever it is.
LaneMedia lane_media(const std::vector<Run>& row, int pack, int width) {
  LaneMedia media(width, 0);
  auto run = std::ranges::upper_bound(row, pack * width, {}, &Run::end);
  for (int lane = 0; lane < width; ++lane) {
    while (run->end <= pack * width + lane && run + 1 != row.end()) ++run;
    media[lane] = run->medium;
  }
  return media;
}

class Packer {
 public:
  Packer(const Scheme& scheme, int width) : scheme_(scheme), width_(width), packs_(divide_up(scheme.nodes(0), width)) {
    for (const Medium& medium : scheme.media.media) flags_.push_back(medium_flags(medium));
    packing_.entry_media.resize(width);
    packing_.sites.resize(1);
  }

  Packing pack() && {
    place_sites();
    tag_rows();
    tag_sites();
    return std::move(packing_);
  }

 private:
  struct SiteDraft {
    std::map<std::pair<int, int>, std::vector<double>> amplitudes;  ///< By component and waveform.
    std::array<int, component_count> slot{-1, -1, -1, -1, -1, -1};
    Tag tag = 0;
  };

  SiteDraft& site_of(const Edge& edge) {
    for (int axis = 0; axis < 3; ++axis) FF_ASSERT(edge.node[axis] >= 0 && edge.node[axis] < scheme_.nodes(axis));
    return drafts_[{Index{edge.node[2]} * scheme_.nodes(1) + edge.node[1], edge.node[0] / width_}];
  }

  /// Sites take the first entries, so that one number finds both a site and its media.
  void place_sites() {
    for (const Drive& drive : scheme_.drives) {
      auto& lanes = site_of(drive.edge).amplitudes[{drive.edge.component, drive.waveform}];
      lanes.resize(width_);
      lanes[drive.edge.node[0] % width_] += drive.amplitude;
      packing_.waveform_count = std::max(packing_.waveform_count, drive.waveform + 1);
    }
    int slots = 0;
    for (const Probe& probe : scheme_.probes) {
      for (const Term& term : probe.terms) {
        int& slot = site_of(term.edge).slot[term.edge.component];
        if (slot < 0) slot = slots++;
        packing_.term_places.push_back(slot * width_ + term.edge.node[0] % width_);
      }
    }
    packing_.record_size = slots * width_;
    for (auto& [place, draft] : drafts_) {
      const auto& row = scheme_.media.rows[scheme_.media.row_of[place.first]];
      draft.tag = add_entry(lane_media(row, place.second, width_)) | has_site;
      add_site(draft);
      const int rows = scheme_.nodes(1);
      packing_.site_places.push_back(
          {place.second, static_cast<int>(place.first % rows), static_cast<int>(place.first / rows)});
    }
  }

  void add_site(const SiteDraft& draft) {
    Site& site = packing_.sites.emplace_back();
    std::ranges::copy(draft.slot, site.slot);
    auto drive = draft.amplitudes.begin();
    for (int component = 0; component <= component_count; ++component) {
      site.first_drive[component] = static_cast<int>(packing_.drive_waveforms.size());
      for (; drive != draft.amplitudes.end() && drive->first.first == component; ++drive) {
        packing_.drive_waveforms.push_back(drive->first.second);
        packing_.drive_amplitudes.insert(packing_.drive_amplitudes.end(), drive->second.begin(), drive->second.end());
      }
    }
  }

  [[nodiscard]] Tag flags_of(const LaneMedia& media) const {
    Tag flags = 0;
    for (const auto medium : media) flags |= flags_[medium];
    return flags;
  }

  Tag add_entry(const LaneMedia& media) {
    const std::size_t entry = packing_.entry_media.size() / width_;
    FF_ASSERT(entry <= std::numeric_limits<Tag>::max() >> tag_flag_bits);
    packing_.entry_media.insert(packing_.entry_media.end(), media.begin(), media.end());
    return static_cast<Tag>(entry << tag_flag_bits) | flags_of(media);
  }

  Tag shared_tag(const LaneMedia& media) {
    if (flags_of(media) == 0) return 0;
    const auto [found, is_new] = shared_tags_.try_emplace(media, 0);
    if (is_new) found->second = add_entry(media);
    return found->second;
  }

  void tag_row(const std::vector<Run>& row) {
    auto run = row.begin();
    for (int pack = 0; pack < packs_;) {
      while (run->end <= pack * width_) ++run;
      const int alike = std::max(1, run->end / width_ - pack);
      packing_.tags.insert(packing_.tags.end(), alike, shared_tag(lane_media(row, pack, width_)));
      pack += alike;
    }
  }

  void tag_rows() {
    for (const auto& row : scheme_.media.rows) tag_row(row);
    packing_.first_tag.reserve(scheme_.media.row_of.size());
    for (const std::uint32_t row : scheme_.media.row_of) packing_.first_tag.push_back(row * packs_);
  }

  /// A row with a site gets tags of its own.
  void tag_sites() {
    auto& tags = packing_.tags;
    const std::size_t shared = tags.size();
    for (const auto& [place, draft] : drafts_) {
      std::uint32_t& first = packing_.first_tag[place.first];
      if (first < shared) {
        tags.resize(tags.size() + packs_);
        std::copy_n(tags.begin() + first, packs_, tags.end() - packs_);
        first = static_cast<std::uint32_t>(tags.size() - packs_);
      }
      tags[first + place.second] = draft.tag;
    }
    FF_ASSERT(tags.size() <= std::numeric_limits<std::uint32_t>::max());
  }

  const Scheme& scheme_;
  int width_;
  int packs_;
  std::vector<Tag> flags_;                             ///< By medium.
  std::map<std::pair<Index, int>, SiteDraft> drafts_;  ///< By row and pack.
  std::unordered_map<LaneMedia, Tag> shared_tags_;
  Packing packing_;
};

}  // namespace

Packing pack_scheme(const Scheme& scheme, int width) { return Packer(scheme, width).pack(); }

}  // namespace fieldfare::fdtd
