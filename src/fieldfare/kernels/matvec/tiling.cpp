#include "fieldfare/kernels/matvec/tiling.hpp"

#include <algorithm>
#include <bit>

#include "fieldfare/base/pack.hpp"
#include "fieldfare/device/intrinsics.hpp"

namespace fieldfare::kernels::products {
namespace {

constexpr int thread_bits = std::countr_zero(unsigned{Tiling::threads});
/// Shorter pieces of a line waste the memory's bursts. That matters less for a matrix that may lie in L2.
constexpr int least_lane_bits = 4, least_cached_lane_bits = 1;
constexpr Index cached_bytes = Index{16} << 20;
/// A sum is split among blocks only if a thread would take more steps than this, since a second kernel must join it.
constexpr Index short_steps = 8;
constexpr int fill = 3, pair_fill = 2, enough_quarters = 3;
constexpr int most_dot_bytes = 32 << 10;

int bits_for(Index count) { return std::bit_width(static_cast<std::uint64_t>(std::max<Index>(count, 1) - 1)); }

class Tiler {
 public:
  Tiler(const Lines& matrix, int number_bytes, int multiprocessors)
      : matrix_(matrix), number_bytes_(number_bytes), multiprocessors_(multiprocessors) {
    set_lanes(std::min(bits_for(divide_up(matrix.length * number_bytes, Index{pack_bytes})), thread_bits));
  }

  /// Narrower strips give more blocks with no partial sums.
  Tiling for_combining() {
    const bool cached = matrix_.length * matrix_.lines * number_bytes_ <= cached_bytes;
    const auto has_more_groups = [&] { return step_lines() < matrix_.lines; };
    while (is_sparse() && has_more_groups() &&
           tiling_.lane_bits > (cached ? least_cached_lane_bits : least_lane_bits)) {
      set_lanes(tiling_.lane_bits - 1);
    }
    if (is_sparse() && matrix_.lines > short_steps * step_lines()) cut_lines(divide_up(matrix_.lines, parts(fill)));
    return tiling_;
  }

  Tiling for_dotting() {
    cut_lines(step_lines());
    cut_length(matrix_.length);
    if (is_sparse() && matrix_.length > short_steps * step_length()) cut_length(divide_up(matrix_.length, parts(fill)));
    return tiling_;
  }

  /// Large tiles make few partial sums. Half of those of a symmetric matrix are empty, and others partly so.
  Tiling for_both(bool symmetric) {
    Index lines = divide_up(matrix_.lines, parts(symmetric ? 4 * pair_fill : pair_fill));
    const int warps = tiling_.lanes() / warp_size;
    if (warps > 1) lines = std::min<Index>(lines, most_dot_bytes / (warps * number_bytes_));
    cut_lines(lines);
    return tiling_;
  }

 private:
  [[nodiscard]] Index step_length() const { return Index{pack_bytes / number_bytes_} << tiling_.lane_bits; }
  [[nodiscard]] Index step_lines() const { return Index{Tiling::depth} << tiling_.group_bits; }
  [[nodiscard]] bool is_sparse() const {
    return 4 * tiling_.blocks(matrix_) < Index{enough_quarters} * multiprocessors_;
  }
  /// Into how many parts to cut each tile, for that many blocks on each multiprocessor.
  [[nodiscard]] Index parts(int blocks) const {
    return std::max<Index>(Index{blocks} * multiprocessors_ / tiling_.blocks(matrix_), 1);
  }

  void set_lanes(int bits) {
    tiling_.lane_bits = bits;
    tiling_.group_bits = std::min(thread_bits - bits, bits_for(divide_up<Index>(matrix_.lines, Tiling::depth)));
    cut_length(step_length());
    cut_lines(matrix_.lines);
  }
  void cut_length(Index least) {
    tiling_.tile_length = divide_up(least, step_length()) * step_length();
    tiling_.strips = static_cast<int>(divide_up(matrix_.length, tiling_.tile_length));
  }
  void cut_lines(Index least) {
    tiling_.tile_lines = divide_up(least, step_lines()) * step_lines();
    tiling_.ranges = static_cast<int>(divide_up(matrix_.lines, tiling_.tile_lines));
  }

  Lines matrix_;
  int number_bytes_;
  int multiprocessors_;
  Tiling tiling_;
};

}  // namespace

Tiling choose_tiling(const Lines& matrix, Sweep sweep, int number_bytes, int multiprocessors) {
  Tiler tiler(matrix, number_bytes, multiprocessors);
  if (sweep == Sweep::combine) return tiler.for_combining();
  return sweep == Sweep::dot ? tiler.for_dotting() : tiler.for_both(sweep == Sweep::symmetric);
}

}  // namespace fieldfare::kernels::products
