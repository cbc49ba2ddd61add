#include "fieldfare/fdtd/grid/grading.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fieldfare::fdtd {
namespace {

/// Lengths that differ by less than this share are equal, but for rounding.
constexpr double rounding = 1e-9;

/// Adds to `kept` what a weaker mark near it asks for.
void absorb(Mark& kept, const Mark& weaker) {
  kept.cell = std::min(kept.cell, weaker.cell);
  const bool opposed = weaker.reason == Reason::metal_edge && weaker.outwards != kept.outwards;
  if (opposed || weaker.reason == Reason::foil) kept.outwards = 0;
}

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
      absorb(nearest->second, mark);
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
  const std::vector<Mark> marks = merge_marks(demands, grading_.merge_distance);
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const double cell = std::max(std::min(marks[i].cell, demands.cell), grading_.smallest);
    Anchor anchor{.at = marks[i].at, .limits = {cell, cell}};
    if (marks[i].outwards != 0) {
      // Half the way to each neighbour leaves room for its straddling cell too, and for one between them.
      const double width = std::min({cell, (marks[i].at - marks[i - 1].at) / 2, (marks[i + 1].at - marks[i].at) / 2});
      if (width >= 1.5 * grading_.smallest) {
        anchor = {marks[i].at, marks[i].outwards, width, {width * grading_.growth, width * grading_.growth}};
      }
    }
    anchors_.push_back(anchor);
  }
}

void AxisPlan::apply_zones(const AxisDemands& demands) {
  spans_.assign(anchors_.size() - 1, {.largest = std::max(demands.cell, grading_.smallest)});
  for (const Zone& zone : demands.zones) {
    // The ends of a zone may have been merged into lines that lie a little outside it.
    const double margin = std::min(grading_.merge_distance, (zone.to - zone.from) / 4);
    const auto above = std::ranges::upper_bound(anchors_, zone.from + margin, {}, &Anchor::at);
    for (std::size_t span = std::max<std::ptrdiff_t>(above - anchors_.begin(), 1) - 1;
         span < spans_.size() && anchors_[span].at < zone.to - margin; ++span) {
      spans_[span].largest = std::min(spans_[span].largest, std::max(zone.cell, grading_.smallest));
    }
  }
  for (std::size_t i = 1; i < spans_.size(); ++i) {
    anchors_[i].width = std::min({anchors_[i].width, spans_[i - 1].largest, spans_[i].largest});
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
  const double length = anchors_[index + 1].lower() - anchors_[index].upper();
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
  const auto restrain = [&](double& limit, double actual, double neighbour) {
    const double allowed = neighbour * grading_.growth;
    // Aiming a little low keeps two spans from yielding to each other in ever smaller steps.
    const double target = std::max(allowed * 0.995, grading_.smallest);
    if (actual <= allowed * (1 + rounding) || target >= limit) return;
    limit = target;
    changed = true;
  };
  if (anchor.outwards != 0) restrain(anchor.width, anchor.width, std::min(beside[0], beside[1]));
  for (const int side : {0, 1}) {
    restrain(anchor.limits[side], beside[side], anchor.outwards != 0 ? anchor.width : beside[1 - side]);
  }
  if (changed) {
    fill(index - 1);
    fill(index);
  }
  return changed;
}

double AxisPlan::cell_count() const {
  double count = static_cast<double>(std::ranges::count_if(anchors_, [](const Anchor& a) { return a.outwards != 0; }));
  for (const Span& span : spans_) count += span.count;
  return count;
}

std::vector<double> AxisPlan::lines() const {
  std::vector<double> lines{anchors_.front().at};
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const Anchor& end = anchors_[i + 1];
    const double stretch = (end.lower() - lines.back()) / total_length(spans_[i]);
    for (Index index = 0; index + 1 < static_cast<Index>(spans_[i].count); ++index) {
      lines.push_back(lines.back() + stretch * cell(spans_[i], static_cast<double>(index)));
    }
    lines.push_back(end.lower());
    if (end.outwards != 0) lines.push_back(end.upper());
  }
  return lines;
}

}  // namespace fieldfare::fdtd
