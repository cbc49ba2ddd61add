// The vocabulary in which the model's keys are declared. A key is bound to the member that holds its value, so one
// declaration serves to read a model, check it, write it and document it. Its default is that member's initial value.
#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "fieldfare/base/units.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare {

using Names = std::vector<std::string_view>;
using Words = std::span<const std::string_view>;

/// Every number is also finite.
struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool low_excluded = false;

  [[nodiscard]] bool holds(double value) const;
  /// Such as "above 0" or "1 to 64"; empty if any number will do.
  [[nodiscard]] std::string describe() const;
};

/// The kinds of study in which a key, a word or a kind of entry has a meaning.
class Studies {
 public:
  constexpr Studies() = default;
  constexpr Studies(std::initializer_list<StudyKind> kinds) : bits_(0) {
    for (const StudyKind kind : kinds) bits_ |= 1U << std::to_underlying(kind);
  }

  [[nodiscard]] constexpr bool has(StudyKind kind) const { return (bits_ >> std::to_underlying(kind) & 1U) != 0; }
  /// Such as "heat, elasticity"; empty if it has all.
  [[nodiscard]] std::string describe() const;

 private:
  unsigned bits_ = ~0U;
};

/// As a model writes it.
std::string_view name_of(StudyKind kind);

struct Keys;

/// The kinds of value that need more than a member's type to describe them.
namespace slot {

/// One number for all three axes, or one for each.
struct PerAxis {
  Vec3* value;
};

struct OptionalPerAxis {
  std::optional<Vec3>* value;
};

/// An axis with a sign, or a vector of any length.
struct UnitVector {
  Vec3* value;
};

struct OptionalUnitVector {
  std::optional<Vec3>* value;
};

/// Numbers in rising order without repeats: one, a list, or a `Sweep`.
struct Series {
  std::vector<double>* values;
};

/// In radians. It must be written with its unit.
struct Angle {
  double* value;
};

/// The name of a port, or its number.
struct PortName {
  std::string* name;
};

/// One of a few words.
struct Choice {
  Words names;
  std::size_t index = 0;
  std::function<void(std::size_t)> choose;
  Words unsupported;             ///< Words that are right, but beyond this version.
  std::string* other = nullptr;  ///< If set, it takes any other word, whose index is the number of names.

  [[nodiscard]] std::string_view word() const { return index < names.size() ? names[index] : *other; }
};

struct Table {
  std::function<Keys()> open;  ///< Creates the value if it is not present.
  bool present = true;
};

/// The entries of a list that one vector holds.
struct Entries {
  std::string_view kind;  ///< Empty if that vector holds the whole list.
  std::size_t size = 0;
  std::function<Keys(std::size_t index)> open;
  std::function<Keys(std::size_t number)> append;  ///< Takes the entry's number in the whole list, from 1.
  Studies studies;
};

/// Tables in order. Below the top level, one table may stand for a list of one.
struct List {
  std::vector<Entries> kinds;
  Words unsupported_kinds;
};

/// Tables under names that the user chooses.
struct Dictionary {
  Names names;  ///< Without the reserved ones.
  std::function<Keys(const std::string&)> open;
  Words reserved;
};

using Parameters = std::map<std::string, double>*;
using Axes = std::array<bool, 3>*;  ///< Written as a list of their names.
using Outputs = std::vector<Output>*;
using Regions = std::vector<MeshRegion>*;

}  // namespace slot

using Slot =
    std::variant<bool*, int*, std::optional<int>*, std::optional<Index>*, double*, std::optional<double>*, std::string*,
                 std::vector<std::string>*, Vec3*, std::vector<Vec2>*, std::vector<Vec3>*, Direction*, slot::PerAxis,
                 slot::UnitVector, slot::OptionalUnitVector, slot::Series, slot::Angle, slot::PortName, slot::Choice,
                 slot::Table, slot::List, slot::Dictionary, slot::Parameters, slot::Axes, slot::Outputs,
                 slot::OptionalPerAxis, slot::Regions, Selection*>;

struct Key {
  std::string_view name;
  Slot slot;
  std::string_view help;
  Dimension dimension = Dimension::none;
  Range range;
  bool required = false;         ///< In a group: one of the group is required.
  std::string_view group;        ///< Keys of one group exclude each other.
  std::string_view otherwise;    ///< The default in words, where it is not a value.
  bool written = true;           ///< False where other keys say the same, or the key has no effect.
  std::function<void()> derive;  ///< Sets the members that follow from this key, once it has been read.
  std::string_view kind;         ///< If not empty, the key applies only where the table's `kind` is this word.
  Studies studies;

  /// With its unit if it is one of angles.
  [[nodiscard]] std::string describe_range() const;
};

/// The keys of one table, in the order in which they are read.
struct Keys {
  std::string_view title;  ///< Tables of one title share their keys, and a section of the reference.
  std::vector<Key> keys;
  Origin* origin = nullptr;
  Words unsupported;             ///< Keys that are right, but beyond this version.
  std::string_view bare_key;     ///< A value in place of the table belongs to this key.
  std::function<void()> finish;  ///< Sets the members that follow from the whole table, once it has been read.

  /// The word that the key `kind` held when the keys were declared; empty if there is no such key.
  [[nodiscard]] std::string_view kind() const;
  /// The same table with only the keys that apply to a kind.
  [[nodiscard]] Keys of_kind(std::string_view word) &&;
};

/// Evenly spaced numbers.
struct Sweep {
  enum class Spacing { linear, log };

  double from = 0;
  std::optional<double> to;
  int points = 201;
  Spacing spacing = Spacing::linear;

  /// Starts and ends on `from` and `to` exactly. Without `to`, it is `from` alone.
  [[nodiscard]] std::vector<double> values() const;
};

/// Without the keys that belong to other studies, or to other kinds than the table's own.
Keys applicable(Keys table, StudyKind study);

/// These stay bound to their argument.
Keys keys_of(Model& model);
Keys keys_of(Sweep& sweep, const Key& series);

/// The origin of a key in a table, and of a list's entry. Entries are numbered from 1.
Origin key_origin(Origin table, std::string_view key);
Origin entry_origin(Origin list, std::size_t index);

}  // namespace fieldfare
