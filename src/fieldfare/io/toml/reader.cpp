#include "fieldfare/io/toml/reader.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/toml/quantities.hpp"
#include "fieldfare/io/toml/syntax_error.hpp"
#include "fieldfare/model/key.hpp"
#include "fieldfare/model/validate.hpp"

namespace fieldfare::io::toml {
namespace {

using Node = ::toml::node;
using Array = ::toml::array;
using Table = ::toml::table;

/// A value in the file, with its place and the key that it is given for.
struct Item {
  const Node& node;
  const Key& key;
  Origin origin;

  [[noreturn]] void expected(std::string_view wanted) const {
    std::string found = node.is_table()     ? "a table"
                        : node.is_boolean() ? "true or false"
                        : node.is_number()  ? "a number"
                                            : "a date";
    if (const auto* list = node.as_array()) found = fmt::format("a list of {}", list->size());
    if (const auto* text = node.as_string()) found = fmt::format("the text \"{}\"", text->get());
    throw InputError(origin, fmt::format("expected {}, but found {}.", wanted, found));
  }
};

Origin on_line_of(const Node& node, Origin origin) {
  origin.line = static_cast<int>(node.source().begin.line);
  return origin;
}

Item part_of(const Item& item, const Node& part) { return {part, item.key, on_line_of(part, item.origin)}; }

/// A word that is not among the known ones is either beyond this version or misspelt.
[[noreturn]] void refuse(std::string_view what, std::string_view word, std::span<const std::string_view> known,
                         std::span<const std::string_view> unsupported, const Origin& origin) {
  if (std::ranges::count(unsupported, word) > 0) {
    throw InputError(origin, fmt::format("the {} \"{}\" is not supported yet. This version has: {}.", what, word,
                                         fmt::join(known, ", ")));
  }
  Names all(known.begin(), known.end());
  all.insert(all.end(), unsupported.begin(), unsupported.end());
  throw InputError(
      origin, fmt::format("unknown {} \"{}\". {}", what, word, suggestion(word, nearest(word, all) ? all : known)));
}

void check_spelling(const Table& table, const Keys& keys, const Origin& origin) {
  for (const auto& [name, node] : table) {
    if (std::ranges::count(keys.keys, name.str(), &Key::name) > 0) continue;
    Names known;
    for (const Key& key : keys.keys) known.push_back(key.name);
    refuse("key", name.str(), known, keys.unsupported, on_line_of(node, key_origin(origin, name.str())));
  }
}

void check_presence(const Table& table, const Keys& keys, const Origin& origin) {
  for (const Key& key : keys.keys) {
    const auto rival = [&](const Key& other) { return !key.group.empty() && other.group == key.group; };
    const auto given = [&](const Key& other) { return (&other == &key || rival(other)) && table.contains(other.name); };
    const auto count = std::ranges::count_if(keys.keys, given);
    if (count == 1 || (count == 0 && !key.required)) continue;
    if (key.group.empty()) throw InputError(origin, fmt::format("the key \"{}\" is missing. {}", key.name, key.help));
    Names group;
    for (const Key& other : keys.keys) {
      if (count == 0 ? rival(other) : given(other)) group.push_back(other.name);
    }
    throw InputError(origin, fmt::format("give {}one of: {}.", count == 0 ? "" : "only ", fmt::join(group, ", ")));
  }
}

class Reader {
 public:
  explicit Reader(const Overrides& overrides) : overrides_(overrides) {}

  Model read_document(const Table& document, const std::string& file) && {
    check_overrides(document, file);
    read_table(document, keys_of(model_), {file});
    return std::move(model_);
  }

 private:
  void check_overrides(const Table& document, const std::string& file) const {
    Names known;
    if (const auto* parameters = document["parameters"].as_table()) {
      for (const auto& [name, node] : *parameters) known.push_back(name.str());
    }
    for (const auto& [name, text] : overrides_) {
      if (std::ranges::count(known, name) > 0) continue;
      throw InputError({.key = "--set " + name},
                       fmt::format("{} has no parameter \"{}\". {}", file, name,
                                   known.empty() ? "Define it under [parameters] first." : suggestion(name, known)));
    }
  }

  void read_table(const Table& table, const Keys& keys, const Origin& origin) {
    if (keys.origin) *keys.origin = origin;
    // An unsupported kind brings keys of its own, and is the better thing to complain of.
    const auto kind = std::ranges::find(keys.keys, "kind", &Key::name);
    if (kind != keys.keys.end() && table.contains("kind")) read_key(*table.get("kind"), *kind, origin);
    check_spelling(table, keys, origin);
    check_presence(table, keys, origin);
    for (const Key& key : keys.keys) {
      if (const Node* node = table.get(key.name)) read_key(*node, key, origin);
    }
  }

  void read_key(const Node& node, const Key& key, const Origin& table) {
    read_item({node, key, on_line_of(node, key_origin(table, key.name))});
  }

