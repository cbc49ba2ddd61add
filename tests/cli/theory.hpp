// What other methods give for the examples. Lengths are in mm.
#pragma once

#include <cmath>
#include <vector>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/post/matrix.hpp"

namespace fieldfare::testing {

inline double wavenumber_in_mm(double frequency) { return 2e-3 * pi * frequency / speed_of_light; }

/// The mean of a function from -1/2 to 1/2.
template <class Function>
auto mean_across(Function function) {
  constexpr int points = 400;
  decltype(function(0.0)) sum = 0;
  for (int i = 0; i < points; ++i) sum += function((i + 0.5) / points - 0.5);
  return sum / static_cast<double>(points);
}

/// Schelkunoff's: the aperture holds the guide's mode, with the phase of a wave from the apex of each flare.
inline double horn_gain(double frequency, const Vec2& guide, const Vec2& aperture, double flare) {
  const double k = wavenumber_in_mm(frequency);
  const auto efficiency = [&](int side, auto taper) {
    const double lag = k * aperture[side] * (aperture[side] - guide[side]) / (2 * flare);
    return std::norm(mean_across([&](double u) { return std::polar(taper(u), -lag * u * u); })) /
           mean_across([&](double u) { return taper(u) * taper(u); });
  };
  return k * k / pi * aperture[0] * aperture[1] * efficiency(0, [](double u) { return std::cos(pi * u); }) *
         efficiency(1, [](double) { return 1.0; });
}

/// A guide with centred windows of its full height, solved by mode matching. The unknowns are the even modes of each
/// window, on each of its two faces.
class IrisFilter {
 public:
  IrisFilter(double width, double wall, std::vector<double> windows, std::vector<double> cavities)
      : width_(width), wall_(wall), windows_(std::move(windows)), cavities_(std::move(cavities)) {
    for (const double window : windows_) {
      Matrix& overlap = overlaps_.emplace_back(guide_modes, window_modes);
      for (int n = 0; n < guide_modes; ++n) {
        for (int m = 0; m < window_modes; ++m) {
          overlap(n, m) = 2 * std::sqrt(window / width) * mean_across([&](double u) {
                            return std::cos((2 * m + 1) * pi * u) * std::cos((2 * n + 1) * pi * u * window / width);
                          });
        }
      }
    }
  }

  /// Between the outer faces of the outer irises.
  [[nodiscard]] Complex transmission(double frequency) const {
    const auto gamma = [k = wavenumber_in_mm(frequency)](int mode, double width) {
      return std::sqrt(Complex(std::pow((2 * mode + 1) * pi / width, 2) - k * k));
    };
    const Index faces = 2 * std::ssize(windows_);
    Matrix admittance(faces * window_modes, faces * window_modes);
    for (Index face = 0; face < faces; ++face) {
      for (int m = 0; m < window_modes; ++m) {
        const Complex g = gamma(m, windows_[face / 2]);
        admittance(face * window_modes + m, face * window_modes + m) += g / std::tanh(g * wall_);
        admittance(face * window_modes + m, (face ^ 1) * window_modes + m) -= g / std::sinh(g * wall_);
      }
      for (int n = 0; n < guide_modes; ++n) {
        const Complex g = gamma(n, width_);
        if (face == 0 || face == faces - 1) {
          couple(admittance, face, face, n, g);
          continue;
        }
        const Complex exponent = g * cavities_[(face - 1) / 2];
        couple(admittance, face, face, n, g / std::tanh(exponent));
        couple(admittance, face, face % 2 == 1 ? face + 1 : face - 1, n, -g / std::sinh(exponent));
      }
    }
    Matrix drive(admittance.rows(), 1);
    for (int m = 0; m < window_modes; ++m) drive(m, 0) = 2.0 * gamma(0, width_) * overlaps_.front()(0, m);
    const Matrix fields = solve(admittance, drive);
    return bilinear(transpose(overlaps_.back()).column(0), fields.column(0).last(window_modes));
  }

 private:
  static constexpr int window_modes = 12;
  static constexpr int guide_modes = 40;

  void couple(Matrix& admittance, Index to, Index from, int guide_mode, Complex value) const {
    for (int i = 0; i < window_modes; ++i) {
      for (int j = 0; j < window_modes; ++j) {
        admittance(to * window_modes + i, from * window_modes + j) +=
            value * overlaps_[to / 2](guide_mode, i) * overlaps_[from / 2](guide_mode, j);
      }
    }
  }

  double width_;
  double wall_;
  std::vector<double> windows_;
  std::vector<double> cavities_;
  std::vector<Matrix> overlaps_;  ///< For each window, as (mode of the guide, its own mode).
};

}  // namespace fieldfare::testing
