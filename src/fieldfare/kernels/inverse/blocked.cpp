#include "fieldfare/kernels/inverse/blocked.hpp"

#include <bit>
#include <optional>

#include "fieldfare/device/event.hpp"
#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/dense/blas.hpp"
#include "fieldfare/kernels/inverse/lapack.hpp"
#include "fieldfare/kernels/inverse/moves.hpp"

namespace fieldfare::kernels::inversion {
namespace {

/// A stream, with what it needs to apply a panel's steps to other columns.
template <class T>
class Updater {
 public:
  /// For panels of up to `width` steps, and that many columns at a time.
  Updater(Stream& stream, Index width, Index columns)
      : stream_(stream), taken_(stream, width * columns, unset), solved_(stream, width * columns, unset) {
    if constexpr (built_with_cuda) {
      if (stream.device().is_gpu()) cublas_.emplace(stream);
    }
  }

  [[nodiscard]] Stream& stream() const { return stream_; }

  /// The first use of a panel must `zero_spent`. The pivot rows, as they were at their steps, go to `solved` if given.
  void apply(const Panel<T>& panel, const int* places, int from, int to, bool zero_spent, T* solved = nullptr) {
    const int columns = to - from;
    if (columns == 0) return;
    const Index solved_leading = solved != nullptr ? panel.lower_leading : columns;
    if (solved == nullptr) solved = solved_.data();
    const int sharers = stream_.device().is_gpu() ? std::min(columns, 2048) : 1;
    for_each(stream_, Index{panel.width} * sharers,
             TakePivotRows<T>{panel, places, from, to, taken_.data(), zero_spent, sharers});
    // Row-major matrices are column-major transposes, so the factors of each product come in reverse.
    multiply({columns,
              panel.width,
              panel.width,
              one,
              {taken_.data(), columns},
              {panel.lower_inverse, panel.lower_leading},
              T{},
              solved,
              solved_leading});
    multiply({columns,
              panel.rows(),
              panel.width,
              one,
              {solved, solved_leading},
              {panel.multipliers + panel.first_row, panel.multipliers_leading, true},
              one,
              panel.matrix + panel.first_row * panel.leading + from,
              panel.leading});
  }

  /// Turns the panel's rows of U and L^-1 into rows of the inverse. The rows below are finished.
  void substitute(const Panel<T>& panel, const int* places) {
    const int order = panel.end_row, below = order - panel.end();
    T* rows = panel.matrix + panel.first * panel.leading;
    for_each(stream_, Index{panel.width} * below,
             TakeUpperRows<T>{rows, panel.leading, panel.end(), order, places, taken_.data()});
    multiply({order,
              panel.width,
              below,
              one,
              {panel.matrix + panel.end() * panel.leading, panel.leading},
              {taken_.data(), below},
              one,
              rows,
              panel.leading});
  }

 private:
  static constexpr T one{1};

  void multiply(const Gemm<T>& product) const {
    if constexpr (built_with_cuda) {
      using Standard = std::conditional_t<is_complex<T>, std::complex<RealOf<T>>, T>;
      const auto& [m, n, k, alpha, a, b, beta, c, c_leading] = product;
      const auto operand = [](const auto& x) {
        return typename Gemm<Standard>::Operand{reinterpret_cast<const Standard*>(x.values), x.leading, x.transposed};
      };
      if (cublas_) {
        return cublas_->template gemm<Standard>({m, n, k, std::bit_cast<Standard>(alpha), operand(a), operand(b),
                                                 std::bit_cast<Standard>(beta), reinterpret_cast<Standard*>(c),
                                                 c_leading});
      }
    }
    Lapack<T>::gemm(product);
  }

  Stream& stream_;
  Buffer<T> taken_, solved_;
  std::optional<Cublas> cublas_;
};

/// The working copy of a matrix, and the steps that turn it into its inverse.
template <class T>
class BlockedInversion {
 public:
  BlockedInversion(Stream& stream, Elimination elimination, const PanelPlan<T>& plan, int order)
      : stream_(stream),
        is_lu_(elimination == Elimination::lu),
        plan_(plan),
        order_(round_up(order, granule)),
        width_(std::min(plan.width, order_)),
        panels_(divide_up(order_, width_)),
        leading_(order_ % 512 == 0 ? order_ + granule : order_),  // Or a column would fall in few sets of a cache.
        parts_(stream.device().is_gpu() ? ColumnParts{order_, 8, std::min(order_ / granule, 8)}
                                        : ColumnParts{order_, 1, 1}),
        matrix_(stream, order_ * leading_, unset),
        factors_(stream, std::min(panels_, 2) * factors_size() + order_, unset),
        record_(stream, Index{record_lists} * order_, unset),
        sums_(stream, 2 * part_count(), unset) {}

  InverseReport run(const Square<const T>& matrix, const Square<T>& inverse) {
    for_each(stream_, part_count(), LoadMatrix<T>{matrix, matrix_.data(), leading_, parts_, sums_.data()});
    for_each(stream_, record_.size(), Fill<int>{record_.data(), -1});
    if (width_ > plan_.leaf_width) factors_.clear();  // Leaves write only the diagonal blocks of L^-1.
    if (order_ <= std::min(width_, plan_.leaf_width) && !is_lu_) {
      plan_.solve_leaf(stream_, panel(0));
    } else {
      eliminate();
    }
    for_each(stream_, part_count(),
             StoreInverse<T>{matrix_.data(), leading_, places(), list(is_lu_ ? origins_list : pivot_rows_list), inverse,
                             parts_, sums_.data() + part_count()});
    return report(matrix.order);
  }

 private:
  enum List { pivot_rows_list, steps_list, places_list, origins_list, origin_of_row_list, record_lists };

