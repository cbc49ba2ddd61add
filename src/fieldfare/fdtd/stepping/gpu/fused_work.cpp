#include "fieldfare/fdtd/stepping/gpu/fused_work.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <queue>
#include <utility>

namespace fieldfare::fdtd {
namespace {

/// What things add to the time of a plain turn, fitted to the clocks of single tiles on an H100. A poor fit costs only
/// balance.
namespace cost {
constexpr double layers[] = {0, 0.45, 0.33, 0.87};  ///< None, x, y, both.
constexpr double z_layer = 0.5, medium = 0.2, drive = 0.5, pole = 0.8, row = 0.5;
constexpr double unheld = 1.7, in_layers = 1.5;  ///< Factors on the last four.
constexpr double mixed_turn = 2, general_plane = 5;
constexpr double of_rows = 0.4;  ///< The share of a turn that goes with the number of rows.
constexpr double start = 3;
/// The fit misses by about a tenth, so a tile takes only this share of the time that is left, unless that is short.
constexpr double share_of_rest = 0.8, short_rest = 70;
}  // namespace cost

/// Enough for the edge of a plane wave's box, where a tile meets two of its faces.
constexpr int most_drive_packs = 1280;

/// The planes by which a cut may move down to a cheaper place.
constexpr int leeway = 24;

/// What some packs hold, all taken together.
struct Content {
  Tag tags = 0;
  int circuit_rows = 0;
  int drive_packs = 0;  ///< Of the fullest plane.

  /// More packs of the same plane, or else another plane.
  void add(const Content& more, bool same_plane) {
    tags |= more.tags;
    circuit_rows = std::max(circuit_rows, more.circuit_rows);
    drive_packs = same_plane ? drive_packs + more.drive_packs : std::max(drive_packs, more.drive_packs);
  }
};

/// A tile of the x-y plane through all of z.
class Column {
 public:
  Column(const Tile& tile, const Layout& layout, const Packing& packing, const FusedShape& shape)
      : tile_(tile),
        layout_(layout),
        shape_(shape),
        sides_((tile.along[0].in_layers(layout.layers[0]) > 0 ? needs::x : 0) |
               (tile.along[1].in_layers(layout.layers[1]) > 0 ? needs::y : 0)) {
    survey(packing);
    const double size = 1 - cost::of_rows + cost::of_rows * tile.along[1].size() / shape.rows();
    for (int z = 0; z < layout.nodes[2] + shape.depth; ++z) times_.push_back(times_.back() + size * turn_time(z));
  }

  /// In turns of a full, plain tile.
  [[nodiscard]] double time(int first, int end) const {
    return times_[end + shape_.depth] - times_[std::max(first - shape_.depth, 0)] + cost::start;
  }

  [[nodiscard]] bool has_general_planes(int first, int end) const {
    return (needs::of_tags(content_of(first, end).tags & ~has_drive) & needs::anything) == needs::anything;
  }

  /// What a cut below this plane adds, since both tiles step the planes around it.
  [[nodiscard]] double cut_time(int z) const {
    return times_[z + shape_.depth] - times_[std::max(z - shape_.depth, 0)];
  }

  /// Adds the tile that owns these planes.
  void add_tile(int first, int end, const GpuLimits& limits, FusedWork& work) const {
    Tile tile = tile_;
    const Stretch& span = tile.along[2] = with_halo(first, end, shape_.depth, layout_.nodes[2]);
    const Content content = content_of(span.first, span.end);
    tile.room.circuit_rows = content.circuit_rows;
    tile.room.drive_packs = content.circuit_rows == 0 && (content.tags & has_drive) != 0 ? most_drive_packs : 0;
    const auto too_large = [&] { return shared_bytes_of(tile, layout_, shape_) > limits.shared_bytes; };
    while (tile.room.circuit_rows > 0 && too_large()) --tile.room.circuit_rows;
    while (tile.room.drive_packs > 0 && too_large()) tile.room.drive_packs -= most_drive_packs / 8;
    if (content.circuit_rows > 0) {
      tile.room.scratch = static_cast<int>(std::exchange(work.scratch_planes, work.scratch_planes + shape_.records()));
    }
    tile.first_turn = static_cast<int>(work.turns.size());
    for (int z = span.first; z < span.first + tile.turns(shape_.depth); ++z) {
      work.turns.push_back(turn(span.first, z, tile.room, ~Tag{0}));
      work.silent_turns.push_back(turn(span.first, z, tile.room, ~has_drive));
    }
    work.shared_bytes = std::max(work.shared_bytes, shared_bytes_of(tile, layout_, shape_));
    work.tiles.push_back(tile);
  }

