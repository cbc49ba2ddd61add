#include "fieldfare/fdtd/stepping/turning.hpp"

#include <algorithm>
#include <map>

#include "fieldfare/fdtd/stepping/periodic.hpp"
#include "fieldfare/fdtd/stepping/recorded_views.hpp"

namespace fieldfare::fdtd {
namespace {

int turned_component(int component, int turns) { return component / 3 * 3 + turned_axis(component % 3, turns); }

/// The rows along y or z that pass through one line of rows along x, which `row_at` gives.
template <class RowAt>
std::vector<std::vector<Run>> cross_rows(const MediumMap& map, int width, int length, RowAt row_at) {
  std::vector<std::vector<Run>> crossing(width);
  for (int i = 0, end = 0; i < length; i = end) {
    while (end < length && row_at(end) == row_at(i)) ++end;
    int x = 0;
    for (const Run& run : map.rows[row_at(i)]) {
      for (; x < run.end; ++x) {
        if (crossing[x].empty() || crossing[x].back().medium != run.medium)
          crossing[x].push_back({.medium = run.medium});
        crossing[x].back().end = end;
      }
    }
  }
  return crossing;
}

MediumMap turn_media(const MediumMap& map, const Int3& shape, int turns) {
  MediumMap turned{.media = map.media, .circuits = map.circuits};
  for (std::size_t medium = 0; medium < map.media.size(); ++medium) {
    for (int c = 0; c < component_count; ++c) turned.media[medium][turned_component(c, turns)] = map.media[medium][c];
  }
  const int along = turns, across = 3 - turns;
  turned.row_of.resize(Index{shape[0]} * shape[across]);
  std::map<std::vector<Run>, std::uint32_t> numbers;
  for (Index j = 0; j < shape[across]; ++j) {
    const auto row_at = [&](Index i) { return map.row_of[along == 1 ? j * shape[1] + i : i * shape[1] + j]; };
    const std::vector<std::vector<Run>> rows = cross_rows(map, shape[0], shape[along], row_at);
    std::uint32_t number = 0;
    for (Index x = 0; x < shape[0]; ++x) {
      if (x == 0 || rows[x] != rows[x - 1]) number = numbers.try_emplace(rows[x], numbers.size()).first->second;
      if (number == turned.rows.size()) turned.rows.push_back(rows[x]);
      turned.row_of[along == 1 ? x * shape[across] + j : j * shape[0] + x] = number;
    }
  }
  return turned;
}

/// The grains that hold any node of a set. Its axes are those of the scheme before it is turned.
class GrainMarks {
 public:
  GrainMarks(const Int3& shape, const Int3& size)
      : size_(size),
        counts_{divide_up(shape[0], size[0]), divide_up(shape[1], size[1]), divide_up(shape[2], size[2])},
        marks_(Index{counts_[0]} * counts_[1] * counts_[2]) {}

  void mark(int first_x, int end_x, int y, int z) {
    const auto row = marks_.begin() + (Index{z / size_[2]} * counts_[1] + y / size_[1]) * counts_[0];
    std::fill(row + first_x / size_[0], row + divide_up(end_x, size_[0]), 1);
  }
  [[nodiscard]] double count() const { return static_cast<double>(std::ranges::count(marks_, 1)); }

 private:
  Int3 size_;
  Int3 counts_;
  std::vector<char> marks_;
};

/// For each distinct row, the stretches that have circuits or magnetic media.
std::vector<std::vector<std::pair<int, int>>> dear_stretches(const MediumMap& map) {
  const auto is_dear = [](const Medium& medium) {
    for (int c = 0; c < component_count; ++c) {
      if (is_electric(c) ? medium[c].circuit != 0 : medium[c] != Response{}) return true;
    }
    return false;
  };
  std::vector<std::vector<std::pair<int, int>>> stretches(map.rows.size());
  for (std::size_t row = 0; row < map.rows.size(); ++row) {
    int first = 0;
    for (const Run& run : map.rows[row]) {
      if (is_dear(map.media[run.medium])) stretches[row].emplace_back(first, run.end);
      first = run.end;
    }
  }
  return stretches;
}

double dear_grains(const Scheme& scheme, const Int3& size) {
  const auto stretches = dear_stretches(scheme.media);
  GrainMarks marks(scheme.shape(), size);
  auto row = scheme.media.row_of.begin();
  for (int z = 0; z < scheme.nodes(2); ++z) {
    for (int y = 0; y < scheme.nodes(1); ++y) {
      for (const auto& [first, end] : stretches[*row++]) marks.mark(first, end, y, z);
    }
  }
  const auto mark = [&](const Int3& node) { marks.mark(node[0], node[0] + 1, node[1], node[2]); };
  for (const Drive& drive : scheme.drives) mark(drive.edge.node);
  for (const View& view : scheme.views) {
    if (!is_recorded(view, scheme)) continue;
    const ViewTerms list = list_terms(view, scheme.turns);
    for (const Term& term : list.terms) mark(term.edge.node);
  }
  return marks.count();
}

/// In the time of a grain of vacuum.
double estimated_cost(const Scheme& scheme, const Grain& grain) {
  constexpr double absorber = 0.5;  // What it adds, roughly, on either processor.
  double grains = 1, absorbing = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = scheme.axes[axis];
    const int size = grain.size[axis], nodes = scheme.nodes(axis) + 2 * ghost_nodes(along);
    const int count = std::max(divide_up(nodes + grain.overhead[axis], size), 1);
    const int layers =
        divide_up(along.absorbers[0].thickness(), size) + divide_up(along.absorbers[1].thickness(), size);
    grains *= count;
    absorbing += std::min(1.0 * layers / count, 1.0);
  }
  return grains * (1 + absorber * absorbing) + grain.dear * dear_grains(scheme, grain.size);
}

}  // namespace

Edge turn(const Edge& edge, int turns) { return {turn(edge.node, turns), turned_component(edge.component, turns)}; }

Scheme turn(const Scheme& scheme, int turns) {
  Scheme turned{scheme.timestep,
                turn(scheme.axes, turns),
                turn_media(scheme.media, scheme.shape(), turns),
                scheme.drives,
                scheme.probes,
                scheme.views,
                (scheme.turns + turns) % 3};
  for (Drive& drive : turned.drives) drive.edge = turn(drive.edge, turns);
  for (Probe& probe : turned.probes) {
    for (Term& term : probe.terms) term.edge = turn(term.edge, turns);
  }
  for (View& view : turned.views) {
    for (Sampling& part : view.parts) part = {turned_component(part.component, turns), turn(part.taps, turns)};
  }
  return turned;
}

int choose_turns(const Scheme& scheme, const Grain& grain) {
  constexpr double doubt = 1.07;  // The estimate is rough, and turning takes time.
  std::array<double, 3> costs{};
  for (int turns = 0; turns < 3; ++turns) {
    costs[turns] = estimated_cost(scheme, {turn(grain.size, -turns), turn(grain.overhead, -turns), grain.dear}) *
                   (turns > 0 ? doubt : 1);
  }
  return static_cast<int>(std::ranges::min_element(costs) - costs.begin());
}

}  // namespace fieldfare::fdtd
