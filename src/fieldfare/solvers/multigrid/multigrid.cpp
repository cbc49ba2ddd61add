#include "fieldfare/solvers/multigrid/multigrid.hpp"

#include <algorithm>

#include "fieldfare/kernels/require.hpp"
#include "fieldfare/solvers/multigrid/blocks.hpp"
#include "fieldfare/solvers/multigrid/cycle.hpp"
#include "fieldfare/solvers/multigrid/product.hpp"
#include "fieldfare/solvers/multigrid/prolongation.hpp"
#include "fieldfare/solvers/multigrid/spectrum.hpp"

namespace fieldfare::solvers {
namespace multigrid {
namespace {

using kernels::require;

/// The most entries in a row of a prolongation. They decide the cost of the set-up, which hardly counts on small
/// levels.
constexpr int first_width = 4, later_width = 6;
/// The weight of the prolongation's Jacobi step, times the spectral radius. The classical 4/3 suits smaller aggregates.
constexpr double smoothing_weight = 1.55;

/// The largest level that is inverted as a dense matrix. That costs a few percent of a cycle, and a GPU needs no
/// cuBLAS.
Index most_dense_unknowns(Index finest_numbers) {
  return std::clamp<Index>(std::lround(std::sqrt(static_cast<double>(finest_numbers) / 5)), 400, 1024);
}

/// One sweep is less efficient than two, since the outer iteration costs as much as three. Small levels can afford
/// more.
int sweeps_for(Index numbers, Index finest_numbers) { return 8 * numbers < finest_numbers ? 3 : 2; }

void require_shapes(CsrShape shape, const MultigridHints& hints) {
  const int size = shape.block.rows;
  require(shape.block_rows == shape.block_columns && shape.block.columns == size && (size == 1 || size == 3),
          "Multigrid takes a square matrix in blocks of 1 x 1 or 3 x 3, not {} x {} blocks of {} x {}.",
          shape.block_rows, shape.block_columns, size, shape.block.columns);
  for (const auto& [prolongation, matrix] : hints.lower_orders) {
    const Index nodes = prolongation.shape.block_columns;
    require(prolongation.shape == CsrShape{shape.block_rows, nodes},
            "A prolongation to {} nodes needs as many rows of single numbers.", shape.block_rows);
    shape = {nodes, nodes, shape.block};
    require(!matrix || matrix->shape == shape, "A lower order with {} nodes needs a matrix of as many {} x {} blocks.",
            nodes, size, size);
  }
  const Index given = hints.near_null.size();
  require(given == 0 || given == shape.rows() * size || (size == 3 && given == shape.rows() * 6),
          "{} unknowns in blocks of {} take {} near-null vectors, but {} numbers were given.", shape.rows(), size,
          size == 1 ? "1" : "3 or 6", given);
}

/// A level and what leads to it from the one above.
struct Coarsening {
  Matrix prolongation;
  Transposition transposition;
  Matrix matrix;
  Scaling scaling;
};

/// Makes the levels, each from the one above, of which only the single-precision forms are kept.
class Builder {
 public:
  Builder(Stream& stream, MatrixView matrix, MultigridHints hints)
      : stream_(stream),
        hints_(std::move(hints)),
        finest_numbers_(matrix.values.size()),
        matrix_(matrix),
        scaling_(scaling_of(stream, matrix, Provenance::assembled)) {}

  std::unique_ptr<Cycle> build(std::vector<MultigridLevel>& summary) {
    auto cycle = std::make_unique<Cycle>(stream_, scaling_);
    for (;; ++depth_) {
      summary.push_back({matrix_.shape.rows(), matrix_.values.size()});
      if (matrix_.shape.rows() <= most_dense_unknowns(finest_numbers_)) break;
      Level level = next_level();
      const bool is_last = level.prolongation.columns() == 0;
      cycle->add(std::move(level));
      if (is_last) return cycle;
    }
    cycle->end_with({stream_, matrix_, scaling_});
    return cycle;
  }

 private:
  /// Moves on to the level below, if there is one.
  Level next_level() {
    Buffer<float> scaled = scaled_values(stream_, scaling_.inverse, matrix_, scaling_.inverse);
    Level level{{stream_, matrix_.with_values<const float>(scaled.view())}};
    const double radius = spectral_radius(stream_, level.matrix);
    level.weights = chebyshev_weights(sweeps_for(matrix_.values.size(), finest_numbers_), radius);

    const Index nodes = scaling_.nodes();
    if (scaling_.node_size > 1) scaled = block_couplings(stream_, matrix_.with_values<const float>(scaled.view()));
    const CsrView<const float> couplings{{nodes, nodes}, matrix_.starts, matrix_.columns, scaled.view()};
    level.patches = {stream_, matrix_, scaling_, couplings};

    const bool has_lower_order = depth_ < hints_.lower_orders.size();
    if (has_lower_order) scaled = {};
    std::optional<Coarsening> coarse = has_lower_order ? by_order() : by_aggregation(couplings, radius);
    if (!coarse) return level;
    add_transfers(level, *coarse);
    owned_ = std::move(coarse->matrix);
    matrix_ = owned_;
    scaling_ = std::move(coarse->scaling);
    return level;
  }

