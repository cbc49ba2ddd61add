// openEMS takes the least step that any edge allows by a formula in the capacitances and inductances around it.
// We evaluate it once for each distinct neighbourhood, and not at all where a cheap bound rules it out.
#include <cmath>
#include <set>
#include <utility>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/timestep.hpp"

namespace fieldfare::fdtd {
namespace {

/// The cells and dual widths of a node and its neighbours along one axis, as [offset + 1].
struct Spacing {
  Vec3 cell{};
  Vec3 dual{};
  Int3 inside{};           ///< The place whose material a staggered component takes.
  std::uint32_t kind = 0;  ///< Equal for spacings that agree in single precision, as openEMS holds them.
  double stiffness = 0;    ///< 4 / (least cell)^2
  double grading = 1;      ///< Largest cell over least.
};

/// If `mirrored`, the cell beyond the last line holds what the one before it does.
std::vector<Spacing> spacings(const YeeAxis& axis, bool mirrored) {
  std::vector<Spacing> result(axis.nodes());
  Pool<std::array<float, 7>> kinds;
  for (int i = 0; i < axis.nodes(); ++i) {
    Spacing& spacing = result[i];
    std::array<float, 7> key{};
    for (int place = 0; place < 3; ++place) {
      const int node = std::clamp(i + place - 1, 0, axis.nodes() - 1);
      key[place] = static_cast<float>(spacing.cell[place] = axis.cell(node));
      key[3 + place] = static_cast<float>(spacing.dual[place] = axis.dual(node));
      spacing.inside[place] = mirrored ? std::min(place, axis.nodes() - 1 - i) : place;
    }
    key[6] = static_cast<float>(spacing.inside[2]);
    const double least = std::min(std::ranges::min(spacing.cell), std::ranges::min(spacing.dual));
    spacing.kind = kinds.add(key);
    spacing.stiffness = 4 / (least * least);
    spacing.grading = std::ranges::max(spacing.cell) / least;
  }
  return result;
}

struct Neighbourhood {
  std::array<const Spacing*, 3> spacing{};
  std::array<const Substance*, 27> substances{};  ///< [x][y][z]

  /// The largest (2 / (c dt))^2 that the node's three edges ask for.
  [[nodiscard]] double demand(TimestepRule rule) const {
    return std::max({edge_demand<0>(rule), edge_demand<1>(rule), edge_demand<2>(rule)});
  }

 private:
  /// 1 / C or 1 / L of a component at the node with the given offsets along a and the two axes after it.
  template <int a, int component>
  [[nodiscard]] double reciprocal(int along_a, int along_p, int along_q) const {
    Int3 place{};
    place[a] = along_a + 1;
    place[next_axis(a)] = along_p + 1;
    place[next_axis(a, 2)] = along_q + 1;
    const auto at = [&](int axis) {
      return is_staggered(component, axis) ? spacing[axis]->inside[place[axis]] : place[axis];
    };
    const Substance& substance = *substances[(at(0) * 3 + at(1)) * 3 + at(2)];
    constexpr int u = component % 3;
    constexpr int v = next_axis(u);
    constexpr int w = next_axis(u, 2);
    constexpr auto length = is_electric(component) ? &Spacing::cell : &Spacing::dual;
    constexpr auto width = is_electric(component) ? &Spacing::dual : &Spacing::cell;
    const double constant = is_electric(component) ? substance.permittivity[u] : substance.permeability[u];
    return (spacing[u]->*length)[place[u]] /
           (constant * (spacing[v]->*width)[place[v]] * (spacing[w]->*width)[place[w]]);
  }

  template <int a>
  [[nodiscard]] double edge_demand(TimestepRule rule) const {
    constexpr int p = next_axis(a);
    constexpr int q = next_axis(a, 2);
    const auto own = [&](int along_p, int along_q) { return reciprocal<a, electric(a)>(0, along_p, along_q); };
    const double face_q = reciprocal<a, magnetic(q)>(0, 0, 0);
    const double face_q_behind = reciprocal<a, magnetic(q)>(0, -1, 0);
    const double face_p = reciprocal<a, magnetic(p)>(0, 0, 0);
    const double face_p_behind = reciprocal<a, magnetic(p)>(0, 0, -1);
    if (rule == TimestepRule::openems_simple) return 4 * own(0, 0) * (face_q + face_q_behind + face_p + face_p_behind);

    const auto at_end = [&](int end) {
      const double edge_p = reciprocal<a, electric(p)>(end, 0, 0);
      const double edge_q = reciprocal<a, electric(q)>(end, 0, 0);
      const std::array terms{face_q * edge_p, face_q_behind * edge_p, face_p * edge_q, face_p_behind * edge_q};
      return terms[0] + terms[1] + terms[2] + terms[3] - 2 * std::ranges::min(terms);
    };
    // The fourth term lacks the symmetry of the others, but it is what openEMS computes.
    return (own(0, 0) + own(1, 0)) * face_q + (own(0, 0) + own(0, 1)) * face_p +
           (own(0, 0) + own(-1, 0)) * face_q_behind +
           (own(-1, 0) + own(-1, -1)) * reciprocal<a, magnetic(p)>(0, -1, -1) + at_end(0) + at_end(1);
  }
};

/// Finds the largest demand in one plane of nodes.
class PlaneSearch {
 public:
  PlaneSearch(const std::array<std::vector<Spacing>, 3>& spacings, const NodeMap<Substance>& map, TimestepRule rule)
      : spacings_(spacings), map_(map), rule_(rule), last_seen_(map.shape[0]) {}

