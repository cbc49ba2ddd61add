#include "fieldfare/kernels/sparse/build.hpp"

#include <bit>

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/device/reduce.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/kernels/require.hpp"
#include "fieldfare/kernels/sparse/build_kernels.hpp"

namespace fieldfare::kernels::sparse {
namespace {

bool has_blocks(Stream& stream, const CsrShape& shape, Span<const Index> starts, Span<const int> columns) {
  if (shape.block.size() > 1) return shape.block.rows % 3 == 0 && shape.block.columns % 3 == 0;
  if (shape.rows() % 3 != 0 || shape.columns() % 3 != 0 || columns.size() % 9 != 0) return false;
  return max_each(stream, shape.rows() / 3, BreaksBlocks{starts.data(), columns.data()}) == 0;
}

/// A small matrix gets more lanes to a row, or most of the card would idle while a few warps walk its rows.
SliceRule rule_for(Processor processor, Index entries, int side) {
  if (processor == Processor::cpu) return {};
  constexpr Index lanes_of_a_card = Index{1} << 18;
  const Index steps = std::clamp<Index>(entries / lanes_of_a_card, side == 1 ? 4 : 2, 32);
  return {.width = warp_size, .padded = false, .steps = static_cast<int>(std::bit_ceil<std::uint64_t>(steps))};
}

/// Fills in a pattern whose rows, side and rule are set, and holds what the values need to follow it.
class PatternBuilder {
 public:
  PatternBuilder(Stream& stream, const Source& source, SlicedPattern& pattern)
      : stream_(stream), source_(source), pattern_(pattern), window_starts_(stream, pattern.windows() + 1, unset) {
    deal_rows();
    write_columns();
  }

  [[nodiscard]] Index lanes() const { return pattern_.slices.size() * pattern_.rule.width; }
  [[nodiscard]] LaneWalk walk() const {
    return {source_,
            pattern_.rule,
            pattern_.sorted_rows.data(),
            pattern_.slices.data(),
            pieces_.data(),
            std::countr_zero<unsigned>(pattern_.rule.width)};
  }

 private:
  void deal_rows() {
    const Index windows = pattern_.windows();
    pattern_.sorted_rows = {stream_, pattern_.rows, unset};
    pattern_.window_slices = {stream_, windows + 1, unset};
    Buffer<int> has_pieces(stream_, 1);
    const Dealer dealer{source_, pattern_.rule, pattern_.rows, pattern_.sorted_rows.data()};
    for_each(stream_, windows,
             MeasureWindow{dealer, pattern_.window_slices.data(), window_starts_.data(), has_pieces.data()});
    const Index slices = scan_to_total(stream_, pattern_.window_slices.view());
    const Index size = scan_to_total(stream_, window_starts_.view());
    require(size <= std::numeric_limits<int>::max(), "A sparse matrix of {} entries is too large for MCTO.",
            size * pattern_.rule.width);
    pattern_.has_pieces = fetch(stream_, has_pieces.data()) != 0;

    pattern_.slices = {stream_, slices, unset};
    pattern_.pages = {stream_, windows * window_pages, unset};
    pattern_.codes = {stream_, size * pattern_.rule.width + codes_read_together, unset};
    pieces_ = {stream_, slices, unset};
    for_each(stream_, windows,
             WriteSlices{dealer, pattern_.window_slices.data(), window_starts_.data(), pattern_.slices.data(),
                         pieces_.data(), pattern_.pages.data()});
  }

  void write_columns() {
    Buffer<Index> far_starts(stream_, pattern_.windows() + 1);
    for_each(
        stream_, lanes(),
        WriteCodes{walk(), pattern_.pages.data(), pattern_.codes.data(), window_starts_.data(), far_starts.data()});
    const Index far_size = scan_to_total(stream_, far_starts.view());
    if (far_size == 0) return;
    pattern_.high_halves = {stream_, far_size * pattern_.rule.width, unset};
    for_each(stream_, pattern_.slices.size(),
             MarkFarSlice{pattern_.slices.data(), window_starts_.data(), far_starts.data()});
    for_each(stream_, lanes(), WriteFarColumns{walk(), pattern_.codes.data(), pattern_.high_halves.data()});
  }

  Stream& stream_;
  Source source_;
  SlicedPattern& pattern_;
  Buffer<Index> window_starts_;  ///< In multiples of the width.
  Buffer<int> pieces_;           ///< For each slice, the pieces of its row that come before it.
};

}  // namespace

template <class T, class From>
SlicedMatrix<T> build_slices(Stream& stream, Processor processor, CsrView<const From> matrix, double scale,
                             Buffer<int> columns) {
  const BlockShape block = matrix.shape.block;
  const int side = !is_complex<T> && has_blocks(stream, matrix.shape, matrix.starts, matrix.columns) ? 3 : 1;
  const int area = side * side;
  SlicedMatrix<T> sliced{{.rows = matrix.shape.rows() / side,
                          .side = side,
                          .rule = rule_for(processor, matrix.values.size() / area, side)}};
  const Source source{
      matrix.starts.data(), matrix.columns.data(), block, side, {block.rows / side, block.columns / side}};
  const PatternBuilder builder(stream, source, sliced.pattern);
  columns = {};
  sliced.values = {stream, (sliced.pattern.codes.size() - codes_read_together) * area, unset};
  with_side<T>(side, [&, walk = builder.walk(), lanes = builder.lanes()]<int kSide> {
    for_each(stream, lanes, WriteValues<T, From, kSide>{walk, matrix.values.data(), scale, sliced.values.data()});
  });
  return sliced;
}

template SlicedMatrix<float> build_slices(Stream&, Processor, CsrView<const float>, double, Buffer<int>);
template SlicedMatrix<double> build_slices(Stream&, Processor, CsrView<const double>, double, Buffer<int>);
template SlicedMatrix<InKernel<Complex>> build_slices(Stream&, Processor, CsrView<const InKernel<Complex>>, double,
                                                      Buffer<int>);
template SlicedMatrix<float> build_slices(Stream&, Processor, CsrView<const double>, double, Buffer<int>);

}  // namespace fieldfare::kernels::sparse
