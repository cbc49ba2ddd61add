// How results are named and scaled for people, in every format alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/post/results.hpp"

namespace fieldfare::io {

/// Ports count from 0. Gives "S21", or "S2_11" in a network of ten ports or more.
std::string s_label(const SParameters& network, std::size_t to, std::size_t from);
/// One entry of the matrix at every frequency.
std::vector<Complex> s_curve(const SParameters& network, std::size_t to, std::size_t from);
/// The ports whose columns of the matrix are known.
std::vector<std::size_t> excited_ports(const SParameters& network);
/// Minus infinity for zero.
double decibels(Complex amplitude);
/// "spot", or "spot from port2".
std::string trace_label(const Trace& trace);
/// The SI unit of a channel's samples.
std::string_view unit_of(const Channel& channel);
std::vector<double> sample_times(const Channel& channel);
std::string_view name(Precision precision);

}  // namespace fieldfare::io
