#include "fieldfare/io/toml/writer.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/decimal.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/model/declare.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::io::toml {
namespace {

using Text = std::optional<std::string>;

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += std::iscntrl(letter) ? std::format("\\u{:04x}", letter) : std::string(1, static_cast<char>(letter));
  }
  return quoted + '"';
}

std::string quote_key(std::string_view name) {
  const auto bare = [](unsigned char letter) { return std::isalnum(letter) || letter == '_' || letter == '-'; };
  return !name.empty() && std::ranges::all_of(name, bare) ? std::string(name) : quote(name);
}

/// Long lists wrap.
std::string bracket(const std::vector<std::string>& items) {
  constexpr std::size_t width = 110;
  std::string line = std::format("[{}]", joined(items, ", "));
  if (line.size() <= width) return line;
  std::string block = "[";
  std::size_t column = width;
  for (const std::string& item : items) {
    if (column + item.size() > width) {
      block += "\n ";
      column = 0;
    }
    block.append(" ").append(item).append(",");
    column += item.size() + 2;
  }
  return block + "\n]";
}

struct ValueWriter {
  const Key& key;
  const Unit& length_unit;
  StudyKind study;

  /// Not every length has a number in the model's unit that converts back to it. Such a one is written in metres.
  [[nodiscard]] std::string number(double value) const {
    if (key.dimension == Dimension::temperature) return std::format("\"{} K\"", decimal(value));
    if (key.dimension != Dimension::length) return decimal(value);
    const double near = length_unit.from_si(value);
    for (const double bare : {round_decimal(near), near}) {
      if (length_unit.to_si(bare) == value) return decimal(bare);
    }
    return std::format("\"{} m\"", decimal(value));
  }

  [[nodiscard]] std::string numbers(std::span<const double> values) const {
    return bracket({std::from_range, values | std::views::transform([&](double value) { return number(value); })});
  }

  [[nodiscard]] Text inline_table(Keys table) const {
    std::vector<std::string> items;
    for (const Key& inner : applicable(std::move(table), study).keys) {
      const Text value = inner.written ? format_value(inner, length_unit, study) : std::nullopt;
      if (value) items.push_back(std::format("{} = {}", inner.name, *value));
    }
    return items.empty() ? Text{} : std::format("{{ {} }}", joined(items, ", "));
  }

  Text operator()(const bool* value) const { return *value ? "true" : "false"; }
  Text operator()(const int* value) const { return std::to_string(*value); }
  Text operator()(const Index* value) const { return std::to_string(*value); }
  Text operator()(const double* value) const { return number(*value); }
  Text operator()(const std::string* value) const { return value->empty() ? Text{} : quote(*value); }
  Text operator()(const Vec3* value) const { return numbers(*value); }
  Text operator()(const slot::UnitVector& slot) const { return numbers(*slot.value); }
  Text operator()(const slot::Choice& choice) const { return quote(choice.word()); }
  Text operator()(const slot::Table& table) const { return table.present ? inline_table(table.open()) : Text{}; }
  Text operator()(const slot::PortName& slot) const { return quote(*slot.name); }
  Text operator()(const slot::OptionalUnitVector& slot) const { return (*this)(slot.value); }
  Text operator()(const slot::OptionalPerAxis& slot) const {
    return *slot.value ? (*this)(slot::PerAxis{&**slot.value}) : Text{};
  }
  Text operator()(slot::Regions) const { return {}; }
  Text operator()(slot::Outputs) const { return {}; }
  Text operator()(const slot::Dictionary&) const { return {}; }
  Text operator()(slot::Parameters) const { return {}; }

  template <class Value>
  Text operator()(const std::optional<Value>* value) const {
    return *value ? (*this)(&**value) : Text{};
  }

  Text operator()(const Direction* direction) const {
    return std::format("\"{}{}\"", direction->sign < 0 ? "-" : "", axis_names[direction->axis]);
  }

  Text operator()(const slot::PerAxis& slot) const {
    const Vec3& value = *slot.value;
    return std::ranges::count(value, value[0]) == 3 ? number(value[0]) : numbers(value);
  }

  Text operator()(const slot::Angle& slot) const {
    const double degrees = round_decimal(*slot.value * 180 / pi);
    return degrees * (pi / 180) == *slot.value ? std::format("\"{} deg\"", degrees)
                                               : std::format("\"{} rad\"", *slot.value);
  }

  template <std::size_t count>
  Text operator()(const std::vector<std::array<double, count>>* points) const {
    std::vector<std::string> items;
    for (const auto& point : *points) items.push_back(numbers(point));
    return bracket(items);
  }

  Text operator()(const std::vector<std::string>* names) const {
    return names->empty() ? Text{} : bracket({std::from_range, *names | std::views::transform(quote)});
  }

