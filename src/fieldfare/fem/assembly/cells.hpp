// The integrals over straight and curved cells.
#pragma once

#include "fieldfare/fem/assembly/rows.hpp"
#include "fieldfare/kernels/integrate/quadrature.hpp"

namespace fieldfare::fem::assembly {

template <class Medium>
struct Media {
  static constexpr int components = Medium::components(3);

  Span<const int> cell_regions;
  Span<const Medium> by_region;

  FF_HD const Medium& of(Index cell) const { return by_region[cell_regions[cell]]; }
};

template <class Medium>
using Tensor = kernels::GeometryTensor<Medium, double, 3>;

template <class Medium>
struct MakeTensors {
  mesh::TopologyView mesh;
  Media<Medium> media;
  Span<Tensor<Medium>> tensors;

  FF_HD void operator()(Index cell) const { tensors[cell] = {straight_frame(mesh, cell), media.of(cell)}; }
};

/// All the straight cells.
template <class Medium>
struct StraightCells {
  static constexpr int components = Media<Medium>::components;

  SpaceView space;
  Span<const Tensor<Medium>> tensors;
  Span<const Pair> reference;  ///< At [row][pair of columns][term].

  FF_HD int cell(Index i) const { return static_cast<int>(i); }
  FF_HD bool has(int cell) const { return space.mesh.order == 1 || space.mesh.cell_curve[cell] == mesh::none; }

  /// Calls `visit(blocks, column)` for every even column of a row, from the first that is asked for.
  template <class Visit>
  FF_HD void integrate(Incidence row, int first_column, const Visit& visit) const {
    const Tensor<Medium> tensor = tensors[row.cell()];
    const Pair* terms = &reference[Index{(row.local() * space.nodes_per_cell + first_column) / 2} * tensor.terms];
    for (int column = first_column; column < space.nodes_per_cell; column += 2, terms += tensor.terms) {
      visit(tensor.contract(terms), column);
    }
  }
};

/// Two basis functions at a point.
struct PairSample {
  Pair value;
  Pair gradient[3];
};

/// The quadrature of curved cells.
struct CurvedRule {
  Span<const kernels::QuadraturePoint<3>> points;
  Span<const Sample> geometry_basis;  ///< At [point][node].
  Span<const Sample> basis;           ///< Of the space.
  Span<const PairSample> paired_basis;

  /// At a point of the curved cell with that place among them. The measure includes the point's weight.
  FF_HD Frame frame(const mesh::TopologyView& mesh, Index curve, Index point) const {
    const int count = mesh::nodes_of_order(mesh.order);
    Frame frame = interpolate_map(
        count, [&](int node) { return mesh.curved_nodes[curve * count + node]; },
        [&](int node) { return geometry_basis[point * count + node]; });
    frame.measure *= points[point].weight;
    return frame;
  }
};

/// The tables of a CurvedRule. They are empty if no cell is curved.
class CurvedTables {
 public:
  CurvedTables(Stream& stream, const Space& space);

  [[nodiscard]] CurvedRule rule() const {
    return {points_.view(), geometry_basis_.view(), basis_.view(), paired_basis_.view()};
  }

 private:
  Buffer<kernels::QuadraturePoint<3>> points_;
  Buffer<Sample> geometry_basis_;
  Buffer<Sample> basis_;
  Buffer<PairSample> paired_basis_;
};

struct FrameCurvedCells {
  mesh::TopologyView mesh;
  CurvedRule rule;
  Index first_curve;
  Span<Frame> frames;

  FF_HD void operator()(Index i) const {
    frames[i] = rule.frame(mesh, first_curve + i / rule.points.size(), i % rule.points.size());
  }
};

/// A run of the curved cells, with their frames at the points of the rule.
template <class Medium>
struct CurvedCells {
  static constexpr int components = Media<Medium>::components;

  SpaceView space;
  Media<Medium> media;
  CurvedRule rule;
  Index first_curve;
  Index count;
  Span<const Frame> frames;  ///< At [cell of the run][point].

