#include "fieldfare/fdtd/grid/survey.hpp"

#include <algorithm>
#include <map>

#include "fieldfare/fdtd/discretise/wires.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {

Survey::Survey(const Model& surveyed)
    : model(surveyed),
      domain(*model.domain.box),
      scale(GridRequest{}.cells_per_wavelength / model.grid.cells_per_wavelength),
      touching(touching_distance(domain)) {
  constexpr double cells_across_domain = 20;
  const Band band = study_band(model);
  const double wavelength = shortest_wavelengths(model.materials.at(model.domain.background), band).at_surface;
  background_cell = wavelength / model.grid.cells_per_wavelength;
  largest_cell = std::min({model.grid.max_cell.value_or(largest_cell), background_cell,
                           cell_for(std::ranges::max(sides(domain)), cells_across_domain)});
  const std::vector<Part> parts = gather_parts(
      model, domain, [&](const std::string& name) { return is_surface_conductor(model.materials.at(name), band.to); });
  gather_features(parts, band);
  gather_faces(parts);
}

double Survey::wave_cell_near(const Box& box) const {
  double cell = largest_cell;
  for (const auto& [extent, its_cell] : dielectrics_) {
    if (its_cell < cell && distance(box, extent) < its_cell) cell = its_cell;
  }
  return cell;
}

double Survey::cell_across(const Port& port) const {
  constexpr double cells_across_wave_port = 16;
  return cell_for(std::ranges::max(sides(port.box)), cells_across_wave_port);
}

double Survey::thickest_foil(const Feature& feature, int normal, double cell) const {
  for (const Face* face : feature.faces) {
    if (face->axis == normal) cell = std::min(cell, cell_for(face->gap, cells_across_gap));
  }
  return 0.6 * cell;
}

void Survey::gather_features(const std::vector<Part>& parts, const Band& band) {
  const auto cell_of = [&](double wavelength) {
    return std::min(largest_cell, wavelength / model.grid.cells_per_wavelength);
  };
  std::map<std::string, Wavelengths> known;
  for (const Part& part : parts) {
    const auto [entry, is_new] = known.try_emplace(part.shape->material);
    if (is_new) entry->second = shortest_wavelengths(model.materials.at(entry->first), band);
    const Feature& feature =
        features.emplace_back(Feature{part, cell_of(entry->second.at_surface), cell_of(entry->second.in_bulk)});
    if (!part.is_hole && feature.bulk_cell < largest_cell) dielectrics_.emplace_back(part.box, feature.bulk_cell);
  }
  for (Feature& feature : features) {
    if (feature.shapes_metal()) feature.wave_cell = std::min(feature.wave_cell, wave_cell_near(feature.box));
    if (feature.metal) feature.wire = as_wire(feature.geometry);
    double cell = std::min(feature.wave_cell, feature.shape->max_size.value_or(largest_cell));
    for (const Port& port : model.ports) {
      if (port.kind == PortKind::wave && overlap(port.box, feature.box)) cell = std::min(cell, cell_across(port));
    }
    if (feature.wire && radii_in_a_thin_cell * feature.wire->radius > cell) feature.wire.reset();
  }
}

void Survey::gather_faces(const std::vector<Part>& parts) {
  constexpr double most_cells_across = 4;  // That any rule puts across a width or a gap.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!features[i].wire) add_metal_faces(parts, i, touching, faces);
  }
  std::vector<Face> walls;
  add_faces(domain, parts.size(), true, walls);
  for (const Face& wall : walls) {
    if (conducts(model.domain.walls[wall.axis][wall.outwards > 0 ? 0 : 1].kind)) faces.push_back(wall);
  }
  measure_faces(faces, most_cells_across * largest_cell / scale, touching);
  for (const Face& face : faces) {
    if (face.body < features.size()) features[face.body].faces.push_back(&face);
  }
}

}  // namespace fieldfare::fdtd
