#include "fieldfare/fdtd/stepping/packing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <string>
#include <unordered_map>
#include <utility>

#include "fieldfare/base/error.hpp"
#include "fieldfare/fdtd/stepping/recorded_views.hpp"

namespace fieldfare::fdtd {
namespace {

/// The media of a pack's lanes. A string, because the library hashes those.
using LaneMedia = std::u32string;

Tag medium_flags(const Medium& medium, const PackRecursions& counts) {
  Tag flags = counts.rows() > 0 ? has_circuit : 0;
  for (int component = 0; component < component_count; ++component) {
    if (medium[component] != Response{}) flags |= medium_flag(is_electric(component));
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

/// Long, so that the work between batches is negligible, but bounded by the memory that records and waveforms take.
int choose_batch_steps(int numbers_in_step) {
  constexpr int unit = 12, budget = 1 << 22;
  return std::clamp(budget / unit / std::max(numbers_in_step, 1) * unit, unit, most_batch_steps);
}

/// A drive or a probe's term, by the pack that it lies in.
struct Visit {
  Index key;  ///< Rises with the row, the pack and the component.
  int lane;
  int drive;  ///< Or -1.
  int term;   ///< Or -1.

  [[nodiscard]] Index pack() const { return key / component_count; }
  [[nodiscard]] int component() const { return static_cast<int>(key % component_count); }
};

class Packer {
 public:
  Packer(const Scheme& scheme, const Layout& layout) : scheme_(scheme), width_(layout.width), packs_(layout.packs) {
    for (const Medium& medium : scheme.media.media) {
      counts_.push_back(count_recursions(medium, scheme.media));
      flags_.push_back(medium_flags(medium, counts_.back()));
    }
    packing_.states = place_circuits(scheme, width_, layout.fields.state_group);
  }

  Packing pack() && {
    add_common_entries();
    place_sites();
    place_waveforms();
    tag_rows();
    tag_sites();
    return std::move(packing_);
  }

 private:
  [[nodiscard]] bool has_circuits() const { return packing_.states.total > 0; }

  /// Calls visit(media, packs) for each stretch of equal packs in a row.
  template <class Visitor>
  void for_each_stretch(const std::vector<Run>& row, Visitor visit) const {
    auto run = row.begin();
    for (int pack = 0; pack < packs_;) {
      while (run->end <= pack * width_) ++run;
      const int alike = std::max(1, run->end / width_ - pack);
      visit(lane_media(row, pack, width_), alike);
      pack += alike;
    }
  }

  /// Only stretches of several packs are counted, since a varying medium has too many others to keep.
  std::vector<std::pair<LaneMedia, Index>> media_by_use() const {
    std::vector<Index> uses(scheme_.media.rows.size());
    for (const std::uint32_t row : scheme_.media.row_of) ++uses[row];
    std::map<LaneMedia, Index> packs;
    for (std::size_t row = 0; row < uses.size(); ++row) {
      for_each_stretch(scheme_.media.rows[row], [&](const LaneMedia& media, int alike) {
        if (alike * uses[row] > 2 && flags_of(media) != 0) packs[media] += alike * uses[row];
      });
    }
    std::vector<std::pair<LaneMedia, Index>> ranked(packs.begin(), packs.end());
    std::ranges::stable_sort(ranked, std::greater{}, &std::pair<LaneMedia, Index>::second);
    return ranked;
  }

  /// Entry 0 is vacuum.
  void add_common_entries() {
    const auto pad_to = [&](int entries) {
      packing_.entry_media.resize(Index{entries} * width_, no_medium);
      packing_.recursions.resize(has_circuits() ? entries : 0);
      packing_.sites.resize(entries);
    };
    pad_to(1);
    for (const auto& [media, packs] : media_by_use()) {
      if (std::ssize(shared_tags_) == common_entries - 1) break;
      if (packing_.circuit_rows + counts_of(media).rows() <= common_rows) shared_tag(media);
    }
    pad_to(common_entries);
    if (has_circuits()) packing_.circuit_rows = common_rows;
  }

  std::vector<Visit> sorted_visits() {
    std::vector<Visit> visits;
    const auto add = [&](const Edge& edge, int drive, int term) {
      for (int axis = 0; axis < 3; ++axis) FF_ASSERT(edge.node[axis] >= 0 && edge.node[axis] < scheme_.nodes(axis));
      const Index pack = (Index{edge.node[2]} * scheme_.nodes(1) + edge.node[1]) * packs_ + edge.node[0] / width_;
      visits.push_back({pack * component_count + edge.component, edge.node[0] % width_, drive, term});
    };
    for (int drive = 0; drive < std::ssize(scheme_.drives); ++drive) add(scheme_.drives[drive].edge, drive, -1);
    int terms = 0;
    for (const Probe& probe : scheme_.probes) {
      if (probe.wide) continue;
      for (const Term& term : probe.terms) add(term.edge, -1, terms++);
    }
    for (const View& view : scheme_.views) {
      packing_.first_view_terms.push_back(terms);
      if (!is_recorded(view, scheme_)) continue;
      const ViewTerms list = list_terms(view, scheme_.turns);
      for (const Term& term : list.terms) add(term.edge, -1, terms++);
    }
    packing_.term_places.resize(terms);
    std::ranges::stable_sort(visits, {}, &Visit::key);
    return visits;
  }

  /// Sites take the next entries, so that one number finds both a site and its media.
  void place_sites() {
    const std::vector<Visit> visits = sorted_visits();
    for (auto first = visits.begin(); first != visits.end();) {
      const auto end =
          std::find_if(first, visits.end(), [&](const Visit& visit) { return visit.pack() != first->pack(); });
      add_site({first, end});
      first = end;
    }
    packing_.first_part = packing_.record_size;
    for (const Probe& probe : scheme_.probes) {
      if (probe.wide) packing_.record_size += divide_up<int>(probe.terms.size(), terms_in_part);
    }
    packing_.record_size = divide_up(packing_.record_size, width_) * width_;
  }

  void add_site(std::span<const Visit> visits) {
    Site site{.slot = {-1, -1, -1, -1, -1, -1}};
    site.first_drive[0] = static_cast<int>(drive_order_.size());
    Tag flags = 0;
    for (const Visit& visit : visits) {
      if (visit.drive >= 0) {
        drive_order_.push_back(visit.drive);
        ++site.first_drive[visit.component() + 1];
        flags |= drive_flag(is_electric(visit.component()));
        continue;
      }
      int& slot = site.slot[visit.component()];
      if (slot < 0) slot = std::exchange(packing_.record_size, packing_.record_size + width_) / width_;
      packing_.term_places[visit.term] = slot * width_ + visit.lane;
      flags |= has_record;
    }
    std::partial_sum(site.first_drive, std::end(site.first_drive), site.first_drive);
    packing_.sites.push_back(site);
    const Index row = visits[0].pack() / packs_;
    const auto pack = static_cast<int>(visits[0].pack() % packs_);
    const Tag tag = add_entry(lane_media(scheme_.media.rows[scheme_.media.row_of[row]], pack, width_)) | flags;
    packing_.site_places.push_back(
        {pack, static_cast<int>(row % scheme_.nodes(1)), static_cast<int>(row / scheme_.nodes(1)), tag});
  }

  void place_waveforms() {
    std::vector<WaveformWindow>& windows = packing_.waveforms;
    for (const Drive& drive : scheme_.drives) {
      FF_ASSERT(drive.delay >= 0 && drive.delay < 1e8);
      if (drive.waveform >= std::ssize(windows)) windows.resize(drive.waveform + 1);
      windows[drive.waveform].history = std::max(windows[drive.waveform].history, static_cast<int>(drive.delay) + 1);
    }
    packing_.batch_steps = choose_batch_steps(std::max<int>(packing_.record_size, windows.size()));
    for (WaveformWindow& window : windows) {
      window.history = std::max(window.history, 1);
      window.first = packing_.waveform_values;
      packing_.waveform_values += window.history + packing_.batch_steps;
    }
    packing_.waveform_values += 4;  // A GPU reads whole blocks of steps.
    packing_.drives.reserve(drive_order_.size());
    for (const int number : drive_order_) {
      const Drive& drive = scheme_.drives[number];
      const auto [first, history] = windows[drive.waveform];
      const double earlier = drive.amplitude * (drive.delay - std::floor(drive.delay));
      packing_.drives.push_back({first + history - static_cast<int>(drive.delay), drive.edge.node[0] % width_,
                                 drive.amplitude - earlier, earlier});
    }
  }

  [[nodiscard]] Tag flags_of(const LaneMedia& media) const {
    Tag flags = 0;
    for (const auto medium : media) flags |= flags_[medium];
    return flags;
  }

  [[nodiscard]] PackRecursions counts_of(const LaneMedia& media) const {
    PackRecursions counts{};
    for (const auto medium : media) cover(counts, counts_[medium]);
    return counts;
  }

  Tag add_entry(const LaneMedia& media) {
    const std::size_t entry = packing_.entry_media.size() / width_;
    FF_ASSERT(entry < spare_tag_bit >> tag_flag_bits);
    packing_.entry_media.insert(packing_.entry_media.end(), media.begin(), media.end());
    const Tag flags = flags_of(media);
    if (has_circuits())
      packing_.recursions.push_back((flags & has_circuit) != 0 ? shared_recursions(media, entry) : PackRecursions{});
    return static_cast<Tag>(entry << tag_flag_bits) | flags;
  }

  PackRecursions shared_recursions(const LaneMedia& media, std::size_t entry) {
    auto [found, is_new] = shared_recursions_.try_emplace(media);
    if (!is_new) return found->second;
    found->second = counts_of(media);
    for (Recursions& field : found->second.fields) {
      field.first_row = packing_.circuit_rows;
      packing_.circuit_rows += field.rows();
    }
    packing_.circuit_entries.push_back(entry);
    return found->second;
  }

  Tag shared_tag(const LaneMedia& media) {
    if (flags_of(media) == 0) return 0;
    const auto [found, is_new] = shared_tags_.try_emplace(media, 0);
    if (is_new) found->second = add_entry(media);
    return found->second;
  }

  void tag_rows() {
    for (const auto& row : scheme_.media.rows) {
      for_each_stretch(row, [&](const LaneMedia& media, int alike) {
        packing_.tags.insert(packing_.tags.end(), alike, shared_tag(media));
      });
    }
    packing_.first_tag.reserve(scheme_.media.row_of.size());
    for (const std::uint32_t row : scheme_.media.row_of) packing_.first_tag.push_back(row * packs_);
  }

  /// A row with a site gets tags of its own.
  void tag_sites() {
    auto& tags = packing_.tags;
    const std::size_t shared = tags.size();
    const auto append_row = [&](std::vector<std::uint32_t>& rows, std::uint32_t first) {
      rows.resize(rows.size() + packs_);
      std::copy_n(rows.begin() + first, packs_, rows.end() - packs_);
    };
    for (const SitePlace& site : packing_.site_places) {
      std::uint32_t& first = packing_.first_tag[Index{site.z} * scheme_.nodes(1) + site.y];
      if (first < shared) {
        append_row(tags, first);
        if (has_circuits()) append_row(packing_.states.in_row, first);
        first = static_cast<std::uint32_t>(tags.size() - packs_);
      }
      tags[first + site.pack] = site.tag;
    }
    FF_ASSERT(tags.size() <= std::numeric_limits<std::uint32_t>::max());
  }

  const Scheme& scheme_;
  int width_;
  int packs_;
  std::vector<Tag> flags_;  ///< By medium, like `counts_`.
  std::vector<PackRecursions> counts_;
  std::vector<int> drive_order_;
  std::unordered_map<LaneMedia, PackRecursions> shared_recursions_;
  std::unordered_map<LaneMedia, Tag> shared_tags_;
  Packing packing_;
};

}  // namespace

Packing pack_scheme(const Scheme& scheme, const Layout& layout) { return Packer(scheme, layout).pack(); }

}  // namespace fieldfare::fdtd
