// Where one line, in any direction, lies in a body or within `slack` of it.
#pragma once

#include <vector>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// The points origin + t * way.
struct Ray {
  Vec3 origin{};
  Vec3 way{};
};

/// Values of t, ends included. It is empty if `from` is above `to`.
struct Interval {
  double from = 0;
  double to = 0;
};

Interval common(const Interval& a, const Interval& b);
/// The t for which start + t * slope lies from `low` to `high`.
Interval within(double start, double slope, double low, double high);

Interval pierce(const Box& box, const Ray& ray, double slack);
Interval pierce(const Sphere& sphere, const Ray& ray, double slack);
Interval pierce(const Cylinder& cylinder, const Ray& ray, double slack);
std::vector<Interval> pierce(const Revolution& body, const Ray& ray, double slack);

}  // namespace fieldfare