 private:
  void survey(const Packing& packing) {
    planes_.resize(layout_.nodes[2] + shape_.depth);
    std::uint32_t last_row = std::numeric_limits<std::uint32_t>::max();
    Content of_row;
    for (int z = 0; z < layout_.nodes[2]; ++z) {
      for (int y = tile_.along[1].first; y < tile_.along[1].end; ++y) {
        const std::uint32_t row = packing.first_tag[Index{z} * layout_.nodes[1] + y];
        if (std::exchange(last_row, row) != row) {
          of_row = {};
          for (int pack = tile_.along[0].first; pack < tile_.along[0].end; ++pack) {
            const Tag tag = packing.tags[row + pack];
            of_row.add({tag, (tag & has_circuit) != 0 ? packing.recursions[tag >> tag_flag_bits].rows() : 0,
                        held_drive_packs(tag)},
                       true);
          }
        }
        planes_[z].add(of_row, true);
      }
    }
  }

  [[nodiscard]] Content content_of(int first, int end) const {
    Content content;
    for (int z = first; z < end; ++z) content.add(planes_[z], false);
    return content;
  }

  /// The turn in which z is the newest plane, in a tile that loads from `first` on.
  [[nodiscard]] Turn turn(int first, int z, const Room& room, Tag mask) const {
    const int oldest = std::max(z - shape_.depth, first);
    const Content content = content_of(oldest, z + 1);
    unsigned bits = needs::of_tags(content.tags & mask);
    // In plain turns, only the warps that lie in a layer along y pay for it.
    if (bits != 0 || (sides_ & needs::x) != 0) bits |= sides_;
    if (content.circuit_rows > 1) bits |= needs::second_row;
    const bool unheld_circuits =
        content.circuit_rows > std::min(room.circuit_rows, 2) || (content.circuit_rows > 0 && !is_common(content.tags));
    if (unheld_circuits || ((content.tags & mask & has_drive) != 0 && content.drive_packs > room.drive_packs))
      bits |= needs::unheld;
    if ((planes_[z].tags & mask & (has_drive | has_circuit)) != 0 || !is_common(planes_[z].tags)) bits |= Turn::fetches;
    for (int plane = oldest; plane <= z; ++plane) {
      if (layout_.layers[2].contains(plane)) bits |= needs::z | 1U << (Turn::first_age_bit + z - plane);
    }
    return {bits};
  }

  /// Whether no whole turn covers those needs.
  static bool is_general(unsigned wanted) {
    return (wanted & needs::anything) == needs::anything ||
           std::popcount(wanted & (needs::z | needs::medium | needs::drive)) > 1;
  }

  [[nodiscard]] double turn_time(int z) const {
    const unsigned wanted = turn(0, z, {2, most_drive_packs}, ~Tag{0}).needs();
    const double plain = 1 + cost::layers[sides_] + ((wanted & needs::z) != 0 ? cost::z_layer : 0);
    if (is_general(wanted)) {
      const unsigned newest = needs::of_tags(planes_[z].tags) | (layout_.layers[2].contains(z) ? needs::z : 0);
      return plain + cost::mixed_turn + (is_general(newest) ? cost::general_plane : 0);
    }
    const int rows = content_of(std::max(z - shape_.depth, 0), z + 1).circuit_rows;
    double extra = (wanted & needs::medium) != 0 ? cost::medium : 0;
    if ((wanted & needs::drive) != 0) extra = cost::drive;
    if (rows > 0) extra = cost::pole + cost::row * (rows - 1);
    if ((wanted & needs::unheld) != 0) extra *= cost::unheld;
    return plain + extra * (sides_ != 0 ? cost::in_layers : 1);
  }

