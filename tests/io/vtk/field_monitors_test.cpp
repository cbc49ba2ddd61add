#include "fieldfare/io/vtk/field_monitors.hpp"

#include <cstring>
#include <map>

#include "support/messages.hpp"

namespace fieldfare::io::vtk {
namespace {

/// Follows an array's offset into the appended bytes, which start with their count.
std::vector<float> array_in(const std::string& file, const std::string& name) {
  const std::size_t element = file.find("Name=\"" + name + '"');
  const std::size_t offset = std::stoul(file.substr(file.find("offset=\"", element) + 8));
  const char* bytes = &file.at(file.find('_', file.find("<AppendedData")) + 1 + offset);
  std::uint64_t size = 0;
  std::memcpy(&size, bytes, sizeof size);
  std::vector<float> values(size / sizeof(float));
  std::memcpy(values.data(), bytes + sizeof size, size);
  return values;
}

TEST_CASE("each map and frequency gets a file of its own, with the components of a point together") {
  Model model;
  model.field_monitors = {{"../cut"}, {"..\\cut"}};
  Results results;
  for (const FieldMonitor& monitor : model.field_monitors) {
    for (const char* quantity : {"E", "H"}) {
      FieldMap map{monitor.name, "in", quantity, {{{0, 1}, {0}, {0}}}, {9e8, 2.4e9}};
      map.values = {0, 0, 0, 0, 0, 0, 1, 2, {0, 2}, 3, 2, {0, 6}};
      results.field_maps.push_back(map);
    }
  }
  std::map<std::string, std::string> files;
  format_field_monitors(model, results,
                        [&](std::string_view name, const std::string& bytes) { files.emplace(name, bytes); });
  CHECK(files.size() == 4);
  CHECK(files.contains("field-.._cut-in-900MHz.vtr"));
  const std::string& file = files.at("field-.._cut-in-2.4GHz.vtr");
  CHECK_THAT(file, testing::says(R"(WholeExtent="0 1 0 0 0 0")"));
  CHECK(array_in(file, "E_real") == std::vector<float>{1, 0, 2, 2, 3, 0});
  CHECK(array_in(file, "H_imag") == std::vector<float>{0, 2, 0, 0, 0, 6});
  CHECK(array_in(file, "H_abs") == std::vector<float>{3, 7});
}

}  // namespace
}  // namespace fieldfare::io::vtk
