#include "sparse/patterns.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>
#include <span>

namespace fieldfare::bench {
namespace {

/// `list(row, columns)` appends a row's columns, in any order and with repeats.
template <class List>
Pattern pattern_by_rows(Index rows, const List& list) {
  constexpr Index chunk = 4096;
  std::vector<std::vector<int>> chunks(divide_up(rows, chunk));
  Pattern pattern{std::vector<Index>(rows + 1)};
#pragma omp parallel for schedule(dynamic)
  for (Index k = 0; k < std::ssize(chunks); ++k) {
    std::vector<int> columns;
    for (Index row = k * chunk; row < std::min(rows, (k + 1) * chunk); ++row) {
      columns.clear();
      list(row, columns);
      std::ranges::sort(columns);
      columns.erase(std::ranges::unique(columns).begin(), columns.end());
      pattern.starts[row + 1] = std::ssize(columns);
      chunks[k].append_range(columns);
    }
  }
  std::partial_sum(pattern.starts.begin(), pattern.starts.end(), pattern.starts.begin());
  pattern.columns.reserve(pattern.starts.back());
  for (const auto& columns : chunks) pattern.columns.append_range(columns);
  return pattern;
}

/// Unknowns are coupled where they share an element.
Pattern couplings(const std::vector<int>& unknowns, Index of_an_element) {
  const Index rows = std::ranges::max(unknowns) + 1;
  std::vector<int> starts(rows + 1), elements(unknowns.size());
  for (const int unknown : unknowns) ++starts[unknown];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (Index i = 0; i < std::ssize(unknowns); ++i)
    elements[--starts[unknowns[i]]] = static_cast<int>(i / of_an_element);
  return pattern_by_rows(rows, [&](Index row, std::vector<int>& columns) {
    for (int i = starts[row]; i < starts[row + 1]; ++i) {
      columns.append_range(std::span(unknowns).subspan(elements[i] * of_an_element, of_an_element));
    }
  });
}

/// The number of each vertex, with x varying fastest.
std::vector<int> morton_numbers(int side) {
  std::vector<int> numbers(Index{side} * side * side);
  const int bits = std::bit_width<unsigned>(side - 1);
  for (int code = 0, next = 0; code < 1 << 3 * bits; ++code) {
    Int3 at{};
    for (int bit = 0; bit < 3 * bits; ++bit) at[bit % 3] |= (code >> bit & 1) << bit / 3;
    if (std::ranges::max(at) < side) numbers[at[0] + side * (at[1] + side * at[2])] = next++;
  }
  return numbers;
}

/// Four vertices each. A cell is a cone from its lightest vertex over the three far faces, and a face is cut from its
/// own lightest vertex, so neighbours agree. The weights are random.
std::vector<int> random_tetrahedra(int side) {
  const std::vector<int> numbers = morton_numbers(side);
  std::vector<int> weights(numbers.size());
  std::ranges::iota(weights, 0);
  std::ranges::shuffle(weights, std::minstd_rand(side));
  std::vector<int> vertices;
  for (int cell = 0; cell < std::ssize(numbers); ++cell) {
    if (std::max({cell % side, cell / side % side, cell / side / side}) == side - 1) continue;
    const auto vertex = [&](int corner) {
      return numbers[cell + corner % 2 + side * (corner / 2 % 2 + side * (corner / 4))];
    };
    const auto lightest = [&](std::initializer_list<int> corners) {
      return std::ranges::min(corners, {}, [&](int corner) { return weights[vertex(corner)]; });
    };
    const int apex = lightest({0, 1, 2, 3, 4, 5, 6, 7});
    for (int axis = 0; axis < 3; ++axis) {
      const int far = apex ^ 1 << axis, u = 1 << next_axis(axis), v = 1 << next_axis(axis, 2);
      const int from = lightest({far, far ^ u, far ^ v, far ^ u ^ v});
      for (const int way : {u, v}) {
        vertices.append_range(std::array{vertex(apex), vertex(from), vertex(from ^ way), vertex(from ^ u ^ v)});
      }
    }
  }
  return vertices;
}

/// An unknown for each edge, and for each vertex if asked. A vertex's own come together.
Pattern pattern_on_edges(int side, bool with_vertices) {
  const std::vector<int> vertices = random_tetrahedra(side);
  const Pattern neighbours = couplings(vertices, 4);
  const int gap = with_vertices ? 0 : 1;
  const Pattern edges = pattern_by_rows(neighbours.rows(), [&](Index row, std::vector<int>& columns) {
    for (Index i = neighbours.starts[row]; i < neighbours.starts[row + 1]; ++i) {
      if (neighbours.columns[i] >= row + gap) columns.push_back(neighbours.columns[i]);
    }
  });
  const Index of_an_element = with_vertices ? 10 : 6;
  std::vector<int> unknowns(std::ssize(vertices) / 4 * of_an_element);
#pragma omp parallel for
  for (Index element = 0; element < std::ssize(vertices) / 4; ++element) {
    Index next = element * of_an_element;
    for (int i = 0; i < 4; ++i) {
      for (int j = i + gap; j < 4; ++j) {
        const auto [low, high] = std::minmax(vertices[4 * element + i], vertices[4 * element + j]);
        const auto first = edges.columns.begin();
        unknowns[next++] = static_cast<int>(std::find(first + edges.starts[low], edges.columns.end(), high) - first);
      }
    }
  }
  return couplings(unknowns, of_an_element);
}

}  // namespace

Pattern edge_element_pattern(int side) { return pattern_on_edges(side, false); }

Pattern order_two_pattern(int side) { return pattern_on_edges(side, true); }

Pattern elasticity_pattern(int side) {
  const Pattern nodes = couplings(random_tetrahedra(side), 4);
  return pattern_by_rows(3 * nodes.rows(), [&](Index row, std::vector<int>& columns) {
    for (Index i = 3 * nodes.starts[row / 3]; i < 3 * nodes.starts[row / 3 + 1]; ++i) {
      columns.push_back(static_cast<int>(3 * Index{nodes.columns[i / 3]} + i % 3));
    }
  });
}

Pattern stencil_pattern(int side) {
  return pattern_by_rows(Index{side} * side * side, [&](Index index, std::vector<int>& columns) {
    const int row = static_cast<int>(index);
    columns.push_back(row);
    for (const int stride : {1, side, side * side}) {
      if (row / stride % side > 0) columns.push_back(row - stride);
      if (row / stride % side < side - 1) columns.push_back(row + stride);
    }
  });
}

Pattern power_law_pattern(int side) {
  const Index rows = Index{side} * side * side;
  return pattern_by_rows(rows, [&](Index row, std::vector<int>& columns) {
    std::minstd_rand random(std::minstd_rand(row + 1)() ^ row * row);
    const Index length = rows / (10 + static_cast<Index>(random() % rows));
    for (Index i = 0; i < length; ++i) columns.push_back(static_cast<int>(random() % rows));
  });
}

}  // namespace fieldfare::bench