  Coarsening by_order() {
    auto [prolongation, matrix] = std::move(hints_.lower_orders[depth_]);
    std::optional<Scaling> scaling;
    if (matrix) scaling = scaling_of(stream_, *matrix, Provenance::assembled);
    spread_to_unknowns(stream_, prolongation, scaling_, scaling ? &*scaling : nullptr);
    Transposition transposition(stream_, prolongation);
    if (!matrix) {
      matrix = galerkin_product(prolongation, transposition, std::numeric_limits<Index>::max());
      scaling = scaling_of(stream_, *matrix, Provenance::assembled);
    }
    return {std::move(prolongation), std::move(transposition), std::move(*matrix), std::move(*scaling)};
  }

  std::optional<Coarsening> by_aggregation(CsrView<const float> strengths, double radius) {
    const Index nodes = scaling_.nodes();
    const Buffer<double> amplitudes = amplitudes_of(stream_, scaling_, hints_.near_null);
    const Couplings couplings{strengths, amplitudes.data()};
    const Aggregates aggregates = aggregate(stream_, couplings);
    // Of a symmetric matrix at most half are left, since every root has a neighbour.
    if (aggregates.count == 0 || Index{aggregates.count} * 4 > nodes * 3) return std::nullopt;

    // Smoothing can fill the coarse level of a graph that is not a mesh. Rows of one entry cannot.
    for (const int width : {depth_ == hints_.lower_orders.size() ? first_width : later_width, 1}) {
      const Smoothing smoothing{width > 1 ? smoothing_weight / radius : 0, width};
      Matrix prolongation =
          smoothed_prolongation(stream_, matrix_, scaling_, couplings, aggregates, hints_.near_null, smoothing);
      Transposition transposition(stream_, prolongation);
      Buffer<double> near_null = normalise_columns(stream_, prolongation, transposition, scaling_);
      std::optional<Matrix> matrix = galerkin_product(prolongation, transposition, matrix_.entries() + nodes);
      if (!matrix) continue;
      hints_.near_null = std::move(near_null);
      Scaling scaling = scaling_of(stream_, *matrix, Provenance::aggregated);
      return Coarsening{std::move(prolongation), std::move(transposition), std::move(*matrix), std::move(scaling)};
    }
    return std::nullopt;
  }

  std::optional<Matrix> galerkin_product(MatrixView prolongation, const Transposition& transposition,
                                         Index most_entries) {
    const Matrix forces = *product(stream_, matrix_, prolongation);
    const Buffer<double> restriction = transposition.values(stream_, prolongation);
    return product(stream_, transposition.view(restriction), forces, most_entries);
  }

  void add_transfers(Level& level, const Coarsening& coarse) {
    const Buffer<float> values = scaled_values(stream_, scaling_.upper, coarse.prolongation, coarse.scaling.inverse);
    const CsrView<const float> prolongation = coarse.prolongation.view().with_values(values.view());
    level.prolongation = {stream_, prolongation};
    level.restriction = {stream_, coarse.transposition.view(coarse.transposition.values(stream_, prolongation))};
  }

  Stream& stream_;
  MultigridHints hints_;
  Index finest_numbers_;
  std::size_t depth_ = 0;
  Matrix owned_;  ///< Below the finest level.
  MatrixView matrix_;
  Scaling scaling_;
};

}  // namespace
}  // namespace multigrid

Buffer<double> rigid_body_modes(Stream& stream, Span<const double> points) {
  kernels::require(points.size() % 3 == 0, "Points have three coordinates each, but {} were given.", points.size());
  Buffer<double> modes(stream, 6 * points.size(), unset);
  for_each(stream, points.size() / 3, multigrid::RigidBodyModes{points.data(), modes.data()});
  return modes;
}

Multigrid::Multigrid(Stream& stream, kernels::CsrView<const double> matrix, MultigridHints hints) {
  multigrid::require_shapes(matrix.shape, hints);
  const bool is_bare = hints.lower_orders.empty() && hints.near_null.size() == 0;
  const auto blocks = is_bare ? in_node_blocks(stream, matrix) : std::nullopt;
  cycle_ = multigrid::Builder(stream, blocks ? blocks->view() : matrix, std::move(hints)).build(levels_);
}

Multigrid::Multigrid(Multigrid&&) noexcept = default;
Multigrid& Multigrid::operator=(Multigrid&&) noexcept = default;
Multigrid::~Multigrid() = default;

void Multigrid::apply(Stream& stream, Span<const double> x, Span<double> y, int count) const {
  kernels::require(count > 0 && x.size() == size() * count && y.size() == x.size(),
                   "Multigrid of {} unknowns cannot take {} vectors from {} numbers to {}.", size(), count, x.size(),
                   y.size());
  cycle_->apply(stream, x, y, count);
}

}  // namespace fieldfare::solvers