  FF_HD int cell(Index i) const { return space.mesh.curved_cells[first_curve + i]; }
  FF_HD Index place_of(int cell) const { return space.mesh.cell_curve[cell] - first_curve; }
  FF_HD bool has(int cell) const { return place_of(cell) >= 0 && place_of(cell) < count; }

  template <class Visit>
  FF_HD void integrate(Incidence row, int first_column, const Visit& visit) const {
    constexpr int most_pairs = mesh::nodes_of_order(mesh::highest_order) / 2;
    const int first = first_column / 2, pairs = space.nodes_per_cell / 2;
    const Medium& medium = media.of(row.cell());
    const Frame* frames_of_cell = &frames[place_of(row.cell()) * rule.points.size()];
    Blocks<components> sums[most_pairs];
    Pair masses[most_pairs];
    for (int pair = first; pair < pairs; ++pair) sums[pair] = {}, masses[pair] = Pair{};
    for (Index point = 0; point < rule.points.size(); ++point) {
      const Frame& frame = frames_of_cell[point];
      const Sample& test = rule.basis[point * space.nodes_per_cell + row.local()];
      const Vec3 factors = test_factors(medium, frame, frame.gradient(test.gradient));
      const double mass = frame.measure * test.value;
      for (int pair = first; pair < pairs; ++pair) {
        const PairSample& trial = rule.paired_basis[point * pairs + pair];
        add_point(frame, factors, trial.gradient, sums[pair]);
        masses[pair] = masses[pair] + mass * trial.value;
      }
    }
    for (int pair = first; pair < pairs; ++pair) visit(finish(medium, sums[pair], masses[pair]), 2 * pair);
  }

 private:
  // Diffusion sums the test function's flux, taken back to the reference cell, times the reference gradients.
  FF_HD static Vec3 test_factors(const kernels::Diffusion& medium, const Frame& frame, Vec3 gradient) {
    FF_ALWAYS_UNROLL for (int p = 0; p < 3; ++p) gradient[p] *= frame.measure * medium.conductivity[p];
    Vec3 flux;
    FF_ALWAYS_UNROLL for (int m = 0; m < 3; ++m) {
      flux[m] = kernels::combine<3>(gradient.data(), frame.inverse[m].data());
    }
    return flux;
  }
  FF_HD static void add_point(const Frame& /*frame*/, const Vec3& flux, const Pair* gradient, Blocks<1>& sum) {
    sum[0][0] = sum[0][0] + kernels::combine<3>(flux.data(), gradient);
  }
  FF_HD static Blocks<1> finish(const kernels::Diffusion& medium, const Blocks<1>& sum, Pair mass) {
    return {{{sum[0][0] + medium.mass * mass}}};
  }

  // Elasticity sums all nine products of the true gradients, and applies the medium last.
  FF_HD static Vec3 test_factors(const kernels::Elasticity& /*medium*/, const Frame& frame, const Vec3& gradient) {
    return {frame.measure * gradient[0], frame.measure * gradient[1], frame.measure * gradient[2]};
  }
  FF_HD static void add_point(const Frame& frame, const Vec3& test, const Pair* gradient, Blocks<3>& sum) {
    FF_ALWAYS_UNROLL for (int q = 0; q < 3; ++q) {
      const double column[] = {frame.inverse[0][q], frame.inverse[1][q], frame.inverse[2][q]};
      const Pair slope = kernels::combine<3>(column, gradient);
      FF_ALWAYS_UNROLL for (int p = 0; p < 3; ++p) sum[p][q] = sum[p][q] + test[p] * slope;
    }
  }
  FF_HD static Blocks<3> finish(const kernels::Elasticity& medium, const Blocks<3>& sum, Pair mass) {
    return kernels::hooke<3>(medium.lambda, medium.mu, medium.mass, sum, mass);
  }
};

/// Adds the rows of those cells at a node that are among `cells`.
template <class Cells, class Row>
FF_HD void gather_cells(const Cells& cells, Index node, Row& sum) {
  for (const Incidence at : cells.space.cells_at(node)) {
    if (!cells.has(at.cell())) continue;
    const int* nodes = cells.space.nodes_of(at.cell());
    cells.integrate(at, 0, [&](const auto& blocks, int column) FF_INLINED { sum.add(blocks, nodes + column); });
  }
}

/// Starts each node's row.
template <class Medium, class Row>
struct GatherStraight {
  StraightCells<Medium> cells;
  typename Row::Target target;

