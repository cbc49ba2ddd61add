// Arithmetic on points and directions.
#pragma once

#include <cmath>

#include "fieldfare/base/types.hpp"

namespace fieldfare::vectors {

template <std::size_t N>
using Vec = std::array<double, N>;

template <std::size_t N>
Vec<N> operator+(Vec<N> a, const Vec<N>& b) {
  for (std::size_t i = 0; i < N; ++i) a[i] += b[i];
  return a;
}

template <std::size_t N>
Vec<N> operator-(Vec<N> a, const Vec<N>& b) {
  for (std::size_t i = 0; i < N; ++i) a[i] -= b[i];
  return a;
}

template <std::size_t N>
Vec<N> operator*(double factor, Vec<N> a) {
  for (double& part : a) part *= factor;
  return a;
}

inline double dot(const Vec2& a, const Vec2& b) { return a[0] * b[0] + a[1] * b[1]; }
inline double dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double cross(const Vec2& a, const Vec2& b) { return a[0] * b[1] - a[1] * b[0]; }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <std::size_t N>
double length(const Vec<N>& a) {
  return std::sqrt(dot(a, a));
}

/// Exact for a vector along an axis.
template <std::size_t N>
Vec<N> normalised(Vec<N> a) {
  const double size = length(a);
  for (double& part : a) part /= size;
  return a;
}

/// The parts along the two axes that follow `normal`.
inline Vec2 in_plane(const Vec3& a, int normal) { return {a[next_axis(normal)], a[next_axis(normal, 2)]}; }

inline Vec3 in_space(const Vec2& a, int normal, double at) {
  Vec3 point{at, at, at};
  point[next_axis(normal)] = a[0];
  point[next_axis(normal, 2)] = a[1];
  return point;
}

}  // namespace fieldfare::vectors
