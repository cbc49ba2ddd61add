// How results are named and scaled for people, in every format alike.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/post/results.hpp"

namespace fieldfare::io {

/// The rows of a mixed-mode network are named by a pair and one of these.
inline constexpr std::string_view differential_suffix = ":differential", common_suffix = ":common";

/// Ports count from 0. Gives "S21", or "S2_11" in a network of ten ports or more; and "Sdc21" in a mixed-mode
/// one, where the pairs are numbered first and `s` marks a port that is in none.
std::string s_label(const SParameters& network, std::size_t to, std::size_t from, char symbol = 'S');
/// One entry of the matrix at every frequency.
std::vector<Complex> s_curve(const SParameters& network, std::size_t to, std::size_t from);
/// The ports whose columns of the matrix are known.
std::vector<std::size_t> excited_ports(const SParameters& network);
/// Minus infinity for zero.
double decibels(Complex amplitude);
double power_decibels(double power);
double degrees(double radians);
/// What a port sees, from its reflection.
Complex input_impedance(Complex reflection, Complex reference);
/// "spot", or "spot from port2".
template <class Record>
std::string record_label(const Record& record) {
  return record.excitation.empty() ? record.name : record.name + " from " + record.excitation;
}
/// The SI unit of a channel's samples.
std::string_view unit_of(const Channel& channel);
std::vector<double> sample_times(const Channel& channel);
std::string_view name(Precision precision);
/// "85.25 degC"
std::string celsius(double kelvin);
/// Of all the electric energy, with one terminal at 1 V.
double energy_share(const Results& results, const RegionEnergy& region, std::size_t terminal);

/// A number that sums up a far field at one frequency.
struct PatternFigure {
  std::string_view name;
  std::optional<double> (*of)(const Pattern&);
  std::string_view unit;
  std::string_view needs;        ///< Without this it is absent.
  bool follows_pattern = false;  ///< It is a peak, which `Pattern::share_of_peak` scales to any direction.
  bool power = true;

  /// At any frequency: there is no gain where a port takes in no power.
  [[nodiscard]] bool is_in(std::span<const FarField> fields) const;
};

std::span<const PatternFigure> pattern_figures();

}  // namespace fieldfare::io
