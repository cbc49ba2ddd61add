// Ranks the elements of a mesh by their error, finds the worst ten, and sorts the rows of a sparse matrix.
#include "fieldfare/kernels/sort/sort.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <print>

int main() try {
  using namespace fieldfare;
  Stream stream(survey_gpus().count > 0 ? Device::gpu() : Device::cpu());

  std::vector<int> elements(1'000'000);
  std::iota(elements.begin(), elements.end(), 0);
  std::vector<double> errors(elements.size());
  std::ranges::transform(elements, errors.begin(), [](int element) { return std::abs(std::sin(element)); });
  Buffer<double> keys(stream, errors);
  Buffer<int> values(stream, elements);

  Buffer<double> worst(stream, 10, unset);
  kernels::select(stream, keys.view(), 0, worst.view(), kernels::Descending{});
  kernels::sort_pairs(stream, keys.view(), values.view(), kernels::Descending{});

  Buffer<int> columns(stream, {7, 0, 3, 5, 1, 9, 2, 4});
  const Buffer<Index> row_starts(stream, {0, 3, 5, 8});
  kernels::sort_segments(stream, columns.view(), row_starts.view());

  std::ranges::stable_sort(elements, std::greater{}, [&](int element) { return errors[element]; });
  const bool is_right = to_host(values) == elements && to_host(worst) == keys.download(10) &&
                        to_host(columns) == std::vector{0, 3, 7, 1, 5, 2, 4, 9};
  std::println("{}: element {} has the largest error. The results are {}.", stream.device().name(), elements[0],
               is_right ? "right" : "wrong");
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
