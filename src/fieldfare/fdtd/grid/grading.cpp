#include "fieldfare/fdtd/grid/grading.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fieldfare::fdtd {
namespace {

/// Lengths that differ by less than this share are equal, but for rounding.
constexpr double rounding = 1e-9;

/// The marks that get a line, in rising order.
std::vector<Mark> merge_marks(const AxisDemands& demands, double merge_distance) {
  std::vector<Mark> marks;
  const double same = rounding * (demands.to - demands.from);
  for (const Mark& mark : demands.marks) {
    if (mark.at >= demands.from - same && mark.at <= demands.to + same) marks.push_back(mark);
  }
  std::ranges::sort(marks, {}, [](const Mark& mark) { return std::pair(mark.reason, mark.at); });

  std::map<double, Mark> kept;
  for (const double wall : {demands.from, demands.to}) kept.emplace(wall, Mark{wall, Reason::required});
  for (const Mark& mark : marks) {
    auto nearest = kept.lower_bound(mark.at);
    if (nearest != kept.begin() &&
        (nearest == kept.end() || mark.at - std::prev(nearest)->first < nearest->first - mark.at)) {
      --nearest;
    }
    const double reach = mark.reason == Reason::required ? same : std::max({same, merge_distance, mark.leeway});
    if (nearest != kept.end() && std::abs(nearest->first - mark.at) < reach) {
      nearest->second.cell = std::min(nearest->second.cell, mark.cell);
    } else {
      kept.emplace(mark.at, mark);
    }
  }
  std::vector<Mark> merged;
  merged.reserve(kept.size());
  for (const auto& [at, mark] : kept) merged.push_back(mark);
  return merged;
}

/// The sum of `count` cells that grow from `first` by `growth` until they reach `plateau`.
double ramp_length(double first, double growth, double plateau, double count) {
  if (first >= plateau) return count * plateau;
  const double rising = std::min(count, std::ceil(std::log(plateau / first) / std::log(growth)));
  return first * (std::pow(growth, rising) - 1) / (growth - 1) + (count - rising) * plateau;
}

}  // namespace

void add_zone(Zone zone, AxisDemands& demands) {
  zone.leeway = std::min(zone.cell, (zone.to - zone.from) / 4);
  for (const double at : {zone.from, zone.to}) demands.marks.push_back({at, Reason::outline, zone.cell, zone.leeway});
  if (zone.to > zone.from) demands.zones.push_back(zone);
}

AxisPlan::AxisPlan(const AxisDemands& demands, const Grading& grading) : grading_(grading) {
  grading_.growth = std::max(grading.growth, 1.001);
  place_anchors(demands);
  apply_zones(demands);
  for (std::size_t span = 0; span < spans_.size(); ++span) fill(span);
  // Limits only ever fall, and not below the smallest cell, so this ends. Sweeping both ways makes it end soon.
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t anchor = 1; anchor < spans_.size(); ++anchor) changed |= even_out(anchor);
    for (std::size_t anchor = spans_.size(); anchor-- > 1;) changed |= even_out(anchor);
  }
}

void AxisPlan::place_anchors(const AxisDemands& demands) {
  for (const Mark& mark : merge_marks(demands, grading_.merge_distance)) {
    const double cell = std::max(std::min(mark.cell, demands.cell), grading_.smallest);
    anchors_.push_back({mark.at, {cell, cell}});
  }
}

void AxisPlan::apply_zones(const AxisDemands& demands) {
  spans_.assign(anchors_.size() - 1, {.largest = std::max(demands.cell, grading_.smallest)});
  for (const Zone& zone : demands.zones) {
    // The ends of a zone may have been merged into lines that lie a little outside it.
    const double margin = std::min(std::max(grading_.merge_distance, zone.leeway), (zone.to - zone.from) / 4);
    const auto above = std::ranges::upper_bound(anchors_, zone.from + margin, {}, &Anchor::at);
    for (std::size_t span = std::max<std::ptrdiff_t>(above - anchors_.begin(), 1) - 1;
         span < spans_.size() && anchors_[span].at < zone.to - margin; ++span) {
      spans_[span].largest = std::min(spans_[span].largest, std::max(zone.cell, grading_.smallest));
    }
  }
}

