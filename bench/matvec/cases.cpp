#include "matvec/cases.hpp"

#include <format>

#include "fieldfare/device/buffer.hpp"
#include "matvec/peer.hpp"
#include "random_numbers.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

using namespace kernels;

/// Memory, timing and the check for one row. A work is given a matrix, a vector and a place for the result.
template <class T>
class ProductTrial {
 public:
  using Work = std::function<void(Span<const T> a, Span<const T> x, Span<T> y)>;

  ProductTrial(const Machine& machine, Index numbers, Index inputs, Index results)
      : machine_(machine),
        stream_(machine.device),
        numbers_(numbers),
        stride_(divide_up<Index>(numbers, 32) * 32),
        copies_(divide_up(beyond_caches / Index{sizeof(T)}, stride_)),
        matrices_(random_numbers<T>(stream_, copies_ * stride_)),
        x_(random_numbers<T>(stream_, inputs)),
        y_(stream_, results),
        peer_(make_peer()) {}

  Stream& stream() { return stream_; }
  [[nodiscard]] const PeerProducts<T>& peer() const { return *peer_; }

  /// `share` is the part of the matrix that must be read.
  Measurement measure(const Work& ours, const Work& theirs, double share = 1) {
    const std::vector<T> result = result_of(ours);
    require_close(result, result_of(theirs));
    const double seconds = time(ours), bytes = (share * numbers_ + x_.size() + y_.size()) * sizeof(T);
    return {seconds, Peer{stream_.device().is_gpu() ? "cuBLAS" : "OpenBLAS", time(theirs)},
            bytes / machine_.bytes_per_second,
            Figure{"bytes_per_second", bytes / seconds, std::format("{:.0f} GB/s", bytes / seconds / 1e9)}};
  }

 private:
  /// Runs take turns among copies of the matrix, so that none finds it in a cache.
  static constexpr Index beyond_caches = Index{1} << 28;

  std::unique_ptr<PeerProducts<T>> make_peer() {
    if constexpr (built_with_cuda) {
      if (stream_.device().is_gpu()) return make_cublas_products<T>(stream_);
    }
    return make_openblas_products<T>(stream_.device());
  }

  void run(const Work& work, Index copy) { work({matrices_.data() + copy * stride_, numbers_}, x_.view(), y_.view()); }

  std::vector<T> result_of(const Work& work) {
    y_.clear();
    run(work, 0);
    return to_host(y_);
  }

  double time(const Work& work) {
    Index turn = 0;
    return median_seconds(stream_, [&] { run(work, ++turn % copies_); });
  }

  const Machine& machine_;
  Stream stream_;
  Index numbers_, stride_, copies_;
  Buffer<T> matrices_, x_, y_;
  std::unique_ptr<PeerProducts<T>> peer_;
};

Operation operation_of(bool transposed) { return transposed ? Operation::transpose : Operation::plain; }

template <class T>
Measurement time_dense(const Machine& machine, Index rows, Index columns, bool transposed, Index count) {
  ProductTrial<T> trial(machine, count * rows * columns, count * (transposed ? rows : columns),
                        count * (transposed ? columns : rows));
  const auto batch = [&](Span<const T> a) { return StridedMatrices<T>{{a, rows, columns}, count, rows * columns}; };
  return trial.measure(
      [&](auto a, auto x, auto y) { matvec_batched(trial.stream(), batch(a), x, y, {operation_of(transposed)}); },
      [&](auto a, auto x, auto y) { trial.peer().dense(batch(a), transposed, x.data(), y.data()); });
}

Measurement time_banded(const Machine& machine, Index order, Index width, bool transposed) {
  ProductTrial<double> trial(machine, width * order, order, order);
  const auto band = [&](Span<const double> a) { return BandedMatrix<double>{{a, width, order}, order, width / 2}; };
  return trial.measure(
      [&](auto a, auto x, auto y) { matvec_banded(trial.stream(), band(a), x, y, {operation_of(transposed)}); },
      [&](auto a, auto x, auto y) { trial.peer().banded(band(a), transposed, x.data(), y.data()); });
}

