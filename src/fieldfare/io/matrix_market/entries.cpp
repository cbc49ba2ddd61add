#include "fieldfare/io/matrix_market/entries.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace fieldfare::io::matrix_market {

/// From `first` up to `end`.
struct RowRange {
  Index first, end;

  [[nodiscard]] bool holds(Index row) const { return row >= first && row < end; }
  [[nodiscard]] bool meets(const RowRange& other) const { return first < other.end && other.first < end; }
};

namespace {

RowRange rows_touched(const EntryList& piece, Symmetry symmetry) {
  if (piece.rows.empty()) return {0, 0};
  const auto rows = std::ranges::minmax(piece.rows);
  const auto mirrored = symmetry == Symmetry::general ? rows : std::ranges::minmax(piece.columns);
  return {std::min(rows.min, mirrored.min), Index{std::max(rows.max, mirrored.max)} + 1};
}

/// Calls `visit(row, column, value)` for the entries and mirror images in those rows.
template <class T>
void visit_entries(const EntryList& piece, Symmetry symmetry, RowRange range, auto visit) {
  for (std::size_t k = 0; k < piece.rows.size(); ++k) {
    const int row = piece.rows[k], column = piece.columns[k];
    T value = piece.real[k];
    if constexpr (kernels::is_complex<T>) value.imag(piece.imaginary.empty() ? 0 : piece.imaginary[k]);
    if (range.holds(row)) visit(row, column, value);
    if (symmetry == Symmetry::general || row == column || !range.holds(column)) continue;
    if constexpr (kernels::is_complex<T>) {
      if (symmetry == Symmetry::hermitian) value = conj(value);
    }
    visit(column, row, symmetry == Symmetry::skew ? -value : value);
  }
}

/// Sorts a row and adds up its duplicates in the order of the file. Gives its new length.
template <class T>
Index tidy_row(std::span<int> columns, std::span<T> values, std::vector<std::pair<int, T>>& scratch) {
  if (std::ranges::adjacent_find(columns, std::greater_equal{}) == columns.end()) return std::ssize(columns);
  scratch.clear();
  for (std::size_t k = 0; k < columns.size(); ++k) scratch.emplace_back(columns[k], values[k]);
  std::ranges::stable_sort(scratch, {}, &std::pair<int, T>::first);
  Index length = 0;
  for (const auto& [column, value] : scratch) {
    if (length > 0 && columns[length - 1] == column) {
      values[length - 1] += value;
    } else {
      columns[length] = column;
      values[length++] = value;
    }
  }
  return length;
}

template <class T>
void tidy_rows(kernels::HostCsr<T>& matrix, int threads) {
  const Index rows = matrix.shape.rows();
  std::vector<Index> lengths(rows);
  std::vector<std::pair<int, T>> scratch;
#pragma omp parallel for num_threads(threads) private(scratch)
  for (Index row = 0; row < rows; ++row) {
    const Index start = matrix.starts[row], length = matrix.starts[row + 1] - start;
    lengths[row] = tidy_row(std::span(matrix.columns).subspan(start, length),
                            std::span(matrix.values).subspan(start, length), scratch);
  }
  Index kept = 0;
  for (Index row = 0; row < rows; kept += lengths[row++]) {
    const Index start = std::exchange(matrix.starts[row], kept);
    if (start == kept) continue;
    std::copy_n(matrix.columns.begin() + start, lengths[row], matrix.columns.begin() + kept);
    std::copy_n(matrix.values.begin() + start, lengths[row], matrix.values.begin() + kept);
  }
  matrix.starts.back() = kept;
  matrix.columns.resize(kept);
  matrix.values.resize(kept);
}

}  // namespace

Index Entries::listed() const {
  Index count = 0;
  for (const EntryList& piece : pieces) count += std::ssize(piece.rows);
  return count;
}

template <class T>
kernels::HostCsr<T> compress(const Entries& entries, int threads) {
  FF_ASSERT(kernels::is_complex<T> || !entries.complex);
  std::vector<RowRange> touched(entries.pieces.size());
#pragma omp parallel for num_threads(threads)
  for (std::size_t i = 0; i < touched.size(); ++i) touched[i] = rows_touched(entries.pieces[i], entries.symmetry);

  // Each thread has rows of its own and takes their entries in the order of the file.
  const auto visit_all = [&](auto visit) {
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < threads; ++part) {
      const RowRange own{entries.rows * part / threads, entries.rows * (part + 1) / threads};
      for (std::size_t i = 0; i < touched.size(); ++i) {
        if (own.meets(touched[i])) visit_entries<T>(entries.pieces[i], entries.symmetry, own, visit);
      }
    }
  };
  kernels::HostCsr<T> matrix{{entries.rows, entries.columns}, std::vector<Index>(entries.rows + 1)};
  visit_all([&](int row, int /*column*/, T /*value*/) { ++matrix.starts[row + 1]; });
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  matrix.columns.resize(matrix.starts.back());
  matrix.values.resize(matrix.starts.back());
  std::vector<Index> next = matrix.starts;
  visit_all([&](int row, int column, T value) {
    matrix.columns[next[row]] = column;
    matrix.values[next[row]++] = value;
  });
  tidy_rows(matrix, threads);
  return matrix;
}

template <class T>
std::vector<T> to_dense(const Entries& entries) {
  FF_ASSERT(kernels::is_complex<T> || !entries.complex);
  std::vector<T> dense(entries.rows * entries.columns);
  for (const EntryList& piece : entries.pieces) {
    visit_entries<T>(piece, entries.symmetry, {0, entries.rows},
                     [&](int row, int column, T value) { dense[row * entries.columns + column] += value; });
  }
  return dense;
}

template kernels::HostCsr<double> compress(const Entries&, int);
template kernels::HostCsr<Complex> compress(const Entries&, int);
template std::vector<double> to_dense(const Entries&);
template std::vector<Complex> to_dense(const Entries&);

}  // namespace fieldfare::io::matrix_market
