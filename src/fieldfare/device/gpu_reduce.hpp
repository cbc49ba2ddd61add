// Reductions on a GPU: each block reduces its share, and then one block reduces those.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/device/reduce.hpp"

namespace fieldfare::reduction {

/// A block's threads form `rows()` rows of `width()` columns, so that neighbours read neighbouring numbers.
template <class Value>
struct BlockGrid {
  /// Their values must fit in shared memory.
  static constexpr int threads = sizeof(Value) <= 128 ? 256 : 64;

  int columns;

  FF_HD int width() const { return smaller(columns, threads); }
  FF_HD int rows() const { return threads / width(); }
  /// The blocks that it takes to cover all columns.
  FF_HD int groups() const { return divide_up(columns, threads); }
};

template <class Operation, class Term>
struct ReduceShares {
  using Value = ValueOf<Term>;
  static constexpr int threads = BlockGrid<Value>::threads;
  static constexpr int blocks_per_multiprocessor = 1;

  Term term;
  Index count;
  BlockGrid<Value> grid;
  int shares;
  Value* results;  ///< A row for each share.

  FF_DEVICE void operator()() const {
    const int width = has_columns<Term> ? grid.width() : 1;
    const int rows = threads / width;
    const int row = thread_index() / width;
    const int share = block_index() / grid.groups();
    const int column = block_index() % grid.groups() * threads + thread_index() % width;
    const bool active = row < rows && column < grid.columns;

    auto value = Operation::template identity<Value>();
    for (Index i = active ? Index{share} * rows + row : count; i < count; i += Index{shares} * rows) {
      value = Operation::combine(value, evaluate(term, i, column));
    }
    Value* mine = reinterpret_cast<Value*>(shared_memory()) + thread_index();
    for (int left = rows; left > 1;) {
      const int kept = divide_up(left, 2);
      if (row >= kept && row < left) *mine = value;
      sync_block();
      if (row + kept < left) value = Operation::combine(value, mine[Index{kept} * width]);
      left = kept;
    }
    if (active && row == 0) results[Index{share} * grid.columns + column] = value;
  }
};

template <class Value>
struct StoredTerm {
  const Value* values;
  int columns;

  FF_HD Value operator()(Index i, int j) const { return values[i * columns + j]; }
};

template <class Operation, class Term, class Launcher>
void on_gpu(Stream& stream, const Launcher& launch, Index count, const Term& term, Span<ValueOf<Term>> results) {
  using Value = ValueOf<Term>;
  const BlockGrid<Value> grid{static_cast<int>(results.size())};
  const auto shape = [&](int shares) { return LaunchShape{shares * grid.groups(), grid.threads * int{sizeof(Value)}}; };
  // Enough to fill the largest card. A figure taken from the card would make the rounding depend on it.
  const Index most_shares = divide_up(1024, grid.groups());
  const int shares = static_cast<int>(std::clamp<Index>(count / (4 * grid.rows()), 1, most_shares));
  using First = ReduceShares<Operation, Term>;
  if (shares == 1) return launch(stream, shape(1), First{term, count, grid, 1, results.data()});
  Buffer<Value> parts(stream, shares * results.size(), unset);
  launch(stream, shape(shares), First{term, count, grid, shares, parts.data()});
  launch(stream, shape(1),
         ReduceShares<Operation, StoredTerm<Value>>{{parts.data(), grid.columns}, shares, grid, 1, results.data()});
}

}  // namespace fieldfare::reduction
