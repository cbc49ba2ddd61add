#include "fieldfare/io/gmsh/step_file.hpp"

#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/surface/imports.hpp"

namespace fieldfare::io::gmsh {
namespace {

/// In metres. Gmsh converts from it to millimetres.
double stated_unit(std::string_view bytes) {
  std::string text = lower_case(bytes);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\r' || c == '\n'; });
  // A converted unit is defined by an SI one, so it is looked for first.
  constexpr std::pair<std::string_view, double> units[] = {{"conversion_based_unit('inch", 0.0254},
                                                           {"conversion_based_unit('foot", 0.3048},
                                                           {"(.micro.,.metre.)", 1e-6},
                                                           {"(.centi.,.metre.)", 1e-2},
                                                           {"(.milli.,.metre.)", 1e-3},
                                                           {"($,.metre.)", 1}};
  for (const auto& [mark, metres] : units) {
    if (text.contains(mark)) return metres;
  }
  return 1e-3;
}

}  // namespace

StepBody load_step(const Workshop& workshop, int number, const Polyhedron& import, const Origin& origin) {
  const std::string bytes = read_file(import.file);
  StepBody body{.copy = std::format("import{}.step", number), .metres = 1e-3};
  if (const auto unit = find_unit(import.unit); unit && !import.unit.empty())
    body.metres *= unit->size() / stated_unit(bytes);
  write_file(workshop / body.copy, bytes);
  const auto failure = workshop.run(std::format(R"(SetFactory("OpenCASCADE");
all() = ShapeFromFile("{}");
solids() = Volume{{:}};
If(#solids() == 0)
  Error("there is no solid in it");
EndIf
If(#solids() > 1)
  solids() = BooleanUnion{{ Volume{{solids(0)}}; Delete; }}{{ Volume{{solids({{1:#solids() - 1}})}}; Delete; }};
EndIf
Physical Surface(1) = Abs(Boundary{{ Volume{{solids()}}; }});
Mesh.MeshSizeFromCurvature = 64;
Mesh.MeshSizeMin = General.BoundingBoxSize / 2000;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
Mesh.LcIntegrationPrecision = 1e-4;
Mesh 2;
Mesh.Binary = 1;
Save "import.stl";
)",
                                                body.copy));
  if (failure) {
    throw InputError(origin,
                     std::format("Gmsh cannot use this STEP file: {}.\nExport the part again, as solids.", *failure));
  }
  std::vector<Warning> ignored;
  body.surface = read_surface(workshop / "import.stl", body.metres, origin, ignored);
  return body;
}

}  // namespace fieldfare::io::gmsh
