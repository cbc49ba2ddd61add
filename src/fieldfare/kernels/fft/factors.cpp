#include "fieldfare/kernels/fft/factors.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/types.hpp"

namespace fieldfare::kernels::fft {
namespace {

/// Every stage moves each point once, and spends a little on each butterfly.
double stage_cost(int radix) { return 1 + 0.25 / radix; }

struct Stages {
  std::vector<int> radices;
  double cost = infinite;
};

/// Finds the cheapest stages for smooth lengths.
class StageSearch {
 public:
  explicit StageSearch(std::span<const int> radices) : radices_(radices) { known_[1].cost = 0; }

  const Stages& operator()(int length) {
    if (const auto found = known_.find(length); found != known_.end()) return found->second;
    Stages best;
    for (const int radix : radices_) {
      if (length % radix != 0) continue;
      const Stages& rest = (*this)(length / radix);
      if (rest.cost + stage_cost(radix) >= best.cost) continue;
      best = {rest.radices, rest.cost + stage_cost(radix)};
      best.radices.push_back(radix);
    }
    std::ranges::sort(best.radices, std::greater());
    return known_[length] = best;
  }

 private:
  std::span<const int> radices_;
  std::map<int, Stages> known_;
};

/// The quickest length that holds the convolution without wrapping round.
int convolution_length(int length, StageSearch& search) {
  int best = 0;
  double least = infinite;
  for (const int odd : {1, 3, 5, 7, 9, 15}) {
    const auto size = odd * static_cast<Index>(std::bit_ceil<unsigned>(divide_up(2 * length - 1, odd)));
    if (size > 2 * Index{longest_line}) continue;
    const double cost = static_cast<double>(size) * (search(static_cast<int>(size)).cost + 1);
    if (cost < least) least = cost, best = static_cast<int>(size);
  }
  return best;
}

}  // namespace

int Factors::steps() const {
  const int stages = static_cast<int>(middle.size());
  return (mirror == Mirror::shifted ? 1 : 0) + (convolution > 0 ? 2 * stages + 3 : stages);
}

bool is_smooth(int length) {
  for (const int prime : {2, 3, 5, 7}) {
    while (length % prime == 0) length /= prime;
  }
  return length == 1;
}

Factors factorise(int length, Mirror mirror, const Repertoire& repertoire) {
  StageSearch search(repertoire.middle);
  Factors best{length, mirror};
  if (!is_smooth(length)) {
    best.convolution = convolution_length(length, search);
    best.middle = search(best.convolution).radices;
    return best;
  }
  double least = infinite;
  for (const int outer : repertoire.outer) {
    if (mirror == Mirror::shifted && outer > 1) continue;  // The shift is a step ahead of all stages.
    for (const int inner : mirror == Mirror::none ? repertoire.inner : repertoire.mirrored_inner) {
      const bool pairs_up = mirror == Mirror::none || inner == 1 || length % (2 * inner) == 0;
      if (length % (outer * inner) != 0 || !pairs_up) continue;
      const Stages& middle = search(length / (outer * inner));
      const double cost = stage_cost(outer) + middle.cost + stage_cost(inner);
      if (cost < least) least = cost, best = {length, mirror, outer, middle.radices, inner};
    }
  }
  return best;
}

}  // namespace fieldfare::kernels::fft
