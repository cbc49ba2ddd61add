// From the state to the values of a view, and from those to its Fourier sums, on the device.
#pragma once

#include "fieldfare/base/span.hpp"
#include "fieldfare/fdtd/stepping/recorder_kernels.hpp"

namespace fieldfare::fdtd {

/// A Tap as offsets into the state. A node's place is a sum of one offset for each axis.
struct PlacedTap {
  Index offsets[2];
  float weights[2];
};

/// A Sampling as three nested loops, the innermost first. Axes of one point go outermost.
struct PlacedPart {
  Index first_item;
  Index first_value;
  Index origin;
  int first_tap[3];
  int size[3];
};

/// One item for each stretch of at most `run` values along the innermost loop.
template <class Real>
struct GatherView {
  Span<const PlacedPart> parts;
  const PlacedTap* taps;
  int run;
  const Real* state;
  float* values;

  FF_HD const PlacedPart& part_of(Index item) const {
    Index low = 0;
    for (Index count = parts.size(); count > 1; count -= count / 2) {
      if (parts[low + count / 2].first_item <= item) low += count / 2;
    }
    return parts[low];
  }

  FF_HD void operator()(Index item) const {
    const PlacedPart& part = part_of(item);
    const auto in_part = static_cast<unsigned>(item - part.first_item);
    const unsigned runs = divide_up(part.size[0], run), line = in_part / runs;
    const int first = static_cast<int>(in_part % runs) * run, end = smaller(first + run, part.size[0]);
    const PlacedTap middle = taps[part.first_tap[1] + line % part.size[1]],
                    outer = taps[part.first_tap[2] + line / part.size[1]];
    const Real* lines[4];
    float weights[4];
    FF_ALWAYS_UNROLL for (int corner = 0; corner < 4; ++corner) {
      lines[corner] = state + part.origin + middle.offsets[corner % 2] + outer.offsets[corner / 2];
      weights[corner] = middle.weights[corner % 2] * outer.weights[corner / 2];
    }
    float* to = values + part.first_value + Index{line} * part.size[0];
    for (int i = first; i < end; ++i) {
      const PlacedTap tap = taps[part.first_tap[0] + i];
      Real sum = 0;
      FF_ALWAYS_UNROLL for (int corner = 0; corner < 4; ++corner) {
        if (weights[corner] == 0) continue;
        sum += weights[corner] *
               (tap.weights[0] * lines[corner][tap.offsets[0]] + tap.weights[1] * lines[corner][tap.offsets[1]]);
      }
      to[i] = static_cast<float>(sum);
    }
  }
};

/// For a view that is recorded within the passes. One item for each value of some readings.
template <class Real>
struct GatherRecords {
  Span<const int> first_terms;  ///< Of each value, and one past the last.
  const TermEntry* terms;
  const Real* first_record;
  Index between_records;
  float* values;

  FF_HD void operator()(Index item) const {
    const Index count = first_terms.size() - 1, value = item % count;
    const Real* record = first_record + item / count * between_records;
    values[item] = static_cast<float>(sum_terms(terms + first_terms[value], terms + first_terms[value + 1], record));
  }
};

/// The sums are far larger than a reading, so they are visited only once for this many readings.
inline constexpr int readings_in_visit = 8;

/// One item for each stretch of at most `run` values.
struct AddViewToSpectra {
  const float* readings;  ///< [reading][value]
  const float* phases;    ///< [frequency][real, imaginary][reading]
  float* sums;            ///< [frequency][real, imaginary][value]
  Index values;
  int frequencies;
  int run;

  FF_HD void operator()(Index item) const {
    const Index first = item * run, end = smaller(first + run, values);
    for (Index part = 0; part < Index{2} * frequencies; ++part) {
      const float* __restrict__ phase = phases + part * readings_in_visit;
      float* __restrict__ sum = sums + part * values;
      FF_SIMD for (Index i = first; i < end; ++i) {
        float added = 0;
        FF_ALWAYS_UNROLL for (int n = 0; n < readings_in_visit; ++n) added += phase[n] * readings[n * values + i];
        sum[i] += added;
      }
    }
  }
};

/// One item for each frequency and each value that is picked.
struct PickSpectra {
  const float* sums;
  Index values;
  Index stride;
  float* picked;  ///< [frequency][value][real, imaginary]

  FF_HD void operator()(Index item) const {
    const Index count = divide_up(values, stride);
    const float* real = sums + 2 * (item / count) * values + item % count * stride;
    picked[2 * item] = real[0];
    picked[2 * item + 1] = real[values];
  }
};

}  // namespace fieldfare::fdtd