  Text operator()(Selection* selection) const {
    std::vector<std::string> items;
    for (Place& place : *selection)
      items.push_back(place.box ? std::format("{{ box = {} }}", inline_table(declare(*place.box)).value_or(""))
                                : quote(place.name));
    return items.size() == 1 ? items.front() : bracket(items);
  }

  Text operator()(slot::Axes axes) const {
    std::vector<std::string> names;
    for (int axis = 0; axis < 3; ++axis) {
      if ((*axes)[axis]) names.emplace_back(axis_names[axis]);
    }
    return (*this)(&names);
  }

  Text operator()(const slot::List& list) const {
    const slot::Entries& entries = list.kinds.front();
    std::vector<std::string> items;
    items.reserve(entries.size);
    for (std::size_t i = 0; i < entries.size; ++i) items.push_back(inline_table(entries.open(i)).value_or("{}"));
    return items.empty() ? Text{} : bracket(items);
  }

  Text operator()(const slot::Series& slot) const {
    const std::vector<double>& values = *slot.values;
    if (values.empty()) return {};
    Sweep sweep{values.front(), values.back(), static_cast<int>(values.size())};
    return sweep.points > 3 && sweep.values() == values ? inline_table(keys_of(sweep, key)) : numbers(values);
  }
};

bool holds_tables(const Keys& table) {
  return std::ranges::any_of(table.keys, [](const Key& key) { return std::holds_alternative<slot::Table>(key.slot); });
}

/// Tables and lists at the top, and tables of tables, get headings of their own.
bool has_heading(const Key& key, const std::string& path) {
  if (std::holds_alternative<slot::List>(key.slot)) return path.empty();
  const auto* table = std::get_if<slot::Table>(&key.slot);
  return table && table->present && (path.empty() || holds_tables(table->open()));
}

/// `path` is empty or ends with a dot.
void write_table(std::string& out, Keys declared, const std::string& path, const Unit& length_unit, StudyKind study) {
  const Keys table = applicable(std::move(declared), study);
  for (const Key& key : table.keys) {
    if (!key.written || has_heading(key, path)) continue;
    if (const Text value = format_value(key, length_unit, study)) out += std::format("{} = {}\n", key.name, *value);
  }
  const auto write_section = [&](Keys inner, const std::string& name) {
    out += std::format("\n[{}]\n", name);
    write_table(out, std::move(inner), name + '.', length_unit, study);
  };
  const auto write_entries = [&](const slot::Entries& entries, const std::string& name) {
    for (std::size_t i = 0; i < entries.size; ++i) {
      out += std::format("\n[[{}]]\n", name);
      if (!entries.kind.empty()) out += std::format("kind = {}\n", quote(entries.kind));
      write_table(out, entries.open(i), name + '.', length_unit, study);
    }
  };
  for (const Key& key : table.keys) {
    const std::string name = path + std::string(key.name);
    if (const auto* named = std::get_if<slot::Dictionary>(&key.slot)) {
      for (const auto entry : named->names)
        write_section(named->open(std::string(entry)), name + '.' + quote_key(entry));
    }
    if (!key.written || !has_heading(key, path)) continue;
    if (const auto* list = std::get_if<slot::List>(&key.slot)) {
      for (const slot::Entries& entries : list->kinds) write_entries(entries, name);
    } else {
      write_section(std::get<slot::Table>(key.slot).open(), name);
    }
  }
}

}  // namespace

bool can_format(const Model& model) {
  const TimeDomain& extra = model.time_domain;
  return !extra.signal && extra.sources.empty() && extra.probes.empty();
}

void round_grid(Model& model) {
  const Unit unit = *find_unit(model.length_unit);
  const auto round_all = [&](std::span<double> lengths) {
    for (double& length : lengths) length = unit.to_si(round_decimal(unit.from_si(length)));
  };
  std::ranges::for_each(model.grid.lines, round_all);
  if (!model.domain.box) return;
  round_all(model.domain.box->from);
  round_all(model.domain.box->to);
}

std::optional<std::string> format_value(const Key& key, const Unit& length_unit, StudyKind study) {
  return std::visit(ValueWriter{key, length_unit, study}, key.slot);
}

std::string format_model(Model model) {
  FF_ASSERT(can_format(model));
  std::string out = "# The model as fieldfare " FF_VERSION " solved it, with every default filled in.\n";
  // As comments, so that --set on this file is refused and does not pass without effect.
  for (const auto& [name, value] : model.parameters) out += std::format("# Parameter {} = {}\n", name, decimal(value));
  write_table(out, keys_of(model), "", *find_unit(model.length_unit), model.study.kind);
  if (!model.regions.empty()) out += "\n[regions]\n";
  for (const MeshRegion& region : model.regions)
    out += std::format("{} = {}\n", quote_key(region.group), quote(region.material));
  if (!model.outputs.empty()) out += "\n[outputs]\n";
  for (const Output& output : model.outputs)
    out += std::format("{} = {}\n", quote_key(output.name), quote(output.expression));
  return out;
}

}  // namespace fieldfare::io::toml
