#include "fieldfare/fdtd/studies/field_monitors.hpp"

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/bodies.hpp"
#include "fieldfare/fdtd/discretise/sampling.hpp"
#include "fieldfare/fdtd/studies/traces.hpp"
#include "fieldfare/geometry/bounds.hpp"

namespace fieldfare::fdtd {

FieldMonitors::FieldMonitors(const Model& model, Scheme& scheme, const Band& band, int interval) : band_(band) {
  if (model.field_monitors.empty()) return;
  const YeeGrid grid(model);
  for (const FieldMonitor& monitor : model.field_monitors) {
    const Box box = monitor.box.value_or(grid.domain());
    if (!overlap(box, grid.domain()))
      throw InputError(monitor.origin, outside_grid(model, grid, describe_item(model, "monitor", monitor.name, box)));
    const Selection nodes = select_all(grid.nearest(box));
    const std::vector<double> frequencies =
        monitor.frequencies.empty() ? std::vector{band.centre()} : monitor.frequencies;
    maps_.push_back({.name = monitor.name, .coordinates = coordinates(grid, nodes, false), .frequencies = frequencies});
    views_.push_back(static_cast<int>(scheme.views.size()));
    View& view =
        scheme.views.emplace_back(View{.interval = interval, .frequencies = lift_from_zero(frequencies, band)});
    for (int component = 0; component < component_count; ++component)
      view.parts.push_back(node_sampling(grid, nodes, component));
  }
}

void FieldMonitors::collect(const ViewSpectra& views, Results& results, const std::string& excitation,
                            const std::function<Complex(double)>& scale) const {
  for (std::size_t monitor = 0; monitor < maps_.size(); ++monitor) {
    const std::vector<std::complex<float>>& spectra = views.at(views_[monitor]);
    const std::vector<double> frequencies = lift_from_zero(maps_[monitor].frequencies, band_);
    const std::size_t size = spectra.size() / frequencies.size() / 2;
    for (const std::size_t field : {0, 1}) {
      FieldMap& map = results.field_maps.emplace_back(maps_[monitor]);
      map.excitation = excitation;
      map.quantity = field == 0 ? "E" : "H";
      map.values.reserve(spectra.size() / 2);
      for (std::size_t f = 0; f < frequencies.size(); ++f) {
        const std::complex<float> factor(scale(frequencies[f]) / (field == 0 ? 1 : vacuum_impedance));
        for (const auto value : std::span(spectra).subspan((2 * f + field) * size, size))
          map.values.push_back(factor * value);
      }
    }
  }
}

}  // namespace fieldfare::fdtd
