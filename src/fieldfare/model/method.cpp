#include "fieldfare/model/method.hpp"

#include <format>

#include "fieldfare/model/key.hpp"

namespace fieldfare {
namespace {

std::string_view name_of(Method method) { return method_names[std::to_underlying(method)]; }

void check_method_for_study(Method method, StudyKind kind, const Origin& origin) {
  const Method usual = has_waves(kind) ? Method::fdtd : Method::fem;
  if (method == usual || (method == Method::grid && kind == StudyKind::electrostatics)) return;
  throw InputError(origin,
                   std::format("the method \"{}\" {} the study \"{}\".\nUse \"{}\"{}, or \"auto\".", name_of(method),
                               method == Method::fem ? "is not supported yet for" : "cannot solve", name_of(kind),
                               name_of(usual), kind == StudyKind::electrostatics ? ", \"grid\"" : ""));
}

void check_static_walls(const Domain& domain) {
  for (const auto& pair : domain.walls) {
    for (const Wall& wall : pair) {
      if (wall.kind == WallKind::open || wall.kind == WallKind::pec || wall.kind == WallKind::pmc) continue;
      throw InputError(key_origin(domain.origin, "walls"),
                       "in electrostatics a wall is \"pec\" (ground), \"pmc\" (a plane of symmetry) or \"open\".\nUse "
                       "one of these.");
    }
  }
}

}  // namespace

MethodChoice choose_method(const Model& model) {
  if (model.study.method != Method::automatic) return {model.study.method};
  if (has_waves(model.study.kind)) return {Method::fdtd, "the study has waves"};
  return {Method::fem, model.mesh.file.empty() ? "the study has no waves" : "the model has a mesh"};
}

void check_method(const Model& model, const Origin& origin) {
  const Method method = choose_method(model).method;
  check_method_for_study(method, model.study.kind, origin);
  if (model.study.kind == StudyKind::electrostatics) check_static_walls(model.domain);
  if (method == Method::fem) return;
  if (!model.mesh.file.empty())
    throw InputError(origin, std::format("the method \"{}\" solves shapes, and this model has a mesh.\nUse \"fem\".",
                                         name_of(method)));
  for (const Shape& shape : model.shapes) {
    const auto* body = std::get_if<Polyhedron>(&shape.geometry);
    if (body == nullptr || !body->is_step) continue;
    throw InputError(
        key_origin(shape.origin, "import"),
        std::format("only finite elements take STEP files, and the method is \"{}\".\nExport the body as STL or PLY.",
                    name_of(method)));
  }
}

}  // namespace fieldfare
