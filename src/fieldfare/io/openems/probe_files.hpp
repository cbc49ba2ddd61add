// The text files of an openEMS run.
#pragma once

#include <string>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::openems {

std::string format_probe(const TimeDomain& settings, const FieldProbe& probe, const Trace& trace,
                         const GridSummary& grid);
std::string format_probe_spectrum(const TimeDomain& settings, const FieldProbe& probe, const Trace& trace,
                                  const GridSummary& grid);

/// `et` or `ht`. A pulse is listed whole, a sinusoid for two periods, and a step for two samples.
std::string format_waveform(const Signal& signal, Field field, const GridSummary& grid);

}  // namespace fieldfare::openems
