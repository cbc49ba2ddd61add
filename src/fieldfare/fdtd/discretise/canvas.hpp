#pragma once

#include "fieldfare/fdtd/discretise/node_map.hpp"
#include "fieldfare/geometry/cover.hpp"

namespace fieldfare::fdtd {

/// One plane of nodes, with a label on each of the first few components.
template <std::size_t Components>
class Canvas {
 public:
  using Labels = std::array<std::uint32_t, Components>;

  explicit Canvas(const Int3& shape) : blank_{{shape[0], 0}}, rows_(shape[1]) {}

  void draw(int component, const Stretch& stretch, std::uint32_t label) {
    Row& row = rows_[stretch.line][component];
    if (row.empty()) row = blank_;
    paint(row, stretch.begin, stretch.end, label, spare_);
  }

  template <class Value>
  NodeMap<Value> finish(Value (*value_of)(const Labels&)) const {
    NodeMap<Value> plane;
    for (std::size_t j = 0; j < rows_.size(); ++j) {
      if (j > 0 && rows_[j] == rows_[j - 1]) {
        plane.row_of.push_back(plane.row_of.back());
        continue;
      }
      std::array<const Run*, Components> runs{};
      for (std::size_t part = 0; part < Components; ++part)
        runs[part] = (rows_[j][part].empty() ? blank_ : rows_[j][part]).data();
      Row row;
      for (int i = 0; i < blank_[0].end; i = row.back().end) {
        Labels labels{};
        int end = blank_[0].end;
        for (std::size_t part = 0; part < Components; ++part) {
          if (runs[part]->end <= i) ++runs[part];
          labels[part] = runs[part]->medium;
          end = std::min(end, runs[part]->end);
        }
        extend(row, end, plane.values.add(value_of(labels)));
      }
      plane.append(row);
    }
    return plane;
  }

 private:
  Row blank_;
  Row spare_;
  std::vector<std::array<Row, Components>> rows_;  ///< Empty where all is 0.
};

}  // namespace fieldfare::fdtd
