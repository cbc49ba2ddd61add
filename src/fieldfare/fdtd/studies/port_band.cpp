#include "fieldfare/fdtd/studies/port_band.hpp"

#include <algorithm>

#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/studies/monitors.hpp"
#include "fieldfare/fdtd/studies/slow_tails.hpp"
#include "fieldfare/fdtd/studies/stopping.hpp"

namespace fieldfare::fdtd {

Step step_of(const TdrMonitor& monitor, const Model& model) {
  return {monitor.rise_time.value_or(1 / model.study.frequencies.back())};
}

Band pulse_band(const Model& model, double timestep) {
  constexpr double crossings_in_a_period = 2;
  Band band = study_band(model);
  for (const TdrMonitor& monitor : model.tdr_monitors) band = {0, std::max(band.to, step_of(monitor, model).reach())};
  const double small_up_to = std::min(1 / (crossings_in_a_period * crossing_steps(model, band, timestep) * timestep),
                                      SlowTails(model).widest_band(timestep));
  return small_up_to > 2 * band.to && !has_monitors(model) ? Band{0, small_up_to} : band;
}

}  // namespace fieldfare::fdtd
