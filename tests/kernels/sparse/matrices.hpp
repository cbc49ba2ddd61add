// Matrices and vectors of small whole numbers, whose products are exact in any precision and any order.
#pragma once

#include <functional>
#include <random>
#include <set>
#include <string>

#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::testing {

using Random = std::minstd_rand;

template <class T>
std::vector<T> small_numbers(Index count, unsigned seed) {
  Random random(seed);
  const auto draw = [&] { return static_cast<kernels::RealOf<T>>(random() % 15) - 7; };
  std::vector<T> numbers(count);
  for (T& number : numbers) {
    number = draw();
    if constexpr (kernels::is_complex<T>) number.imag(draw());
  }
  return numbers;
}

struct Recipe {
  std::string name;
  kernels::CsrShape shape;
  std::function<Index(Index row)> length;
  /// The columns that a row draws from.
  std::function<Index(Index row)> reach = [](Index) { return Index{1} << 31; };
};

template <class T>
kernels::HostCsr<T> matrix_of(const Recipe& recipe) {
  Random random(1);
  kernels::HostCsr<T> matrix{recipe.shape};
  for (Index row = 0; row < recipe.shape.block_rows; ++row) {
    const Index reach = std::min(recipe.shape.block_columns, recipe.reach(row));
    std::set<int> columns;
    while (std::ssize(columns) < recipe.length(row)) {
      columns.insert(static_cast<int>(recipe.shape.block_columns - 1 - random() % reach));
    }
    matrix.columns.insert(matrix.columns.end(), columns.begin(), columns.end());
    matrix.starts.push_back(std::ssize(matrix.columns));
  }
  matrix.values = small_numbers<T>(std::ssize(matrix.columns) * recipe.shape.block.size(), 2);
  return matrix;
}

template <class T>
kernels::HostCsr<T> as_scalars(const kernels::HostCsr<T>& matrix) {
  const auto [rows, columns] = matrix.shape.block;
  kernels::HostCsr<T> scalars{{matrix.shape.rows(), matrix.shape.columns()}};
  for (Index i = 0; i < matrix.shape.rows(); ++i) {
    for (Index entry = matrix.starts[i / rows]; entry < matrix.starts[i / rows + 1]; ++entry) {
      for (int j = 0; j < columns; ++j) {
        scalars.columns.push_back(matrix.columns[entry] * columns + j);
        scalars.values.push_back(matrix.values[(entry * rows + i % rows) * columns + j]);
      }
    }
    scalars.starts.push_back(std::ssize(scalars.columns));
  }
  return scalars;
}

template <class T>
std::vector<T> textbook_product(const kernels::HostCsr<T>& matrix, const std::vector<T>& x, Index count) {
  const kernels::HostCsr<T> a = as_scalars(matrix);
  std::vector<T> y(a.shape.rows() * count);
  for (Index i = 0; i < a.shape.rows(); ++i) {
    for (Index entry = a.starts[i]; entry < a.starts[i + 1]; ++entry) {
      for (Index j = 0; j < count; ++j) y[i * count + j] += a.values[entry] * x[a.columns[entry] * count + j];
    }
  }
  return y;
}

inline std::vector<Recipe> awkward_recipes() {
  const auto uneven = [](Index most) { return [=](Index row) { return row * row * 31 % 1009 % most; }; };
  return {
      {"no rows", {0, 5}, uneven(1)},
      {"no columns", {40, 0}, uneven(1)},
      {"one number", {1, 1}, [](Index) { return 1; }},
      {"uneven and empty rows", {270, 300}, uneven(12)},
      {"every number of lanes", {43, 400}, [](Index row) { return row * row / 6; }},
      {"rows in pieces", {5, 5000}, [](Index row) { return std::array{2049, 3, 4200, 2048, 255}[row]; }},
      {"near and far windows", {530, 70'000}, uneven(7), [](Index row) { return row / 256 == 1 ? 70'000 : 60'000; }},
      {"few pages, far from the start", {20, 300'000}, uneven(40), [](Index) { return 50'000; }},
      {"3 x 3", {70, 50, {3, 3}}, uneven(11)},
      {"3 x 3, far and in pieces", {3, 68'000, {3, 3}}, [](Index row) { return row == 1 ? 2100 : 2; }},
      {"6 x 3", {20, 30, {6, 3}}, uneven(9)},
      {"3 x 6", {20, 30, {3, 6}}, uneven(9)},
      {"6 x 6", {9, 80, {6, 6}}, uneven(70)},
      {"2 x 5", {20, 30, {2, 5}}, uneven(9)},
  };
}

}  // namespace fieldfare::testing
