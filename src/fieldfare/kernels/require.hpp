// Not for headers that nvcc reads, since its host compiler has no std::format.
#pragma once

#include <format>
#include <stdexcept>

namespace fieldfare::kernels {

/// Refuses a caller's arguments unless the condition holds.
template <class... Values>
void require(bool holds, std::format_string<const Values&...> message, const Values&... values) {
  if (!holds) throw std::invalid_argument(std::format(message, values...));
}

}  // namespace fieldfare::kernels
