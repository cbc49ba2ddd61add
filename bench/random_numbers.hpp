#pragma once

#include <algorithm>
#include <format>
#include <random>
#include <span>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/dense/scalar.hpp"

namespace fieldfare::bench {

/// From -1 to 1. They repeat with a prime period, which no dimension shares.
template <class T>
Buffer<T> random_numbers(Stream& stream, Index count) {
  using Real = kernels::RealOf<T>;
  std::vector<T> period(std::min<Index>(count, 100'003));
  std::minstd_rand random(count);
  const std::span parts(reinterpret_cast<Real*>(period.data()), period.size() * (kernels::is_complex<T> ? 2 : 1));
  std::ranges::generate(parts, [&] { return std::uniform_real_distribution<Real>(-1, 1)(random); });
  Buffer<T> numbers(stream, count, unset);
  numbers.upload(period);
  for (Index done = std::ssize(period); done < count; done *= 2) {
    stream.copy(numbers.data() + done, numbers.data(), std::min(done, count - done) * Index{sizeof(T)});
  }
  return numbers;
}

/// For sums of random terms, whose rounding grows with the root of their number. A missed term is far larger.
template <class T>
void require_close(const std::vector<T>& ours, const std::vector<T>& theirs) {
  double difference = 0, size = 0;
  for (std::size_t i = 0; i < ours.size(); ++i)
    difference += std::norm(ours[i] - theirs[i]), size += std::norm(theirs[i]);
  const double error = std::sqrt(difference / size);
  if (!(error < 2000 * std::numeric_limits<kernels::RealOf<T>>::epsilon())) {
    throw std::runtime_error(std::format("the result differs from the peer's by {:.1e}", error));
  }
}

}  // namespace fieldfare::bench