double AxisPlan::cell(const Span& span, double index) const {
  return std::min({span.ends[0] * std::pow(grading_.growth, index),
                   span.ends[1] * std::pow(grading_.growth, span.count - 1 - index), span.plateau});
}

double AxisPlan::total_length(const Span& span) const {
  const double growth = grading_.growth;
  const double crossing = (span.count - 1 + std::log(span.ends[1] / span.ends[0]) / std::log(growth)) / 2;
  const double from_below = std::clamp(std::floor(crossing) + 1, 0.0, span.count);
  return ramp_length(span.ends[0], growth, span.plateau, from_below) +
         ramp_length(span.ends[1], growth, span.plateau, span.count - from_below);
}

/// Takes the fewest cells that can cover the span, then lowers the plateau until they cover it exactly.
void AxisPlan::fill(std::size_t index) {
  constexpr int bisections = 52;
  Span& span = spans_[index];
  const double length = anchors_[index + 1].at - anchors_[index].at;
  span.ends = {std::min(anchors_[index].limits[1], span.largest),
               std::min(anchors_[index + 1].limits[0], span.largest)};
  span.plateau = span.largest;

  double too_few = std::ceil(length / span.largest * (1 - rounding)) - 1;
  double enough = std::max(too_few + 1, std::ceil(length / std::min(span.ends[0], span.ends[1])));
  for (int i = 0; i < bisections && enough - too_few > 1; ++i) {
    span.count = std::floor((too_few + enough) / 2);
    (total_length(span) >= length * (1 - rounding) ? enough : too_few) = span.count;
  }
  span.count = enough;

  const double most = std::max(1.0, std::floor(length / grading_.smallest * (1 + rounding)));
  if (span.count > most) {
    span = {span.largest, {length / most, length / most}, most, length / most};
    return;
  }
  double low = length / span.count;
  double high = span.largest;
  for (int i = 0; i < bisections; ++i) {
    span.plateau = (low + high) / 2;
    (total_length(span) >= length ? high : low) = span.plateau;
  }
}

/// Lowers the limits at an anchor where neighbouring cells differ by too much. Returns whether it did.
bool AxisPlan::even_out(std::size_t index) {
  Anchor& anchor = anchors_[index];
  const Vec2 beside{cell(spans_[index - 1], spans_[index - 1].count - 1), cell(spans_[index], 0)};
  bool changed = false;
  for (const int side : {0, 1}) {
    const double allowed = beside[1 - side] * grading_.growth;
    // Aiming a little low keeps two spans from yielding to each other in ever smaller steps.
    const double target = std::max(allowed * 0.995, grading_.smallest);
    if (beside[side] <= allowed * (1 + rounding) || target >= anchor.limits[side]) continue;
    anchor.limits[side] = target;
    changed = true;
  }
  if (changed) {
    fill(index - 1);
    fill(index);
  }
  return changed;
}

double AxisPlan::cell_count() const {
  double count = 0;
  for (const Span& span : spans_) count += span.count;
  return count;
}

std::vector<double> AxisPlan::lines() const {
  std::vector<double> lines{anchors_.front().at};
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const Anchor& end = anchors_[i + 1];
    const double stretch = (end.at - lines.back()) / total_length(spans_[i]);
    for (Index index = 0; index + 1 < static_cast<Index>(spans_[i].count); ++index) {
      lines.push_back(lines.back() + stretch * cell(spans_[i], static_cast<double>(index)));
    }
    lines.push_back(end.at);
  }
  return lines;
}

}  // namespace fieldfare::fdtd
