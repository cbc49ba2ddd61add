#include "fieldfare/fdtd/radiation/thinning.hpp"

#include <algorithm>

namespace fieldfare::fdtd {
namespace {

std::vector<int> spaced_points(const std::vector<double>& positions, double spacing) {
  const int last = static_cast<int>(positions.size()) - 1;
  spacing = std::min(spacing, (positions.back() - positions.front()) / 3) * (1 + 1e-9);
  std::vector<int> points{0};
  for (int i = 1; i < last; ++i) {
    // A point just short of the end would make a poor cubic with it.
    const bool crowds_end = positions.back() - positions[i] < spacing / 3;
    if (positions[i + 1] - positions[points.back()] > spacing && !crowds_end) points.push_back(i);
  }
  if (last > 0) points.push_back(last);
  return points;
}

}  // namespace

Quadrature thin(const std::vector<double>& positions, const std::vector<double>& weights, double spacing) {
  Quadrature rule{spaced_points(positions, spacing)};
  const int kept = static_cast<int>(rule.points.size());
  const int order = std::min(kept, 4);
  rule.weights.resize(kept);
  for (int i = 0, next = 0; i < static_cast<int>(positions.size()); ++i) {
    if (rule.points[next] < i) ++next;
    const int first = std::clamp(next - 2, 0, kept - order);
    for (int taker = first; taker < first + order; ++taker) {
      double share = weights[i];
      for (int other = first; other < first + order; ++other) {
        const double root = positions[rule.points[other]];
        if (other != taker) share *= (positions[i] - root) / (positions[rule.points[taker]] - root);
      }
      rule.weights[taker] += share;
    }
  }
  return rule;
}

}  // namespace fieldfare::fdtd