  FF_HD void operator()(Index node) const {
    Row sum(target, node);
    sum.clear();
    gather_cells(cells, node, sum);
  }
};

/// A thread for each node of each cell of the run. That of a node's first cell gathers for them all.
template <class Medium, class Row>
struct GatherCurved {
  CurvedCells<Medium> cells;
  typename Row::Target target;

  FF_HD void operator()(Index i) const {
    const int cell = cells.cell(i / cells.space.nodes_per_cell);
    const int node = cells.space.nodes_of(cell)[i % cells.space.nodes_per_cell];
    for (const Incidence at : cells.space.cells_at(node)) {
      if (at.cell() == cell) break;
      if (cells.has(at.cell())) return;
    }
    Row sum(target, node);
    gather_cells(cells, node, sum);
  }
};

template <class Cells>
struct CellEnergies {
  Cells cells;
  Span<const double> x;
  int count;
  Span<double> energies;  ///< At [cell][vector], zero at first.

  FF_HD void operator()(Index i) const {
    const int cell = cells.cell(i);
    if (!cells.has(cell)) return;
    const int* nodes = cells.space.nodes_of(cell);
    for (int row = 0; row < cells.space.nodes_per_cell; ++row) {
      // The matrix is symmetric, so the pairs right of the diagonal stand for those below it too.
      const int diagonal = row / 2 * 2;
      cells.integrate({cell, row}, diagonal, [&](const auto& blocks, int column) FF_INLINED {
        const double share = column == diagonal ? 0.5 : 1;
        for (int j = 0; j < count; ++j) {
          const auto product = times<Cells::components>(blocks, nodes + column, x, count, j);
          double work = 0;
          FF_ALWAYS_UNROLL for (int p = 0; p < Cells::components; ++p) {
            work += x[(Index{nodes[row]} * Cells::components + p) * count + j] * product[p];
          }
          energies[Index{cell} * count + j] += share * work;
        }
      });
    }
  }
};

/// The integral of each basis function over each curved cell.
struct IntegrateCurvedBasis {
  SpaceView space;
  CurvedRule rule;
  Span<double> integrals;  ///< At [curved cell][node], zero at first.

  FF_HD void operator()(Index curve) const {
    const int nodes = space.nodes_per_cell;
    for (Index point = 0; point < rule.points.size(); ++point) {
      const double measure = rule.frame(space.mesh, curve, point).measure;
      for (int local = 0; local < nodes; ++local) {
        integrals[curve * nodes + local] += measure * rule.basis[point * nodes + local].value;
      }
    }
  }
};

struct GatherCellLoad {
  SpaceView space;
  Span<const double> reference_means;  ///< Of each basis function.
  Span<const double> curved_integrals;
  Span<const double> densities;
  int width;
  Span<double> load;

  FF_HD void operator()(Index node) const {
    for (const Incidence at : space.cells_at(node)) {
      const Index cell = at.cell(), curve = space.mesh.order == 1 ? mesh::none : space.mesh.cell_curve[cell];
      const double share = curve == mesh::none ? straight_frame(space.mesh, cell).measure * reference_means[at.local()]
                                               : curved_integrals[curve * space.nodes_per_cell + at.local()];
      for (int j = 0; j < width; ++j) load[node * width + j] += share * densities[cell * width + j];
    }
  }
};

}  // namespace fieldfare::fem::assembly
