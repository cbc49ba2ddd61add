// Whole finite-element runs at order 2, each timed once, as a user would meet it.
#include "fem/cases.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <stdexcept>
#include <utility>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/fem/fem.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/gmsh/reader.hpp"
#include "support/box_mesh.hpp"
#include "support/msh_writer.hpp"
#include "support/scratch.hpp"

namespace fieldfare::bench {
namespace {

constexpr int pads = 4;

/// The time of each stage of one run, from its construction.
class TimedRun {
 public:
  const Results& solve(const Model& model, const mesh::Mesh& mesh, const Device& device) {
    results_ = fem::solve(model, mesh, {device}, [&](const Progress& progress) {
      if (progress.stage != starts_.back().first) starts_.emplace_back(progress.stage, clock_.seconds());
      return true;
    });
    starts_.emplace_back("", clock_.seconds());
    return results_;
  }

  [[nodiscard]] double assembly_and_solve_seconds() const { return start_of("evaluating") - start_of("assembling"); }

  [[nodiscard]] Measurement measurement() const {
    std::vector<std::string> stages;
    for (std::size_t i = 1; i < starts_.size(); ++i)
      stages.push_back(std::format("{} {:.3f}", starts_[i - 1].first, starts_[i].second - starts_[i - 1].second));
    const MeshSummary& mesh = results_.mesh.value();
    const double bytes = static_cast<double>(results_.run.peak_bytes) / static_cast<double>(mesh.unknowns);
    return {.seconds = starts_.back().second,
            .figure = Figure{"peak_bytes_per_unknown", bytes, std::format("{:.0f} B an unknown", bytes)},
            .method = std::format("{} unknowns, {} iterations; seconds: {}", mesh.unknowns, mesh.iterations,
                                  joined(stages, ", "))};
  }

 private:
  [[nodiscard]] double start_of(const std::string& stage) const {
    return std::ranges::find(starts_, stage, &std::pair<std::string, double>::first)->second;
  }

