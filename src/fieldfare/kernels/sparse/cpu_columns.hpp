#pragma once

#include "fieldfare/device/instruction_set.hpp"
#include "fieldfare/kernels/sparse/layout.hpp"

namespace fieldfare::kernels::sparse {

/// Turns the codes of one window's slices into columns. A product is limited by its number of loads, so with AVX2 the
/// pages are looked up in registers, 32 codes at a time.
class ColumnDecoder {
 public:
  ColumnDecoder(const PatternView& pattern, Index window, InstructionSet set);

  /// Valid until the next call.
  const unsigned* decode(const Slice& slice);

 private:
  void look_up_with_avx2(const std::uint16_t* codes, int count);

  const PatternView& pattern_;
  const unsigned* pages_;
  InstructionSet set_;
  /// For each page: what it adds to the second byte of a code, and the third and fourth bytes of its columns.
  alignas(cache_line) std::uint8_t page_bytes_[3][window_pages];
  alignas(cache_line) unsigned columns_[piece_steps * cpu_lanes];
};

}  // namespace fieldfare::kernels::sparse
