// The kernels behind recovery.hpp.
#pragma once

#include <cstdint>

#include "fieldfare/fem/space/space.hpp"
#include "fieldfare/fem/studies/laws.hpp"

namespace fieldfare::fem {

struct FlagSheets {
  static constexpr Index grain = 4096;
  Span<const int> faces;
  Span<std::uint8_t> seams;

  FF_HD void operator()(Index i) const { seams[faces[i]] = 1; }
};

/// A seam is an inner face across which a flux may jump. Gives each cell a bit for each of its faces that is one.
struct FindSeams {
  static constexpr Index grain = 1024;
  mesh::TopologyView mesh;
  Span<const std::uint8_t> sheets;
  Span<const int> cell_zones, zone_media;
  Span<std::uint8_t> cell_seams;

  FF_HD void operator()(Index cell) const {
    unsigned seams = 0;
    for (int side = 0; side < 4; ++side) {
      const int face = mesh.cell_faces[cell][side];
      const mesh::Int2 cells = mesh.face_cells[face];
      if (cells[1] == mesh::none) continue;
      if (sheets[face] != 0 || zone_media[cell_zones[cells[0]]] != zone_media[cell_zones[cells[1]]])
        seams |= 1U << side;
    }
    cell_seams[cell] = static_cast<std::uint8_t>(seams);
  }
};

/// Parts the cells at a node into those that reach each other without crossing a seam, and numbers the parts from 0.
struct SplitNodes {
  static constexpr Index grain = 1024;
  SpaceView space;
  Span<const std::uint8_t> cell_seams;
  Span<int> cell_points;
  Span<int> counts;

  FF_HD void operator()(Index node) const {
    const Incidence* star = &space.incidences[space.incidence_starts[node]];
    const int size = static_cast<int>(space.incidence_starts[node + 1] - space.incidence_starts[node]);
    bool on_seam = false;
    for (int k = 0; k < size; ++k) {
      const unsigned seams = cell_seams[star[k].cell()];
      on_seam = on_seam || (seams != 0 && (seams & faces_at(star[k])) != 0);
    }
    for (int k = 0; k < size; ++k) label(star[k]) = on_seam ? k : 0;
    int parts = 1;
    if (on_seam) {
      while (spread_lowest(star, size)) continue;
      for (int k = 1; k < size; ++k) label(star[k]) = label(star[k]) == k ? parts++ : label(star[label(star[k])]);
    }
    counts[node] = parts;
  }

  FF_HD int& label(Incidence at) const { return cell_points[Index{at.cell()} * space.nodes_per_cell + at.local()]; }

  FF_HD unsigned faces_at(Incidence at) const {
    unsigned faces = 0;
    for (int side = 0; side < 4; ++side)
      faces |= kernels::lattice_coordinate<3>(space.order, at.local(), side) == 0 ? 1U << side : 0;
    return faces;
  }

  /// Gives whether a label changed.
  FF_HD bool spread_lowest(const Incidence* star, int size) const {
    bool changed = false;
    for (int k = 1; k < size; ++k) {
      const int cell = star[k].cell();
      const unsigned open = faces_at(star[k]) & ~unsigned{cell_seams[cell]};
      for (int side = 0; side < 4; ++side) {
        if ((open >> side & 1) == 0) continue;
        // Each face is taken once, from its later cell.
        const int earlier = space.mesh.face_cells[space.mesh.cell_faces[cell][side]][0];
        if (earlier == cell) continue;
        int j = k - 1;
        while (star[j].cell() != earlier) --j;
        int &mine = label(star[k]), &theirs = label(star[j]);
        changed = changed || mine != theirs;
        mine = theirs = smaller(mine, theirs);
      }
    }
    return changed;
  }
};

/// Turns the parts' numbers into those of points, and gives each point its first cell.
struct NumberPoints {
  static constexpr Index grain = 1024;
  SpaceView space;
  Span<const int> first_points;
  Span<int> cell_points;
  Span<Incidence> homes;

  FF_HD void operator()(Index node) const {
    for (Index k = space.incidence_starts[node + 1] - 1; k >= space.incidence_starts[node]; --k) {
      const Incidence at = space.incidences[k];
      int& point = cell_points[Index{at.cell()} * space.nodes_per_cell + at.local()];
      point += first_points[node];
      homes[point] = at;
    }
  }
};

/// Each cell's own flux at the `targets` nodes that it has in another space.
template <class Medium>
struct CellFluxes {
  static constexpr Index grain = 256;
  using Rule = Law<Medium>;
  SpaceView space;
  Column solution;
  Span<const int> cell_zones;
  Span<const Medium> media;
  int target_order, targets;
  Span<const Sample> basis;  ///< [target][node of the solution's cell]
  Span<typename Rule::Flux> fluxes;

