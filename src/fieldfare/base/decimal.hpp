#pragma once

#include <charconv>
#include <cmath>
#include <string>

namespace fieldfare {

/// The fewest digits that read back as the same number, with an exponent only where it is tiny or huge. `{}` takes
/// whichever form is shorter: 1e+05 beside 150000, and for some large numbers more digits than TOML's integers hold.
inline std::string decimal(double value) {
  const bool plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e15);
  char text[32];
  return {
      text,
      std::to_chars(text, std::end(text), value, plain ? std::chars_format::fixed : std::chars_format::scientific).ptr};
}

}  // namespace fieldfare
