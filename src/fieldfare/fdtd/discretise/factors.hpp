// Factors on the constants of single edges, gathered first so that each row of a map is rebuilt only once.
#pragma once

#include <vector>

#include "fieldfare/fdtd/discretise/bodies.hpp"

namespace fieldfare::fdtd {

/// What several factors on one edge come to.
enum class Overlap { multiply, replace };

class Factors {
 public:
  explicit Factors(const YeeGrid& grid) : grid_(&grid) {}

  /// On permittivity and conductivity, or their magnetic twins, of the edges in the box that exist. Where the box
  /// reaches an open face of the domain along one of the axes in `onwards`, it runs on through the absorber.
  void add(NodeBox nodes, int component, double factor, std::initializer_list<int> onwards = {});
  void append(const Factors& other);
  void apply(NodeMap<Substance>& substances, Overlap overlap);

 private:
  struct Stroke {
    Index row = 0;
    int begin = 0;
    int end = 0;
    int component = 0;
    double factor = 1;
  };

  static Row scaled(const Row& row, std::span<const Stroke> strokes, Overlap overlap, Pool<Substance>& values);

  const YeeGrid* grid_;
  std::vector<Stroke> strokes_;
};

}  // namespace fieldfare::fdtd
