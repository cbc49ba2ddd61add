#pragma once

#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/fft/factors.hpp"
#include "fieldfare/kernels/fft/steps.hpp"

namespace fieldfare::kernels::fft {

/// What the outer and inner stages need to know. See Factors.
template <class Real>
struct EndStages {
  int length;
  int outer, outer_reach;
  int inner;
  int shift;  ///< 1 for Mirror::shifted, else 0.
  Twiddles<Real> outer_twiddles;
  const int* places;  ///< Where the inner butterfly whose first output is k lies in the line.
};

/// exp(-2 pi i part / whole), to the last bit or two.
Point<double> root_of_unity(Index part, Index whole);

/// The stages of a transform along one axis, and their tables on a device.
template <class Real>
class LinePlan {
 public:
  /// Lines that are not `tiled` are too long to stay on the chip from one stage to the next.
  LinePlan(Stream& stream, const Factors& factors, bool tiled);

  [[nodiscard]] const EndStages<Real>& ends() const { return ends_; }
  /// Those between the ends, in forward order.
  [[nodiscard]] const std::vector<Step<Real>>& steps() const { return steps_; }
  [[nodiscard]] int extent() const { return extent_; }
  [[nodiscard]] bool tiled() const { return tiled_; }

 private:
  const Point<Real>* keep(Stream& stream, const std::vector<Point<double>>& table);
  Twiddles<Real> keep_twiddles(Stream& stream, int length, int radix);
  void add_stages(Stream& stream, const Factors& factors, int length);
  void add_product(Stream& stream, const std::vector<Point<double>>& factors, int items);
  void add_convolution(Stream& stream, const Factors& factors);

  EndStages<Real> ends_{};
  std::vector<Step<Real>> steps_;
  int extent_;
  bool tiled_;
  std::vector<Buffer<Point<Real>>> tables_;
  std::vector<Buffer<Site>> sites_;
  Buffer<int> places_;
};

}  // namespace fieldfare::kernels::fft
