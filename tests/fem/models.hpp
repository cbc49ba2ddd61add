// Small models and meshes for the tests of the finite-element engine.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fem/fem.hpp"
#include "support/box_mesh.hpp"
#include "support/devices.hpp"
#include "support/messages.hpp"

namespace fieldfare::testing {

inline constexpr double steel_young = 200e9, steel_poisson = 0.3, steel_density = 8000;

inline Selection on(std::initializer_list<std::string> names) {
  Selection selection;
  for (const std::string& name : names) selection.push_back({name});
  return selection;
}

inline Selection in_box(const Vec3& from, const Vec3& to) { return {{.box = Box{from, to}}}; }

inline Boundary boundary(BoundaryKind kind, const Selection& where, double value = 0) {
  return {.name = where[0].box ? "box" : where[0].name, .kind = kind, .on = where, .value = value};
}

inline Boundary roller(const Selection& where, int axis) {
  Boundary support = boundary(BoundaryKind::fixed, where);
  support.axes = {axis == 0, axis == 1, axis == 2};
  return support;
}

inline Boundary pulled(const Selection& where, const Vec3& value) {
  Boundary load = boundary(BoundaryKind::traction, where);
  load.traction = value;
  return load;
}

inline Boundary cooled(const Selection& where, double coefficient, double ambient) {
  Boundary result = boundary(BoundaryKind::convection, where);
  result.coefficient = coefficient;
  result.ambient = ambient;
  return result;
}

/// Cells in no region are of "solid": steel that conducts 1 W/(m K).
inline Model model_of(StudyKind kind, std::vector<Boundary> boundaries, int order = 2) {
  Model model{.study = {.kind = kind, .tolerance = 0.02, .order = order}, .boundaries = std::move(boundaries)};
  model.materials["solid"] = {
      .thermal_conductivity = Vec3{1, 1, 1}, .young = steel_young, .poisson = steel_poisson, .density = steel_density};
  model.domain.background = "solid";
  model.mesh.file = "test.msh";
  return model;
}

/// Region 1 spans x = 0 to 1, and region 2 goes on to 3.
inline mesh::Mesh two_blocks(int fineness = 1) {
  return box_mesh({.bricks = {3 * fineness, 2 * fineness, 2 * fineness},
                   .size = {3, 1, 1},
                   .jitter = 0.15,
                   .region = [](const Vec3& point) { return point[0] < 1 ? 1 : 2; }});
}

/// A quarter of a tube of length 1/2, from radius 1 ("xmin") to 2 ("xmax"). "ymin" lies on y = 0 and "ymax" on x = 0.
inline mesh::Mesh quarter_tube(int fineness) {
  return box_mesh(
      {.bricks = {fineness, 2 * fineness, divide_up(fineness, 2)}, .order = 3, .jitter = 0.1, .map = [](const Vec3& p) {
         return Vec3{(1 + p[0]) * std::cos(p[1] * pi / 2), (1 + p[0]) * std::sin(p[1] * pi / 2), p[2] / 2};
       }});
}

inline Results solved(const Model& model, const mesh::Mesh& mesh, const Device& device = Device::cpu()) {
  return fem::solve(model, mesh, {device});
}

inline std::string refusal_of(const Model& model, const mesh::Mesh& mesh) {
  return refusal([&] { fem::forecast(model, mesh, {}); });
}

inline bool warns(const Results& results, std::string_view code) {
  return std::ranges::contains(results.warnings, code, &Warning::code);
}

inline const std::vector<float>& field_of(const Results& results, std::string_view quantity) {
  const std::vector<FieldArray>& arrays = results.mesh_fields.value().at_nodes;
  const auto found = std::ranges::find(arrays, quantity, &FieldArray::quantity);
  REQUIRE(found != arrays.end());
  return found->values;
}

/// The worst of difference(node) over the nodes of the fields.
inline double worst_at_nodes(const Results& results,
                             const std::function<double(std::size_t, const Vec3&)>& difference) {
  double worst = 0;
  for (std::size_t node = 0; const Vec3& point : results.mesh_fields.value().nodes)
    worst = std::max(worst, std::abs(difference(node++, point)));
  return worst;
}

}  // namespace fieldfare::testing
