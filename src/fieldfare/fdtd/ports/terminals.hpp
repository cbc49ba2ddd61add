// All ports of a model, as the rows of its S matrix.
#pragma once

#include <list>
#include <memory>
#include <vector>

#include "fieldfare/fdtd/ports/band_modes.hpp"
#include "fieldfare/fdtd/ports/terminal.hpp"

namespace fieldfare::fdtd {

class Terminals {
 public:
  /// Solves the modes of the wave ports over the band, and adds their feeds, drives and probes to the scheme. The model
  /// and the discretisation must outlive it. Throws InputError for a port that carries no wave.
  Terminals(const Model& model, Discretisation& discretisation, const Band& band, std::vector<Warning>& warnings);

  [[nodiscard]] Index size() const { return std::ssize(terminals_); }
  [[nodiscard]] const Terminal& operator[](Index number) const { return *terminals_[number]; }
  /// The probes of all terminals, in their order.
  [[nodiscard]] const std::vector<int>& probes() const { return probes_; }
  /// The error in S of reading open lines through a finite box. All other readings conserve power exactly.
  [[nodiscard]] double uncertainty() const;
  /// The first of the port's.
  [[nodiscard]] Index number_of(const std::string& port) const;

 private:
  struct Solved {
    CrossSection section;
    std::shared_ptr<const BandModes> modes;
  };
  struct WavePort {
    const Port& port;
    const CrossSection& section;
    std::shared_ptr<const BandModes> modes;
    std::shared_ptr<const BandModes> line_modes;  ///< Those of a wider box than the port can have, or else the same.
  };

  /// Equal sections share their modes.
  const Solved& solve(CrossSection section, int count, const Band& band);
  void solve_wave_ports(const Model& model, const Discretisation& discretisation, const Band& band);

  std::list<Solved> solved_;
  std::vector<WavePort> wave_ports_;
  std::vector<std::unique_ptr<const Terminal>> terminals_;
  std::vector<int> probes_;
};

}  // namespace fieldfare::fdtd
