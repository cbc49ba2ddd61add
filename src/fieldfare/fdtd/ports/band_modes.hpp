// The modes of a wave port across a band, interpolated between the few frequencies at which they are solved.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/fdtd/ports/mode_choice.hpp"
#include "fieldfare/fdtd/ports/open_rim.hpp"
#include "fieldfare/post/spectrum.hpp"

namespace fieldfare::fdtd {

/// A mode as a transmission line, per metre.
struct LineConstants {
  Complex series;  ///< Ohms.
  Complex shunt;   ///< Siemens.

  /// Of the wave that travels or decays forwards.
  [[nodiscard]] Complex propagation() const;
  [[nodiscard]] Complex impedance() const { return series / propagation(); }
};

/// One mode, given by its profiles at some frequencies. Between those they are polynomials, and beyond them constant.
/// The line constants follow from the profiles, and their error is only the square of the profiles'.
class SampledMode {
 public:
  /// With `rimless` it is the mode of an open line, and has those magnetic samples.
  SampledMode(const CrossSection& section, std::vector<double> frequencies, Profiles samples, bool is_line,
              std::optional<Rimless> rimless = {});

  /// A column for each frequency.
  [[nodiscard]] const Profiles& samples() const { return samples_; }
  /// The column that takes those to the profiles at a frequency, whose product is 1.
  [[nodiscard]] Matrix weights(double frequency) const;
  [[nodiscard]] LineConstants constants(double frequency) const;
  /// The volts that a source of 1 A with the magnetic profile reads of itself, beside those of the mode.
  [[nodiscard]] Complex source_impedance(double frequency) const;
  [[nodiscard]] bool is_line() const { return is_line_; }
  [[nodiscard]] std::optional<double> cut_off() const { return cut_off_; }

 private:
  /// The sum of the products of the samples over all edges that differ by no more than a factor in their constant.
  struct Form {
    Response response;
    bool in_conductor = false;
    Matrix products;
  };
  class FormSums;

  void sum_forms();
  [[nodiscard]] LineConstants constants(double frequency, bool is_static) const;
  [[nodiscard]] std::optional<double> find_cut_off() const;

  const CrossSection* section_;
  std::vector<double> frequencies_;
  Profiles samples_;
  bool is_line_;
  std::optional<Rimless> rimless_;
  Matrix power_;  ///< The products of the electric and magnetic samples, as they were solved.
  Matrix power_of_forms_;
  std::vector<Form> electric_, magnetic_, axial_electric_, axial_magnetic_;
  std::optional<double> cut_off_;
  double static_below_ = 0;
};

struct BandModes {
  std::vector<SampledMode> modes;
  std::optional<double> next_cut_off;  ///< Of the first mode of a hollow guide that is left out.
  bool ambiguous = false;              ///< As in `ModeChoice`.
  /// Whether it is an open line whose profiles return all its current on its grounds, and none on the rim of its box.
  bool rimless = false;
  bool runs_on = false;   ///< Whether it continues into an absorber. If not, it ends in a resistive sheet.
  double beyond_rim = 0;  ///< The share of an open line's power that its box misses.
  bool smooth = true;     ///< False if a profile changes too abruptly to be interpolated.
};

/// The section must outlive the result.
BandModes solve_modes(const CrossSection& section, int count, const Band& band);

}  // namespace fieldfare::fdtd
