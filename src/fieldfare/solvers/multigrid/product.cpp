#include "fieldfare/solvers/multigrid/product.hpp"

#include <algorithm>
#include <vector>

#include "fieldfare/solvers/multigrid/gpu_product.hpp"

namespace fieldfare::solvers::multigrid {
namespace {

/// Gustavson's method for a run of rows. A mark for each column of B tells whether the present row has met it.
class RowMerger {
 public:
  RowMerger(MatrixView a, MatrixView b, int* marks) : a_(a), b_(b), marks_(marks) {
    std::fill_n(marks, b.shape.block_columns, unmarked);
  }

  Index count(Index row) {
    Index found = 0;
    for_terms(row, [&](Index /*entry*/, Index /*term*/, int column) {
      found += marks_[column] != row ? 1 : 0;
      marks_[column] = static_cast<int>(row);
    });
    return found;
  }

  /// Sums in the order in which columns turn up, and then sorts them.
  template <int kRows, int kInner, int kColumns>
  void multiply(Index row, const CsrView<double>& c) {
    constexpr Index size = Index{kRows} * kColumns;
    const Index first = c.starts[row];
    const Index length = c.starts[row + 1] - first;
    met_.resize(length + 1);
    sums_.assign(length * size, 0);
    int found = 0;
    for_terms(row, [&, met = met_.data(), sums = sums_.data()](Index entry, Index term, int column) FF_INLINED {
      // Without a branch, which could not be predicted.
      const bool is_new = marks_[column] == unmarked;
      const int place = is_new ? found : marks_[column];
      marks_[column] = place;
      met[found] = column;
      found += is_new ? 1 : 0;
      add_product<kRows, kInner, kColumns>(sums + place * size, a_.values.data() + entry * kRows * kInner,
                                           b_.values.data() + term * kInner * kColumns);
    });
    std::sort(met_.begin(), met_.begin() + length);
    for (Index i = 0; i < length; ++i) {
      std::copy_n(sums_.data() + marks_[met_[i]] * size, size, c.values.data() + (first + i) * size);
      marks_[met_[i]] = unmarked;
    }
  }

  /// Of the last row multiplied.
  [[nodiscard]] const int* columns() const { return met_.data(); }

 private:
  static constexpr int unmarked = -1;

  FF_HD void for_terms(Index row, auto visit) const {
    const Index end = a_.starts[row + 1];
    for (Index entry = a_.starts[row]; entry < end; ++entry) {
      const int inner = a_.columns[entry];
      const Index last = b_.starts[inner + 1];
      for (Index term = b_.starts[inner]; term < last; ++term) visit(entry, term, b_.columns[term]);
    }
  }

  MatrixView a_, b_;
  int* marks_;
  std::vector<int> met_;
  std::vector<double> sums_;
};

/// Calls `action(merger, row)` for every row of A.
void merge_rows(Stream& stream, MatrixView a, MatrixView b, auto action) {
  const int parts = a.entries() > 4 * row_grain ? stream.device().threads() : 1;
  const Index rows = a.shape.block_rows;
  Buffer<int> marks(stream, parts * b.shape.block_columns, unset);
  for_each_on_cpu(parts, parts, [&](Index part) {
    RowMerger merger(a, b, marks.data() + part * b.shape.block_columns);
    for (Index row = rows * part / parts; row < rows * (part + 1) / parts; ++row) action(merger, row);
  });
}

std::optional<Matrix> product_on_cpu(Stream& stream, MatrixView a, MatrixView b, Index most_entries) {
  const Index rows = a.shape.block_rows;
  Matrix c{{rows, b.shape.block_columns, {a.shape.block.rows, b.shape.block.columns}}, {stream, rows + 1, unset}};
  Index* starts = c.starts.data();
  merge_rows(stream, a, b, [&](RowMerger& merger, Index row) { starts[row] = merger.count(row); });
  const Index entries = scan_to_total(stream, c.starts.view());
  if (entries > most_entries) return std::nullopt;

  c.columns = {stream, entries, unset};
  c.values = {stream, entries * c.shape.block.size(), unset};
  with_product_shape(a.shape.block, b.shape.block, [&]<int kRows, int kInner, int kColumns> {
    merge_rows(stream, a, b, [&, view = c.view()](RowMerger& merger, Index row) {
      merger.multiply<kRows, kInner, kColumns>(row, view);
      std::copy_n(merger.columns(), starts[row + 1] - starts[row], c.columns.data() + starts[row]);
    });
  });
  return c;
}

}  // namespace

std::optional<Matrix> product(Stream& stream, MatrixView a, MatrixView b, Index most_entries) {
  FF_ASSERT(a.shape.block_columns == b.shape.block_rows);
  if constexpr (built_with_cuda) {
    if (stream.device().is_gpu()) return product_on_gpu(stream, GpuLauncher{}, a, b, most_entries);
  }
  return product_on_cpu(stream, a, b, most_entries);
}

}  // namespace fieldfare::solvers::multigrid
