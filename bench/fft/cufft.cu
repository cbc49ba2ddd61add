#include <cufftXt.h>

#include <stdexcept>
#include <string>

#include "fft/cufft.hpp"
#include "fieldfare/device/shared_library.hpp"

namespace fieldfare::bench::spectral {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary library("libcufft.so." + std::to_string(CUFFT_VER_MAJOR));
  return library;
}

void check(cufftResult result) {
  if (result != CUFFT_SUCCESS) throw std::runtime_error("cuFFT failed with code " + std::to_string(result) + ".");
}

void execute(cufftHandle plan, const void* from, void* to, int direction) {
  static const auto function = FF_FUNCTION(library(), cufftXtExec);
  check(function(plan, const_cast<void*>(from), to, direction));
}

}  // namespace

Cufft::Cufft(Stream& stream, std::vector<int> extents, int batch, bool real, Precision precision) {
  const auto make = [&](cufftHandle& plan, cufftType type) {
    check(FF_FUNCTION(library(), cufftPlanMany)(&plan, static_cast<int>(extents.size()), extents.data(), nullptr, 1, 0,
                                                nullptr, 1, 0, type, batch));
    check(FF_FUNCTION(library(), cufftSetStream)(plan, stream.handle()));
  };
  const bool single = precision == Precision::float32;
  if (real) {
    make(forward_, single ? CUFFT_R2C : CUFFT_D2Z);
    make(inverse_, single ? CUFFT_C2R : CUFFT_Z2D);
  } else {
    make(forward_, single ? CUFFT_C2C : CUFFT_Z2Z);
    inverse_ = forward_;
  }
}

Cufft::~Cufft() {
  FF_FUNCTION(library(), cufftDestroy)(forward_);
  if (inverse_ != forward_) FF_FUNCTION(library(), cufftDestroy)(inverse_);
}

void Cufft::forward(const void* values, void* spectrum) const { execute(forward_, values, spectrum, CUFFT_FORWARD); }
void Cufft::inverse(void* spectrum, void* values) const { execute(inverse_, spectrum, values, CUFFT_INVERSE); }

}  // namespace fieldfare::bench::spectral