  Tile tile_;
  const Layout& layout_;
  FusedShape shape_;
  unsigned sides_;
  std::vector<Content> planes_;
  std::vector<double> times_{0};  ///< To reach each turn.
};

struct Cut {
  const Column* column;
  int first, end;
};

/// The best plane in a range for a cut: late, but not where halos are dear.
template <class CutTime>
int choose_cut(int earliest, int latest, CutTime cut_time) {
  constexpr double worth_of_plane = 0.25;
  int best = latest;
  for (int z = latest - 1; z >= earliest; --z) {
    if (cut_time(z) + worth_of_plane * (best - z) < cut_time(best)) best = z;
  }
  return best;
}

/// The planes at which storeys end: as few as the tiles' height allows, and about evenly spaced.
std::vector<int> choose_ceilings(const std::vector<Column>& columns, int planes, const FusedShape& shape) {
  const int storeys = divide_up(planes, shape.most_planes - leeway);
  const auto mean_cut_time = [&](int z) {
    double sum = 0;
    for (const Column& column : columns) sum += column.cut_time(z);
    return sum / static_cast<double>(columns.size());
  };
  std::vector<int> ceilings;
  for (int storey = 1; storey < storeys; ++storey) {
    const int even = static_cast<int>(Index{planes} * storey / storeys);
    ceilings.push_back(choose_cut(std::max(even - leeway, 1), even, mean_cut_time));
  }
  ceilings.push_back(planes);
  return ceilings;
}

/// All columns go through one storey of planes before the next, so that neighbours run side by side and find their
/// halos in L2. But those whose time is hardest to foresee go first, so that others can make up for them.
std::vector<Cut> in_storeys(const std::vector<Column>& columns, const std::vector<int>& ceilings) {
  std::vector<Cut> storeys;
  for (std::size_t i = 0; i < ceilings.size(); ++i) {
    for (const Column& column : columns) storeys.push_back({&column, i == 0 ? 0 : ceilings[i - 1], ceilings[i]});
  }
  std::ranges::stable_partition(storeys,
                                [](const Cut& cut) { return cut.column->has_general_planes(cut.first, cut.end); });
  return storeys;
}

/// Hands each multiprocessor, as it falls free, a part of the next column that it can finish by the deadline. The
/// card starts blocks in just that way. Empty if work is left over.
std::vector<Cut> cut_by(double deadline, const std::vector<Cut>& storeys, int multiprocessors) {
  std::priority_queue<double, std::vector<double>, std::greater<>> free_at({}, std::vector<double>(multiprocessors));
  std::vector<Cut> cuts;
  for (const Cut& storey : storeys) {
    const Column& column = *storey.column;
    for (int first = storey.first; first < storey.end; first = cuts.back().end) {
      const double start = free_at.top(), rest = deadline - start;
      const double allowed = std::min(rest, std::max(cost::share_of_rest * rest, cost::short_rest));
      int end = storey.end;
      while (end > first && column.time(first, end) > allowed) --end;
      if (end == first) return {};
      if (end < storey.end)
        end = choose_cut(std::max(end - leeway, (first + end + 1) / 2), end, [&](int z) { return column.cut_time(z); });
      free_at.pop();
      free_at.push(start + column.time(first, end));
      cuts.push_back({&column, first, end});
    }
  }
  return cuts;
}

}  // namespace

FusedWork share_out(const std::vector<Tile>& columns, const Layout& layout, const Packing& packing,
                    const FusedShape& shape, const GpuLimits& limits) {
  const int planes = layout.nodes[2];
  std::vector<Column> surveyed;
  double deadline = 0;
  for (const Tile& tile : columns)
    deadline += surveyed.emplace_back(tile, layout, packing, shape).time(0, planes) / limits.multiprocessors;
  const std::vector<Cut> storeys = in_storeys(surveyed, choose_ceilings(surveyed, planes, shape));
  std::vector<Cut> cuts;
  for (; cuts.empty(); deadline *= 1.01) cuts = cut_by(deadline, storeys, limits.multiprocessors);
  FusedWork work;
  for (const auto& [column, first, end] : cuts) column->add_tile(first, end, limits, work);
  return work;
}

}  // namespace fieldfare::fdtd
