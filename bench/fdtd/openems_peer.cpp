#include "fdtd/openems_peer.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <system_error>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/io/files.hpp"
#include "support/scratch.hpp"

namespace fieldfare::bench {
namespace {

std::string property(std::string_view tag, const std::string& name, const std::string& attributes, const Box& box,
                     int priority, const std::string& content = "") {
  const auto corner = [](const Vec3& at) { return std::format(R"(X="{}" Y="{}" Z="{}")", at[0], at[1], at[2]); };
  return std::format(
      R"(<{0} Name="{1}" {2}><Primitives><Box Priority="{3}"><P1 {4}/><P2 {5}/></Box></Primitives>{6}</{0}>)"
      "\n",
      tag, name, attributes, priority, corner(box.from), corner(box.to), content);
}

std::string properties(const Model& model) {
  std::string xml;
  for (const Shape& shape : model.shapes) {
    const Material& material = model.materials.at(shape.material);
    const Box& box = std::get<Box>(shape.geometry);
    xml += material.perfect_conductor ? property("Metal", shape.name, "", box, 10)
                                      : property("Material", shape.name, "", box, 0,
                                                 std::format(R"(<Property Epsilon="{}" Kappa="{}"/>)",
                                                             material.permittivity[0], material.conductivity[0]));
  }
  for (const Element& element : model.elements) {
    const auto values = std::format(R"(Direction="{}" Caps="1" R="{}")", element.direction.axis, *element.resistance);
    xml += property("LumpedElement", element.name, values, element.box, 5);
  }
  for (const FieldSource& source : model.time_domain.sources) {
    const auto values = std::format(R"(Type="0" Excite="{}")", joined(source.amplitude, ","));
    xml += property("Excitation", source.name, values, std::get<Box>(source.region), 5);
  }
  for (const FieldProbe& probe : model.time_domain.probes) {
    const auto values = std::format(R"(Type="{}" Weight="{}" NormDir="{}")", probe.kind == ProbeKind::current ? 1 : 0,
                                    probe.weight, probe.normal);
    xml += property("ProbeBox", probe.name, values, probe.box, 0);
  }
  return xml;
}

std::string board_xml(const Board& board, Index steps) {
  const Model model = board_model(board, steps);
  constexpr std::array wall_names{"PML_8", "PEC", "PMC", "MUR"};
  const auto lines = [&](int axis) { return joined(model.grid.lines[axis], ","); };
  return std::format(R"(<openEMS>
<FDTD NumberOfTimesteps="{0}" endCriteria="1e-300">
<Excitation Type="0" f0="{1}" fc="{1}"/>
<BoundaryCond xmin="{2}" xmax="{2}" ymin="{2}" ymax="{2}" zmin="{2}" zmax="{2}"/>
</FDTD>
<ContinuousStructure CoordSystem="0">
<Properties>
{3}</Properties>
<RectilinearGrid DeltaUnit="1"><XLines>{4}</XLines><YLines>{5}</YLines><ZLines>{6}</ZLines></RectilinearGrid>
</ContinuousStructure>
</openEMS>
)",
                     steps, pulse_frequency, wall_names.at(static_cast<int>(board.walls)), properties(model), lines(0),
                     lines(1), lines(2));
}

/// Runs a program in a folder, with all its output in the file `log` there. False if there is no such program.
bool run_program(std::vector<std::string> words, const std::filesystem::path& folder) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "log", O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) return false;
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
  waitpid(child, nullptr, 0);
  return true;
}

}  // namespace

std::optional<PeerTimes> run_openems(const Board& board, Index steps, int threads) {
  const testing::Scratch folder;
  io::write_file(folder / "board.xml", board_xml(board, steps));
  const Stopwatch stopwatch;
  if (!run_program({"openEMS", "board.xml", "--engine=multithreaded", std::format("--numThreads={}", threads)},
                   folder.path())) {
    return {};
  }
  PeerTimes times{.whole = stopwatch.seconds()};
  const std::string log = io::read_file(folder / "log");
  const std::size_t summary = log.find(std::format("Time for {} iterations", steps));
  if (summary == std::string::npos) throw std::runtime_error("openEMS did not run all the steps. It said:\n" + log);
  times.stepping = std::stod(log.substr(log.find(':', summary) + 1));
  return times;
}

}  // namespace fieldfare::bench
