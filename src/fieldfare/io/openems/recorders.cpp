#include "fieldfare/io/openems/recorders.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/io/openems/sheet_normal.hpp"
#include "fieldfare/io/openems/weights.hpp"

namespace fieldfare::openems {
namespace {

/// By what only later versions write.
Release earliest_release(const Node& properties) {
  Release release = Release::v0_0_35;
  for (const Node& property : properties.children()) {
    const auto has = [&](const char* name) { return !property.text(name).empty() || property.find(name); };
    if (std::ranges::any_of(
            std::array{"WeightFile", "WeightOrigin", "ModeFunction", "ModeFile", "ModeOrigin", "OverSampling"}, has))
      return Release::v0_37;
    if (has("LEtype") || has("Enabled") || property.tag() == "AbsorbingBC") release = Release::v0_0_36;
  }
  return release;
}

Timing read_timing(const Node& property) {
  Timing timing{.start_time = std::max(property.number("StartTime", 0), 0.0)};
  if (const auto samples = property.find("FD_Samples")) timing.frequencies = samples->listed_numbers();
  if (const double stop = property.number("StopTime", 0); stop > 0) timing.stop_time = stop;
  if (timing.stop_time && *timing.stop_time < timing.start_time)
    property.fail("StopTime", "it would stop before it starts.\nMake StopTime later than StartTime.");
  if (const double own = property.number("OverSampling", 0); own >= 2)
    timing.oversampling = static_cast<int>(std::min(own, 1e9));
  return timing;
}

/// That of NormDir, or else the one direction in which the loop is flat: in which it stays within one cell.
std::optional<int> loop_normal(const Node& property, const Box& box, const GridRequest& grid) {
  Box cells;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& lines = grid.lines[axis];
    const auto upper_line = [&](double position) {
      return *std::lower_bound(lines.begin() + 1, lines.end() - 1, position);
    };
    cells.from[axis] = upper_line(box.from[axis]);
    cells.to[axis] = upper_line(box.to[axis]);
  }
  if (property.number("NormDir", -1) < 0) return sheet_normal(cells);
  const int normal = property.axis("NormDir");
  return cells.from[normal] == cells.to[normal] ? std::optional(normal) : std::nullopt;
}

/// The weight that the front ends give a port's voltage when it runs upwards: negative at a lumped port, `port_ut1`
/// or `port_ut_1`, and positive on a line, `port_ut1A`. Zero for any other probe.
int upward_weight(std::string_view name) {
  constexpr std::string_view mark = "port_ut";
  const std::size_t start = name.rfind(mark);
  if (start == std::string_view::npos) return 0;
  const std::size_t letter = name.find_first_not_of("_0123456789", start + mark.size());
  if (letter == std::string_view::npos) return -1;
  return name[letter] >= 'A' && name[letter] <= 'C' ? 1 : 0;
}

}  // namespace

RecorderReader::RecorderReader(const Node& properties, double metres_per_unit, const ReadOptions& options, Model& model)
    : unit_(metres_per_unit),
      options_(options),
      release_(options.release.value_or(earliest_release(properties))),
      model_(model) {}

void RecorderReader::warn(const char* code, const Node& node, const std::string& message) {
  model_.warnings.push_back({code, node.origin().prefix() + message});
}

std::vector<RecorderReader::Site> RecorderReader::sites(const Node& property, std::string_view kind) {
  const std::vector<Primitive> primitives = read_primitives(property, unit_, model_.warnings);
  std::vector<Site> sites;
  for (std::size_t number = 0; number < primitives.size(); ++number) {
    Site site{std::string(property.text("Name")), plain_bounds(primitives[number]), primitives[number].node};
    if (primitives.size() > 1) site.name += std::format("_{}", number);
    if (overlap(site.box, *model_.domain.box)) {
      sites.push_back(std::move(site));
    } else {
      warn(kind == "probe" ? "probe-outside" : "dump-skipped", site.node,
           std::format("the {} \"{}\" is outside the grid, so it writes no file.", kind, site.name));
    }
  }
  return sites;
}

FieldProbe RecorderReader::probe_settings(const Node& property) const {
  using enum ProbeKind;
  const std::map<double, ProbeKind> kinds{{0, voltage},        {1, current},        {2, electric_field},
                                          {3, magnetic_field}, {10, electric_mode}, {11, magnetic_mode}};
  const double type = property.number("Type", 0);
  if (!kinds.contains(type)) {
    property.fail("Type", std::format("there is no probe type {}.\n"
                                      "Use 0 (voltage), 1 (current), 2 (E), 3 (H), or 10 or 11 (the mode of E or H).",
                                      type));
  }
  return {.kind = kinds.at(type),
          .timing = read_timing(property),
          .mode_in_cells = type == 11 && release_ < Release::v0_37};
}

/// Ours runs towards the larger coordinate. The front ends of 0.0.35 turn the weight of a port that runs downwards,
/// and later ones do not, so a port shows which is meant.
double RecorderReader::voltage_sign(const Site& site, double weight) {
  if (site.node.tag() != "Box" || site.node.child("P1").point() <= site.node.child("P2").point()) return 1;
  if (options_.release || release_ > Release::v0_0_35) return release_ > Release::v0_0_35 ? -1 : 1;
  if (const int upward = upward_weight(site.name); upward != 0) return upward * weight > 0 ? -1 : 1;
  warn("probe-sign", site.node,
       std::format("the voltage \"{}\" is taken towards the larger coordinate, as in openEMS 0.0.35. Later versions go "
                   "from P1 to P2: if the file was made for one, set FIELDFARE_OPENEMS_VERSION=0.0.36.",
                   site.name));
  return 1;
}