  /// No less than `known`.
  double largest(int k, double known) {
    largest_ = known;
    around_.spacing[2] = &spacings_[2][k];
    std::set<std::pair<std::uint32_t, Rows>> seen;
    for (int j = 0; j < map_.shape[1]; ++j) {
      Rows rows{};
      for (int place = 0; place < 9; ++place) {
        rows[place] = map_.row_number(std::clamp(j + place / 3 - 1, 0, map_.shape[1] - 1),
                                      std::clamp(k + place % 3 - 1, 0, map_.shape[2] - 1));
      }
      around_.spacing[1] = &spacings_[1][j];
      if (seen.emplace(spacings_[1][j].kind, rows).second) search_row(rows);
    }
    return largest_;
  }

 private:
  using Rows = std::array<std::uint32_t, 9>;

  void search_row(const Rows& rows) {
    const int count = map_.shape[0];
    std::array<const Run*, 9> runs{};
    for (int place = 0; place < 9; ++place) runs[place] = map_.rows[rows[place]].data();
    for (int begin = 0; begin < count;) {
      int first_change = count + 1;
      for (int place = 0; place < 9; ++place) {
        while (runs[place]->end < begin) ++runs[place];
        if (runs[place]->end < count) first_change = std::min(first_change, runs[place]->end);
        const Run* run = runs[place];
        for (int x = 0; x < 3; ++x) {
          while (run->end <= std::min(begin + x - 1, count - 1)) ++run;
          around_.substances[x * 9 + place] = &map_.values[run->medium];
        }
      }
      const int end = std::max(begin + 1, first_change - 1);
      search_stretch(begin, end);
      begin = end;
    }
  }

  /// Nodes that have the same substances around them.
  void search_stretch(int begin, int end) {
    const double scale = bound_scale() * around_.spacing[1]->grading * around_.spacing[2]->grading;
    const double across = around_.spacing[1]->stiffness + around_.spacing[2]->stiffness;
    ++stretch_;
    for (int i = begin; i < end; ++i) {
      const Spacing& along = spacings_[0][i];
      if (scale * along.grading * (along.stiffness + across) <= largest_) continue;
      if (std::exchange(last_seen_[along.kind], stretch_) == stretch_) continue;
      around_.spacing[0] = &along;
      largest_ = std::max(largest_, around_.demand(rule_));
    }
  }

  /// By how much the materials can raise the demand over that of vacuum.
  [[nodiscard]] double bound_scale() const {
    Least least;
    bool uniform = true;
    for (const Substance* substance : around_.substances) {
      if (substance == around_.substances[0] && least != Least{}) continue;
      uniform = uniform && substance == around_.substances[0];
      least.permittivity[0] = std::min(least.permittivity[0], std::ranges::min(substance->permittivity));
      least.permeability[0] = std::min(least.permeability[0], std::ranges::min(substance->permeability));
    }
    const double unevenness = rule_ == TimestepRule::openems_simple ? 2 : uniform ? 1 : 1.5;
    return unevenness / (least.permittivity[0] * least.permeability[0]);
  }

  const std::array<std::vector<Spacing>, 3>& spacings_;
  const NodeMap<Substance>& map_;
  TimestepRule rule_;
  Neighbourhood around_;
  std::vector<Index> last_seen_;  ///< The stretch in which each kind of spacing along x was last evaluated.
  Index stretch_ = 0;
  double largest_ = 0;
};

}  // namespace

double openems_timestep(const YeeGrid& grid, const NodeMap<Substance>& substances, const Conventions& conventions,
                        int threads) {
  const TimestepRule rule = conventions.timestep_rule;
  const bool mirrored = !conventions.cell_centre_materials;
  const std::array axes{spacings(grid[0], mirrored), spacings(grid[1], mirrored), spacings(grid[2], mirrored)};
  // The finest plane most likely decides, and then rules out most of the others.
  const auto finest = static_cast<int>(std::ranges::max_element(axes[2], {}, &Spacing::stiffness) - axes[2].begin());
  const double known = PlaneSearch(axes, substances, rule).largest(finest, 0);
  double largest = known;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(max : largest)
  for (int k = 0; k < substances.shape[2]; ++k) {
    largest = std::max(largest, PlaneSearch(axes, substances, rule).largest(k, known));
  }
  return 2 / (speed_of_light * std::sqrt(largest));
}

}  // namespace fieldfare::fdtd
