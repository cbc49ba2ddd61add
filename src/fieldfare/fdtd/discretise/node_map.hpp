// A value for every node of a grid, stored as distinct values and distinct rows of runs.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::fdtd {

/// The `medium` of a run is an index into the values of the map that holds the row.
using Row = std::vector<Run>;

/// Lengthens the row to `end` with the given value.
inline void extend(Row& row, int end, std::uint32_t value) {
  if (!row.empty() && row.back().medium == value) {
    row.back().end = end;
  } else {
    row.push_back({end, value});
  }
}

inline std::uint32_t value_at(const Row& row, int i) { return std::ranges::upper_bound(row, i, {}, &Run::end)->medium; }

/// Numbers distinct items in the order of their arrival. Items are rows, or plain values without padding.
template <class Item>
class Pool {
 public:
  std::uint32_t add(const Item& item) {
    const std::size_t hash = std::hash<std::string_view>{}(bytes(item));
    const auto [first, last] = numbers_.equal_range(hash);
    for (auto entry = first; entry != last; ++entry) {
      if (items_[entry->second] == item) return entry->second;
    }
    items_.push_back(item);
    return numbers_.emplace(hash, static_cast<std::uint32_t>(items_.size() - 1))->second;
  }

  [[nodiscard]] const Item& operator[](std::uint32_t number) const { return items_[number]; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] std::vector<Item> release() && { return std::move(items_); }

 private:
  static std::string_view bytes(const Item& item) {
    if constexpr (std::same_as<Item, Row>) {
      return {reinterpret_cast<const char*>(item.data()), item.size() * sizeof(Run)};
    } else {
      return {reinterpret_cast<const char*>(&item), sizeof(Item)};
    }
  }

  std::vector<Item> items_;
  std::unordered_multimap<std::size_t, std::uint32_t> numbers_;
};

/// Nodes from `first` to `last`, both included.
struct NodeBox {
  Int3 first{};
  Int3 last{};

  template <class Visit>
  void for_each(Visit visit) const {
    for (int k = first[2]; k <= last[2]; ++k) {
      for (int j = first[1]; j <= last[1]; ++j) {
        for (int i = first[0]; i <= last[0]; ++i) visit(Int3{i, j, k});
      }
    }
  }
};

template <class Value>
struct NodeMap {
  Int3 shape{};
  Pool<Value> values;
  Pool<Row> rows;
  std::vector<std::uint32_t> row_of;  ///< [k * ny + j]

  /// Joins the maps that `make_plane(k)` returns. They are made in parallel and numbered in order, so the result
  /// does not depend on the threads.
  template <class MakePlane>
  static NodeMap from_planes(const Int3& shape, int threads, MakePlane make_plane) {
    std::vector<NodeMap> planes(shape[2]);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int k = 0; k < shape[2]; ++k) planes[k] = make_plane(k);
    NodeMap map{shape};
    map.row_of.reserve(Index{shape[1]} * shape[2]);
    for (const NodeMap& plane : planes) map.append(plane);
    return map;
  }

  void append(const Row& row) {
    row_of.push_back(!row_of.empty() && rows[row_of.back()] == row ? row_of.back() : rows.add(row));
  }

  [[nodiscard]] std::uint32_t row_number(int j, int k) const { return row_of[Index{k} * shape[1] + j]; }
  [[nodiscard]] const Value& at(const Int3& node) const {
    return values[value_at(rows[row_number(node[1], node[2])], node[0])];
  }

  /// Applies `change(value)` once to each run in the box, or `change(value, node)` to each node.
  template <class Change>
  void edit(const NodeBox& box, Change change) {
    constexpr bool by_runs = std::invocable<Change, Value&>;
    std::unordered_map<std::uint32_t, std::uint32_t> edited;
    for (int k = box.first[2]; k <= box.last[2]; ++k) {
      for (int j = box.first[1]; j <= box.last[1]; ++j) {
        std::uint32_t& number = row_of[Index{k} * shape[1] + j];
        const auto [entry, is_new] = edited.try_emplace(number);
        if (is_new || !by_runs) {
          entry->second = rows.add(edited_row(rows[number], box.first[0], box.last[0] + 1, j, k, change));
        }
        number = entry->second;
      }
    }
  }

 private:
  void append(const NodeMap& plane) {
    std::vector<std::uint32_t> value_numbers;
    std::vector<std::uint32_t> row_numbers;
    for (const Value& value : plane.values.items()) value_numbers.push_back(values.add(value));
    for (Row row : plane.rows.items()) {
      for (Run& run : row) run.medium = value_numbers[run.medium];
      row_numbers.push_back(rows.add(row));
    }
    for (const std::uint32_t number : plane.row_of) row_of.push_back(row_numbers[number]);
  }

  template <class Change>
  Row edited_row(const Row& old_row, int begin, int end, [[maybe_unused]] int j, [[maybe_unused]] int k,
                 Change& change) {
    Row row;
    int i = 0;
    for (const Run& run : old_row) {
      if (i < begin) extend(row, i = std::min(run.end, begin), run.medium);
      while (i < std::min(run.end, end)) {
        Value value = values[run.medium];
        if constexpr (std::invocable<Change, Value&>) {
          change(value);
          i = std::min(run.end, end);
        } else {
          change(value, Int3{i++, j, k});
        }
        extend(row, i, values.add(value));
      }
      if (i < run.end) extend(row, i = run.end, run.medium);
    }
    return row;
  }
};

}  // namespace fieldfare::fdtd
