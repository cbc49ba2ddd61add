// The three engines behind one interface.
#pragma once

#include <memory>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/io/report/page.hpp"
#include "fieldfare/run/run.hpp"

namespace fieldfare::run {

struct Placement {
  Device device;
  std::optional<Index> memory_limit;
};

struct Solution {
  Model resolved;
  Results results;
  std::string mesh_drawing;  ///< As HTML; empty without a mesh.
};

/// An engine that is bound to a model. After a MemoryError it may be called again, with another placement.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual Solution solve(const Placement& placement, const ProgressSink& progress, const FrameSink& frames) = 0;
  /// Throws what `solve` would throw before it starts.
  virtual io::report::Preview forecast(const Placement& placement) = 0;
};

/// Does the work that needs no device, which is to read or make a mesh. The arguments must outlive the engine.
/// What has passed on `clock` when a solve starts counts as its set-up.
std::unique_ptr<Engine> prepare_engine(const Model& model, const Request& request, const Stopwatch& clock);

}  // namespace fieldfare::run
