#include "fieldfare/kernels/inverse/host_panel.hpp"

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/inverse/lapack.hpp"
#include "fieldfare/kernels/inverse/moves.hpp"

namespace fieldfare::kernels::inversion {
namespace {

/// Solves a panel by way of the LU factors of its free rows.
template <class T>
class HostPanel {
 public:
  explicit HostPanel(const Panel<T>& panel) : panel_(panel), width_(panel.width) {}

  void solve() {
    factor_free_rows();
    invert_triangles();
    find_multipliers();
    replace_columns();
  }

 private:
  T* entries(int row) const { return panel_.matrix + row * panel_.leading + panel_.first; }
  T* multipliers(int k) const { return panel_.multipliers_of(panel_.first + k); }
  T& factor(Index row, Index column) { return factors_[row + column * std::ssize(rows_)]; }

  void factor_free_rows() {
    for (int row = panel_.first_row; row < panel_.end_row; ++row) {
      if (panel_.steps[row] < 0) rows_.push_back(row);
    }
    const int count = std::ssize(rows_);
    factors_.resize(Index{count} * width_);
    for (int top = 0; top < count; top += granule) {
      for (int k = 0; k < width_; ++k) {
        for (int i = top; i < top + granule; ++i) factor(i, k) = entries(rows_[i])[k];
      }
    }
    std::vector<int> exchanges(width_);
    Lapack<T>::getrf(count, width_, factors_.data(), count, exchanges.data());
    for (int k = 0; k < width_; ++k) {
      std::swap(rows_[k], rows_[exchanges[k] - 1]);
      panel_.pivot_rows[panel_.first + k] = rows_[k];
      panel_.steps[rows_[k]] = panel_.first + k;
      panel_.reciprocals[panel_.first + k] = reciprocal(factor(k, k));
    }
  }

  void invert_triangles() {
    Lapack<T>::trtri(Triangle::unit_lower, width_, factors_.data(), std::ssize(rows_));
    Lapack<T>::trtri(Triangle::upper, width_, factors_.data(), std::ssize(rows_));
    upper_inverse_.resize(Index{width_} * width_);
    for (int row = 0; row < width_; ++row) {
      T* lower = panel_.lower_inverse_at(panel_.first + row, panel_.first);
      for (int k = 0; k < width_; ++k) {
        lower[k] = k < row ? factor(row, k) : from_real<T>(k == row);
        if (k >= row) upper_inverse_[row + k * width_] = factor(row, k);
      }
    }
  }

  /// They are U^-1 in the pivot rows, -L in the other free rows, and -A U^-1 in the rows of earlier pivots.
  void find_multipliers() {
    if (std::ssize(rows_) < panel_.rows()) {
      Lapack<T>::gemm({panel_.rows(),
                       width_,
                       width_,
                       from_real<T>(-1),
                       {entries(panel_.first_row), panel_.leading, true},
                       {upper_inverse_.data(), width_},
                       T{},
                       multipliers(0) + panel_.first_row,
                       panel_.multipliers_leading});
    }
    for (int k = 0; k < width_; ++k) {
      T* column = multipliers(k);
      for (int i = 0; i < width_; ++i) column[rows_[i]] = upper_inverse_[i + k * width_];
      for (int i = width_; i < std::ssize(rows_); ++i) column[rows_[i]] = -factor(i, k);
    }
  }

  /// The pivot rows of the unit columns are the identity, so those columns become the multipliers times L^-1.
  void replace_columns() const {
    Lapack<T>::gemm({width_,
                     panel_.rows(),
                     width_,
                     from_real<T>(1),
                     {panel_.lower_inverse, panel_.lower_leading},
                     {multipliers(0) + panel_.first_row, panel_.multipliers_leading, true},
                     T{},
                     entries(panel_.first_row),
                     panel_.leading});
  }

  Panel<T> panel_;
  int width_;
  std::vector<int> rows_;  ///< The free rows, in the order of the factors.
  std::vector<T> factors_, upper_inverse_;
};

/// The host's copy is a matrix of its own, whose first row and column are the panel's.
template <class T>
void solve_panel_by_visit(Stream& stream, const Panel<T>& panel) {
  const int rows = panel.rows(), width = panel.width;
  const Index size = Index{rows} * width;
  T* corner = panel.matrix + panel.first_row * panel.leading + panel.first;
  Buffer<T> parcel(stream, 2 * size + Index{width} * width, unset);
  std::vector<T> values(parcel.size()), reciprocals(width);
  std::vector<int> steps(rows), pivot_rows(width);
  for_each(stream, size, CopyBlock<T>{corner, panel.leading, parcel.data(), width, width});
  stream.copy(values.data(), parcel.data(), size * sizeof(T));
  stream.copy(steps.data(), panel.steps + panel.first_row, rows * sizeof(int));
  stream.wait();

  HostPanel<T>({values.data(), width, 0, rows, 0, width, values.data() + size, rows, values.data() + 2 * size, width,
                pivot_rows.data(), steps.data(), reciprocals.data()})
      .solve();
  for (int& row : pivot_rows) {
    steps[row] += panel.first;
    row += panel.first_row;
  }

  parcel.upload(values);
  stream.copy(panel.steps + panel.first_row, steps.data(), rows * sizeof(int));
  stream.copy(panel.pivot_rows + panel.first, pivot_rows.data(), width * sizeof(int));
  stream.copy(panel.reciprocals + panel.first, reciprocals.data(), width * sizeof(T));
  for_each(stream, size, CopyBlock<T>{parcel.data(), width, corner, panel.leading, width});
  for_each(
      stream, size,
      CopyBlock<T>{parcel.data() + size, rows, panel.multipliers + panel.first_row, panel.multipliers_leading, rows});
  for_each(stream, Index{width} * width,
           CopyBlock<T>{parcel.data() + 2 * size, width, panel.lower_inverse, panel.lower_leading, width});
}

}  // namespace

template <class T>
PanelPlan<T> host_plan(int order) {
  const int width = std::clamp(round_up(order / 16, granule), granule, 256);
  return {width, granule, [](Stream& /*stream*/, const Panel<T>& panel) { HostPanel<T>(panel).solve(); }};
}

template <class T>
PanelPlan<T> hybrid_plan() {
  return {256, 2 * granule, solve_panel_by_visit<T>};
}

#define FF_HOST_PLANS(T)                \
  template PanelPlan<T> host_plan(int); \
  template PanelPlan<T> hybrid_plan()
FF_FOR_EACH_KERNEL_SCALAR(FF_HOST_PLANS);

}  // namespace fieldfare::kernels::inversion