  Stopwatch clock_;
  std::vector<std::pair<std::string, double>> starts_{{"reading", 0}};
  Results results_;
};

void require_near(std::string_view what, double found, double expected, double tolerance) {
  if (!(std::abs(found / expected - 1) < tolerance))
    throw std::runtime_error(std::format("{} is {}, not {}", what, found, expected));
}

Boundary boundary_on(BoundaryKind kind, const std::vector<std::string>& groups, double value = 0) {
  Boundary boundary{.name = groups.front(), .kind = kind, .value = value};
  for (const std::string& group : groups) boundary.on.push_back({group});
  return boundary;
}

Model model_of_one_material(StudyKind kind, const Material& material, const Boundary& boundary) {
  Model model{.study = {.kind = kind}, .boundaries = {boundary}};
  model.materials["material"] = material;
  model.domain.background = "material";
  return model;
}

/// Four square pads on the floor of a box, under a layer of dielectric.
mesh::Mesh mesh_with_pads(int bricks) {
  mesh::Mesh mesh =
      testing::box_mesh({.bricks = {bricks, bricks, bricks}, .jitter = 0.15, .region = [](const Vec3& point) {
                           return point[2] < 0.2 ? 1 : 2;
                         }});
  mesh::Group& floor = mesh.groups[4];
  std::vector<mesh::Group> groups;
  groups.reserve(pads);
  for (int pad = 0; pad < pads; ++pad)
    groups.push_back({.dimension = 2, .tag = 7 + pad, .name = std::format("pad {}", pad + 1)});
  std::erase_if(floor.elements, [&](int triangle) {
    std::array<int, 2> fifths{};
    for (int axis = 0; axis < 2; ++axis) {
      double middle = 0;
      for (int corner = 0; corner < 3; ++corner) middle += mesh.nodes[mesh.triangles[triangle][corner]][axis] / 3;
      fifths[axis] = static_cast<int>(5 * middle);
    }
    if (fifths[0] % 2 == 0 || fifths[1] % 2 == 0) return false;
    groups[fifths[0] / 2 + fifths[1] / 2 * 2].elements.push_back(triangle);
    return true;
  });
  mesh.groups.insert_range(mesh.groups.begin() + 6, groups);
  return mesh;
}

TimedRun run_capacitance(const std::filesystem::path& file, const Device& device) {
  Model model = model_of_one_material(StudyKind::electrostatics, {},
                                      boundary_on(BoundaryKind::ground, {"xmin", "xmax", "ymin", "ymax", "zmax"}));
  model.mesh.file = file;
  model.materials["silicon"].permittivity = {11.45, 11.45, 11.45};
  model.regions = {{"region 1", "silicon"}};
  for (int pad = 1; pad <= pads; ++pad)
    model.boundaries.push_back(boundary_on(BoundaryKind::terminal, {std::format("pad {}", pad)}));

  TimedRun run;
  const auto& matrix = run.solve(model, io::gmsh::read_mesh(file), device).capacitance.value().matrix;
  // The pads are mirror images of each other; the cells around them are not.
  for (int pad = 1; pad < pads; ++pad) {
    require_near("a pad's capacitance", matrix[pad][pad], matrix[0][0], 0.05);
    require_near("a mutual capacitance", matrix[pad][pad ^ 1], matrix[0][1], 0.05);
  }
  return run;
}

Measurement capacitance(const Device& device, int bricks, bool against_cpu) {
  const testing::Scratch folder;
  const std::filesystem::path file = folder / "pads.msh";
  io::write_file(file, testing::to_msh(mesh_with_pads(bricks), true));
  const TimedRun run = run_capacitance(file, device);
  if (!against_cpu) return run.measurement();
  const Device cpu = Device::cpu();
  return {.seconds = run.assembly_and_solve_seconds(),
          .peer = Peer{std::format("ours on {} cores", cpu.threads()),
                       run_capacitance(file, cpu).assembly_and_solve_seconds()},
          .method = "assembly and solve"};
}

Measurement heated_cube(const Device& device) {
  const mesh::Mesh mesh = testing::box_mesh({.bricks = {50, 50, 50}, .jitter = 0.15});
  Model model = model_of_one_material(
      StudyKind::heat, {.thermal_conductivity = Vec3{1, 1, 1}},
      boundary_on(BoundaryKind::temperature, {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"}, 1));
  model.heat_sources = {{.on = {{"region 1"}}, .power = 1}};
  TimedRun run;
  // The sum of the Fourier series.
  require_near("the mean rise", run.solve(model, mesh, device).temperatures.at(0).mean - 1, 0.0201685, 1e-4);
  return run.measurement();
}

Measurement sagging_cube(const Device& device) {
  const mesh::Mesh mesh = testing::box_mesh({.bricks = {34, 34, 34}, .jitter = 0.15});
  Model model = model_of_one_material(StudyKind::elasticity, {.young = 200e9, .poisson = 0.3, .density = 8000},
                                      boundary_on(BoundaryKind::fixed, {"xmin"}));
  model.study.gravity = {0, 0, -10};
  TimedRun run;
  require_near("the reaction", run.solve(model, mesh, device).reactions.at(0).force[2], 8e4, 1e-6);
  return run.measurement();
}

}  // namespace

std::vector<Case> fem_cases(const Device& device) {
  const int bricks = device.is_gpu() ? 55 : 30;
  const std::string label = std::format("{} tetrahedra, {} terminals", 6 * bricks * bricks * bricks, pads);
  std::vector<Case> cases{
      {"fem-capacitance", label, [=](const Machine& machine) { return capacitance(machine.device, bricks, false); }},
      {"fem-heat", "1 M unknowns", [](const Machine& machine) { return heated_cube(machine.device); }},
      {"fem-elasticity", "1 M unknowns", [](const Machine& machine) { return sagging_cube(machine.device); }}};
  if (device.is_gpu())
    cases.push_back(
        {"fem-against-cpu", label, [=](const Machine& machine) { return capacitance(machine.device, bricks, true); }});
  return cases;
}

}  // namespace fieldfare::bench
