// A far field in all directions, from the few samples that the size of its source calls for.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// The theta and phi components of a field.
using Transverse = std::array<Complex, 2>;

inline double squared(const Transverse& field) { return std::norm(field[0]) + std::norm(field[1]); }

struct Bearing {
  double theta = 0;
  double phi = 0;

  [[nodiscard]] static Bearing of(const Vec3& direction);
  [[nodiscard]] Vec3 unit_vector() const;
};

/// The order by which the Bessel functions of k R, the terms of a plane wave within a radius R, have fallen to about
/// 1e-4.
int highest_degree(double electrical_radius);

/// With theta carried on round a full turn, a far field is a trigonometric polynomial in both angles. Its degree is
/// little more than k R for sources within a radius R, so evenly spaced samples give it everywhere.
class SphericalField {
 public:
  explicit SphericalField(double electrical_radius);

  /// Samples in a full turn: a multiple of 4. They lie alike in all octants, and on the border of none.
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] double angle(int sample) const;
  /// `theta` is below half the count.
  void set(int theta, int phi, const Transverse& field);
  void scale(double factor);

  /// As [theta][phi].
  [[nodiscard]] std::vector<Transverse> on_grid(std::span<const double> theta, std::span<const double> phi) const;
  [[nodiscard]] Transverse at(const Bearing& bearing) const;

  struct Survey {
    double integral = 0;  ///< Of the squared field over the sphere.
    Bearing peak;
  };
  [[nodiscard]] Survey survey() const;

 private:
  /// The share of each sample in the value at each angle, as [angle][sample].
  [[nodiscard]] std::vector<double> shares(std::span<const double> angles) const;
  /// To the top of the lobe, which is at most a step away.
  [[nodiscard]] Bearing climb(Bearing start, double step) const;

  int count_;
  std::vector<Complex> samples_;  ///< [component][phi][theta]
};

}  // namespace fieldfare
