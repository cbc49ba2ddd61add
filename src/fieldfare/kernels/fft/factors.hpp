// How the length of a line is broken into stages.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/kernels/fft/butterflies.hpp"

namespace fieldfare::kernels::fft {

// The outer stage works between space and the tile, the middle ones within the tile, and the inner one between the
// tile and the spectrum. Radix 1 only copies.

/// For tiles in a GPU's shared memory, where every exchange counts.
struct FusedEnds {
  using Outer = Radices<8, 16, 5, 4, 1>;
  using Middle = Radices<8, 4, 2, 3, 5, 6, 7, 9, 10>;
  using Inner = Radices<8, 16, 4, 1>;
  using MirroredInner = Radices<8, 4, 1>;
  static constexpr int points_in_flight = 16;
};

/// For a CPU, whose registers hold no more than radix 8, and for lines too long for a tile.
struct PlainEnds {
  using Outer = Radices<1>;
  using Middle = Radices<8, 4, 2, 3, 5, 7>;
  using Inner = Outer;
  using MirroredInner = Outer;
  static constexpr int points_in_flight = 1;
};

/// One of the above, as values.
struct Repertoire {
  std::span<const int> outer, middle, inner, mirrored_inner;

  template <class Ends>
  static constexpr Repertoire of() {
    return {Ends::Outer::values, Ends::Middle::values, Ends::Inner::values, Ends::MirroredInner::values};
  }
};

/// Which outputs of a transform of n points are wanted together. Real transforms are made from such pairs.
enum class Mirror {
  none,
  whole,    ///< k and n - k
  shifted,  ///< k and n - 1 - k, and output k has the frequency k + 1/2.
};

struct Factors {
  int length = 0;
  Mirror mirror = Mirror::none;
  int outer = 1;
  std::vector<int> middle;
  int inner = 1;
  /// If the length has a prime factor with no butterfly, `middle` is for a convolution of this length (Bluestein).
  int convolution = 0;

  /// Between the outer stage's outputs in a tile. It is odd, which spreads them over the banks of shared memory.
  [[nodiscard]] int outer_reach() const { return length / outer | 1; }
  /// The points that a line takes in a tile.
  [[nodiscard]] int extent() const { return convolution > 0 ? convolution : outer * outer_reach(); }
  [[nodiscard]] int steps() const;
};

/// So that places within a line fit 32 bits.
inline constexpr int longest_line = 1 << 29;

/// The fewest stages that the repertoire allows.
Factors factorise(int length, Mirror mirror, const Repertoire& repertoire);

/// Whether butterflies alone transform that length.
bool is_smooth(int length);

}  // namespace fieldfare::kernels::fft
