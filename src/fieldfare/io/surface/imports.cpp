#include "fieldfare/io/surface/imports.hpp"

#include <cmath>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/geometry/recognise.hpp"
#include "fieldfare/geometry/surface.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/surface/ply.hpp"
#include "fieldfare/io/surface/stl.hpp"
#include "fieldfare/io/surface/word_reader.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/key.hpp"

namespace fieldfare::io {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const Origin& origin) { return fs::path(origin.file).parent_path(); }

/// The decimal of seven digits that a single-precision number stands for, so that a face at 1.524 lies on that line.
double as_typed(double value) {
  if (value == 0 || static_cast<float>(value) != value) return value;
  double shift = 1;
  while (std::abs(value) * shift < 1e6 && shift < 1e22) shift *= 10;
  const double decimal = std::round(value * shift) / shift;
  return static_cast<float>(decimal) == value ? decimal : value;
}

std::string describe_place(const Vec3& point) { return std::format("({})", joined(point, ", ", "{:.6g}")); }

std::string describe_openings(std::span<const Opening> openings) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> places;
  for (const Opening& opening : openings.first(std::min(openings.size(), most_named))) {
    places.push_back(std::format("at {} with {} edges and {:.4g} wide", describe_place(opening.centre), opening.edges,
                                 opening.width));
  }
  return std::format(
      "the surface is not closed, so it has no inside. It has {} hole{}{} {}, in its own coordinates.\n"
      "Repair it in a mesh editor, or give a sheet a thickness before exporting it.",
      openings.size(), openings.size() > 1 ? "s" : "", openings.size() > most_named ? ", the widest" : ":",
      joined(places, "; "));
}

Mesh parse_file(const fs::path& file) {
  const std::string bytes = read_file(file);
  return WordReader(bytes).next() == "ply" ? parse_ply(bytes) : parse_stl(bytes);
}

bool is_step_file(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".step" || extension == ".stp";
}

double size_of_unit(const std::string& name, const Origin& origin) {
  const auto unit = find_unit(name);
  if (unit && unit->dimension == Dimension::length) return unit->size();
  throw InputError(origin, std::format("\"{}\" is not a unit of length.\nUse m, cm, mm, um, nm, in or mil.", name));
}

bool is_metal_named(const Model& model, const std::string& name) {
  const auto found = model.materials.find(name);
  return found != model.materials.end() && is_metal(found->second);
}

}  // namespace

fs::path find_surface_file(const fs::path& name, const Origin& origin, std::vector<Warning>& warnings) {
  std::string forward = name.string();
  std::ranges::replace(forward, '\\', '/');
  fs::path beside = folder_of(origin) / fs::path(forward).filename();
  std::error_code error;
  for (const fs::path& file : {folder_of(origin) / name, folder_of(origin) / forward}) {
    if (fs::is_regular_file(file, error)) return file;
  }
  if (!fs::is_regular_file(beside, error)) {
    throw InputError(origin, std::format("there is no file \"{}\", and no \"{}\" beside the model.\n"
                                         "Correct the path, or copy the file there.",
                                         name.string(), beside.filename().string()));
  }
  warnings.push_back({"import-found-by-name", std::format("{}there is no file \"{}\", so \"{}\" is used in its place.",
                                                          origin.prefix(), name.string(), beside.string())});
  return beside;
}

std::string find_input(const fs::path& name, const Origin& origin, std::vector<Warning>& warnings) {
  return fs::canonical(find_surface_file(name, origin, warnings)).string();
}

std::shared_ptr<const Surface> read_surface(const fs::path& file, double metres_per_unit, const Origin& origin,
                                            std::vector<Warning>& warnings) {
  Origin in_file = origin;
  in_file.key += ": " + file.filename().string();
  Mesh mesh;
  try {
    mesh = parse_file(file);
  } catch (const InputError& error) {
    throw InputError(in_file, error.what());
  }
  return make_surface(std::move(mesh), metres_per_unit, in_file, warnings);
}

std::shared_ptr<const Surface> make_surface(Mesh mesh, double metres_per_unit, const Origin& origin,
                                            std::vector<Warning>& warnings) {
  for (const Vec3& vertex : mesh.vertices) {
    if (std::isfinite(vertex[0] + vertex[1] + vertex[2])) continue;
    throw InputError(origin, std::format("a vertex lies at {}.\nExport the body again.", describe_place(vertex)));
  }
  weld(mesh);
  const Shells shells = find_shells(mesh);
  if (shells.count == 0) throw InputError(origin, "there are no triangles in it.\nExport a solid as STL or PLY.");
  if (!shells.openings.empty()) throw InputError(origin, describe_openings(shells.openings));
  for (Vec3& vertex : mesh.vertices) {
    for (double& part : vertex) part = as_typed(part) * metres_per_unit;
  }
  auto surface = std::make_shared<const Surface>(std::move(mesh), shells);
  if (const auto& hollows = surface->doubtful_hollows(); !hollows.empty()) {
    const Vec3 place{hollows[0][0] / metres_per_unit, hollows[0][1] / metres_per_unit, hollows[0][2] / metres_per_unit};
    warnings.push_back({"shell-nested", std::format("{}the shell through {} lies within another, so it is taken as a "
                                                    "hollow, though it is wound like a solid. If it is one, remove it.",
                                                    origin.prefix(), describe_place(place))});
  }
  return surface;
}

void load_imports(Model& model) {
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Surface>> loaded;
  std::map<std::pair<const Surface*, bool>, std::shared_ptr<const Composite>> recognised;
  for (Shape& shape : model.shapes) {
    auto* body = std::get_if<Polyhedron>(&shape.geometry);
    if (body == nullptr || body->surface != nullptr) continue;
    const Origin origin = key_origin(shape.origin, "import");
    const double unit = size_of_unit(body->unit.empty() ? model.length_unit : body->unit, key_origin(origin, "unit"));
    body->is_step = is_step_file(body->file);
    body->file = find_input(body->file, origin, model.warnings);
    if (body->is_step) continue;
    if (body->unit.empty()) body->unit = model.length_unit;
    auto& surface = loaded[{body->file, body->unit}];
    if (surface == nullptr) surface = read_surface(body->file, unit, origin, model.warnings);
    body->surface = surface;
    const bool metal = is_metal_named(model, shape.material);
    const auto [entry, is_new] = recognised.try_emplace({surface.get(), metal});
    if (is_new) entry->second = std::make_shared<const Composite>(recognise(*surface, metal));
    if (!entry->second->parts.empty()) body->plain = entry->second;
  }
}

}  // namespace fieldfare::io
