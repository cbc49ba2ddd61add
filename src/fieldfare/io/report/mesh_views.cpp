#include "fieldfare/io/report/mesh_views.hpp"

#include <algorithm>
#include <format>

#include "fieldfare/base/units.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/report/html.hpp"
#include "fieldfare/io/report/picture.hpp"
#include "fieldfare/model/checks.hpp"

namespace fieldfare::io::report {
namespace {

/// The first is for faces that no boundary names.
constexpr Colour boundary_colours[] = {0xd8dce0, 0xe69f00, 0x56b4e9, 0x20b088, 0xf0e442,
                                       0xe06030, 0xcc79a7, 0x4080d0, 0xa0c860, 0xa890e0};
constexpr Colour band_colours[] = {0x3050d0, 0x3080f0, 0x30b0f0, 0x30d8d0, 0x50e090, 0x90e850,
                                   0xd8e838, 0xf8d030, 0xf8a028, 0xf06820, 0xd83018};
static_assert(std::size(boundary_colours) <= most_colours && std::size(band_colours) <= most_colours);

constexpr int most_drawn_modes = 6;

struct SurfaceFace {
  Int3 corners;   ///< Rising.
  int cell = -1;  ///< Negative for a sheet within the mesh.
  int side = 0;   ///< The corner of the cell that lies opposite.
};

Int3 rising(int a, int b, int c) {
  const int low = std::min({a, b, c}), high = std::max({a, b, c});
  return {low, a ^ b ^ c ^ low ^ high, high};
}

/// The faces that only one cell has, sorted by their corners.
std::vector<SurfaceFace> surface_of(std::span<const int> cells, int width, std::size_t nodes) {
  const auto for_faces = [&](auto visit) {
    for (int cell = 0; cell < std::ssize(cells) / width; ++cell) {
      const int* corner = &cells[Index{cell} * width];
      for (int side = 0; side < 4; ++side)
        visit(SurfaceFace{rising(corner[(side + 1) % 4], corner[(side + 2) % 4], corner[(side + 3) % 4]), cell, side});
    }
  };
  // At a node within the mesh each face comes twice, so their hashes cancel. Only the other nodes need a sort.
  std::vector<std::uint64_t> unmatched(nodes);
  for_faces([&](const SurfaceFace& face) {
    const std::uint64_t mixed =
        (static_cast<std::uint64_t>(face.corners[1]) << 32 | face.corners[2]) * 0x9E3779B97F4A7C15;
    unmatched[face.corners[0]] ^= (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9;
  });
  std::vector<SurfaceFace> near, surface;
  for_faces([&](const SurfaceFace& face) {
    if (unmatched[face.corners[0]] != 0) near.push_back(face);
  });
  std::ranges::sort(near, {}, &SurfaceFace::corners);
  for (std::size_t i = 0; i < near.size(); ++i) {
    const bool shared = i + 1 < near.size() && near[i + 1].corners == near[i].corners;
    if (shared)
      ++i;
    else
      surface.push_back(near[i]);
  }
  return surface;
}

template <class Facets>
Box bounds_of(Facets&& facets) {
  std::optional<Box> all;
  for (const Facet& facet : facets) {
    for (const Vec3& corner : facet.corners) all = hull(all.value_or(Box{corner, corner}), {corner, corner});
  }
  return all.value_or(Box{{}, {1, 1, 1}});
}

/// The surface of a mesh, and the sheets within it that boundaries name.
class PaintedMesh {
 public:
  PaintedMesh(const Model& model, const mesh::Mesh& mesh)
      : model_(model), mesh_(mesh), surface_(surface_of(mesh.cells.nodes, mesh.cells.width, mesh.nodes.size())) {}

  [[nodiscard]] Scene scene() const {
    Scene scene{.palette = boundary_colours, .with_edges = true};
    for (const SurfaceFace& face : surface_) scene.facets.push_back(facet(face, 0));
    scene.focus = bounds_of(scene.facets);
    std::vector<std::vector<Facet>> patches;
    std::vector<Facet> terminals;
    for (const Boundary& boundary : model_.boundaries) {
      patches.push_back(patch(boundary.on, colour_of(patches.size()), scene.focus));
      if (boundary.kind == BoundaryKind::terminal) terminals.append_range(patches.back());
    }
    if (!terminals.empty()) scene.focus = around(bounds_of(terminals), scene.focus);
    std::ranges::stable_sort(patches, std::greater{},
                             [](const auto& patch) { return patch.size(); });  // The smaller wins.
    for (const auto& patch : patches) scene.facets.append_range(patch);
    return scene;
  }

  static std::size_t colour_of(std::size_t boundary) { return 1 + boundary % (std::size(boundary_colours) - 1); }

 private:
  /// With half its size to spare on each side, as far as the whole reaches.
  static Box around(Box box, const Box& whole) {
    using namespace vectors;
    const double margin = std::ranges::max(box.to - box.from) / 2;
    for (int axis = 0; axis < 3; ++axis) {
      box.from[axis] = std::max(box.from[axis] - margin, whole.from[axis]);
      box.to[axis] = std::min(box.to[axis] + margin, whole.to[axis]);
    }
    return box;
  }

  [[nodiscard]] Facet facet(const SurfaceFace& face, std::size_t colour) const {
    using namespace vectors;
    Facet facet{.is_window = face.cell >= 0 && model_.study.kind == StudyKind::electrostatics};
    facet.colours.fill(static_cast<float>(colour) + 0.5F);
    for (int i = 0; i < 3; ++i) facet.corners[i] = mesh_.nodes[face.corners[i]];
    auto& [a, b, c] = facet.corners;
    if (face.cell >= 0 && dot(cross(b - a, c - a), mesh_.nodes[mesh_.cells[face.cell][face.side]] - a) > 0)
      std::swap(b, c);
    return facet;
  }

  [[nodiscard]] SurfaceFace face_of(int triangle) const {
    const int* nodes = mesh_.triangles[triangle];
    const Int3 corners = rising(nodes[0], nodes[1], nodes[2]);
    const auto found = std::ranges::lower_bound(surface_, corners, {}, &SurfaceFace::corners);
    return found != surface_.end() && found->corners == corners ? *found : SurfaceFace{corners};
  }

  [[nodiscard]] bool lies_in(const SurfaceFace& face, const Box& box, double slack) const {
    return std::ranges::all_of(face.corners, [&](int node) {
      const Vec3& point = mesh_.nodes[node];
      return std::ranges::all_of(Int3{0, 1, 2}, [&](int axis) {
        return point[axis] >= box.from[axis] - slack && point[axis] <= box.to[axis] + slack;
      });
    });
  }

  [[nodiscard]] std::vector<Facet> patch(const Selection& selection, std::size_t colour, const Box& whole) const {
    using namespace vectors;
    std::vector<Facet> facets;
    for (const Place& place : selection) {
      if (place.box) {
        for (const SurfaceFace& face : surface_) {
          if (lies_in(face, *place.box, place_rounding * length(whole.to - whole.from)))
            facets.push_back(facet(face, colour));
        }
        continue;
      }
      for (const int index : mesh::find_groups(mesh_, place.name, {2, 1, 0, 3}, place.origin)) {
        if (mesh_.groups[index].dimension != 2) continue;
        for (const int triangle : mesh_.groups[index].elements) facets.push_back(facet(face_of(triangle), colour));
      }
    }
    return facets;
  }

  const Model& model_;
  const mesh::Mesh& mesh_;
  std::vector<SurfaceFace> surface_;
};

/// The nodes of the small triangles that the faces of the surface are made of.
std::vector<Int3> surface_triangles(const MeshFields& fields) {
  const int order = fields.order, width = mesh::nodes_of_order(order);
  std::vector<Int3> triangles;
  for (const SurfaceFace& face : surface_of(fields.cells, width, fields.nodes.size())) {
    const Int3 corners = mesh::corners_of_face(face.side);
    const auto node = [&](int i, int j) {
      mesh::Int4 point{};
      point[corners[0]] = i;
      point[corners[1]] = j;
      point[corners[2]] = order - i - j;
      return fields.cells[Index{face.cell} * width + mesh::node_at(order, point)];
    };
    for (int i = 0; i < order; ++i) {
      for (int j = 0; i + j < order; ++j) {
        triangles.push_back({node(i, j), node(i + 1, j), node(i, j + 1)});
        if (i + j + 1 < order) triangles.push_back({node(i + 1, j), node(i + 1, j + 1), node(i, j + 1)});
      }
    }
  }
  return triangles;
}

Vec3 vector_at(const FieldArray& array, Index node) {
  return {array.values[3 * node], array.values[3 * node + 1], array.values[3 * node + 2]};
}

/// Colours a surface by one field after another.
class FieldPainter {
 public:
  explicit FieldPainter(const MeshFields& fields) : fields_(fields), triangles_(surface_triangles(fields)) {}

  /// `describe` gives the text of a value.
  template <class Describe>
  [[nodiscard]] std::string draw(std::string_view title, std::span<const float> values, const std::vector<Vec3>& places,
                                 Describe describe) const {
    constexpr auto bands = static_cast<float>(std::size(band_colours));
    const auto [low, high] = std::ranges::minmax(values);
    const float scale = high > low ? (bands - 0.01F) / (high - low) : 0;
    Scene scene{.palette = band_colours};
    for (const Int3& nodes : triangles_) {
      Facet& facet = scene.facets.emplace_back();
      for (int i = 0; i < 3; ++i) {
        facet.corners[i] = places[nodes[i]];
        facet.colours[i] = scale * (values[nodes[i]] - low);
      }
    }
    scene.focus = bounds_of(scene.facets);
    std::string bar;
    for (const Colour colour : band_colours)
      bar += std::format(R"(<i class="band" style="background:{}"></i>)", css(colour));
    return std::format("<h2>{}</h2>\n<p>{} {} {}</p>\n{}", escape(title), describe(low), bar, describe(high),
                       draw_scene(scene));
  }

  /// The body is bent by a twentieth of its size.
  [[nodiscard]] std::string draw_mode(const FieldArray& shape) const {
    using namespace vectors;
    std::vector<Vec3> places = fields_.nodes;
    std::vector<float> motion(places.size());
    Box whole{places.front(), places.front()};
    for (Index node = 0; node < std::ssize(places); ++node) {
      motion[node] = static_cast<float>(length(vector_at(shape, node)));
      whole = hull(whole, {places[node], places[node]});
    }
    const double scale = length(whole.to - whole.from) / 20 / std::ranges::max(motion);
    for (Index node = 0; node < std::ssize(places); ++node)
      places[node] = places[node] + scale * vector_at(shape, node);
    return draw("The shape of " + shape.excitation, motion, places,
                [most = std::ranges::max(motion)](float value) { return value < most ? "least motion" : "most"; });
  }

 private:
  const MeshFields& fields_;
  std::vector<Int3> triangles_;
};

}  // namespace

std::string draw_mesh(const Model& model, const mesh::Mesh& mesh) {
  std::string key;
  for (std::size_t i = 0; i < model.boundaries.size(); ++i)
    key += swatch(css(boundary_colours[PaintedMesh::colour_of(i)]), model.boundaries[i].name);
  return std::format("<h2>Mesh</h2>\n<figure><figcaption>{}</figcaption></figure>\n{}", key,
                     draw_scene(PaintedMesh(model, mesh).scene()));
}

std::string draw_fields(const MeshFields& fields) {
  if (std::ranges::contains(fields.at_nodes, "potential", &FieldArray::quantity)) return {};
  const FieldPainter painter(fields);
  std::string html;
  int modes = 0;
  for (const FieldArray& array : fields.at_nodes) {
    if (array.quantity == "temperature") {
      html += painter.draw("Temperature", array.values, fields.nodes, celsius);
    } else if (array.quantity == "von_mises" && array.excitation.empty()) {
      html += painter.draw("Von Mises stress", array.values, fields.nodes,
                           [](double value) { return with_prefix(value, Dimension::pressure, 4); });
    } else if (array.quantity == "displacement" && !array.excitation.empty() && ++modes <= most_drawn_modes) {
      html += painter.draw_mode(array);
    }
  }
  return html;
}

}  // namespace fieldfare::io::report
