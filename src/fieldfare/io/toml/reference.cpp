#include "fieldfare/io/toml/reference.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/io/toml/writer.hpp"
#include "fieldfare/model/declare.hpp"

namespace fieldfare::io::toml {
namespace {

std::string code_list(std::span<const std::string_view> words) { return std::format("`{}`", joined(words, "`, `")); }

std::string link(std::string_view title, std::string_view label = {}) {
  std::string anchor = lower_case(title);
  std::erase_if(anchor, [](unsigned char letter) { return std::ispunct(letter) && letter != '-'; });
  std::ranges::replace(anchor, ' ', '-');
  return std::format("[`{}`](#{})", label.empty() ? title : label, anchor);
}

/// The keys of the tables that a key holds, bound to specimens: one for each kind of entry.
std::vector<Keys> inner_tables(const Key& key) {
  if (const auto* table = std::get_if<slot::Table>(&key.slot)) return {table->open()};
  if (const auto* named = std::get_if<slot::Dictionary>(&key.slot)) return {named->open("NAME")};
  std::vector<Keys> tables;
  if (const auto* list = std::get_if<slot::List>(&key.slot)) {
    for (const slot::Entries& entries : list->kinds) tables.push_back(entries.append(1));
  }
  return tables;
}

std::string list_kind(const slot::List& list, const std::vector<Keys>& tables) {
  if (tables.size() == 1)
    return link(tables[0].title) + (tables[0].title.starts_with('[') ? "" : ", or a list of them");
  std::vector<std::string> kinds;
  kinds.reserve(tables.size());
  for (std::size_t i = 0; i < tables.size(); ++i) kinds.push_back(link(tables[i].title, list.kinds[i].kind));
  return std::format("entries whose `kind` is {}", joined(kinds, ", "));
}

std::string value_kind(const Key& key) {
  const std::vector<Keys> tables = inner_tables(key);
  if (const auto* list = std::get_if<slot::List>(&key.slot)) return list_kind(*list, tables);
  if (!tables.empty()) return link(tables[0].title);
  if (const auto* choice = std::get_if<slot::Choice>(&key.slot))
    return code_list(choice->names) + (choice->other ? ", or a name" : "");
  const std::string kind =
      std::visit(Overloaded{[](bool*) { return "`true`, `false`"; },
                            [](std::string*) { return "text"; },
                            [](double*) { return "number"; },
                            [](std::optional<double>*) { return "number"; },
                            [](int*) { return "integer"; },
                            []<std::integral Integer>(std::optional<Integer>*) { return "integer"; },
                            [](Vec3*) { return "[x, y, z]"; },
                            [](std::vector<Vec2>*) { return "list of pairs"; },
                            [](Direction*) { return "axis direction"; },
                            [](const slot::PerAxis&) { return "one number or three"; },
                            [](std::vector<Vec3>*) { return "list of [x, y, z]"; },
                            [](std::vector<std::string>*) { return "text, or a list"; },
                            [](slot::Axes) { return "list of axes"; },
                            [](const slot::OptionalPerAxis&) { return "one number or three"; },
                            [](Selection*) { return "place, or a list"; },
                            [](const slot::Angle&) { return "angle"; },
                            [](const slot::PortName&) { return "name or number"; },
                            [](const slot::OptionalUnitVector&) { return "direction"; },
                            [](const slot::UnitVector&) { return "direction"; },
                            [](const slot::Series&) { return "list or [`Sweep`](#sweep)"; },
                            [](const auto&) { return "table"; }},
                 key.slot);
  const std::string range = key.describe_range();
  return range.empty() ? kind : kind + ", " + range;
}

std::string default_value(const Keys& table, const Key& key) {
  Names rivals;
  for (const Key& other : table.keys) {
    if (!key.group.empty() && other.group == key.group && &other != &key) rivals.push_back(other.name);
  }
  if (key.required) return rivals.empty() ? "required" : "required: this or " + code_list(rivals);
  std::string text(key.otherwise);
  if (text.empty() && !std::holds_alternative<slot::Table>(key.slot) && !std::holds_alternative<slot::List>(key.slot)) {
    if (const auto value = format_value(key, {Dimension::length})) text = '`' + *value + '`';
  }
  return rivals.empty() ? text : text + "; not with " + code_list(rivals);
}

std::string meaning(const Key& key) {
  const std::string studies = key.studies.describe();
  if (studies.empty()) return std::string(key.help);
  const std::string where = studies == with_waves.describe()        ? "with waves"
                            : studies == without_waves.describe()   ? "without waves"
                            : studies == electromagnetic.describe() ? "with waves, and in electrostatics"
                                                                    : "in " + studies;
  return std::format("{} Only {}.", key.help, where);
}

std::string section(const Keys& table) {
  std::string text =
      std::format("\n### {0}{1}{0}\n\n| Key | Value | Unit | Default | Meaning |\n|---|---|---|---|---|\n",
                  table.title.starts_with('[') ? "`" : "", table.title);
  std::vector<std::string> unsupported;
  if (!table.unsupported.empty()) unsupported.push_back(code_list(table.unsupported));
  for (const Key& key : table.keys) {
    const std::string fallback = default_value(table, key);
    text +=
        std::format("| `{}`{} | {} | {} | {} | {} |\n", key.name,
                    key.kind.empty() ? "" : std::format(" ({})", key.kind), value_kind(key),
                    key.dimension == Dimension::length ? "length" : si_symbol(key.dimension), fallback, meaning(key));
    if (const auto* choice = std::get_if<slot::Choice>(&key.slot); choice && !choice->unsupported.empty()) {
      unsupported.push_back(std::format("{} as `{}`", code_list(choice->unsupported), key.name));
    }
    if (const auto* list = std::get_if<slot::List>(&key.slot); list && !list->unsupported_kinds.empty()) {
      unsupported.push_back(std::format("{} as a kind of `{}`", code_list(list->unsupported_kinds), key.name));
    }
  }
  if (!table.bare_key.empty())
    text += std::format("\nA value in place of this table stands for `{}`.\n", table.bare_key);
  if (!unsupported.empty()) text += std::format("\nNot supported yet: {}.\n", joined(unsupported, "; "));
  return text;
}

void add_sections(const Keys& table, Names& done, std::string& text) {
  if (std::ranges::contains(done, table.title)) return;
  done.push_back(table.title);
  text += section(table);
  for (const Key& key : table.keys) {
    for (const Keys& inner : inner_tables(key)) add_sections(inner, done, text);
  }
}

}  // namespace

std::string key_reference() {
  Model specimen;
  Sweep sweep;
  Names done;
  std::string text;
  add_sections(keys_of(specimen), done, text);
  add_sections(keys_of(sweep, {}), done, text);
  return text;
}

}  // namespace fieldfare::io::toml
