#include "fieldfare/fdtd/discretise/exposed.hpp"

#include <numeric>

#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {
namespace {

/// Goes through one plane of nodes. Between the places where a row or one beside it changes, one look serves for all.
class PlaneSurvey {
 public:
  PlaneSurvey(const YeeGrid& grid, const Owners& owners, const std::vector<bool>& wanted)
      : grid_(grid), owners_(owners), wanted_(wanted) {}

  std::vector<ExposedRun> runs;
  std::vector<std::pair<std::uint32_t, double>> volumes;

  void add_row(int j, int k) {
    int begin = 0;
    for (const int end : changes_around(j, k)) {
      for (int axis = 0; axis < 3; ++axis) {
        if (!wanted_[owner({begin, j, k}, axis)]) continue;
        add({{begin, j, k}, axis}, 1);
        if (end - begin > 2) add({{begin + 1, j, k}, axis}, end - begin - 2);
        if (end - begin > 1) add({{end - 1, j, k}, axis}, 1);
      }
      begin = end;
    }
  }

 private:
  [[nodiscard]] std::uint32_t owner(const Int3& node, int axis) const { return owners_.at(node)[axis]; }

  /// The cell on one side of a line, or the one that stands in for it.
  [[nodiscard]] int cell_beside(int axis, int line, int side) const {
    const int cells = grid_[axis].nodes() - 1;
    const int cell = line - 1 + side;
    return grid_.kind({axis, 0}) == WallKind::periodic ? (cell + cells) % cells : grid_[axis].clamp_cell(cell);
  }

  [[nodiscard]] std::vector<int> changes_around(int j, int k) const {
    std::vector<int> ends;
    for (const int z : {cell_beside(2, k, 0), k, cell_beside(2, k, 1) + 1}) {
      for (const int y : {cell_beside(1, j, 0), j, cell_beside(1, j, 1) + 1}) {
        for (const Run& run : owners_.rows[owners_.row_number(y, z)]) ends.push_back(run.end);
      }
    }
    std::ranges::sort(ends);
    ends.erase(std::ranges::unique(ends).begin(), ends.end());
    return ends;
  }

  [[nodiscard]] Flank flank(const Edge& edge, int axis, int side) const {
    const int normal = 3 - axis - edge.component;
    const int cell = cell_beside(axis, edge.node[axis], side);
    const bool in_grid = cell == edge.node[axis] - 1 + side && cell >= 0;
    const YeeAxis& across = grid_[normal];
    Flank flank{{edge.node, magnetic(normal)}, axis, in_grid};
    flank.face.node[axis] = cell;
    flank.depth = grid_[axis].cell(edge.node[axis] - 1 + side);
    flank.width = (across.cell(edge.node[normal] - 1) + across.cell(edge.node[normal])) / 2;
    flank.opposite = owner(edge.node, edge.component);
    if (!in_grid && conducts(grid_.kind({axis, side}))) return flank;

    const bool mirrored = !in_grid && grid_.kind({axis, side}) != WallKind::periodic;
    Int3 far = flank.face.node;
    far[axis] += mirrored ? 1 - side : side;
    Int3 onward = flank.face.node;
    ++onward[edge.component];
    flank.opposite = owner(far, edge.component);
    flank.open = flank.opposite == 0 || owner(flank.face.node, axis) == 0 || owner(onward, axis) == 0;
    return flank;
  }

  void add(const Edge& edge, int count) {
    if (!grid_.exists(edge)) return;
    ExposedRun run{edge, count, owner(edge.node, edge.component)};
    bool faces_along_x = false;
    for (int number = 0; number < 4; ++number) {
      run.flanks[number] = flank(edge, next_axis(edge.component, 1 + number / 2), number % 2);
      faces_along_x = faces_along_x || (run.flanks[number].axis == 0 && run.flanks[number].open);
    }
    if (faces_along_x && count > 1) {  // Their sizes may differ.
      for (Edge one = edge; count-- > 0; ++one.node[0]) add(one, 1);
      return;
    }
    if (edge.component == 0) add_volume(run);
    if (run.open_flanks() > 0) runs.push_back(run);
  }

