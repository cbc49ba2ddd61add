#include "fieldfare/fdtd/discretise/discretise.hpp"

#include "fieldfare/fdtd/discretise/absorbing_sheets.hpp"
#include "fieldfare/fdtd/discretise/conformal.hpp"
#include "fieldfare/fdtd/discretise/dispersion.hpp"
#include "fieldfare/fdtd/discretise/elements.hpp"
#include "fieldfare/fdtd/discretise/lumped.hpp"
#include "fieldfare/fdtd/discretise/materials.hpp"
#include "fieldfare/fdtd/discretise/probes.hpp"
#include "fieldfare/fdtd/discretise/singularities.hpp"
#include "fieldfare/fdtd/discretise/skin_loss.hpp"
#include "fieldfare/fdtd/discretise/slanted_rims.hpp"
#include "fieldfare/fdtd/discretise/sources.hpp"
#include "fieldfare/fdtd/discretise/timestep.hpp"
#include "fieldfare/fdtd/discretise/walls.hpp"

namespace fieldfare::fdtd {
namespace {

bool needs_materials(const FieldDump& dump) {
  return dump.quantity == DumpQuantity::current || dump.quantity == DumpQuantity::d || dump.quantity == DumpQuantity::b;
}

bool is_lossless(const Scheme& scheme) {
  for (const Axis& axis : scheme.axes) {
    if (axis.absorbers[0].thickness() > 0 || axis.absorbers[1].thickness() > 0) return false;
  }
  for (const Circuit& circuit : scheme.media.circuits) {
    if (std::ranges::any_of(circuit, [](const Branch& branch) { return branch.resistance > 0; })) return false;
  }
  return std::ranges::all_of(scheme.media.media, [](const Medium& medium) {
    return std::ranges::all_of(medium,
                               [](const Response& response) { return response.loss == 0 || response.gain == 0; });
  });
}

}  // namespace

Discretisation discretise(const Model& model, int threads) {
  threads = std::max(threads, 1);
  Discretisation result;
  Scheme& scheme = result.scheme;
  const YeeGrid grid(model);
  Scene scene = make_scene(model, grid, result.warnings);
  scene.cuts = find_cuts(model, grid, scene, threads);
  const SlantedRims slanted_rims(model, grid, scene, threads);
  slanted_rims.open_edges(scene.cuts);
  Filling filling{fill_materials(model, grid, scene, threads, result.warnings),
                  mark_metal(model, grid, scene, threads, result.warnings)};
  if (std::ranges::any_of(model.time_domain.dumps, needs_materials)) filling.materials = filling.substances;
  filling.join_periodic_walls(grid);
  Dispersion dispersion(model, grid, scene, filling);
  fit_curved_metal(model, grid, scene, filling, threads, result.warnings);
  correct_singularities(model, grid, scene, slanted_rims.bearings(), filling, threads);
  slanted_rims.correct(filling, threads);
  dispersion.note_scaling(filling);
  add_skin_loss(model, grid, scene, slanted_rims.bearings(), filling, threads);

  const PlaneMinima minima = plane_minima(filling.substances);
  scheme.timestep = choose_timestep(model, grid, filling, minima, threads, result.warnings);
  scheme.axes = make_axes(model, grid, scene, scheme.timestep);

  dispersion.add_poles(scheme.timestep, filling, threads, result.warnings);
  place_absorbing_sheets(model, grid, filling);
  place_elements(model, grid, filling, result.warnings);
  if (model.time_domain.conventions.walls_inside_grid) remove_loss_in_absorbers(model, grid, filling.substances);
  place_field_sources(model, grid, filling, result);
  place_ports(model, grid, filling, result);
  place_dipoles(model, grid, filling, result);
  place_probes(model, grid, result);
  place_monitors(model, grid, result);

  scheme.media = filling.media(scheme.timestep);
  result.lossless = is_lossless(scheme);
  result.filling = std::make_shared<const Filling>(std::move(filling));
  return result;
}

}  // namespace fieldfare::fdtd
