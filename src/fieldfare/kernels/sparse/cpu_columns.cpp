#include "fieldfare/kernels/sparse/cpu_columns.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace fieldfare::kernels::sparse {

ColumnDecoder::ColumnDecoder(const PatternView& pattern, Index window, InstructionSet set)
    : pattern_(pattern), pages_(pattern.pages + window * window_pages), set_(set) {
  const unsigned* pages = pages_;
  FF_SIMD for (unsigned slot = 0; slot < window_pages; ++slot) {
    const unsigned first_column = pages[slot] + (slot << page_bits);
    page_bytes_[0][slot] = static_cast<std::uint8_t>(pages[slot] >> 8);
    page_bytes_[1][slot] = static_cast<std::uint8_t>(first_column >> 16);
    page_bytes_[2][slot] = static_cast<std::uint8_t>(first_column >> 24);
  }
}

#ifdef __x86_64__
namespace {

struct ByteTable {
  __m256i low, high;

  [[gnu::target("avx2")]] explicit ByteTable(const std::uint8_t (&bytes)[32])
      : low(_mm256_broadcastsi128_si256(*reinterpret_cast<const __m128i*>(bytes))),
        high(_mm256_broadcastsi128_si256(*reinterpret_cast<const __m128i*>(bytes + 16))) {}

  /// The byte at each of 32 places.
  [[nodiscard, gnu::target("avx2")]] __m256i at(__m256i places) const {
    return _mm256_blendv_epi8(_mm256_shuffle_epi8(low, places), _mm256_shuffle_epi8(high, places),
                              _mm256_slli_epi16(places, 3));
  }
};

/// Sixteen codes, in the order that unpacking will undo.
[[gnu::target("avx2")]] inline __m256i load_codes(const std::uint16_t* from) {
  return _mm256_permute4x64_epi64(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)), _MM_SHUFFLE(3, 1, 2, 0));
}

[[gnu::target("avx2")]] inline void store_columns(unsigned* to, __m256i low_halves, __m256i high_halves) {
  _mm256_store_si256(reinterpret_cast<__m256i*>(to), _mm256_unpacklo_epi16(low_halves, high_halves));
  _mm256_store_si256(reinterpret_cast<__m256i*>(to + 8), _mm256_unpackhi_epi16(low_halves, high_halves));
}

}  // namespace

[[gnu::target("avx2")]] void ColumnDecoder::look_up_with_avx2(const std::uint16_t* codes, int count) {
  constexpr int ahead = 512;
  const ByteTable added(page_bytes_[0]), third(page_bytes_[1]), fourth(page_bytes_[2]);
  const __m256i zero = _mm256_setzero_si256();
  for (int at = 0; at < count; at += codes_read_together) {
    __builtin_prefetch(codes + at + ahead);
    const __m256i first = load_codes(codes + at);
    const __m256i second = load_codes(codes + at + 16);
    const __m256i slots =
        _mm256_packus_epi16(_mm256_srli_epi16(first, page_bits), _mm256_srli_epi16(second, page_bits));
    const __m256i one = added.at(slots), two = third.at(slots), three = fourth.at(slots);
    store_columns(columns_ + at, _mm256_add_epi16(first, _mm256_unpacklo_epi8(zero, one)),
                  _mm256_unpacklo_epi8(two, three));
    store_columns(columns_ + at + 16, _mm256_add_epi16(second, _mm256_unpackhi_epi8(zero, one)),
                  _mm256_unpackhi_epi8(two, three));
  }
}
#endif

const unsigned* ColumnDecoder::decode(const Slice& slice) {
  const std::uint16_t* codes = pattern_.codes + Index{slice.start} * cpu_lanes;
  const int count = slice.steps * cpu_lanes;
  if (slice.far_start >= 0) {
    const std::uint16_t* high_halves = pattern_.high_halves + Index{slice.far_start} * cpu_lanes;
    FF_SIMD for (int i = 0; i < count; ++i) columns_[i] = unsigned{high_halves[i]} << 16 | codes[i];
    return columns_;
  }
#ifdef __x86_64__
  if (set_ != InstructionSet::baseline) {
    look_up_with_avx2(codes, count);
    return columns_;
  }
#endif
  for (int i = 0; i < count; ++i) columns_[i] = pages_[codes[i] >> page_bits] + codes[i];
  return columns_;
}

}  // namespace fieldfare::kernels::sparse
