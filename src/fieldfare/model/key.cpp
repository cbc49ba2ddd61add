#include "fieldfare/model/key.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/decimal.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/model/declare.hpp"

namespace fieldfare {

bool Range::holds(double value) const {
  return std::isfinite(value) && (low_excluded ? value > low : value >= low) && value <= high;
}

std::string Range::describe() const {
  if (std::isinf(low)) return {};
  if (low == high) return decimal(low);
  if (std::isinf(high)) return std::format("{} {}", low_excluded ? "above" : "at least", decimal(low));
  if (low_excluded) return std::format("above {} and at most {}", decimal(low), decimal(high));
  return std::format("from {} to {}", decimal(low), decimal(high));
}

std::string Key::describe_range() const {
  if (!std::holds_alternative<slot::Angle>(slot) || std::isinf(range.low)) return range.describe();
  return Range{round_decimal(range.low * 180 / pi), round_decimal(range.high * 180 / pi), range.low_excluded}
             .describe() +
         " deg";
}

std::vector<double> Sweep::values() const {
  if (!to) return {from};
  std::vector<double> values(points, *to);
  for (int i = 0; i + 1 < points; ++i) {
    values[i] = spacing == Spacing::log ? from * std::pow(*to / from, i / (points - 1.0))
                                        : from + (*to - from) * i / (points - 1);
  }
  return values;
}

std::string_view Keys::kind() const {
  const auto key = std::ranges::find(keys, "kind", &Key::name);
  return key == keys.end() ? std::string_view{} : std::get<slot::Choice>(key->slot).word();
}

Keys Keys::of_kind(std::string_view word) && {
  std::erase_if(keys, [&](const Key& key) { return !key.kind.empty() && key.kind != word; });
  return std::move(*this);
}

std::string_view name_of(StudyKind kind) { return study_names[std::to_underlying(kind)]; }

std::string Studies::describe() const {
  Names names;
  for (std::size_t i = 0; i < std::size(study_names); ++i) {
    if (has(static_cast<StudyKind>(i))) names.push_back(study_names[i]);
  }
  return names.size() == std::size(study_names) ? "" : joined(names, ", ");
}

Keys applicable(Keys table, StudyKind study) {
  std::erase_if(table.keys, [&](const Key& key) { return !key.studies.has(study); });
  const std::string_view kind = table.kind();
  return std::move(table).of_kind(kind);
}

Origin key_origin(Origin table, std::string_view key) {
  table.key.append(table.key.empty() || key.empty() ? "" : ".").append(key);
  return table;
}

Origin entry_origin(Origin list, std::size_t index) {
  list.key += '[' + std::to_string(index + 1) + ']';
  return list;
}

}  // namespace fieldfare
