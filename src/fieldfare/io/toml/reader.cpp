#include "fieldfare/io/toml/reader.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <tuple>

#include "fieldfare/base/decimal.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/outputs/outputs.hpp"
#include "fieldfare/io/surface/imports.hpp"
#include "fieldfare/io/toml/item.hpp"
#include "fieldfare/io/toml/quantities.hpp"
#include "fieldfare/io/toml/selection.hpp"
#include "fieldfare/model/declare.hpp"
#include "fieldfare/model/port_keys.hpp"
#include "fieldfare/model/validate.hpp"

namespace fieldfare::io::toml {
namespace {

/// The members of a list, or the one value that stands for it.
std::vector<Item> members(const Item& item) {
  if (!item.node.is_array()) return {item};
  std::vector<Item> parts;
  for (const Node& node : *item.node.as_array()) parts.push_back(item.part(node));
  return parts;
}

class Reader {
 public:
  Reader(const Document& document, const Overrides& overrides) : document_(document), overrides_(overrides) {}

  Model read_document() && {
    const std::string& file = document_.files.back();
    check_overrides(document_.table, file);
    read_table(document_.table, keys_of(model_), {file});
    return std::move(model_);
  }

 private:
  void check_overrides(const Table& document, const std::string& file) const {
    Names known;
    if (const auto* parameters = document["parameters"].as_table()) {
      for (const auto& [name, node] : *parameters) known.push_back(name.str());
    }
    for (const auto& [name, text] : overrides_) {
      if (std::ranges::contains(known, name)) continue;
      throw InputError({.key = "--set " + name},
                       std::format("{} has no parameter \"{}\". {}", file, name,
                                   known.empty() ? "Define it under [parameters] first." : suggestion(name, known)));
    }
  }

  void read_table(const Table& table, Keys declared, const Origin& origin) {
    if (declared.origin) *declared.origin = origin;
    // The kind decides which other keys there are.
    const auto kind = std::ranges::find(declared.keys, "kind", &Key::name);
    std::string_view word = declared.kind();
    if (kind != declared.keys.end() && table.contains("kind")) {
      read_key(*table.get("kind"), *kind, origin);
      word = table["kind"].value_or(word);
    }
    const Keys keys = check_keys(table, std::move(declared), word, origin);
    for (const Key& key : keys.keys) {
      const Node* node = table.get(key.name);
      if (node != nullptr) read_member({*node, key, on_line_of(*node, key_origin(origin, key.name))}, keys);
    }
    if (keys.finish) keys.finish();
  }

  /// The study is read before any key that depends on it.
  void check_study(Studies studies, std::string_view word, const Origin& origin) const {
    const StudyKind kind = model_.study.kind;
    if (studies.has(kind)) return;
    if (has_waves(kind) && (word == "mesh" || word == "regions" || word == "boundaries" || word == "order")) {
      throw InputError(origin,
                       std::format("finite elements are not supported yet for the study \"{}\", so neither is \"{}\".\n"
                                   "Remove it, and draw the model with [[shapes]].",
                                   name_of(kind), word));
    }
    throw InputError(
        origin, std::format("\"{}\" does not apply to the study \"{}\", only to: {}.\nRemove it, or change study.kind.",
                            word, name_of(kind), studies.describe()));
  }

  void read_member(const Item& item, const Keys& table) {
    check_study(item.key.studies, item.key.name, item.origin);
    if (item.key.name == "parts" && members(item).empty()) item.expected("one part or more");
    item.key.name == "on" && item.key.group == "place" ? read_selection(item, table) : read_item(item);
  }

  /// On a grid, `on` is another way to give the table's box, or its parts.
  void read_selection(const Item& item, const Keys& table) {
    std::vector<Box> boxes;
    for (const Item& member : members(item)) boxes.push_back(read_face(member));
    if (boxes.empty()) item.expected("one face or more");
    if (const std::optional<Box> whole = filled_box(boxes)) return set_box(table, *whole);
    const auto parts = std::ranges::find(table.keys, "parts", &Key::name);
    if (parts == table.keys.end())
      throw InputError(item.origin, "these faces do not fill one rectangle.\nGive `box` instead.");
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const Keys part = std::get<slot::List>(parts->slot).kinds.front().append(i + 1);
      *part.origin = entry_origin(item.origin, i);
      set_box(part, boxes[i]);
    }
  }

  Box read_face(const Item& item) {
    if (const auto name = item.node.value_exact<std::string_view>()) return selected_box(model_, *name, item.origin);
    if (!item.node.is_table()) item.expected(R"(a face, as "guide.zmin" or { box = ... })");
    Box box;
    read_table(*item.node.as_table(), {.keys = {required({"box", table(box)})}}, item.origin);
    return box;
  }

  static void set_box(const Keys& table, const Box& box) {
    const Keys corners = std::get<slot::Table>(std::ranges::find(table.keys, "box", &Key::name)->slot).open();
    *std::get<Vec3*>(corners.keys[0].slot) = box.from;
    *std::get<Vec3*>(corners.keys[1].slot) = box.to;
  }

