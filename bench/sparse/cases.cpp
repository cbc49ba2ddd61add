#include "sparse/cases.hpp"

#include <format>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/sparse/csr_kernels.hpp"
#include "fieldfare/kernels/sparse/mcto.hpp"
#include "random_numbers.hpp"
#include "sparse/cusparse.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

using namespace kernels;
using sparse::in_kernel;

enum class SparsePeer { cusparse_csr, cusparse_sliced_ell, csr, cto, sliced_ell };

/// One matrix with random values. Every result is checked against the plain product.
template <class T>
class SparseTrial {
 public:
  SparseTrial(const Machine& machine, const Pattern& pattern, int count = 1)
      : machine_(machine),
        pattern_(pattern),
        count_(count),
        stream_(machine.device),
        csr_{{pattern.rows(), pattern.rows()},
             {stream_, pattern.starts},
             {stream_, pattern.columns},
             random_numbers<T>(stream_, std::ssize(pattern.columns))},
        mcto_(stream_, csr_),
        x_(random_numbers<T>(stream_, pattern.rows() * count)),
        y_(stream_, x_.size()) {
    multiply_plainly();
    expected_ = to_host(y_);
  }

  Measurement against(SparsePeer peer) {
    const double seconds = time([&] { mcto_.multiply(stream_, x_.view(), y_.view(), count_); });
    const double bytes = mcto_.bytes() + 2.0 * x_.size() * sizeof(T);
    return {seconds, time_peer(peer), bytes / machine_.bytes_per_second, storage()};
  }

  Measurement build() {
    const double seconds = median_seconds(stream_, [&] { mcto_ = {stream_, csr_}; }, [&] { mcto_ = {}; });
    const double bytes = mcto_.bytes() + csr_.entries() * (sizeof(T) + 4.0);
    return {seconds, std::nullopt, bytes / machine_.bytes_per_second, storage()};
  }

 private:
  using Number = InKernel<T>;

  [[nodiscard]] Figure storage() const {
    const double bytes = static_cast<double>(mcto_.bytes()) / csr_.entries();
    return {"bytes_per_entry", bytes, std::format("{:.3g} M entries of {:.2f} B", csr_.entries() / 1e6, bytes)};
  }

  void multiply_plainly() { multiply(stream_, csr_, x_.view(), y_.view(), count_); }

  double time(const std::function<void()>& work) {
    y_.clear();
    const double seconds = median_seconds(stream_, work);
    require_close(to_host(y_), expected_);
    return seconds;
  }

  Peer time_peer(SparsePeer peer) {
    if (peer == SparsePeer::csr) return {"plain CSR", time([&] { multiply_plainly(); })};
    if constexpr (built_with_cuda) {
      if (peer == SparsePeer::cusparse_csr) {
        const Buffer<int> starts(stream_, std::vector<int>(pattern_.starts.begin(), pattern_.starts.end()));
        return {"cuSPARSE CSR", time(cusparse_csr(stream_, in_kernel<T>(csr_), starts.data(), in_kernel(x_.data()),
                                                  in_kernel(y_.data())))};
      }
    }
    return time_padded(peer, peer == SparsePeer::cto ? cto_padding(pattern_) : sliced_ell_padding(pattern_));
  }

  Peer time_padded([[maybe_unused]] SparsePeer peer, const Padding& padding) {
    Buffer<int> order(stream_, padding.order), starts(stream_, padding.starts);
    Buffer<int> columns(stream_, padding.starts.back(), unset);
    Buffer<Number> values(stream_, columns.size(), unset);
    const PaddedView<Number> view{order.size(),  padding.slice_rows, order.data(),
                                  starts.data(), columns.data(),     values.data()};
    for_each(stream_, (starts.size() - 1) * padding.slice_rows, PadRow<Number>{in_kernel<T>(csr_), view});
    const PaddedProduct<Number> product{view, in_kernel(x_.data()), in_kernel(y_.data())};
    if constexpr (built_with_cuda) {
      if (peer == SparsePeer::cto) return {"plain CTO", time([&] { multiply_cto(stream_, product); })};
      if (peer == SparsePeer::cusparse_sliced_ell) {
        std::ranges::transform(padding.order, expected_.begin(),
                               [unsorted = expected_](int row) { return unsorted[row]; });
        return {"cuSPARSE SELL", time(cusparse_sliced_ell(stream_, product, csr_.entries(), columns.size()))};
      }
    }
    return {"sliced ELL", time([&] { for_each(stream_, view.rows, SlicedEllProduct<Number>{product}); })};
  }