  int* list(List which) { return record_.data() + Index{which} * order_; }
  /// Gauss-Jordan leaves pivot rows where they are.
  int* places() { return list(is_lu_ ? places_list : pivot_rows_list); }
  T* reciprocals() { return factors_.data() + factors_.size() - order_; }
  [[nodiscard]] Index part_count() const { return Index{parts_.count()} * order_; }
  [[nodiscard]] Index multipliers_leading() const { return order_ + idle_rows + notice_rows; }
  [[nodiscard]] Index factors_size() const { return Index{width_} * (multipliers_leading() + width_); }

  /// Two panels are alive at a time, so they take turns at the room for multipliers and L^-1.
  Panel<T> panel(int index) {
    const int first = index * width_;
    T* factors = factors_.data() + index % 2 * factors_size();
    return {.matrix = matrix_.data(),
            .leading = leading_,
            .first_row = is_lu_ ? first : 0,
            .end_row = order_,
            .first = first,
            .width = std::min(width_, order_ - first),
            .multipliers = factors + Index{width_} * width_,
            .multipliers_leading = multipliers_leading(),
            .lower_inverse = factors,
            .lower_leading = width_,
            .pivot_rows = list(pivot_rows_list),
            .steps = list(steps_list),
            .reciprocals = reciprocals()};
  }

  /// With look-ahead: an urgent stream updates and solves the next panel while the rest of the matrix is updated.
  void eliminate() {
    Stream urgent_stream(stream_.device(), Priority::urgent);
    Updater<T> bulk(stream_, width_, order_), urgent(urgent_stream, width_, width_);
    Event bulk_done(stream_.device()), factors_ready(stream_.device());
    bulk_done.record(stream_);
    bulk_done.hold_back(urgent_stream);
    for (int index = 0; index < panels_; ++index) {
      const Panel<T> now = panel(index);
      const int next_end = std::min(now.end() + width_, order_);
      solve(urgent, now);
      if (is_lu_) exchange_rows(urgent_stream, now);
      bulk_done.hold_back(urgent_stream);
      urgent.apply(now, places(), now.end(), next_end, true);
      factors_ready.record(urgent_stream);
      factors_ready.hold_back(stream_);
      bulk.apply(now, places(), next_end, order_, false);
      bulk.apply(now, places(), 0, now.first, now.end() == order_);
      bulk_done.record(stream_);
    }
    if (!is_lu_) return;
    for (int index = panels_ - 2; index >= 0; --index) bulk.substitute(panel(index), places());
  }

  void solve(Updater<T>& updater, const Panel<T>& panel) {
    if (panel.width <= plan_.leaf_width) return plan_.solve_leaf(updater.stream(), panel);
    const int middle = panel.first + round_up(panel.width / 2, plan_.leaf_width);
    const Panel<T> left = panel.part(panel.first, middle), right = panel.part(middle, panel.end());
    solve(updater, left);
    updater.apply(left, panel.pivot_rows, middle, panel.end(), true);
    solve(updater, right);
    // The left half began as unit columns, so its pivot rows are the rest of L^-1.
    updater.apply(right, panel.pivot_rows, panel.first, middle, true, panel.lower_inverse_at(middle, panel.first));
  }

  void exchange_rows(Stream& stream, const Panel<T>& panel) {
    for_each(stream, panel.width,
             PlanExchanges{panel.first, panel.end(), panel.pivot_rows, panel.steps, list(origin_of_row_list), places(),
                           list(origins_list)});
    for_each(stream, Index{panel.width} * panel.width, ExchangePanelRows<T>{panel, places()});
  }

  InverseReport report(int order) {
    Buffer<ColumnSummary<RealOf<T>>> summaries(stream_, order, unset);
    for_each(stream_, order,
             SummariseColumns<T>{sums_.data(), sums_.data() + part_count(), reciprocals(), parts_, summaries.data()});
    double norm = 0, inverse_norm = 0;
    for (int column = 0; const auto& summary : to_host(summaries)) {
      if (!summary.has_pivot) return singular_report(column);
      norm = larger_norm<double>(norm, summary.norm);
      inverse_norm = larger_norm<double>(inverse_norm, summary.inverse_norm);
      ++column;
    }
    return regular_report(norm, inverse_norm);
  }

  Stream& stream_;
  bool is_lu_;
  const PanelPlan<T>& plan_;
  int order_, width_, panels_;
  Index leading_;
  ColumnParts parts_;
  Buffer<T> matrix_;
  Buffer<T> factors_;  ///< L^-1 and multipliers for each live panel, then the reciprocals of all pivots.
  Buffer<int> record_;
  Buffer<RealOf<T>> sums_;  ///< Of the parts of columns: the matrix's, then the inverse's.
};

}  // namespace

template <class T>
InverseReport invert_blocked(Stream& stream, Elimination elimination, const PanelPlan<T>& plan,
                             const Square<const T>& matrix, const Square<T>& inverse) {
  const BlasThreads threads(stream.device());
  const InverseReport report = BlockedInversion<T>(stream, elimination, plan, matrix.order).run(matrix, inverse);
  if (report.singular()) {
    for_each(stream, Index{matrix.order} * matrix.order, FillSquare<T>{inverse, not_a_number<T>()});
    stream.wait();
  }
  return report;
}

#define FF_INVERT_BLOCKED(T)                                                                               \
  template InverseReport invert_blocked(Stream&, Elimination, const PanelPlan<T>&, const Square<const T>&, \
                                        const Square<T>&)
FF_FOR_EACH_KERNEL_SCALAR(FF_INVERT_BLOCKED);

}  // namespace fieldfare::kernels::inversion
