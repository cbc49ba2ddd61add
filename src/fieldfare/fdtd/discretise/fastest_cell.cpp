// The square of a mode's frequency is a ratio of two energies. Share out each edge's capacitance and each face's
// reluctance among the cells around it, and both become sums over cells, so their ratio is at most the largest that any
// one cell allows. That holds for any shares. We try even ones, and some by which small cells borrow from larger
// neighbours.
#include "fieldfare/fdtd/discretise/fastest_cell.hpp"
#include "fieldfare/base/constants.hpp"

#include <cmath>
#include <limits>

namespace fieldfare::fdtd {
namespace {

constexpr double alike = 1e-9;  ///< Cells that differ by less are tested once.

/// A cell along one axis, with the parts of the dual widths at its two lines that count for it.
struct Slab {
  double cell = 0;
  Vec2 widths{};

  [[nodiscard]] double vacuum_spectrum() const { return (1 / widths[0] + 1 / widths[1]) / cell; }
  [[nodiscard]] bool is_like(const Slab& other) const {
    return std::abs(cell - other.cell) + std::abs(widths[0] - other.widths[0]) + std::abs(widths[1] - other.widths[1]) <
           alike * cell;
  }
};

/// Shares the width between two neighbours so that they come out equally fast.
void balance(Slab& below, Slab& above) {
  const double total = below.widths[1] + above.widths[0];
  Vec2 range{0, total};
  for (int halving = 0; halving < 40; ++halving) {
    below.widths[1] = (range[0] + range[1]) / 2;
    above.widths[0] = total - below.widths[1];
    range[below.vacuum_spectrum() > above.vacuum_spectrum() ? 0 : 1] = below.widths[1];
  }
}

std::vector<Slab> share_out(const YeeAxis& axis, int sweeps) {
  std::vector<Slab> slabs;
  for (int i = 0; i + 1 < axis.nodes(); ++i) slabs.push_back({axis.cell(i), {axis.cell(i) / 2, axis.cell(i) / 2}});
  for (int sweep = 0; sweep < 2 * sweeps; ++sweep) {
    for (std::size_t i = sweep % 2; i + 1 < slabs.size(); i += 2) {
      if (!slabs[i].is_like(slabs[i + 1])) balance(slabs[i], slabs[i + 1]);
    }
  }
  return slabs;
}

/// One cell as a circuit: each of its six faces is a loop, and each edge a capacitor that two loops share.
struct CellCircuit {
  std::array<double, 6> inductances{};
  std::array<std::array<double, 6>, 6> elastances{};

  void add_edge(int face, int other, double elastance) {
    elastances[face][face] += elastance;
    elastances[other][other] += elastance;
    elastances[face][other] = elastances[other][face] = -elastance;
  }

  /// Whether value * L - S is positive definite.
  [[nodiscard]] bool is_above_spectrum(double value) const {
    auto rest = elastances;
    for (int i = 0; i < 6; ++i) {
      const double pivot = value * inductances[i] - rest[i][i];
      if (pivot <= 0) return false;
      for (int j = i + 1; j < 6; ++j) {
        for (int k = j; k < 6; ++k) rest[j][k] += rest[i][j] * rest[i][k] / pivot;
      }
    }
    return true;
  }

  /// A little above the largest eigenvalue.
  [[nodiscard]] double spectrum() const {
    Vec2 range{};
    for (int i = 0; i < 6; ++i) range[1] = std::max(range[1], 2 * elastances[i][i] / inductances[i]);
    for (int halving = 0; halving < 16; ++halving) {
      const double value = (range[0] + range[1]) / 2;
      range[is_above_spectrum(value) ? 1 : 0] = value;
    }
    return range[1] * (1 + 1e-6);
  }
};

/// What lies at the eight corners of a cell, numbered by a bit for each axis.
struct Corners {
  std::array<const Substance*, 8> substances{};
  std::array<MetalMask, 8> metal{};

  [[nodiscard]] CellCircuit circuit(const std::array<const Slab*, 3>& slabs) const {
    CellCircuit result;
    for (int axis = 0; axis < 3; ++axis) {
      const int p = next_axis(axis);
      const int q = next_axis(axis, 2);
      for (const int side : {0, 1}) {
        result.inductances[2 * axis + side] =
            substances[side << axis]->permeability[axis] * slabs[p]->cell * slabs[q]->cell / slabs[axis]->widths[side];
        for (const int other : {0, 1}) {
          const int corner = side << p | other << q;
          if ((metal[corner] & metal_bit(axis)) != 0) continue;
          const double area = slabs[p]->widths[side] * slabs[q]->widths[other];
          result.add_edge(2 * p + side, 2 * q + other,
                          slabs[axis]->cell / (substances[corner]->permittivity[axis] * area));
        }
      }
    }
    return result;
  }
};

/// The least permittivity and permeability of some nodes. A cell among them is no faster than if it had these.
struct Lightest {
  double permittivity = infinite;
  double permeability = infinite;