  const Machine& machine_;
  const Pattern& pattern_;
  int count_;
  Stream stream_;
  CsrMatrix<T> csr_;
  Mcto<T> mcto_;
  Buffer<T> x_, y_;
  std::vector<T> expected_;
};

/// The rows of one pattern, which is made for the first of them and kept until another pattern is needed.
class SparseRows {
 public:
  using Maker = Pattern (*)(int side);

  explicit SparseRows(const Device& device) : on_gpu_(device.is_gpu()) {}

  /// The sides are for a GPU and for a CPU. Either way the matrix is far larger than the caches.
  void use(std::string label, Maker maker, int gpu_side, int cpu_side) {
    label_ = std::move(label);
    pattern_ = [maker, side = on_gpu_ ? gpu_side : cpu_side, kept = kept_]() -> const Pattern& {
      if (kept->first != maker) *kept = {maker, maker(side)};
      return kept->second;
    };
  }

  template <class T>
  void add(const std::string& name, SparsePeer peer, int count = 1) {
    cases.push_back(
        {name, label_ + (is_complex<T> ? ", complex" : ""), [=, pattern = pattern_](const Machine& machine) {
           return SparseTrial<T>(machine, pattern(), count).against(peer);
         }});
  }

  /// Against the device's usual CSR product.
  template <class T>
  void add(const std::string& name) {
    add<T>(name, on_gpu_ ? SparsePeer::cusparse_csr : SparsePeer::csr);
  }

  template <class T>
  void add_formats() {
    add<T>("spmv");
    add<T>("spmv-sliced-ell", SparsePeer::sliced_ell);
    if (!on_gpu_) return;
    add<T>("spmv-cusparse-sell", SparsePeer::cusparse_sliced_ell);
    add<T>("spmv-cto", SparsePeer::cto);
    add<T>("spmv-plain-csr", SparsePeer::csr);
  }

  /// As multigrid uses the matrix.
  void add_single() {
    add<float>("spmv-single");
    add<float>("spmv-single-4-vectors", SparsePeer::csr, 4);
    cases.push_back({"spmv-single-build", label_, [pattern = pattern_](const Machine& machine) {
                       return SparseTrial<float>(machine, pattern()).build();
                     }});
  }

  std::vector<Case> cases;

 private:
  bool on_gpu_;
  std::string label_;
  std::function<const Pattern&()> pattern_;
  std::shared_ptr<std::pair<Maker, Pattern>> kept_ = std::make_shared<std::pair<Maker, Pattern>>();
};

}  // namespace

std::vector<Case> sparse_cases(const Device& device) {
  SparseRows rows(device);
  rows.use("edge elements", edge_element_pattern, 83, 56);
  rows.add_formats<double>();
  rows.add_formats<Complex>();
  rows.use("order 2", order_two_pattern, 83, 48);
  rows.add_formats<double>();
  rows.add<double>("spmv-4-vectors", SparsePeer::csr, 4);
  rows.add_single();
  rows.use("elasticity", elasticity_pattern, 83, 60);
  rows.add_formats<double>();
  rows.add_single();
  rows.use("7-point stencil", stencil_pattern, 200, 140);
  rows.add<double>("spmv-other");
  rows.add_single();
  rows.use("power law", power_law_pattern, 130, 100);
  rows.add<double>("spmv-other");
  return std::move(rows.cases);
}

}  // namespace fieldfare::bench
