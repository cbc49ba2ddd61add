// Each row times a transform and its inverse.
#include "fft/cases.hpp"

#include <format>
#include <limits>

#include "fft/arrays.hpp"
#include "fft/cufft.hpp"
#include "fft/scipy.hpp"
#include "fieldfare/base/constants.hpp"
#include "fieldfare/kernels/fft/fft.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

using namespace spectral;

template <class Real, bool kReal>
class FftTrial {
 public:
  using Value = std::conditional_t<kReal, Real, std::complex<Real>>;

  static std::optional<Measurement> run(const Machine& machine, int n) {
    if (5 * Index{n} * n * n * Index{sizeof(Value)} > machine.device.free_bytes()) return {};
    return FftTrial(machine.device, n).measure(machine);
  }

 private:
  FftTrial(const Device& device, int n)
      : n_(n),
        points_(Index{n} * n * n),
        columns_(kReal ? n / 2 + 1 : n),
        stream_(device),
        values_(stream_, points_, unset),
        returned_(stream_, points_, unset),
        spectrum_(stream_, columns_ * n * n, unset) {
    for_each(stream_, real_count(values_), FillWithNoise<Real>{reals(values_)});
  }

  Measurement measure(const Machine& machine) {
    const std::conditional_t<kReal, kernels::RealFft<Real>, kernels::Fft<Real>> fft(stream_, {n_, n_, n_});
    Measurement result;
    fft.forward(stream_, values_.view(), spectrum_.view());
    if constexpr (built_with_cuda) {
      if (machine.device.is_gpu()) result.peer = check_and_time_cufft();
    }
    if (!machine.device.is_gpu()) {
      check_one_frequency();
      result.peer = time_scipy(scipy_script(), machine.device.threads());
    }
    result.seconds = median_seconds(stream_, [&] {
      fft.forward(stream_, values_.view(), spectrum_.view());
      fft.inverse(stream_, spectrum_.view(), returned_.view());
    });
    require_close(root_mean_square(stream_, real_count(values_), Difference<Real>{reals(values_), reals(returned_)}),
                  "the round trip");
    const double bytes = static_cast<double>(real_count(values_) + real_count(spectrum_)) * sizeof(Real);
    result.floor_seconds = 2 * bytes / machine.bytes_per_second;
    return result;
  }

  Peer check_and_time_cufft() {
    const Cufft cufft(stream_, {n_, n_, n_}, 1, kReal, precision_of<Real>);
    Buffer<std::complex<Real>> theirs(stream_, spectrum_.size(), unset);
    cufft.forward(values_.data(), theirs.data());
    const double difference =
        root_mean_square(stream_, real_count(theirs), Difference<Real>{reals(theirs), reals(spectrum_)});
    require_close(difference / std::sqrt(points_), "the spectrum");
    return {"cuFFT", median_seconds(stream_, [&] {
              cufft.forward(values_.data(), theirs.data());
              cufft.inverse(theirs.data(), returned_.data());
            })};
  }

  void check_one_frequency() {
    const Index kx = n_ / 3, ky = n_ / 5, kz = n_ - 7;
    std::vector<Complex> roots(n_);
    for (int j = 0; j < n_; ++j) roots[j] = std::polar(1.0, -2 * pi * j / n_);
    Complex sum;
    for (Index row = 0; row < Index{n_} * n_; ++row) {
      Complex of_row;
      for (Index x = 0; x < n_; ++x) of_row += Complex(values_.data()[row * n_ + x]) * roots[x * kx % n_];
      sum += of_row * roots[(row % n_ * ky + row / n_ * kz) % n_];
    }
    const Complex found = spectrum_.data()[kx + columns_ * (ky + n_ * kz)];
    require_close(std::abs(found - sum) / std::sqrt(points_) / 10, "the spectrum");  // The plain sum is less exact.
  }

  [[nodiscard]] std::string scipy_script() const {
    const bool single = sizeof(Real) == sizeof(float);
    return std::format(
        "a = np.random.rand({0}, {0}, {0}).astype(np.{1})\ndef work(): fft.i{2}(fft.{2}(a), a.shape, overwrite_x=True)",
        n_, kReal ? (single ? "float32" : "float64") : (single ? "complex64" : "complex128"), kReal ? "rfftn" : "fftn");
  }

  /// The values are near one, and rounding grows with the root of the number of stages.
  static void require_close(double error, std::string_view what) {
    if (error < 20 * std::numeric_limits<Real>::epsilon()) return;
    throw std::runtime_error(std::format("{} is wrong by {:.2g}.", what, error));
  }

  template <class T>
  static Real* reals(Buffer<T>& buffer) {
    return reinterpret_cast<Real*>(buffer.data());
  }
  template <class T>
  static Index real_count(const Buffer<T>& buffer) {
    return buffer.size() * Index{sizeof(T)} / Index{sizeof(Real)};
  }

  int n_;
  Index points_, columns_;
  Stream stream_;
  Buffer<Value> values_, returned_;
  Buffer<std::complex<Real>> spectrum_;
};

template <class Real, bool kReal>
void add_fft_cases(std::vector<Case>& cases, const std::string& name, const std::vector<int>& sizes) {
  for (const int n : sizes) {
    cases.push_back({name, std::format("{} {}^3", kReal ? "real" : "complex", n),
                     [n](const Machine& machine) { return FftTrial<Real, kReal>::run(machine, n); }});
  }
}

}  // namespace

std::vector<Case> fft_cases(const Device& device) {
  using Sizes = std::vector<int>;
  const bool gpu = device.is_gpu();
  const Sizes powers = gpu ? Sizes{128, 256, 512, 1024} : Sizes{128, 256};
  std::vector<Case> cases;
  add_fft_cases<double, true>(cases, "fft", powers);
  add_fft_cases<double, false>(cases, "fft", powers);
  add_fft_cases<double, true>(cases, "fft-sizes",
                              gpu ? Sizes{64, 200, 251, 343, 360, 384, 500, 640} : Sizes{105, 127, 200});
  add_fft_cases<double, false>(cases, "fft-sizes", gpu ? Sizes{243, 384} : Sizes{120});
  add_fft_cases<float, true>(cases, "fft-single", gpu ? Sizes{256, 512, 1024} : Sizes{128});
  add_fft_cases<float, false>(cases, "fft-single", gpu ? Sizes{256, 512} : Sizes{128});
  return cases;
}

}  // namespace fieldfare::bench
