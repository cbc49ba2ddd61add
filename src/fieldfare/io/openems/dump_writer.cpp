#include "fieldfare/io/openems/dump_writer.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace fieldfare::openems {
namespace {

/// A batch is worth a thread from the first size on, and the stepping waits at the second.
constexpr std::size_t least_batch = 1 << 20, largest_batch = 16 << 20;

}  // namespace

DumpWriter::DumpWriter(const Model& model, std::filesystem::path folder)
    : model_(model), folder_(std::move(folder)), maps_(model.time_domain.dumps.size()), files_(maps_.size()) {}

void DumpWriter::add(const Frame& frame) {
  constexpr std::size_t least_cost = 4096;  // Of a frame, however small.
  if (!maps_[frame.dump]) maps_[frame.dump] = frame.map;
  filling_.frames.push_back({frame.dump, frame.step, frame.time, frame.values.size()});
  filling_.values.insert(filling_.values.end(), frame.values.begin(), frame.values.end());
  const std::size_t bytes = std::max(sizeof(float) * filling_.values.size(), least_cost * filling_.frames.size());
  if (bytes < least_batch) return;
  const bool busy = writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (!busy || bytes >= largest_batch) hand_over();
}

void DumpWriter::hand_over() {
  if (writing_.valid()) writing_.get();
  std::swap(filling_, handed_over_);
  filling_.frames.clear();
  filling_.values.clear();
  writing_ = std::async(std::launch::async, [this] {
    const float* values = handed_over_.values.data();
    for (const Queued& frame : handed_over_.frames) {
      file(frame.dump, *maps_[frame.dump]).add_frame(frame.step, frame.time, {values, frame.size});
      values += frame.size;
    }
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
