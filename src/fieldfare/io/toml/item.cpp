#include "fieldfare/io/toml/item.hpp"

#include <algorithm>
#include <format>

#include "fieldfare/base/text.hpp"

namespace fieldfare::io::toml {
namespace {

void check_spelling(const Table& table, const Keys& keys, std::string_view kind, const Origin& origin) {
  const bool lacks_kind = !table.contains("kind") && std::ranges::any_of(keys.keys, [](const Key& key) {
    return key.name == "kind" && key.required;
  });
  const auto applies = [&](const Key& key) { return lacks_kind || key.kind.empty() || key.kind == kind; };
  for (const auto& [name, node] : table) {
    const std::string_view word = name.str();
    if (std::ranges::any_of(keys.keys, [&](const Key& key) { return key.name == word && applies(key); })) continue;
    Names known;
    for (const Key& key : keys.keys) {
      if (applies(key)) known.push_back(key.name);
    }
    const Origin place = on_line_of(node, key_origin(origin, word));
    refuse_top_level_key(word, place);
    if (!std::ranges::contains(keys.keys, word, &Key::name)) refuse("key", word, known, keys.unsupported, place);
    throw InputError(
        place,
        std::format("\"{}\" does not apply to the kind \"{}\".\nRemove it, or change the kind. This one has: {}.", word,
                    kind, joined(known, ", ")));
  }
}

void check_presence(const Table& table, const Keys& keys, const Origin& origin) {
  for (const Key& key : keys.keys) {
    const auto rival = [&](const Key& other) { return !key.group.empty() && other.group == key.group; };
    const auto given = [&](const Key& other) { return (&other == &key || rival(other)) && table.contains(other.name); };
    const auto count = std::ranges::count_if(keys.keys, given);
    if (count == 1 || (count == 0 && !key.required)) continue;
    if (key.group.empty()) throw InputError(origin, std::format("the key \"{}\" is missing. {}", key.name, key.help));
    Names group;
    for (const Key& other : keys.keys) {
      if (count == 0 ? rival(other) : given(other)) group.push_back(other.name);
    }
    throw InputError(origin, std::format("give {}one of: {}.", count == 0 ? "" : "only ", joined(group, ", ")));
  }
}

}  // namespace

void Item::expected(std::string_view wanted) const {
  std::string found = node.is_table()     ? "a table"
                      : node.is_boolean() ? "true or false"
                      : node.is_number()  ? "a number"
                                          : "a date";
  if (const auto* list = node.as_array()) found = std::format("a list of {}", list->size());
  if (const auto* text = node.as_string()) found = std::format("the text \"{}\"", text->get());
  throw InputError(origin, std::format("expected {}, but found {}.", wanted, found));
}

void refuse(std::string_view what, std::string_view word, Words known, Words unsupported, const Origin& origin) {
  if (std::ranges::contains(unsupported, word)) {
    throw InputError(origin, std::format("the {} \"{}\" is not supported yet. This version has: {}.", what, word,
                                         joined(known, ", ")));
  }
  Names all(std::from_range, known);
  all.append_range(unsupported);
  throw InputError(
      origin, std::format("unknown {} \"{}\". {}", what, word, suggestion(word, nearest(word, all) ? all : known)));
}

void refuse_top_level_key(std::string_view name, const Origin& origin) {
  if (name != "length_unit" && name != "include" && name != "title") return;
  throw InputError(origin, std::format("a key belongs to the heading above it, and \"{}\" has no meaning there.\n"
                                       "Move it to the top of the file, before the first heading.",
                                       name));
}

Keys check_keys(const Table& table, Keys declared, std::string_view kind, const Origin& origin) {
  check_spelling(table, declared, kind, origin);
  Keys keys = std::move(declared).of_kind(kind);
  check_presence(table, keys, origin);
  return keys;
}

}  // namespace fieldfare::io::toml
