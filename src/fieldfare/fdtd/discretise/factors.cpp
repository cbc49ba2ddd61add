#include "fieldfare/fdtd/discretise/factors.hpp"

#include <cmath>

namespace fieldfare::fdtd {
namespace {

using NodeFactors = std::array<double, component_count>;
constexpr NodeFactors unchanged{1, 1, 1, 1, 1, 1};

/// Factors are rounded, so that those which are equal but for their last bits make one medium.
Substance times(Substance substance, const NodeFactors& factors) {
  const auto rounded = [&](int component) { return std::round(factors[component] * 0x1p20) * 0x1p-20; };
  for (int axis = 0; axis < 3; ++axis) {
    substance.permittivity[axis] *= rounded(electric(axis));
    substance.conductivity[axis] *= rounded(electric(axis));
    substance.permeability[axis] *= rounded(magnetic(axis));
    substance.magnetic_conductivity[axis] *= rounded(magnetic(axis));
  }
  return substance;
}

}  // namespace

void Factors::add(NodeBox nodes, int component, double factor, std::initializer_list<int> onwards) {
  const YeeGrid& grid = *grid_;
  for (const int axis : onwards) {
    if (nodes.first[axis] <= grid[axis].first) nodes.first[axis] = 0;
    if (nodes.last[axis] + (is_staggered(component, axis) ? 1 : 0) >= grid[axis].last)
      nodes.last[axis] = grid[axis].nodes();
  }
  for (int axis = 0; axis < 3; ++axis) {
    nodes.first[axis] = std::max(nodes.first[axis], 0);
    nodes.last[axis] = std::min(nodes.last[axis], grid[axis].nodes() - (is_staggered(component, axis) ? 2 : 1));
    if (nodes.first[axis] > nodes.last[axis]) return;
  }
  for (int k = nodes.first[2]; k <= nodes.last[2]; ++k) {
    for (int j = nodes.first[1]; j <= nodes.last[1]; ++j)
      strokes_.push_back({Index{k} * grid[1].nodes() + j, nodes.first[0], nodes.last[0] + 1, component, factor});
  }
}

void Factors::append(const Factors& other) {
  strokes_.insert(strokes_.end(), other.strokes_.begin(), other.strokes_.end());
}

Row Factors::scaled(const Row& row, std::span<const Stroke> strokes, Overlap overlap, Pool<Substance>& values) {
  std::vector<int> ends;
  for (const Run& run : row) ends.push_back(run.end);
  for (const Stroke& stroke : strokes) ends.insert(ends.end(), {std::max(stroke.begin, 1), stroke.end});
  std::ranges::sort(ends);
  ends.erase(std::ranges::unique(ends).begin(), ends.end());

  std::vector<NodeFactors> factors(ends.size(), unchanged);
  for (const Stroke& stroke : strokes) {
    auto part = std::ranges::upper_bound(ends, stroke.begin) - ends.begin();
    for (; part < std::ssize(ends) && ends[part] <= stroke.end; ++part) {
      double& factor = factors[part][stroke.component];
      factor = stroke.factor * (overlap == Overlap::multiply ? factor : 1);
    }
  }
  Row result;
  auto run = row.begin();
  for (std::size_t part = 0; part < ends.size(); ++part) {
    if (run->end < ends[part]) ++run;
    extend(result, ends[part],
           factors[part] == unchanged ? run->medium : values.add(times(values[run->medium], factors[part])));
  }
  return result;
}

void Factors::apply(NodeMap<Substance>& substances, Overlap overlap) {
  const auto same_but_for_row = [](const Stroke& a, const Stroke& b) {
    return a.begin == b.begin && a.end == b.end && a.component == b.component && a.factor == b.factor;
  };
  std::ranges::stable_sort(strokes_, {}, &Stroke::row);
  std::span<const Stroke> last_strokes;
  std::array<std::uint32_t, 2> last_change{};
  for (auto first = strokes_.begin(); first != strokes_.end();) {
    const auto end = std::find_if(first, strokes_.end(), [&](const Stroke& other) { return other.row != first->row; });
    const std::span<const Stroke> strokes(first, end);
    std::uint32_t& number = substances.row_of[first->row];
    if (number != last_change[0] || !std::ranges::equal(strokes, last_strokes, same_but_for_row)) {
      last_change = {number, substances.rows.add(scaled(substances.rows[number], strokes, overlap, substances.values))};
    }
    number = last_change[1];
    last_strokes = strokes;
    first = end;
  }
  strokes_.clear();
}

}  // namespace fieldfare::fdtd
