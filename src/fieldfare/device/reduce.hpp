// Sums and maxima of a functor's values. The order of operations depends only on the counts and the kind of device, so
// every run and every number of threads gives the same bits.
//
// A term is `Value operator()(Index i) const`, or `(Index i, int j)` for `results.size()` reductions side by side, as
// over the columns of a row-major array. It is called once for each index, in any order, so it may also write.
// A value is a number, `SumSet`, or anything else whose `{}` is zero and that has `+`.
// A .cu file makes a term available on the GPU with a macro of reduce.cuh.
#pragma once

#include <algorithm>
#include <limits>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/device/launch.hpp"

namespace fieldfare {

/// Several different sums from one pass.
template <class T, int kCount>
struct SumSet {
  T values[kCount];

  FF_HD T& operator[](int i) { return values[i]; }
  FF_HD const T& operator[](int i) const { return values[i]; }
  FF_HD friend SumSet operator+(SumSet a, const SumSet& b) {
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) a.values[i] = a.values[i] + b.values[i];
    return a;
  }
};

namespace reduction {

struct Add {
  template <class T>
  FF_HD static T identity() {
    return T{};
  }
  template <class T>
  FF_HD static T combine(const T& a, const T& b) {
    return a + b;
  }
};

struct Larger {
  template <class T>
  FF_HD static T identity() {
    return std::numeric_limits<T>::lowest();
  }
  template <class T>
  FF_HD static T combine(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
      if (a != a) return a;  // NOLINT(misc-redundant-expression): a NaN must not be lost.
    }
    return a > b ? a : b;
  }
};

template <class Term>
inline constexpr bool has_columns = requires(const Term& term) { term(Index{}, 0); };

template <class Term>
FF_HD auto evaluate(const Term& term, Index i, [[maybe_unused]] int j) {
  if constexpr (has_columns<Term>) {
    return term(i, j);
  } else {
    return term(i);
  }
}

template <class Term>
using ValueOf = decltype(evaluate(std::declval<Term>(), 0, 0));

/// Defined in reduce.cuh.
template <class Operation, class Term>
void on_card(Stream& stream, Index count, const Term& term, Span<ValueOf<Term>> results);

/// In several running values, so that each operation need not wait for the last.
template <class Operation, class Term>
ValueOf<Term> of_one_column(const Term term, Index begin, Index end) {
  using Value = ValueOf<Term>;
  constexpr int ways = sizeof(Value) <= 16 ? 4 : 1;
  Value running[ways];
  std::fill_n(running, ways, Operation::template identity<Value>());
  Index i = begin;
  for (; i + ways <= end; i += ways) {
    FF_ALWAYS_UNROLL for (int way = 0; way < ways; ++way) {
      running[way] = Operation::combine(running[way], evaluate(term, i + way, 0));
    }
  }
  for (; i < end; ++i) running[0] = Operation::combine(running[0], evaluate(term, i, 0));
  for (int way = 1; way < ways; ++way) running[0] = Operation::combine(running[0], running[way]);
  return running[0];
}

template <class Operation, class Term>
void of_columns(const Term term, Index begin, Index end, int columns, ValueOf<Term>* results) {
  using Value = ValueOf<Term>;
  constexpr int group = 16;
  for (int first = 0; first < columns; first += group) {
    const int width = smaller(group, columns - first);
    Value running[group];
    std::fill_n(running, width, Operation::template identity<Value>());
    for (Index i = begin; i < end; ++i) {
      for (int j = 0; j < width; ++j) running[j] = Operation::combine(running[j], term(i, first + j));
    }
    std::copy_n(running, width, results + first);
  }
}

template <class Operation, class Term>
void on_cpu(Stream& stream, Index count, const Term& term, Span<ValueOf<Term>> results) {
  using Value = ValueOf<Term>;
  constexpr Index chunk = 1024;
  const int columns = static_cast<int>(results.size());
  const Index chunks = divide_up(count, chunk);
  Buffer<Value> parts(stream, chunks * columns, unset);
  const auto reduce_chunk = [&, out = parts.data()](Index k) {
    const Index end = std::min(count, (k + 1) * chunk);
    if constexpr (has_columns<Term>) {
      if (columns > 1) return of_columns<Operation>(term, k * chunk, end, columns, out + k * columns);
    }
    out[k] = of_one_column<Operation>(term, k * chunk, end);
  };
  for_each_on_cpu(count * columns > 4 * chunk ? stream.device().threads() : 1, chunks, reduce_chunk);
  for (int j = 0; j < columns; ++j) {
    auto total = Operation::template identity<Value>();
    for (Index k = 0; k < chunks; ++k) total = Operation::combine(total, parts.data()[k * columns + j]);
    results[j] = total;
  }
}

template <class Operation, class Term>
void reduce(Stream& stream, Index count, const Term& term, Span<ValueOf<Term>> results) {
  FF_ASSERT(has_columns<Term> || results.size() == 1);
  if (results.size() == 0) return;
  if constexpr (built_with_cuda) {
    if (stream.device().is_gpu()) return on_card<Operation>(stream, count, term, results);
  }
  on_cpu<Operation>(stream, count, term, results);
}

template <class Operation, class Term>
ValueOf<Term> fetched(Stream& stream, Index count, const Term& term) {
  Buffer<ValueOf<Term>> result(stream, 1, unset);
  reduce<Operation>(stream, count, term, result.view());
  return fetch(stream, result.data());
}

}  // namespace reduction

/// Over every i below `count`. The results stay on the device, and the host does not wait.
template <class Term>
void sum_each(Stream& stream, Index count, const Term& term, Span<reduction::ValueOf<Term>> results) {
  reduction::reduce<reduction::Add>(stream, count, term, results);
}

/// Waits for the result.
template <class Term>
auto sum_each(Stream& stream, Index count, const Term& term) {
  return reduction::fetched<reduction::Add>(stream, count, term);
}

/// Of numbers. It is NaN if any of them is, and the type's lowest value if there are none.
template <class Term>
void max_each(Stream& stream, Index count, const Term& term, Span<reduction::ValueOf<Term>> results) {
  reduction::reduce<reduction::Larger>(stream, count, term, results);
}

template <class Term>
auto max_each(Stream& stream, Index count, const Term& term) {
  return reduction::fetched<reduction::Larger>(stream, count, term);
}

}  // namespace fieldfare
