#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "fieldfare/base/span.hpp"
#include "fieldfare/kernels/dense/scalar.hpp"

namespace fieldfare::kernels {

enum class Order { column_major, row_major };

/// A borrowed dense matrix on any device.
template <class T>
class MatrixView {
 public:
  /// `leading` is the distance from one column to the next, or one row in row-major order; zero means no gaps.
  /// Throws std::invalid_argument if the matrix does not lie within `values`.
  MatrixView(Span<T> values, Index rows, Index columns, Order order = Order::column_major, Index leading = 0)
      : values_(values), rows_(rows), columns_(columns), order_(order) {
    leading_ = leading != 0 ? leading : std::max<Index>(line_length(), 1);
    const bool fits =
        rows == 0 || columns == 0 ||
        (leading_ > 0 && line_length() <= values.size() && lines() - 1 <= (values.size() - line_length()) / leading_);
    if (rows < 0 || columns < 0 || leading_ < line_length() || !fits) {
      throw std::invalid_argument("A matrix of " + std::to_string(rows) + " x " + std::to_string(columns) +
                                  " with leading dimension " + std::to_string(leading_) + " does not fit its " +
                                  std::to_string(values.size()) + " values.");
    }
  }
  template <class U>
    requires std::is_same_v<const U, T>
  MatrixView(const MatrixView<U>& other)
      : MatrixView(other.values(), other.rows(), other.columns(), other.order(), other.leading()) {}

  [[nodiscard]] Span<T> values() const { return values_; }
  [[nodiscard]] T* data() const { return values_.data(); }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] Order order() const { return order_; }
  [[nodiscard]] Index leading() const { return leading_; }
  /// A line is what lies together in memory: a column, or a row in row-major order.
  [[nodiscard]] Index lines() const { return order_ == Order::column_major ? columns_ : rows_; }
  [[nodiscard]] Index line_length() const { return order_ == Order::column_major ? rows_ : columns_; }

  /// The same memory.
  [[nodiscard]] MatrixView transposed() const {
    return {values_, columns_, rows_, order_ == Order::column_major ? Order::row_major : Order::column_major, leading_};
  }
  /// Only for memory on the host.
  T& operator()(Index row, Index column) const {
    return values_[order_ == Order::column_major ? row + column * leading_ : column + row * leading_];
  }

 private:
  Span<T> values_;
  Index rows_;
  Index columns_;
  Order order_;
  Index leading_;
};

}  // namespace fieldfare::kernels