  FF_HD void operator()(Index cell) const {
    const Medium medium = media[cell_zones[cell]];
    const bool curved = space.mesh.nodes_if_curved(cell) != nullptr;
    Frame frame = straight_frame(space.mesh, cell);
    const int* nodes = space.nodes_of(cell);
    for (int target = 0; target < targets; ++target) {
      if (curved) frame = cell_map(space.mesh, cell, kernels::node_weights<3>(target_order, target));
      typename Rule::Gradient gradient{};
      for (int local = 0; local < space.nodes_per_cell; ++local) {
        const Vec3& slope = basis[target * space.nodes_per_cell + local].gradient;
        FF_ALWAYS_UNROLL for (int c = 0; c < Rule::components; ++c) {
          const double value = solution[Index{nodes[local]} * Rule::components + c];
          FF_ALWAYS_UNROLL for (int m = 0; m < 3; ++m) gradient[c][m] += value * slope[m];
        }
      }
      FF_ALWAYS_UNROLL for (int c = 0; c < Rule::components; ++c) gradient[c] = frame.gradient(gradient[c]);
      fluxes[cell * targets + target] = Rule::flux(medium, gradient);
    }
  }
};

template <int kWidth>
struct AverageAtPoints {
  static constexpr Index grain = 1024;
  using Value = std::array<double, kWidth>;
  SpaceView space;
  Span<const int> cell_points;
  Span<const Incidence> homes;
  Span<const Value> in_cells;
  Span<double> at_points;

  FF_HD void operator()(Index point) const {
    const int node = space.nodes_of(homes[point].cell())[homes[point].local()];
    Value sum{};
    int count = 0;
    for (Index k = space.incidence_starts[node]; k < space.incidence_starts[node + 1]; ++k) {
      const Index slot = Index{space.incidences[k].cell()} * space.nodes_per_cell + space.incidences[k].local();
      if (cell_points[slot] != point) continue;
      FF_ALWAYS_UNROLL for (int c = 0; c < kWidth; ++c) sum[c] += in_cells[slot][c];
      ++count;
    }
    const double share = 1.0 / count;
    FF_ALWAYS_UNROLL for (int c = 0; c < kWidth; ++c) at_points[point * kWidth + c] = sum[c] * share;
  }
};

/// A term of a sum: the energy of the difference between a cell's own flux and the recovered one. It adds `weight`
/// times that to the cell's indicator, and overwrites the own flux.
template <class Medium>
struct FluxMisfit {
  using Rule = Law<Medium>;
  static constexpr int width = Rule::flux_components;
  mesh::TopologyView mesh;
  int nodes;
  Span<const int> cell_points, cell_zones;
  Span<const Medium> media;
  Span<const double> mass;  ///< Of a cell of unit volume.
  Span<typename Rule::Flux> own;
  Span<const double> recovered;
  double weight;
  Span<double> indicators;

  FF_HD double operator()(Index cell) const {
    const Medium medium = media[cell_zones[cell]];
    typename Rule::Flux* misfit = &own[cell * nodes];
    double sum = 0;
    for (int a = 0; a < nodes; ++a) {
      const double* mean = &recovered[Index{cell_points[cell * nodes + a]} * width];
      typename Rule::Flux weighed;
      FF_ALWAYS_UNROLL for (int c = 0; c < width; ++c) weighed[c] = mass[a * nodes + a] / 2 * (misfit[a][c] -= mean[c]);
      for (int b = 0; b < a; ++b) {
        FF_ALWAYS_UNROLL for (int c = 0; c < width; ++c) weighed[c] += mass[a * nodes + b] * misfit[b][c];
      }
      const typename Rule::Flux conjugate = Rule::conjugate(medium, misfit[a]);
      FF_ALWAYS_UNROLL for (int c = 0; c < width; ++c) sum += conjugate[c] * weighed[c];
    }
    const double share = weight * sum * straight_frame(mesh, cell).measure;
    indicators[cell] += share;
    return share;
  }
};

struct ValuesAtPoints {
  static constexpr Index grain = 1024;
  SpaceView space;
  Column solution;
  int components;
  double offset;
  Span<const Incidence> homes;
  Span<const Sample> basis;
  Span<double> values;

  FF_HD void operator()(Index point) const {
    const Incidence home = homes[point];
    for (int c = 0; c < components; ++c) {
      double sum = 0;
      for (int local = 0; local < space.nodes_per_cell; ++local) {
        const double weight = basis[home.local() * space.nodes_per_cell + local].value;
        if (weight != 0) sum += weight * solution[Index{space.nodes_of(home.cell())[local]} * components + c];
      }
      values[point * components + c] = offset + sum;
    }
  }
};

struct PositionsOfPoints {
  static constexpr Index grain = 1024;
  mesh::TopologyView mesh;
  int order;
  Span<const Incidence> homes;
  Span<Vec3> positions;

  FF_HD void operator()(Index point) const {
    positions[point] =
        cell_map(mesh, homes[point].cell(), kernels::node_weights<3>(order, homes[point].local())).position;
  }
};

}  // namespace fieldfare::fem
