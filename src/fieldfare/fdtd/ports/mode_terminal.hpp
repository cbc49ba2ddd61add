#pragma once

#include <memory>

#include "fieldfare/fdtd/ports/band_modes.hpp"
#include "fieldfare/fdtd/ports/terminal.hpp"

namespace fieldfare::fdtd {

/// Within this share of its cut-off a mode hardly moves, so its fields linger and its waves are uncertain.
inline constexpr double cut_off_margin = 0.03;

/// One mode of a wave port. A sheet of current on the plane drives it. Its voltage is read on the plane and its current
/// half a cell in front, so both belong to the device, whatever the source and the feed do.
class ModeTerminal : public Terminal {
 public:
  /// Adds its probes and drives to a scheme that has its feeds. The section and the modes must outlive it.
  /// `modes` give the profiles, and `line_modes` the impedance and the propagation constant.
  ModeTerminal(const Port& its_port, std::string its_name, const CrossSection& section, const BandModes& modes,
               const BandModes& line_modes, int number, const Band& band, Discretisation& discretisation);

  [[nodiscard]] WaveReading reading(double frequency) const override;
  [[nodiscard]] std::optional<PortMode> mode(const std::vector<double>& frequencies) const override;

 private:
  /// Adds probes of a field whose weights span the other field's profile at all frequencies. Returns the share of each
  /// in that profile, as (probe, sample).
  Matrix add_probes(Field field, double unit, Scheme& scheme);
  void add_drives(const Band& band, Discretisation& discretisation);
  /// The exponent of the wave's travel to the reference plane, as the grid's own cells carry it.
  [[nodiscard]] Complex travel(Complex propagation) const;
  [[nodiscard]] double error_weight(double frequency, Complex reference, Complex exponent) const;

  const CrossSection& section_;
  const SampledMode& mode_;
  const SampledMode& line_;
  bool runs_on_;
  double root_impedance_;  ///< Scales the probes to the size of a wave.
  Matrix voltmeter_;
  Matrix ammeter_;
};

}  // namespace fieldfare::fdtd
