#include "fieldfare/kernels/fft/arguments.hpp"

#include <format>
#include <stdexcept>

#include "fieldfare/kernels/fft/factors.hpp"

namespace fieldfare::kernels::fft {

Index count_points(const Extents& extents) {
  constexpr Index most_points = Index{1} << 48;
  const auto [nx, ny, nz] = extents;
  for (const Index extent : extents) {
    if (extent >= 0 && extent <= longest_line) continue;
    throw std::invalid_argument(
        std::format("A grid of {} x {} x {} has an axis outside 0 to {} points.", nx, ny, nz, longest_line));
  }
  if (nz > 0 && nx * ny > most_points / nz) {
    throw std::invalid_argument(std::format("A grid of {} x {} x {} is too large for any memory.", nx, ny, nz));
  }
  return nx * ny * nz;
}

void require_array(const Device& device, const Array& array, Index size) {
  if (array.size != size) {
    throw std::invalid_argument(
        std::format("`{}` has {} numbers, but the plan is for {}.", array.name, array.size, size));
  }
  require_aligned(device, array, array.item_bytes);
}

void require_aligned(const Device& device, const Array& array, Index bytes) {
  if (device.is_gpu() && array.address % bytes != 0) {
    throw std::invalid_argument(std::format("`{}` must be aligned to {} bytes on a GPU.", array.name, bytes));
  }
}

void require_apart(const Array& a, const Array& b) {
  if (a.address < b.address + b.size * b.item_bytes && b.address < a.address + a.size * a.item_bytes) {
    throw std::invalid_argument(std::format("`{}` and `{}` overlap.", a.name, b.name));
  }
}

void require_same_or_apart(const Array& a, const Array& b) {
  if (a.address != b.address) require_apart(a, b);
}

void require_same_device(const Device& planned, const Stream& stream) {
  if (planned.ordinal() != stream.device().ordinal()) {
    throw std::invalid_argument("The plan was made for another device than the stream's.");
  }
}

}  // namespace fieldfare::kernels::fft
