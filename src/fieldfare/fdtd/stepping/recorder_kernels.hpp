// From what the steps of a batch recorded to probe values and running Fourier sums, on the device.
#pragma once

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/span.hpp"
#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd {

struct ProbeEntry {
  int first_term;
  int end_term;
  int interval;
  int fourier_interval;
};

struct TermEntry {
  int place;  ///< In a step's record.
  double weight;
};

template <class Real>
FF_HD double sum_terms(const TermEntry* first, const TermEntry* end, const Real* record) {
  double sum = 0;
  for (const TermEntry* term = first; term < end; ++term) sum += term->weight * record[term->place];
  return sum;
}

/// One frequency of one probe.
struct FourierEntry {
  int probe;
  double cycles_per_step;
  double lag;  ///< Of the probe's values, in steps.
};

/// A term of a wide probe.
struct StateTerm {
  Index place;  ///< In the state.
  double weight;
};

/// Sums the terms of wide probes from the state, one item for each part. Part p has the terms p, p + parts, ...
template <class Real>
struct SumProbeParts {
  Span<const StateTerm> terms;
  Index parts;
  const Real* state;
  Real* sums;

  FF_HD void operator()(Index part) const {
    double sum = 0;
    for (Index term = part; term < terms.size(); term += parts) sum += terms[term].weight * state[terms[term].place];
    sums[part] = static_cast<Real>(sum);
  }
};

/// One item for each step of the batch and each probe.
template <class Real>
struct SumProbes {
  Span<const ProbeEntry> probes;
  Span<const TermEntry> terms;
  Batch<Real> batch;
  Index first_step;
  double* values;  ///< [step of the batch][probe]

  FF_HD void operator()(Index item) const {
    const Index step = item / probes.size();
    const ProbeEntry probe = probes[item % probes.size()];
    if ((first_step + step) % probe.interval != 0 && (first_step + step) % probe.fourier_interval != 0) return;
    const Real* record = batch.records + step * batch.record_size;
    values[item] = sum_terms(terms.data() + probe.first_term, terms.data() + probe.end_term, record);
  }
};

/// One item for each Fourier entry. The phase is exact at the start of each batch, and turned from there.
struct AddToSpectra {
  Span<const ProbeEntry> probes;
  Span<const FourierEntry> entries;
  const double* values;
  Index first_step;
  int steps;
  Span<double> sums;  ///< [entry][real, imaginary]

  FF_HD void operator()(Index item) const {
    const FourierEntry entry = entries[item];
    const int interval = probes[entry.probe].fourier_interval;
    const Index first = (interval - first_step % interval) % interval;
    if (first >= steps) return;
    const double cycles = entry.cycles_per_step * (static_cast<double>(first_step + first) + entry.lag);
    const double phase = -2 * pi * (cycles - std::floor(cycles));
    const double turn = -2 * pi * entry.cycles_per_step * interval;
    const double turn_real = std::cos(turn), turn_imaginary = std::sin(turn);
    double real = std::cos(phase), imaginary = std::sin(phase);
    double sum_real = sums[2 * item], sum_imaginary = sums[2 * item + 1];
    for (Index step = first; step < steps; step += interval) {
      const double value = values[step * probes.size() + entry.probe];
      sum_real += value * real;
      sum_imaginary += value * imaginary;
      const double turned = real * turn_real - imaginary * turn_imaginary;
      imaginary = real * turn_imaginary + imaginary * turn_real;
      real = turned;
    }
    sums[2 * item] = sum_real;
    sums[2 * item + 1] = sum_imaginary;
  }
};

}  // namespace fieldfare::fdtd
