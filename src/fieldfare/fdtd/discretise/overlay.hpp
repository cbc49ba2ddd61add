// Maps of nodes that are made from other maps, at the cost of their distinct rows.
#pragma once

#include "fieldfare/fdtd/discretise/node_map.hpp"

namespace fieldfare::fdtd {

template <class Value>
NodeMap<Value> uniform_map(const Int3& shape, const Value& value = {}) {
  NodeMap<Value> map{shape};
  map.row_of.assign(Index{shape[1]} * shape[2], map.rows.add({{shape[0], map.values.add(value)}}));
  return map;
}

/// Calls `make` once for each pair of numbers.
class PairCache {
 public:
  template <class Make>
  std::uint32_t get(std::uint32_t first, std::uint32_t second, Make make) {
    const auto [entry, is_new] = results_.try_emplace(std::uint64_t{first} << 32 | second);
    if (is_new) entry->second = make();
    return entry->second;
  }

 private:
  std::unordered_map<std::uint64_t, std::uint32_t> results_;
};

/// `combine(a, b)` at every node. It is called once for each pair of values that meet, and only those are kept.
template <class A, class B, class Combine>
auto overlay(const NodeMap<A>& first, const NodeMap<B>& second, Combine combine) {
  NodeMap<std::invoke_result_t<Combine, const A&, const B&>> map{first.shape};
  PairCache known_values;
  const auto combine_rows = [&](const Row& first_row, const Row& second_row) {
    Row row;
    auto b = second_row.begin();
    for (auto a = first_row.begin(); a != first_row.end();) {
      const int end = std::min(a->end, b->end);
      extend(row, end, known_values.get(a->medium, b->medium, [&] {
        return map.values.add(combine(first.values[a->medium], second.values[b->medium]));
      }));
      if (a->end == end) ++a;
      if (b->end == end) ++b;
    }
    return row;
  };
  PairCache known_rows;
  map.row_of.resize(first.row_of.size());
  for (std::size_t place = 0; place < map.row_of.size(); ++place) {
    const std::uint32_t a = first.row_of[place];
    const std::uint32_t b = second.row_of[place];
    map.row_of[place] = known_rows.get(a, b, [&] { return map.rows.add(combine_rows(first.rows[a], second.rows[b])); });
  }
  return map;
}

/// Makes the two ends of a periodic axis alike: `join(value, twin)` is called for each node of the lower end, and may
/// change what lies in the plane of the seam. The upper end has nothing else, so it takes the whole result.
template <class Value, class Join>
void join_ends(NodeMap<Value>& map, int axis, Join join) {
  const int last = map.shape[axis] - 1;
  const auto end_at = [&](int node) {
    NodeBox layer{.last = {map.shape[0] - 1, map.shape[1] - 1, map.shape[2] - 1}};
    layer.first[axis] = layer.last[axis] = node;
    return layer;
  };
  map.edit(end_at(0), [&](Value& value, Int3 node) {
    node[axis] = last;
    join(value, map.at(node));
  });
  map.edit(end_at(last), [&](Value& value, Int3 node) {
    node[axis] = 0;
    value = map.at(node);
  });
}

}  // namespace fieldfare::fdtd
