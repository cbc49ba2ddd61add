#include "fieldfare/io/openems/dump_writer.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace fieldfare::openems {
namespace {

/// A batch is worth a thread from the first size on, and the stepping waits at the second.
constexpr std::size_t least_batch = 1 << 20, largest_batch = 256 << 20;

}  // namespace

DumpWriter::DumpWriter(const Model& model, std::filesystem::path folder)
    : model_(model), folder_(std::move(folder)), maps_(model.time_domain.dumps.size()), files_(maps_.size()) {}

void DumpWriter::add(const Frame& frame) {
  constexpr std::size_t least_cost = 4096;  // Of a frame, however small.
  if (!maps_[frame.dump]) maps_[frame.dump] = frame.map;
  queue_.push_back({frame.dump, frame.step, frame.time, {frame.values.begin(), frame.values.end()}});
  queued_bytes_ += std::max(frame.values.size_bytes(), least_cost);
  if (queued_bytes_ < least_batch) return;
  const bool busy = writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (!busy || queued_bytes_ >= largest_batch) hand_over();
}

void DumpWriter::hand_over() {
  if (writing_.valid()) writing_.get();
  queued_bytes_ = 0;
  writing_ = std::async(std::launch::async, [this, batch = std::exchange(queue_, {})]() mutable {
    for (Queued& frame : batch)
      file(frame.dump, *maps_[frame.dump]).add_frame(frame.step, frame.time, std::move(frame.values));
  });
}

DumpFile& DumpWriter::file(std::size_t dump, const FieldMap& map) {
  if (!files_[dump]) {
    const FieldDump& settings = model_.time_domain.dumps[dump];
    create_directories(folder_);
    files_[dump] = settings.format == DumpFormat::vtk ? open_vtk_dump(settings, map, folder_)
                                                      : open_hdf5_dump(settings, map, model_.metres_per_unit, folder_);
  }
  return *files_[dump];
}

void DumpWriter::finish(const std::vector<FieldMap>& maps) {
  FF_ASSERT(maps.size() == files_.size());
  hand_over();
  writing_.get();
  for (std::size_t dump = 0; dump < maps.size(); ++dump) {
    const FieldMap& map = maps[dump];
    DumpFile& output = file(dump, map);
    for (std::size_t f = 0; f < map.frequencies.size(); ++f) {
      const std::size_t size = map.values.size() / map.frequencies.size();
      std::vector<std::complex<float>> one_sided(size);
      for (std::size_t i = 0; i < size; ++i) one_sided[i] = 2.0F * map.values[f * size + i];
      output.add_spectrum(f, one_sided);
    }
    output.finish();
  }
}

}  // namespace fieldfare::openems
