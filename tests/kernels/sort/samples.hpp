// Seeded inputs, and their sorted order by the standard library.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

#include "kernels/sort/user_code.hpp"

namespace fieldfare::testing {

enum class Pattern { random, sorted, reversed, constant, few_values, one_common_value, organ_pipe, sawtooth };
inline const std::vector all_patterns{Pattern::random,     Pattern::sorted,     Pattern::reversed,
                                      Pattern::constant,   Pattern::few_values, Pattern::one_common_value,
                                      Pattern::organ_pipe, Pattern::sawtooth};

inline std::int64_t key_in(Pattern pattern, Index i, Index size, std::mt19937_64& random) {
  switch (pattern) {
    case Pattern::random:
      return static_cast<std::int64_t>(random());
    case Pattern::sorted:
      return i;
    case Pattern::reversed:
      return size / 2 - i;
    case Pattern::constant:
      return -1;  // As an unsigned number, it is also what fills spare places on the chip.
    case Pattern::few_values:
      return static_cast<std::int64_t>(random() % 5) - 2;
    case Pattern::one_common_value:
      return random() % 2 == 0 ? 7 : static_cast<std::int64_t>(random() % 1000);
    case Pattern::organ_pipe:
      return std::min(i, size - i);
    default:
      return i % 64;
  }
}

/// Values are indices. Bare keys have none.
template <class Key, class Value>
struct Sample {
  std::vector<Key> keys;
  std::vector<Value> values;

  Sample(std::vector<Key> all_keys, std::vector<Value> all_values)
      : keys(std::move(all_keys)), values(std::move(all_values)) {}

  Sample(Pattern pattern, Index size) : keys(size) {
    std::mt19937_64 random(size);
    for (Index i = 0; i < size; ++i) {
      const std::int64_t key = key_in(pattern, i, size, random);
      if constexpr (std::is_arithmetic_v<Key>) {
        keys[i] = static_cast<Key>(key);
      } else {
        keys[i] = {static_cast<int>(key % 7), static_cast<int>(key / 7 % 9), static_cast<int>(key / 63 % 11)};
      }
      if constexpr (std::is_arithmetic_v<Value>) values.push_back(static_cast<Value>(i));
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(keys); }

  /// Each segment in the order of `less`, and then of the values.
  template <class Less = std::less<>>
  [[nodiscard]] Sample sorted(const std::vector<Index>& offsets, Less less = {}) const {
    std::vector<Index> order(size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t i = 1; i < offsets.size(); ++i) {
      std::stable_sort(order.begin() + offsets[i - 1], order.begin() + offsets[i],
                       [&](Index a, Index b) { return less(keys[a], keys[b]); });
    }
    Sample result = *this;
    for (Index i = 0; i < size(); ++i) {
      result.keys[i] = keys[order[i]];
      if (!values.empty()) result.values[i] = values[order[i]];
    }
    return result;
  }
  [[nodiscard]] Sample sorted() const { return sorted({0, size()}); }

  [[nodiscard]] Sample part(Index first, Index count) const {
    const auto of = [&](const auto& all) {
      return all.empty() ? all : std::vector(all.begin() + first, all.begin() + first + count);
    };
    return {of(keys), of(values)};
  }

  [[nodiscard]] bool same_as(const Sample& other) const {
    if constexpr (std::is_arithmetic_v<Value>) {
      if (values != other.values) return false;
    }
    return keys == other.keys;
  }
};

/// The order that the library promises for NearerTo: ties go by the keys' bits, the last member counting most.
struct NearerThenByBits {
  NearerTo nearer;

  bool operator()(const LatticePoint& a, const LatticePoint& b) const {
    const auto rank = [&](const LatticePoint& p) {
      return std::tuple<int, unsigned, unsigned, unsigned>(nearer.distance(p), p.z, p.y, p.x);
    };
    return rank(a) < rank(b);
  }
};

/// Segments with lengths from 0 to `longest`, mostly short. They leave out the first key and perhaps the last few.
inline std::vector<Index> random_offsets(Index size, Index longest) {
  std::mt19937_64 random(size + longest);
  std::vector<Index> offsets{1};
  while (true) {
    const Index next = offsets.back() + static_cast<Index>(random() % (longest + 1) >> random() % 8);
    if (next > size) return offsets;
    offsets.push_back(next);
  }
}

}  // namespace fieldfare::testing
