// A value in a model's file, and what can be wrong with the keys of a table.
#pragma once

#include "fieldfare/io/toml/document.hpp"
#include "fieldfare/model/key.hpp"

namespace fieldfare::io::toml {

using Node = ::toml::node;
using Array = ::toml::array;
using Table = ::toml::table;

/// A value in the file, with its place and the key that it is given for.
struct Item {
  const Node& node;
  const Key& key;
  Origin origin;

  /// A member of this list, or of this table under its name.
  [[nodiscard]] Item part(const Node& member) const { return {member, key, on_line_of(member, origin)}; }
  [[nodiscard]] Item part(const Node& member, std::string_view name) const {
    return {member, key, on_line_of(member, key_origin(origin, name))};
  }
  [[noreturn]] void expected(std::string_view wanted) const;
};

/// A word that is not among the known ones is either beyond this version or misspelt.
[[noreturn]] void refuse(std::string_view what, std::string_view word, Words known, Words unsupported,
                         const Origin& origin);

/// Every key of the table is declared for its kind, none that is required is missing, and none excludes another.
/// Returns the keys of that kind.
Keys check_keys(const Table& table, Keys declared, std::string_view kind, const Origin& origin);

/// Throws InputError if the name is one that belongs before the first heading.
void refuse_top_level_key(std::string_view name, const Origin& origin);

}  // namespace fieldfare::io::toml
