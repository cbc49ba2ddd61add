// Gmsh runs twice. It first builds the geometry and meshes it roughly, from which we learn what each of its entities is
// and how fine the cells must be. Then it meshes the saved geometry in earnest.
#include "fieldfare/io/gmsh/mesher.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "fieldfare/base/text.hpp"
#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/io/gmsh/reader.hpp"
#include "fieldfare/io/gmsh/script.hpp"
#include "fieldfare/io/gmsh/sizes.hpp"
#include "fieldfare/mesh/mend.hpp"

namespace fieldfare::io::gmsh {
namespace {

using namespace vectors;

/// Entities are numbered as they are read, so every run reads the same file. Each is its own group.
constexpr std::string_view load_geometry = R"(SetFactory("OpenCASCADE");
Merge "shapes.brep";
all() = Surface{:};
For i In {0:#all() - 1}
  Physical Surface(all(i)) = {all(i)};
EndFor
all() = Volume{:};
For i In {0:#all() - 1}
  Physical Volume(all(i)) = {all(i)};
EndFor
Mesh.MeshSizeFromPoints = 0;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.LcIntegrationPrecision = 1e-4;
Mesh.MshFileVersion = 4.1;
Mesh.Binary = 1;
)";

enum class Algorithm { delaunay = 1, hxt = 10 };

struct Attempt {
  int around = 0;  ///< The fewest cells in a full circle.
  Algorithm algorithm = Algorithm::delaunay;
  int order = 2;
};

class Mesher {
 public:
  explicit Mesher(const Model& model) : model_(model), scene_(model, workshop_) {}

  mesh::Mesh mesh() && {
    const Survey survey = survey_roughly();
    mesh::Mesh mesh = mesh_finely(survey);
    regroup(mesh, survey);
    mesh.file.clear();
    mesh.unit = {model_.length_unit, model_.metres_per_unit};
    mesh.why_groups_lack =
        "Other shapes may cover it, it may lie outside the domain, or no flat face may lie on that side.";
    warn_of_lost_shapes(mesh, survey);
    mend(mesh);
    return mesh;
  }

 private:
  [[noreturn]] void give_up() const {
    throw InputError(
        {.file = model_.study.origin.file, .key = "shapes"},
        std::format("Gmsh could not mesh them: {}.\nLook for bodies that touch only at a point or along a line, "
                    "or that nearly coincide, and let them overlap or part. Or give a mesh as mesh.file.",
                    failure_));
  }

  std::optional<mesh::Mesh> try_meshing(std::string_view script, const Attempt& attempt) {
    const auto failure =
        workshop_.run(std::format("{}Mesh.MeshSizeFromCurvature = {};\nMesh.Algorithm3D = {};\nMesh.ElementOrder = "
                                  "{};\nMesh 3;\nSave \"shapes.msh\";\n",
                                  script, attempt.around, std::to_underlying(attempt.algorithm), attempt.order));
    failure_ = failure.value_or("it left a volume empty");
    if (failure) return std::nullopt;
    try {
      mesh::Mesh mesh = read_mesh(workshop_ / "shapes.msh", {.metres = 1 / scene_.scale});
      if (std::ranges::none_of(mesh.groups,
                               [](const mesh::Group& group) { return group.dimension == 3 && group.elements.empty(); }))
        return mesh;
    } catch (const InputError& error) {
      failure_ = error.what();
    }
    return std::nullopt;
  }

  /// Curved faces that lie close together cross one another until their triangles are small enough.
  Survey survey_roughly() {
    const double size = scene_.scale * length(scene_.bounds.to - scene_.bounds.from);
    const std::string settings = std::format("{}Mesh.MeshSizeMax = {};\nMesh.MeshSizeMin = {};\nMesh.Optimize = 0;\n",
                                             load_geometry, size / 4, size * 1e-6);
    std::string script = std::format("{}Save \"shapes.brep\";\nDelete All;\n{}", geometry_script(scene_), settings);
    for (around_ = 10; around_ <= 80; around_ *= 2) {
      if (const auto rough = try_meshing(script, {around_})) {
        if (auto survey = survey_of(scene_, *rough)) return std::move(*survey);
        failure_ = "its volumes do not match the shapes";
      }
      if (!exists(workshop_ / "shapes.brep")) break;
      script = settings;
    }
    give_up();
  }

  /// Seeds become points of no entity, and each kind a field of the distance to them.
  [[nodiscard]] std::string size_script(const Sizes& sizes) const {
    const double scale = scene_.scale, largest = scale * sizes.largest;
    std::string script = std::format(
        "Mesh.MeshSizeMax = {};\nMesh.MeshSizeMin = {};\nMesh.MeshSizeFactor = {};\nSetFactory(\"Built-in\");\np = "
        "newp;\n",
        largest, 1e-6 * largest, 1 / model_.mesh.refinement);
    std::vector<int> fields;
    for (std::size_t count = 0; const auto& [kind, points] : sizes.seeds) {
      for (const Vec3& point : points)
        script += std::format("Point(p + {}) = {{{}}};\n", count++, joined(scale * point, ", "));
      const int field = fields.emplace_back(2 * fields.size() + 2);
      script += std::format("Field[{0}] = Distance;\nField[{0}].PointsList = {{p + {1}:p + {2}}};\n", field - 1,
                            count - points.size(), count - 1);
      script += std::format(
          "Field[{0}] = Threshold;\nField[{0}].InField = {1};\nField[{0}].SizeMin = {2};\nField[{0}].SizeMax = {3};\n"
          "Field[{0}].DistMin = {4};\nField[{0}].DistMax = {5};\n",
          field, field - 1, scale * kind.size, largest, scale * kind.reach,
          scale * (kind.reach + (sizes.largest - kind.size) / Sizes::growth));
    }
    if (fields.empty()) return script;
    return script + std::format("Field[{0}] = Min;\nField[{0}].FieldsList = {{{1}}};\nBackground Field = {0};\n",
                                fields.back() + 1, joined(fields, ", "));
  }

  /// HXT is the faster, and Delaunay the surer.
  mesh::Mesh mesh_finely(const Survey& survey) {
    const auto bends = [](const Facet& facet) { return std::isfinite(facet.radius()); };
    const bool curved =
        std::ranges::any_of(survey.patches | std::views::transform(&Patch::facets) | std::views::join, bends);
    // Elements of order 1 on curved cells could not turn without strain.
    const int order = curved && model_.study.order > 1 ? 2 : 1;
    const std::string script =
        std::format("{}{}Mesh.OptimizeThreshold = 0.2;\n", load_geometry, size_script(choose_sizes(scene_, survey)));
    const int around = std::max(around_, order == 1 ? 40 : 0);
    for (const Attempt& attempt : {Attempt{around, Algorithm::hxt, order}, Attempt{around, Algorithm::delaunay, order},
                                   Attempt{2 * around, Algorithm::delaunay, order}}) {
      if (auto mesh = try_meshing(script, attempt)) return std::move(*mesh);
    }
    give_up();
  }

  /// From a group for each of Gmsh's entities to one for each named part.
  static void regroup(mesh::Mesh& mesh, const Survey& survey) {
    std::map<std::pair<int, int>, std::vector<int>> entities;
    for (mesh::Group& group : std::exchange(mesh.groups, {}))
      entities[{group.dimension, group.tag}] = std::move(group.elements);
    for (const NamedPart& part : survey.parts) {
      mesh::Group group{part.dimension, static_cast<int>(mesh.groups.size()) + 1, part.name, {}, part.material};
      for (const int member : part.members)
        group.elements.append_range(
            entities[{part.dimension, part.dimension == 2 ? survey.patches[member].tag : survey.lumps[member].tag}]);
      if (!std::ranges::is_sorted(group.elements)) std::ranges::sort(group.elements);
      mesh.groups.push_back(std::move(group));
    }
  }

  void warn_of_lost_shapes(mesh::Mesh& mesh, const Survey& survey) const {
    for (const Shape& shape : scene_.shapes) {
      const auto shows = [&](const NamedPart& part) { return part.shape == &shape && !part.members.empty(); };
      if (shape.material.empty() || std::ranges::any_of(survey.parts, shows)) continue;
      mesh.warnings.push_back(
          {"shape-lost", std::format("{}this shape has no part in the mesh: other shapes cover it, or it "
                                     "lies outside the volume that is solved.",
                                     shape.origin.prefix())});
    }
  }

  static void mend(mesh::Mesh& mesh) {
    const int moved = mend_curved_cells(mesh);
    if (moved <= mesh.triangles.size() / 10) return;
    mesh.warnings.push_back(
        {"mesh-straightened", std::format("{} edges were straightened so that no cell is inverted, and "
                                          "the mesh follows curved faces less well there. Give a smaller max_size.",
                                          moved)});
  }

  const Model& model_;
  Workshop workshop_;
  Scene scene_;
  int around_ = 0;       ///< What the rough mesh needed.
  std::string failure_;  ///< Of the last attempt.
};

}  // namespace

mesh::Mesh mesh_shapes(const Model& model) { return Mesher(model).mesh(); }

}  // namespace fieldfare::io::gmsh
