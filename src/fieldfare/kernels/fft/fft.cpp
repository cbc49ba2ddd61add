#include "fieldfare/kernels/fft/fft.hpp"

#include "fieldfare/kernels/fft/transform.hpp"

namespace fieldfare::kernels {
namespace fft {

/// A transform that checks its arguments.
template <class Real>
class CheckedTransform : public Transform<Real, GpuLauncher> {
 public:
  CheckedTransform(Stream& stream, Values values, Extents extents, AxisSet axes)
      : Transform<Real, GpuLauncher>(stream, schedule_for(stream.device()), values, extents, axes),
        device_(stream.device()) {}

  template <class Value, class Frequency>
  void check(const Stream& stream, Span<Value> values, Span<Frequency> spectrum) const {
    const Array in_space("values", values), frequencies("spectrum", spectrum);
    require_same_device(device_, stream);
    require_array(device_, in_space, this->points());
    require_array(device_, frequencies, this->frequencies());
    if (is_complex<Value>)
      require_same_or_apart(in_space, frequencies);
    else
      require_apart(in_space, frequencies);
  }

 private:
  Device device_;
};

template <class T>
auto* real_numbers(Span<T> span) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const RealOf<T>, RealOf<T>>*>(span.data());
}

}  // namespace fft

template <std::floating_point Real>
struct Fft<Real>::Plan : fft::CheckedTransform<Real> {
  using fft::CheckedTransform<Real>::CheckedTransform;
};

template <std::floating_point Real>
Fft<Real>::Fft(Stream& stream, Extents extents, AxisSet axes)
    : plan_(std::make_shared<Plan>(stream, fft::Values::complex, extents, axes)) {}

template <std::floating_point Real>
void Fft<Real>::forward(Stream& stream, Span<const Complex> values, Span<Complex> spectrum) const {
  plan_->check(stream, values, spectrum);
  plan_->forward(stream, fft::real_numbers(values), fft::real_numbers(spectrum));
}

template <std::floating_point Real>
void Fft<Real>::inverse(Stream& stream, Span<const Complex> spectrum, Span<Complex> values) const {
  plan_->check(stream, values, spectrum);
  plan_->inverse(stream, fft::real_numbers(spectrum), fft::real_numbers(values));
}

template <std::floating_point Real>
struct RealFft<Real>::Plan : fft::CheckedTransform<Real> {
  using fft::CheckedTransform<Real>::CheckedTransform;
};

template <std::floating_point Real>
RealFft<Real>::RealFft(Stream& stream, Extents extents, AxisSet axes)
    : plan_(std::make_shared<Plan>(stream, fft::Values::real, extents, axes)) {}

template <std::floating_point Real>
Index RealFft<Real>::spectrum_size() const {
  return plan_->frequencies();
}

template <std::floating_point Real>
void RealFft<Real>::forward(Stream& stream, Span<const Real> values, Span<Complex> spectrum) const {
  plan_->check(stream, values, spectrum);
  plan_->forward(stream, values.data(), fft::real_numbers(spectrum));
}

template <std::floating_point Real>
void RealFft<Real>::inverse(Stream& stream, Span<Complex> spectrum, Span<Real> values) const {
  plan_->check(stream, values, spectrum);
  plan_->inverse(stream, fft::real_numbers(spectrum), values.data());
}

template class Fft<float>;
template class Fft<double>;
template class RealFft<float>;
template class RealFft<double>;

}  // namespace fieldfare::kernels
