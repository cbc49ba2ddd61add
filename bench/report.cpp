#include "report.hpp"

#include <format>
#include <print>

#include <nlohmann/json.hpp>

namespace fieldfare::bench {
namespace {

constexpr auto columns = "{:<17} {:<36} {:>10} {:>10} {:>16}  {:<10} {}\n";

std::string seconds_text(std::optional<double> seconds) {
  if (!seconds) return "";
  if (*seconds < 1e-3) return std::format("{:.1f} us", 1e6 * *seconds);
  return *seconds < 1 ? std::format("{:.2f} ms", 1e3 * *seconds) : std::format("{:.2f} s", *seconds);
}

}  // namespace

void print_heading(const Machine& machine) {
  std::println("{}, {} CPU threads. Copies move {:.1f} GB/s.\n", machine.device.name(), machine.device.threads(),
               machine.bytes_per_second / 1e9);
  std::print(columns, "name", "case", "time", "floor", "result", "method", "peer");
}

void print_row(const Row& row) {
  const auto& [seconds, peer, floor_seconds, figure, method] = row.measurement;
  std::print(
      columns, row.name, row.label, seconds_text(seconds), seconds_text(floor_seconds), figure ? figure->text : "",
      method,
      peer ? std::format("{}: {}, {:.2f}x", peer->name, seconds_text(peer->seconds), peer->seconds / seconds) : "");
  std::fflush(stdout);
}

std::string to_json(const std::vector<Row>& rows, const Device& device) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const Row& row : rows) {
    const auto& [seconds, peer, floor_seconds, figure, method] = row.measurement;
    Json& entry = list.emplace_back(Json{{"name", row.name},
                                         {"case", row.label},
                                         {"device", device.is_gpu() ? "gpu" : "cpu"},
                                         {"seconds", seconds},
                                         {"peer", peer ? Json(peer->name) : Json()},
                                         {"peer_seconds", peer ? Json(peer->seconds) : Json()},
                                         {"floor_seconds", floor_seconds ? Json(*floor_seconds) : Json()}});
    if (figure) entry[figure->key] = figure->value;
    if (!method.empty()) entry["method"] = method;
  }
  return list.dump(2) + "\n";
}

}  // namespace fieldfare::bench