Measurement time_pair(const Machine& machine, Index rows, Index columns) {
  ProductTrial<double> trial(machine, rows * columns, rows + columns, rows + columns);
  return trial.measure(
      [&](auto a, auto x, auto y) {
        matvec_pair<double>(trial.stream(), {a, rows, columns}, {x.data(), columns}, {y.data(), rows},
                            {x.data() + columns, rows}, {y.data() + rows, columns});
      },
      [&](auto a, auto x, auto y) {
        trial.peer().dense({{a, rows, columns}}, false, x.data(), y.data());
        trial.peer().dense({{a, rows, columns}}, true, x.data() + columns, y.data() + rows);
      });
}

template <class T>
Measurement time_symmetric(const Machine& machine, Index order) {
  ProductTrial<T> trial(machine, order * order, order, order);
  return trial.measure(
      [&](auto a, auto x, auto y) {
        matvec_symmetric(trial.stream(), {{a, order, order}, Triangle::lower, true}, x, y);
      },
      [&](auto a, auto x, auto y) { trial.peer().symmetric({a, order, order}, x.data(), y.data()); }, 0.5);
}

using MatrixShape = std::pair<Index, Index>;

template <class T>
void add_dense(std::vector<Case>& cases, const std::string& name, const std::vector<MatrixShape>& shapes) {
  for (const auto& [rows, columns] : shapes) {
    for (const bool transposed : {false, true}) {
      cases.push_back({name, std::format("{}x{}{}", rows, columns, transposed ? " transposed" : ""),
                       [=](const Machine& machine) { return time_dense<T>(machine, rows, columns, transposed, 1); }});
    }
  }
}

void add_structured(std::vector<Case>& cases, Index numbers) {
  for (const bool transposed : {false, true}) {
    const char* way = transposed ? " transposed" : "";
    for (const Index width : {7, 65}) {
      const Index order = numbers / std::bit_floor<std::size_t>(width + 1);
      cases.push_back({"matvec-banded", std::format("order {}, width {}{}", order, width, way),
                       [=](const Machine& machine) { return time_banded(machine, order, width, transposed); }});
    }
    for (const Index order : {3, 8, 30, 128}) {
      const Index count = numbers / 4 / (order * order);
      cases.push_back(
          {"matvec-batched", std::format("{} of {}x{}{}", count, order, order, way),
           [=](const Machine& machine) { return time_dense<double>(machine, order, order, transposed, count); }});
    }
  }
}

}  // namespace

std::vector<Case> matvec_cases(const Device& device) {
  constexpr Index mega = 1 << 20;
  const Index large = device.is_gpu() ? 16384 : 8192;
  std::vector<Case> cases;
  add_dense<double>(
      cases, "matvec",
      {{512, 512}, {2048, 2048}, {4096, 4096}, {large, large}, {4, 4 * mega}, {4 * mega, 4}, {64, mega}, {mega, 64}});
  add_structured(cases, device.is_gpu() ? 64 * mega : 16 * mega);
  for (const auto& [rows, columns] : {MatrixShape{4096, 4096}, {large, large}, {mega, 64}}) {
    cases.push_back({"matvec-fused", std::format("{}x{}", rows, columns),
                     [=](const Machine& machine) { return time_pair(machine, rows, columns); }});
  }
  for (const Index order : {Index{1000}, Index{4096}, large}) {
    cases.push_back({"matvec-symmetric", std::format("{}x{}", order, order),
                     [=](const Machine& machine) { return time_symmetric<double>(machine, order); }});
  }
  if (!device.is_gpu()) return cases;
  add_dense<double>(cases, "matvec-odd", {{1001, 999}, {5003, 7001}, {200'000, 100}, {30, 1'000'003}, {1500, 40'000}});
  add_dense<float>(cases, "matvec-single", {{2048, 2048}, {8191, 8193}, {mega, 64}});
  add_dense<Complex>(cases, "matvec-complex", {{2048, 2048}, {8191, 8193}, {mega, 30}});
  return cases;
}

}  // namespace fieldfare::bench