  void read_key(const Node& node, const Key& key, const Origin& table) {
    read_item({node, key, on_line_of(node, key_origin(table, key.name))});
  }

  void read_item(const Item& item) {
    std::visit([&](const auto& slot) { read(item, slot); }, item.key.slot);
    validate_range(model_, item.key, item.origin);
    if (item.key.derive) item.key.derive();
    if (item.key.name == "length_unit") quantities_.set_length_unit(*find_unit(model_.length_unit));
    if (item.origin.key == "mesh.file") model_.mesh.file = find_input(model_.mesh.file, item.origin, model_.warnings);
  }

  static std::optional<double> bare_number(const Node& node) {
    if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
    return node.value_exact<double>();
  }

  /// A number or an expression, not yet evaluated.
  static std::string text_of(const Item& item, std::string_view wanted) {
    if (const auto bare = bare_number(item.node)) return decimal(*bare);
    if (!item.node.is_string()) item.expected(wanted);
    return item.node.as_string()->get();
  }

  double number(const Item& item, const Node& node) {
    const Item part = item.part(node);
    if (item.key.dimension == Dimension::temperature)
      return quantities_.to_kelvin(text_of(part, R"(a temperature, as "25 degC")"), part.origin);
    if (const auto bare = bare_number(node)) return quantities_.to_si(*bare, item.key.dimension);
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
      throw InputError(item.origin, std::format("the value is {}, but it must be a whole number up to {}.",
                                                decimal(given), decimal(std::min(most, item.key.range.high))));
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

  void read(const Item& item, const slot::OptionalPerAxis& slot) {
    *slot.value = Vec3{};
    read(item, slot::PerAxis{&**slot.value});
  }

  void read(const Item& item, Selection* selection) {
    for (const Item& member : members(item)) {
      Place& place = selection->emplace_back(Place{.origin = member.origin});
      if (const Table* inner = member.node.as_table()) {
        read_table(*inner, {.keys = {required({"box", table(place.box)})}}, member.origin);
      } else if (member.node.is_string() || member.node.is_integer()) {
        read(member, slot::PortName{&place.name});
      } else {
        member.expected(R"(a name in quotes, the number of a group, or { box = ... })");
      }
    }
    if (selection->empty()) item.expected("one place or more");
  }

  static void read(const Item& item, slot::Regions regions) {
    if (!item.node.is_table()) item.expected("a table that starts with [regions]");
    for (const auto& [group, node] : *item.node.as_table()) {
      const Item entry = item.part(node, group.str());
      refuse_top_level_key(group.str(), entry.origin);
      read(entry, &regions->emplace_back(std::string(group.str()), "", entry.origin).material);
    }
  }

  template <std::size_t count>
  void read(const Item& item, std::vector<std::array<double, count>>* points) {
    const std::string_view example = count == 2 ? "[1, 0]" : "[1, 0, 0]";
    if (!item.node.is_array()) item.expected(std::format("a list of points, as [{}, ...]", example));
    const std::string wanted = std::format("a point of {} numbers, as {}", count == 2 ? "two" : "three", example);
    for (const Item& point : members(item)) points->push_back(numbers<count>(point, wanted));
  }

  static void read(const Item& item, std::vector<std::string>* names) {
    for (const Item& name : members(item)) read(name, &names->emplace_back());
  }

  static void read(const Item& item, const slot::PortName& slot) {
    if (!item.node.is_integer()) return read(item, slot.name);
    *slot.name = std::to_string(item.node.as_integer()->get());
  }

  void read(const Item& item, const slot::Angle& slot) {
    *slot.value = quantities_.to_radians(text_of(item, R"(an angle, as "90 deg")"), item.origin);
  }

  void read(const Item& item, const slot::OptionalUnitVector& slot) {
    *slot.value = Vec3{};
    read(item, slot::UnitVector{&**slot.value});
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
    if (item.key.kind == "lumped" && item.node.value_exact<std::string_view>() == "radial") {
      *direction = radial;
      return;
    }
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
    if (!word) item.expected(std::format("one of \"{}\"", joined(choice.names, "\", \"")));
    const auto found = std::ranges::find(choice.names, *word);
    if (found == choice.names.end()) {
      if (!choice.other) refuse("value", *word, choice.names, choice.unsupported, item.origin);
      *choice.other = *word;
    }
    choice.choose(found - choice.names.begin());
  }

  static void read(const Item& item, slot::Axes axes) {
    *axes = {};
    for (const Item& name : members(item)) {
      int axis = 0;
      read(name, choice(axis, axis_words));
      (*axes)[axis] = true;
    }
  }

  void read(const Item& item, const slot::Table& slot) { read_table_or_value(item, slot.open()); }

  void read_table_or_value(const Item& item, Keys keys) {
    if (const Table* table = item.node.as_table()) return read_table(*table, std::move(keys), item.origin);
    if (keys.bare_key.empty()) item.expected(std::format("a table, as {{ {} = ... }}", keys.keys.front().name));
    if (keys.origin) *keys.origin = item.origin;
    read_member({item.node, *std::ranges::find(keys.keys, keys.bare_key, &Key::name), item.origin}, keys);
    if (keys.finish) keys.finish();
  }

  /// An entry goes to the vector that its `kind` names.
  void read_kinded(const Item& entry, const slot::List& list, std::size_t number) {
    const Table& table = *entry.node.as_table();
    Names kinds;
    for (const slot::Entries& entries : list.kinds) kinds.push_back(entries.kind);
    if (!table.contains("kind")) {
      throw InputError(entry.origin, std::format("the key \"kind\" is missing. Choose from {}.", joined(kinds, ", ")));
    }
    std::size_t chosen = 0;
    const Key kind{"kind", choice(chosen, kinds, list.unsupported_kinds)};
    read_key(*table.get("kind"), kind, entry.origin);
    check_study(list.kinds[chosen].studies, kinds[chosen], entry.origin);
    Keys keys = list.kinds[chosen].append(number);
    keys.keys.push_back(kind);
    read_table(table, std::move(keys), entry.origin);
  }

  void read(const Item& item, const slot::List& list) {
    const bool top_level = item.origin.key == item.key.name;
    const auto wanted = std::format("entries that each start with [[{}]], in double brackets", item.key.name);
    if (top_level && !item.node.is_array()) item.expected(wanted);
    std::size_t number = 0;
    std::map<std::string, std::size_t> seen_in_file;
    for (Item& entry : members(item)) {
      if (item.node.is_array()) entry.origin = entry_origin(entry.origin, seen_in_file[entry.origin.file]++);
      if (top_level && !entry.node.is_table()) entry.expected(wanted);
      if (list.kinds.size() > 1) {
        read_kinded(entry, list, ++number);
      } else {
        read_table_or_value(entry, list.kinds.front().append(++number));
      }
    }
  }

  void read(const Item& item, const slot::Dictionary& dictionary) {
    const auto wanted = std::format("tables that each start with [{}.NAME]", item.key.name);
    if (!item.node.is_table()) item.expected(wanted);
    for (const auto& [name, node] : *item.node.as_table()) {
      const Item entry = item.part(node, name.str());
      if (!node.is_table()) entry.expected(wanted);
      if (std::ranges::contains(dictionary.reserved, name.str())) {
        throw InputError(entry.origin,
                         std::format("\"{}\" is built in and cannot be changed.\nChoose another name.", name.str()));
      }
      read_table(*node.as_table(), dictionary.open(std::string(name.str())), entry.origin);
    }
  }

  void read(const Item& item, slot::Parameters values) {
    if (!item.node.is_table()) item.expected("a table that starts with [parameters]");
    Quantities::Definitions definitions;
    for (const auto& [name, node] : *item.node.as_table()) {
      const Item entry = item.part(node, name.str());
      refuse_top_level_key(name.str(), entry.origin);
      definitions[std::string(name.str())] = {text_of(entry, "a number or an expression"), entry.origin};
    }
    for (const auto& [name, text] : overrides_) definitions[name] = {text, {.key = "--set " + name}};
    *values = quantities_.define(std::move(definitions));
  }

  void read(const Item& item, slot::Outputs outputs) {
    if (!item.node.is_table()) item.expected("a table that starts with [outputs]");
    std::map<std::pair<std::ptrdiff_t, ::toml::source_position>, std::string>
        in_order;  // A table goes by the alphabet.
    for (const auto& [name, node] : *item.node.as_table()) {
      const auto file = std::ranges::find(document_.files, on_line_of(node, {}).file);
      in_order[{file - document_.files.begin(), node.source().begin}] = name.str();
    }
    Names earlier;
    for (const std::string& name : std::views::values(in_order)) {
      const Item entry = item.part(*item.node.as_table()->get(name), name);
      const std::string text = text_of(entry, R"x(an expression in quotes, as "db(s(1, 1, 2.45 GHz))")x");
      outputs->push_back({name, quantities_.substitute(text, earlier, entry.origin), entry.origin});
      if (text != name) earlier.push_back(name);
    }
  }

  const Document& document_;
  const Overrides& overrides_;
  Quantities quantities_;
  Model model_;
};

}  // namespace

Model parse_model(std::string_view text, const std::string& file, const Overrides& overrides,
                  std::set<std::filesystem::path>* inputs) {
  const Document document = parse_document(text, file);
  Model model = Reader(document, overrides).read_document();
  load_imports(model);
  validate(model);
  outputs::check(model);
  if (!inputs) return model;
  inputs->insert(document.files.begin(), document.files.end() - 1);
  if (!model.mesh.file.empty()) inputs->insert(model.mesh.file);
  for (const Shape& shape : model.shapes) {
    if (const auto* body = std::get_if<Polyhedron>(&shape.geometry)) inputs->insert(body->file);
  }
  return model;
}

Model read_model(const std::filesystem::path& path, const Overrides& overrides,
                 std::set<std::filesystem::path>* inputs) {
  return parse_model(read_file(path), path.string(), overrides, inputs);
}

}  // namespace fieldfare::io::toml
