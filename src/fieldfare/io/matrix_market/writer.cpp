#include "fieldfare/io/matrix_market/writer.hpp"

#include <charconv>
#include <format>

namespace fieldfare::io::matrix_market {
namespace {

void append_number(std::string& text, auto number, char after) {
  char digits[32];
  text.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
  text += after;
}

void append_value(std::string& text, double value) { append_number(text, value, '\n'); }

void append_value(std::string& text, Complex value) {
  append_number(text, value.real(), ' ');
  append_number(text, value.imag(), '\n');
}

template <class T>
std::string banner(std::string_view format) {
  return std::format("%%MatrixMarket matrix {} {} general\n", format, kernels::is_complex<T> ? "complex" : "real");
}

/// Adds what `append(text, i)` writes for each i below `count`, in order.
std::string with_items(std::string text, Index count, int threads, auto append) {
  std::vector<std::string> parts(threads);
#pragma omp parallel for num_threads(threads)
  for (int part = 0; part < threads; ++part) {
    std::string own;
    for (Index i = count * part / threads; i < count * (part + 1) / threads; ++i) append(own, i);
    parts[part] = std::move(own);
  }
  for (const std::string& part : parts) text += part;
  return text;
}

}  // namespace

template <class T>
std::string format_array(const std::vector<T>& values, Index rows, Index columns, int threads) {
  FF_ASSERT(std::ssize(values) == rows * columns);
  return with_items(banner<T>("array") + std::format("{} {}\n", rows, columns), rows * columns, threads,
                    [&](std::string& text, Index i) { append_value(text, values[i % rows * columns + i / rows]); });
}

template <class T>
std::string format_coordinate(const kernels::HostCsr<T>& matrix, int threads) {
  const kernels::CsrShape& shape = matrix.shape;
  const std::string sizes = std::format("{} {} {}\n", shape.rows(), shape.columns(), matrix.values.size());
  return with_items(banner<T>("coordinate") + sizes, shape.block_rows, threads, [&](std::string& text, Index row) {
    const auto [height, width] = shape.block;
    for (Index at = matrix.starts[row] * height * width; at < matrix.starts[row + 1] * height * width; ++at) {
      append_number(text, row * height + at / width % height + 1, ' ');
      append_number(text, Index{matrix.columns[at / width / height]} * width + at % width + 1, ' ');
      append_value(text, matrix.values[at]);
    }
  });
}

template std::string format_array(const std::vector<double>&, Index, Index, int);
template std::string format_array(const std::vector<Complex>&, Index, Index, int);
template std::string format_coordinate(const kernels::HostCsr<double>&, int);
template std::string format_coordinate(const kernels::HostCsr<Complex>&, int);

}  // namespace fieldfare::io::matrix_market
