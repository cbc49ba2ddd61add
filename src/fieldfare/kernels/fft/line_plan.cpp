#include "fieldfare/kernels/fft/line_plan.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::kernels::fft {
namespace {

using Table = std::vector<Point<double>>;

template <class Entry>
Table tabulate(Index size, const Entry& entry) {
  Table table(size);
  for (Index i = 0; i < size; ++i) table[i] = entry(i);
  return table;
}

/// Undoes the digit reversal of the stages before the inner one.
std::vector<int> inner_places(const Factors& factors) {
  std::vector<int> places(factors.length / factors.inner);
  for (int k = 0; k < std::ssize(places); ++k) {
    if (factors.convolution > 0) {
      places[k] = k;
      continue;
    }
    places[k] = k % factors.outer * factors.outer_reach();
    int digits = k / factors.outer, reach = factors.length / factors.outer;
    for (const int radix : factors.middle) {
      reach /= radix;
      places[k] += digits % radix * reach;
      digits /= radix;
    }
  }
  return places;
}

/// The spectrum of the chirp's conjugate, in the order in which the stages leave a spectrum, and divided by its
/// length. It is computed in double precision for both precisions.
Table chirp_spectrum(const Table& chirp, const Factors& factors) {
  const int size = factors.convolution;
  Table line(size);
  for (int n = 0; n < factors.length; ++n) {
    line[n] = line[(size - n) % size] = {chirp[n].re / size, -chirp[n].im / size};
  }
  Stream host(Device::cpu(1));
  const LinePlan<double> plan(host, {.length = size, .middle = factors.middle}, false);
  for (const Step<double>& step : plan.steps()) {
    FusedEnds::Middle::choose(step.radix, [&]<int kRadix> { run_stage<false, kRadix>(step, line.data(), {}); });
  }
  return line;
}

}  // namespace

Point<double> root_of_unity(Index part, Index whole) {
  // Whole quarter turns are exact, so the angle that is rounded is at most an eighth of a turn.
  part %= whole;
  const Index quarters = (8 * part + whole) / (2 * whole);
  const double angle = pi / 2 * (static_cast<double>(4 * part - quarters * whole) / static_cast<double>(whole));
  Point<double> root{std::cos(angle), -std::sin(angle)};
  for (Index turn = 0; turn < quarters; ++turn) root = quarter_turned<false>(root);
  return root;
}

template <class Real>
LinePlan<Real>::LinePlan(Stream& stream, const Factors& factors, bool tiled)
    : extent_(factors.extent()), tiled_(tiled), places_(stream, inner_places(factors)) {
  const int length = factors.length;
  const bool shifted = factors.mirror == Mirror::shifted;
  ends_ = {.length = length,
           .outer = factors.outer,
           .outer_reach = factors.outer_reach(),
           .inner = factors.inner,
           .shift = shifted ? 1 : 0,
           .outer_twiddles = keep_twiddles(stream, length, factors.outer),
           .places = places_.data()};
  if (shifted) {
    add_product(stream, tabulate(length, [&](Index n) { return root_of_unity(n, 2 * Index{length}); }), length);
  }
  if (factors.convolution > 0)
    add_convolution(stream, factors);
  else
    add_stages(stream, factors, length / factors.outer);
  FF_ASSERT(std::ssize(steps_) == factors.steps());
}

template <class Real>
const Point<Real>* LinePlan<Real>::keep(Stream& stream, const Table& table) {
  std::vector<Point<Real>> rounded;
  rounded.reserve(table.size());
  for (const auto [re, im] : table) rounded.push_back({static_cast<Real>(re), static_cast<Real>(im)});
  return tables_.emplace_back(stream, rounded).data();
}

template <class Real>
Twiddles<Real> LinePlan<Real>::keep_twiddles(Stream& stream, int length, int radix) {
  const int row = length / radix;
  const auto twiddle = [&](Index i) { return root_of_unity((i / row + 1) * (i % row), length); };
  return {keep(stream, tabulate(length - row, twiddle)), row};
}

/// The middle stages, for each of the parts of that length that the outer stage leaves.
template <class Real>
void LinePlan<Real>::add_stages(Stream& stream, const Factors& factors, int length) {
  int span = length;
  for (const int radix : factors.middle) {
    const int reach = span / radix;
    std::vector<Site> sites;
    for (int block = 0; block < length; block += span) {
      for (int column = 0; column < reach; ++column) {
        // Neighbours then share their twiddles, but not their banks.
        for (int part = 0; part < factors.outer; ++part) {
          sites.push_back({part * factors.outer_reach() + block + column, column});
        }
      }
    }
    steps_.push_back({Action::split, radix, static_cast<int>(sites.size()), reach,
                      sites_.emplace_back(stream, sites).data(), keep_twiddles(stream, span, radix)});
    span = reach;
  }
}

template <class Real>
void LinePlan<Real>::add_product(Stream& stream, const Table& factors, int items) {
  steps_.push_back({Action::multiply, 1, items, static_cast<int>(factors.size()), nullptr, {keep(stream, factors)}});
}

/// Bluestein: 2 n k = n^2 + k^2 - (k - n)^2 makes the transform a convolution between two products with a chirp.
template <class Real>
void LinePlan<Real>::add_convolution(Stream& stream, const Factors& factors) {
  const Table chirp =
      tabulate(factors.length, [&](Index n) { return root_of_unity(n * n, 2 * Index{factors.length}); });
  const auto first = std::ssize(steps_);
  add_product(stream, chirp, factors.convolution);
  add_stages(stream, factors, factors.convolution);
  const auto last = std::ssize(steps_) - 1;
  add_product(stream, chirp_spectrum(chirp, factors), factors.convolution);
  for (auto i = last; i >= first; --i) {
    Step<Real> step = steps_[i];
    if (step.action == Action::split) step.action = Action::merge;
    steps_.push_back(step);
  }
}

template class LinePlan<float>;
template class LinePlan<double>;

}  // namespace fieldfare::kernels::fft