  void read_item(const Item& item) {
    std::visit([&](const auto& slot) { read(item, slot); }, item.key.slot);
    validate_range(model_, item.key, item.origin);
    if (item.key.derive) item.key.derive();
    if (item.key.name == "length_unit") quantities_.set_length_unit(*find_unit(model_.length_unit));
  }

  static std::optional<double> bare_number(const Node& node) {
    if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
    return node.value_exact<double>();
  }

  double number(const Item& item, const Node& node) {
    if (const auto bare = bare_number(node)) return quantities_.to_si(*bare, item.key.dimension);
    const Item part = part_of(item, node);
    if (!node.is_string()) part.expected(noun(item.key.dimension));
    return quantities_.to_si(node.as_string()->get(), item.key.dimension, part.origin);
  }

  template <std::size_t count>
  std::array<double, count> numbers(const Item& item, std::string_view wanted) {
    const Array* list = item.node.as_array();
    if (!list || list->size() != count) item.expected(wanted);
    std::array<double, count> values{};
    for (std::size_t i = 0; i < count; ++i) values[i] = number(item, (*list)[i]);
    return values;
  }

  static void read(const Item& item, bool* value) {
    if (!item.node.is_boolean()) item.expected("true or false, without quotes");
    *value = item.node.as_boolean()->get();
  }

  static void read(const Item& item, std::string* value) {
    if (!item.node.is_string()) item.expected("text in quotes");
    *value = item.node.as_string()->get();
  }

  void read(const Item& item, double* value) { *value = number(item, item.node); }

  template <std::signed_integral Integer>
  void read(const Item& item, Integer* value) {
    const double given = number(item, item.node);
    constexpr double most = std::min<double>(static_cast<double>(std::numeric_limits<Integer>::max()), 1e15);
    if (given != std::round(given) || std::abs(given) > most) {
      throw InputError(item.origin, fmt::format("the value is {}, but it must be a whole number up to {}.", given,
                                                std::min(most, item.key.range.high)));
    }
    *value = static_cast<Integer>(given);
  }

  template <class Value>
  void read(const Item& item, std::optional<Value>* value) {
    *value = Value{};
    read(item, &**value);
  }

  void read(const Item& item, Vec3* value) { *value = numbers<3>(item, "three numbers, as [x, y, z]"); }

  void read(const Item& item, const slot::PerAxis& slot) {
    if (item.node.is_array()) {
      *slot.value = numbers<3>(item, "one number, or one for each of the three axes");
    } else {
      slot.value->fill(number(item, item.node));
    }
  }

  void read(const Item& item, std::vector<Vec2>* points) {
    if (!item.node.is_array()) item.expected("a list of points, as [[0, 0], [1, 0], [0, 1]]");
    for (const Node& point : *item.node.as_array()) {
      points->push_back(numbers<2>(part_of(item, point), "a point of two numbers, as [1, 0]"));
    }
  }

  void read(const Item& item, const slot::UnitVector& slot) {
    Vec3& vector = *slot.value;
    if (const auto word = item.node.value_exact<std::string_view>()) {
      constexpr std::string_view names[] = {"x", "y", "z", "-x", "-y", "-z"}, unsupported[] = {"radial"};
      const auto index = std::ranges::find(names, word->substr(word->starts_with('+') ? 1 : 0)) - names;
      if (index == std::ssize(names)) refuse("direction", *word, names, unsupported, item.origin);
      vector = {};
      vector[index % 3] = index < 3 ? 1 : -1;
      return;
    }
    vector = numbers<3>(item, R"(a direction, as "x", "-z" or [0, 1, 0])");
    const double norm = std::hypot(vector[0], vector[1], vector[2]);
    if (norm == 0) throw InputError(item.origin, "a direction cannot be the zero vector.");
    if (std::abs(norm - 1) < 1e-12) return;  // So that a saved model reads back to the same bits.
    for (double& part : vector) part /= norm;
  }

  void read(const Item& item, Direction* direction) {
    Vec3 vector{};
    read(item, slot::UnitVector{&vector});
    if (std::ranges::count(vector, 0.0) != 2) {
      throw InputError(item.origin,
                       R"(a slanted direction is not supported yet. Use one along an axis, as "x" or "-z".)");
    }
    direction->axis =
        static_cast<int>(std::ranges::find_if(vector, [](double part) { return part != 0; }) - vector.begin());
    direction->sign = vector[direction->axis] > 0 ? 1 : -1;
  }

  std::vector<double> sweep_values(const Item& item) {
    Sweep sweep;
    read_table(*item.node.as_table(), keys_of(sweep, item.key), item.origin);
    if (!sweep.to) {
      if (item.node.as_table()->size() > 1) throw InputError(item.origin, "the key \"to\" is missing. The last value.");
      return sweep.values();
    }
    if (sweep.to < sweep.from)
      throw InputError(item.origin, "\"from\" is above \"to\".\nSwap them, or check their units.");
    if (sweep.points == 1 && sweep.to != sweep.from) {
      throw InputError(item.origin,
                       "one point cannot reach from \"from\" to \"to\".\nRaise \"points\", or give one value.");
    }
    if (sweep.spacing == Sweep::Spacing::log && sweep.from <= 0) {
      throw InputError(item.origin, "log spacing cannot start at or below 0.\nRaise \"from\".");
    }
    return sweep.values();
  }

