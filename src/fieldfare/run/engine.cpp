#include "fieldfare/run/engine.hpp"

#include <format>
#include <future>

#include "fieldfare/fdtd/electrostatics/electrostatics.hpp"
#include "fieldfare/fdtd/engine.hpp"
#include "fieldfare/fem/fem.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/io/gmsh/mesher.hpp"
#include "fieldfare/io/gmsh/reader.hpp"
#include "fieldfare/io/report/mesh_views.hpp"
#include "fieldfare/io/report/views.hpp"
#include "fieldfare/io/toml/writer.hpp"
#include "fieldfare/model/describe.hpp"
#include "fieldfare/model/method.hpp"

namespace fieldfare::run {
namespace {

using io::report::Preview;

template <class Solve>
Results after_set_up(const Stopwatch& clock, Solve solve) {
  const double before = clock.seconds();
  Results results = solve();
  results.run.setup_seconds += before;
  return results;
}

Model with_method(Model model, Method method) {
  model.study.method = method;
  return model;
}

class FdtdEngine final : public Engine {
 public:
  FdtdEngine(const Model& model, const Request& request, const Stopwatch& clock)
      : model_(model), request_(request), clock_(clock) {}

  Solution solve(const Placement& placement, const ProgressSink& progress, const FrameSink& frames) override {
    Model resolved = fdtd::resolve(model_, options(placement));
    if (io::toml::can_format(model_)) io::toml::round_grid(resolved);
    Results results = after_set_up(clock_, [&] { return fdtd::solve(resolved, options(placement), progress, frames); });
    return {std::move(resolved), std::move(results)};
  }

  Preview forecast(const Placement& placement) override {
    const fdtd::Forecast found = fdtd::forecast(model_, options(placement));
    return {io::report::forecast_facts(found, placement.device), io::report::draw_model_on_grid(found), found.warnings};
  }

 private:
  [[nodiscard]] fdtd::StepperOptions options(const Placement& placement) const {
    return {placement.device, request_.precision.value_or(Precision::float32), request_.schedule,
            placement.memory_limit};
  }

  const Model& model_;
  const Request& request_;
  const Stopwatch& clock_;
};

class GridEngine final : public Engine {
 public:
  GridEngine(const Model& model, const Stopwatch& clock) : model_(model), clock_(clock) {}

  Solution solve(const Placement& placement, const ProgressSink& progress, const FrameSink&) override {
    return {with_method(model_, Method::grid), after_set_up(clock_, [&] {
              return fdtd::solve_electrostatics(model_, {placement.device, placement.memory_limit}, progress);
            })};
  }

  Preview forecast(const Placement& placement) override {
    const auto found = fdtd::forecast_electrostatics(model_, {placement.device, placement.memory_limit});
    return {io::report::forecast_facts(model_, found, placement.device), io::report::draw_model(model_, found.domain)};
  }

 private:
  const Model& model_;
  const Stopwatch& clock_;
};

mesh::Mesh mesh_of(const Model& model) {
  if (model.mesh.file.empty()) return io::gmsh::mesh_shapes(model);
  return io::gmsh::read_mesh(model.mesh.file, {model.length_unit, model.metres_per_unit});
}

Box extent_of(const mesh::Mesh& mesh) {
  Box extent{mesh.nodes.front(), mesh.nodes.front()};
  for (const Vec3& node : mesh.nodes) extent = hull(extent, {node, node});
  return extent;
}

/// The engine gives all its fields, and never sees these boxes.
void check_field_monitors(const Model& model, const Box& extent) {
  for (const FieldMonitor& monitor : model.field_monitors) {
    if (!monitor.box || overlap(*monitor.box, extent)) continue;
    throw InputError(
        key_origin(monitor.origin, "box"),
        std::format("this lies outside the mesh, which spans {}.\nMove it, or leave it out to save all fields.",
                    describe_box(model, extent)));
  }
}

class FemEngine final : public Engine {
 public:
  FemEngine(const Model& model, const Stopwatch& clock)
      : model_(model), clock_(clock), mesh_(mesh_of(model)), extent_(extent_of(mesh_)) {
    check_field_monitors(model, extent_);
  }

  Solution solve(const Placement& placement, const ProgressSink& progress, const FrameSink&) override {
    // The drawing is made meanwhile, from the first progress on: the engine has then found no fault in the mesh.
    std::future<std::string> drawing;
    const auto draw_and_tell = [&](const Progress& state) {
      if (!drawing.valid()) drawing = std::async(std::launch::async, [this] { return draw(); });
      return !progress || progress(state);
    };
    Results results = after_set_up(
        clock_, [&] { return fem::solve(model_, mesh_, {placement.device, placement.memory_limit}, draw_and_tell); });
    return {with_method(model_, Method::fem), std::move(results), drawing.valid() ? drawing.get() : draw()};
  }

  Preview forecast(const Placement& placement) override {
    const fem::Forecast found = fem::forecast(model_, mesh_, {placement.device, placement.memory_limit});
    return {io::report::forecast_facts(model_, extent_, found, placement.device), draw(), found.warnings};
  }

 private:
  [[nodiscard]] std::string draw() const { return io::report::draw_mesh(model_, mesh_); }

  const Model& model_;
  const Stopwatch& clock_;
  mesh::Mesh mesh_;
  Box extent_;
};

}  // namespace

std::unique_ptr<Engine> prepare_engine(const Model& model, const Request& request, const Stopwatch& clock) {
  const Method method = choose_method(model).method;
  if (method == Method::fem) return std::make_unique<FemEngine>(model, clock);
  if (method == Method::grid) return std::make_unique<GridEngine>(model, clock);
  return std::make_unique<FdtdEngine>(model, request, clock);
}

}  // namespace fieldfare::run
