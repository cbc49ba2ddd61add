// A value for every node of a grid, stored as distinct values and distinct rows of runs.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <exception>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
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

/// Gives the places `begin` to `end` - 1 of a row the value. `spare` is working space.
inline void paint(Row& row, int begin, int end, std::uint32_t value, Row& spare) {
  spare.clear();
  auto run = row.begin();
  for (; run->end <= begin; ++run) spare.push_back(*run);
  if (begin > (spare.empty() ? 0 : spare.back().end)) spare.push_back({begin, run->medium});
  extend(spare, end, value);
  for (; run != row.end(); ++run) {
    if (run->end > end) extend(spare, run->end, run->medium);
  }
  row.swap(spare);
}

/// What `make(number)` returns for each number below `count`, made in parallel. The first failure is thrown on.
template <class Make>
auto make_each(int count, int threads, Make make) {
  std::vector<decltype(make(0))> results(count);
  std::vector<std::exception_ptr> failures(count);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int number = 0; number < count; ++number) {
    try {
      results[number] = make(number);
    } catch (...) {
      failures[number] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  return results;
}

inline std::uint32_t value_at(const Row& row, int i) { return std::ranges::upper_bound(row, i, {}, &Run::end)->medium; }

/// Numbers distinct items in the order of their arrival. Items are rows, or plain values without padding.
template <class Item>
class Pool {
 public:
  std::uint32_t add(const Item& item) {
    const std::size_t hash = std::hash<std::string_view>{}(bytes(item));
    if (2 * items_.size() >= slots_.size()) grow();
    Slot* slot = probe(static_cast<std::uint32_t>(hash), [&](std::uint32_t number) { return items_[number] == item; });
    if (slot->number == vacant) {
      *slot = {static_cast<std::uint32_t>(hash), static_cast<std::uint32_t>(items_.size())};
      items_.push_back(item);
    }
    return slot->number;
  }

  [[nodiscard]] const Item& operator[](std::uint32_t number) const { return items_[number]; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] std::vector<Item> release() && { return std::move(items_); }

 private:
  static constexpr std::uint32_t vacant = ~0U;
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = vacant;
  };

  /// The slot of the item that matches, or the vacant one where it belongs.
  template <class Matches>
  Slot* probe(std::uint32_t hash, Matches matches) {
    for (std::size_t place = hash;; ++place) {
      Slot& slot = slots_[place & (slots_.size() - 1)];
      if (slot.number == vacant || (slot.hash == hash && matches(slot.number))) return &slot;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(16, 2 * slots_.size())))) {
      if (slot.number != vacant) *probe(slot.hash, [](std::uint32_t) { return false; }) = slot;
    }
  }

  static std::string_view bytes(const Item& item) {
    if constexpr (std::same_as<Item, Row>) {
      return {reinterpret_cast<const char*>(item.data()), item.size() * sizeof(Run)};
    } else {
      return {reinterpret_cast<const char*>(&item), sizeof(Item)};
    }
  }

  std::vector<Item> items_;
  std::vector<Slot> slots_;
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
    const std::vector<NodeMap> planes = make_each(shape[2], threads, make_plane);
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

  /// Applies `change(value, patch)` where each patch lies: on `patch.count` nodes along x from `patch.edge.node`, or on
  /// that node alone if it has no count. The patches of one row should follow each other.
  template <class Patch, class Change>
  void patch(const std::vector<Patch>& patches, Change change) {
    const auto place_of = [&](const Patch& one) { return Index{one.edge.node[2]} * shape[1] + one.edge.node[1]; };
    for (auto first = patches.begin(); first != patches.end();) {
      const Index place = place_of(*first);
      const auto last = std::find_if(first, patches.end(), [&](const Patch& one) { return place_of(one) != place; });
      row_of[place] = rows.add(patched_row(rows[row_of[place]], std::span(first, last), change));
      first = last;
    }
  }

 private:
  template <class Patch, class Change>
  Row patched_row(const Row& old_row, std::span<const Patch> patches, Change& change) {
    const auto end_of = [](const Patch& one) {
      if constexpr (requires { one.count; }) return one.edge.node[0] + one.count;
      return one.edge.node[0] + 1;
    };
    std::vector<int> ends;
    for (const Run& run : old_row) ends.push_back(run.end);
    for (const Patch& one : patches) ends.insert(ends.end(), {one.edge.node[0], end_of(one)});
    std::erase(ends, 0);
    std::sort(ends.begin(), ends.end());
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
    std::vector<Value> pieces;
    pieces.reserve(ends.size());
    for (const int end : ends) pieces.push_back(values[value_at(old_row, end - 1)]);
    for (const Patch& one : patches) {
      auto end = std::upper_bound(ends.begin(), ends.end(), one.edge.node[0]);
      for (; end != ends.end() && *end <= end_of(one); ++end) change(pieces[end - ends.begin()], one);
    }
    Row row;
    for (std::size_t piece = 0; piece < ends.size(); ++piece) extend(row, ends[piece], values.add(pieces[piece]));
    return row;
  }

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