void RecorderReader::read_probes(const Node& property) {
  FieldProbe probe = probe_settings(property);
  const double weight = property.number("Weight", 1);
  for (const Site& site : sites(property, "probe")) {
    probe.name = site.name;
    probe.box = site.box;
    probe.origin = site.node.origin();
    probe.weight = probe.kind == ProbeKind::voltage ? weight * voltage_sign(site, weight) : weight;
    if (probe.matches_mode()) probe.mode = read_mode(property, site.box, unit_);
    if (probe.kind == ProbeKind::current) {
      const auto normal = loop_normal(property, site.box, model_.grid);
      if (!normal) {
        warn("probe-skipped", site.node,
             std::format("the current probe \"{}\" is not a loop in one plane, so it writes no file. "
                         "Make its box flat along its normal, and name that axis in NormDir.",
                         site.name));
        continue;
      }
      probe.normal = *normal;
    }
    claim_file(property, site.name, "");
    if (!probe.timing.frequencies.empty()) claim_file(property, site.name, "_FD");
    model_.time_domain.probes.push_back(probe);
  }
}

FieldDump RecorderReader::dump_settings(const Node& property) const {
  const double type = property.number("DumpType", 0);
  if (type >= 20 && type < 30) {
    property.refuse("DumpType", std::format("the SAR dump \"{}\"", property.text("Name")),
                    "Remove it, or dump E and the current density (types 10 and 12).");
  }
  const double quantity = type < 10 ? type : type - 10;
  if (quantity < 0 || quantity > 5 || quantity != std::floor(quantity))
    property.fail("DumpType",
                  std::format("there is no dump type {}.\nUse 0 to 5 in time, or 10 to 15 in frequency.", type));
  const double mode = property.number("DumpMode", 0);
  if (mode != 0 && mode != 1 && mode != 2)
    property.fail("DumpMode", std::format("there is no mode {}.\nUse 0 (as stored), 1 (nodes) or 2 (cells).", mode));
  const double file_type = property.number("FileType", 0);
  if (file_type != 0 && file_type != 1)
    property.fail("FileType", std::format("there is no file type {}.\nUse 0 (VTK) or 1 (HDF5).", file_type));

  FieldDump dump{.quantity = static_cast<DumpQuantity>(quantity),
                 .points = static_cast<DumpPoints>(mode),
                 .timing = read_timing(property)};
  if (type < 10) dump.timing.frequencies.clear();
  dump.placed_as_electric =
      dump.quantity == DumpQuantity::curl_h || (dump.quantity == DumpQuantity::b && release_ < Release::v0_37);
  if (file_type == 1) {
    dump.format = release_ < Release::v0_37 ? DumpFormat::hdf5_v2
                  : options_.legacy_hdf5    ? DumpFormat::hdf5_v3_legacy
                                            : DumpFormat::hdf5_v3;
  }
  std::vector<double> strides = property.numbers("SubSampling");
  strides.resize(3, 1);
  for (int axis = 0; axis < 3; ++axis) dump.stride[axis] = static_cast<int>(std::clamp(strides[axis], 1.0, 1e9));
  if (std::vector<double> lengths = property.numbers("OptResolution"); !lengths.empty()) {
    lengths.resize(3, lengths.size() == 1 ? lengths[0] : 0);
    dump.resolution = Vec3{lengths[0] * unit_, lengths[1] * unit_, lengths[2] * unit_};
  }
  return dump;
}

void RecorderReader::read_dumps(const Node& property) {
  if (!options_.dumps) return;
  FieldDump dump = dump_settings(property);
  if (property.number("DumpType", 0) >= 10 && dump.timing.frequencies.empty()) {
    return warn("dump-skipped", property,
                std::format("the dump \"{}\" has no <FD_Samples>, so it writes no file.", property.text("Name")));
  }
  for (const Site& site : sites(property, "dump")) {
    dump.name = site.name;
    dump.box = site.box;
    dump.origin = site.node.origin();
    claim_file(property, site.name,
               dump.format != DumpFormat::vtk    ? ".h5"
               : dump.timing.frequencies.empty() ? "_*.vtr"
                                                 : "_f=*.vtr");
    model_.time_domain.dumps.push_back(dump);
  }
}

void RecorderReader::claim_file(const Node& property, const std::string& name, std::string_view ending) {
  constexpr std::size_t longest = 200;
  const auto is_special = [](unsigned char letter) { return letter == '/' || letter == '\\' || letter < ' '; };
  if (name.empty() || name == "." || name == ".." || name.size() > longest || std::ranges::any_of(name, is_special)) {
    property.fail("Name", std::format("\"{}\" cannot be the name of a file.\nUse 1 to {} characters, with no slash.",
                                      name, longest));
  }
  const std::string file = name + std::string(ending);
  if (file == std::filesystem::path(property.origin().file).filename() || !files_.insert(file).second) {
    property.fail(
        "Name",
        std::format("the file \"{}\" would overwrite the model or another output.\nGive it a name of its own.", file));
  }
}

}  // namespace fieldfare::openems