  void add(const Lightest& other) {
    permittivity = std::min(permittivity, other.permittivity);
    permeability = std::min(permeability, other.permeability);
  }
  [[nodiscard]] double index_squared() const { return permittivity * permeability; }
};

class CellSearch {
 public:
  CellSearch(const YeeGrid& grid, const NodeMap<Substance>& substances, const NodeMap<MetalMask>& metal, int sweeps)
      : substances_(substances), metal_(metal) {
    for (int axis = 0; axis < 3; ++axis) {
      slabs_[axis] = share_out(grid[axis], sweeps);
      for (const Slab& slab : slabs_[axis]) vacuum_[axis].push_back(slab.vacuum_spectrum());
      finest_[axis] = static_cast<int>(std::ranges::max_element(vacuum_[axis]) - vacuum_[axis].begin());
    }
    for (const Substance& substance : substances.values.items()) {
      of_values_.push_back({std::ranges::min(substance.permittivity), std::ranges::min(substance.permeability)});
    }
    for (const Row& row : substances.rows.items()) {
      Lightest& lightest = of_rows_.emplace_back();
      for (const Run& run : row) lightest.add(of_values_[run.medium]);
    }
  }

  [[nodiscard]] FastestCell search(int threads) const {
    // The row of the finest cells is seldom far behind, and lets most other rows be skipped.
    FastestCell guess{finest_};
    search_row(finest_[1], finest_[2], guess);
    std::vector<FastestCell> of_planes(slabs_[2].size(), guess);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int k = 0; k < static_cast<int>(of_planes.size()); ++k) {
      search_row(finest_[1], k, of_planes[k]);
      for (int j = 0; j < std::ssize(slabs_[1]); ++j) search_row(j, k, of_planes[k]);
    }
    return *std::ranges::max_element(of_planes, {}, &FastestCell::spectrum);
  }

 private:
  /// The runs of the four rows of nodes around a row of cells, at one node along x.
  struct Cursor {
    std::array<const Run*, 4> substances{};
    std::array<const Run*, 4> metal{};

    /// Returns the first node at which anything changes again.
    int move_to(int i) {
      int end = std::numeric_limits<int>::max();
      for (auto* runs : {&substances, &metal}) {
        for (const Run*& run : *runs) {
          while (run->end <= i) ++run;
          end = std::min(end, run->end);
        }
      }
      return end;
    }
  };

  void search_row(int j, int k, FastestCell& fastest) const {
    Cursor lower;
    Lightest lightest;
    for (int row = 0; row < 4; ++row) {
      const int y = j + row % 2;
      const int z = k + row / 2;
      lightest.add(of_rows_[substances_.row_number(y, z)]);
      lower.substances[row] = substances_.rows[substances_.row_number(y, z)].data();
      lower.metal[row] = metal_.rows[metal_.row_number(y, z)].data();
    }
    if (vacuum_[0][finest_[0]] + vacuum_[1][j] + vacuum_[2][k] <= fastest.spectrum * lightest.index_squared()) return;

    const int cells = static_cast<int>(slabs_[0].size());
    for (int i = 0; i < cells;) {
      const int last = std::min(lower.move_to(i), cells) - 1;
      search_stretch({i, j, k}, last, lower, lower, fastest);
      Cursor upper = lower;
      upper.move_to(last + 1);
      search_stretch({last, j, k}, last + 1, lower, upper, fastest);
      i = last + 1;
    }
  }

  /// Cells from `node` to before `end` along x, which differ in size alone.
  void search_stretch(Int3 node, int end, const Cursor& lower, const Cursor& upper, FastestCell& fastest) const {
    Corners corners;
    Lightest lightest;
    for (int corner = 0; corner < 8; ++corner) {
      const Cursor& cursor = corner % 2 == 0 ? lower : upper;
      corners.substances[corner] = &substances_.values[cursor.substances[corner / 2]->medium];
      corners.metal[corner] = metal_.values[cursor.metal[corner / 2]->medium];
      lightest.add(of_values_[cursor.substances[corner / 2]->medium]);
    }
    const double across = vacuum_[1][node[1]] + vacuum_[2][node[2]];
    const Slab* tested = nullptr;
    for (int& i = node[0]; i < end; ++i) {
      if (vacuum_[0][i] + across <= fastest.spectrum * lightest.index_squared()) continue;
      if (tested != nullptr && tested->is_like(slabs_[0][i])) continue;
      tested = &slabs_[0][i];
      const CellCircuit circuit = corners.circuit({tested, &slabs_[1][node[1]], &slabs_[2][node[2]]});
      if (circuit.is_above_spectrum(fastest.spectrum)) continue;
      if (const double spectrum = circuit.spectrum(); spectrum > fastest.spectrum) fastest = {node, spectrum};
    }
  }

  const NodeMap<Substance>& substances_;
  const NodeMap<MetalMask>& metal_;
  std::array<std::vector<Slab>, 3> slabs_;
  std::array<std::vector<double>, 3> vacuum_;  ///< The spectrum of each slab. That of an empty cell is their sum.
  Int3 finest_{};
  std::vector<Lightest> of_values_;
  std::vector<Lightest> of_rows_;
};

}  // namespace

FastestCell find_fastest_cell(const YeeGrid& grid, const NodeMap<Substance>& substances,
                              const NodeMap<MetalMask>& metal, bool borrow, int threads) {
  FastestCell fastest = CellSearch(grid, substances, metal, 0).search(threads);
  // Borrowing helps the finest cells, and hurts a light one among coarser cells.
  for (const int sweeps : {1, 6}) {
    if (!borrow) break;
    const FastestCell found = CellSearch(grid, substances, metal, sweeps).search(threads);
    if (found.spectrum >= fastest.spectrum) break;
    fastest.spectrum = found.spectrum;
  }
  fastest.spectrum *= 1 + 10 * alike;
  return fastest;
}

}  // namespace fieldfare::fdtd