  void read(const Item& item, const slot::Series& slot) {
    std::vector<double>& values = *slot.values;
    if (item.node.is_table()) {
      values = sweep_values(item);
    } else if (const Array* list = item.node.as_array()) {
      for (const Node& part : *list) values.push_back(number(item, part));
    } else {
      values = {number(item, item.node)};
    }
    validate_range(model_, item.key, item.origin);  // NaN cannot be sorted.
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
  }

  static void read(const Item& item, const slot::Choice& choice) {
    const auto word = item.node.value_exact<std::string_view>();
    if (!word) item.expected(fmt::format("one of \"{}\"", fmt::join(choice.names, "\", \"")));
    const auto found = std::ranges::find(choice.names, *word);
    if (found == choice.names.end()) refuse("value", *word, choice.names, choice.unsupported, item.origin);
    choice.choose(found - choice.names.begin());
  }

  void read(const Item& item, const slot::Table& slot) {
    const Keys keys = slot.open();
    if (const Table* table = item.node.as_table()) return read_table(*table, keys, item.origin);
    if (keys.bare_key.empty()) item.expected(fmt::format("a table, as {{ {} = ... }}", keys.keys.front().name));
    read_item({item.node, *std::ranges::find(keys.keys, keys.bare_key, &Key::name), item.origin});
  }

  void read(const Item& item, const slot::List& list) {
    const auto wanted = fmt::format("entries that each start with [[{}]], in double brackets", item.key.name);
    if (!item.node.is_array()) item.expected(wanted);
    std::size_t seen = 0, kept = 0;
    for (const Node& node : *item.node.as_array()) {
      const Item entry{node, item.key, on_line_of(node, entry_origin(item.origin, seen++))};
      if (!node.is_table()) entry.expected(wanted);
      const Table& table = *node.as_table();
      const std::string_view kind = table["kind"].value_or(std::string_view{});
      list.resize(kept + 1);
      if (std::ranges::count(list.skipped_kinds, kind) == 0) {
        read_table(table, list.open(kept++), entry.origin);
        continue;
      }
      check_spelling(table, list.open(kept), entry.origin);
      list.resize(kept);
      model_.warnings.push_back(
          {"entry-skipped", fmt::format("{}the kind \"{}\" is not supported yet, so this entry is skipped.",
                                        entry.origin.prefix(), kind)});
    }
  }

  void read(const Item& item, const slot::Dictionary& dictionary) {
    const auto wanted = fmt::format("tables that each start with [{}.NAME]", item.key.name);
    if (!item.node.is_table()) item.expected(wanted);
    for (const auto& [name, node] : *item.node.as_table()) {
      const Item entry{node, item.key, on_line_of(node, key_origin(item.origin, name.str()))};
      if (!node.is_table()) entry.expected(wanted);
      if (std::ranges::count(dictionary.reserved, name.str()) > 0) {
        throw InputError(entry.origin,
                         fmt::format("\"{}\" is built in and cannot be changed.\nChoose another name.", name.str()));
      }
      read_table(*node.as_table(), dictionary.open(std::string(name.str())), entry.origin);
    }
  }

  void read(const Item& item, slot::Parameters values) {
    if (!item.node.is_table()) item.expected("a table that starts with [parameters]");
    Quantities::Definitions definitions;
    for (const auto& [name, node] : *item.node.as_table()) {
      const Item entry{node, item.key, on_line_of(node, key_origin(item.origin, name.str()))};
      const auto bare = bare_number(node);
      if (!bare && !node.is_string()) entry.expected("a number or an expression");
      definitions[std::string(name.str())] = {bare ? fmt::format("{}", *bare) : node.as_string()->get(), entry.origin};
    }
    for (const auto& [name, text] : overrides_) definitions[name] = {text, {.key = "--set " + name}};
    *values = quantities_.define(std::move(definitions));
  }

  const Overrides& overrides_;
  Quantities quantities_;
  Model model_;
};

}  // namespace

Model parse_model(std::string_view text, const std::string& file, const Overrides& overrides) {
  Table document;
  try {
    document = ::toml::parse(text);
  } catch (const ::toml::parse_error& error) {
    throw syntax_error(error.description(), text, {file, static_cast<int>(error.source().begin.line)});
  }
  Model model = Reader(overrides).read_document(document, file);
  validate(model);
  return model;
}

Model read_model(const std::filesystem::path& path, const Overrides& overrides) {
  return parse_model(read_file(path), path.string(), overrides);
}

}  // namespace fieldfare::io::toml