  /// Of the cells above the run. Where conductors abut, the later has the edges, so a cell goes to the earliest.
  void add_volume(const ExposedRun& run) {
    const Flank& along_y = run.flanks[1];
    const Flank& along_z = run.flanks[3];
    if (along_y.open || along_z.open || !along_y.in_grid || !along_z.in_grid) return;
    const auto [i, j, k] = run.first.node;
    const double length = grid_[0].lines[i + run.count] - grid_[0].lines[i];
    volumes.emplace_back(std::min({run.owner, along_y.opposite, along_z.opposite, owner({i, j + 1, k + 1}, 0)}),
                         length * along_y.depth * along_z.depth);
  }

  const YeeGrid& grid_;
  const Owners& owners_;
  const std::vector<bool>& wanted_;
};

/// The runs must all lie in one row.
Row summed_row(std::span<const ShareRun* const> runs, int length, Pool<Shares>& values) {
  std::vector<int> ends{length};
  for (const ShareRun* run : runs) ends.insert(ends.end(), {run->first.node[0], run->first.node[0] + run->count});
  std::ranges::sort(ends);
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  std::vector<Shares> sums(ends.size());
  for (const ShareRun* run : runs) {
    const int begin = run->first.node[0];
    for (auto end = std::ranges::upper_bound(ends, begin); end != ends.end() && *end <= begin + run->count; ++end)
      sums[end - ends.begin()][run->first.component] += run->share;
  }
  Row row;
  for (std::size_t part = 0; part < ends.size(); ++part) {
    if (ends[part] > 0) extend(row, ends[part], values.add(sums[part]));
  }
  return row;
}

}  // namespace

double ExposedRun::metal_width(int pair) const {
  const auto half = [&](int number) { return flanks[number].open ? 0 : flanks[number].depth / 2; };
  return half(2 * pair) + half(2 * pair + 1);
}

Exposure find_exposed(const YeeGrid& grid, const Owners& owners, const std::vector<bool>& wanted, int threads) {
  const auto holds_wanted = [&](const Run& run) {
    return std::ranges::any_of(owners.values[run.medium], [&](std::uint32_t owner) { return wanted[owner]; });
  };
  std::vector<bool> matters;
  for (const Row& row : owners.rows.items()) matters.push_back(std::ranges::any_of(row, holds_wanted));

  std::vector<PlaneSurvey> planes(owners.shape[2], PlaneSurvey(grid, owners, wanted));
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int k = 0; k < owners.shape[2]; ++k) {
    for (int j = 0; j < owners.shape[1]; ++j) {
      if (matters[owners.row_number(j, k)]) planes[k].add_row(j, k);
    }
  }
  Exposure exposure{.volumes = std::vector<double>(wanted.size())};
  exposure.runs.reserve(std::transform_reduce(planes.begin(), planes.end(), std::size_t{0}, std::plus{},
                                              [](const PlaneSurvey& plane) { return plane.runs.size(); }));
  for (const PlaneSurvey& plane : planes) {
    exposure.runs.insert(exposure.runs.end(), plane.runs.begin(), plane.runs.end());
    for (const auto& [owner, volume] : plane.volumes) exposure.volumes[owner] += volume;
  }
  return exposure;
}

NodeMap<Shares> share_map(const Int3& shape, const std::vector<ShareRun>& runs, int threads) {
  std::vector<std::vector<const ShareRun*>> of_planes(shape[2]);
  for (const ShareRun& run : runs) of_planes[run.first.node[2]].push_back(&run);
  return NodeMap<Shares>::from_planes(shape, threads, [&](int k) {
    const auto row_of = [](const ShareRun* run) { return run->first.node[1]; };
    std::ranges::stable_sort(of_planes[k], {}, row_of);
    NodeMap<Shares> plane;
    const std::uint32_t blank = plane.rows.add({{shape[0], plane.values.add({})}});
    for (int j = 0; j < shape[1]; ++j) {
      const auto in_row = std::ranges::equal_range(of_planes[k], j, {}, row_of);
      plane.row_of.push_back(in_row.empty() ? blank : plane.rows.add(summed_row(in_row, shape[0], plane.values)));
    }
    return plane;
  });
}

}  // namespace fieldfare::fdtd
