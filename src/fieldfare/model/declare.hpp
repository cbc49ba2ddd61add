// Helpers for declaring keys. Each *_keys file declares one part of the model with them, and checks that part.
#pragma once

#include "fieldfare/model/key.hpp"

namespace fieldfare {

inline constexpr Range positive{.low = 0, .low_excluded = true};
inline constexpr Range not_negative{.low = 0};
inline constexpr std::string_view axis_words[] = {"x", "y", "z"};
inline constexpr std::string_view study_names[] = {"s-parameters",   "transient", "resonances", "scattering",
                                                   "electrostatics", "heat",      "elasticity", "vibration"};

inline constexpr Studies with_waves{StudyKind::s_parameters, StudyKind::transient, StudyKind::resonances,
                                    StudyKind::scattering};
inline constexpr Studies electromagnetic{StudyKind::s_parameters, StudyKind::transient, StudyKind::resonances,
                                         StudyKind::scattering, StudyKind::electrostatics};
inline constexpr Studies without_waves{StudyKind::electrostatics, StudyKind::heat, StudyKind::elasticity,
                                       StudyKind::vibration};

Key required(Key key);
/// For a default that is not a value.
Key defaulting_to(std::string_view words, Key key);
Key one_of(std::string_view group, Key key);
Key written_if(bool written, Key key);
Key deriving(Key key, std::function<void()> derive);
/// The key is an error in a table of any other `kind`.
Key only_for(std::string_view kind, Key key);
/// The key, or an entry of that kind, is an error in any other study.
Key only_in(Studies studies, Key key);
slot::Entries only_in(Studies studies, slot::Entries entries);

/// `names` are in the order of the enumeration.
template <class Enum>
slot::Choice choice(Enum& value, Words names, Words unsupported = {}) {
  return {names, static_cast<std::size_t>(value), [&value](std::size_t index) { value = static_cast<Enum>(index); },
          unsupported};
}

Keys declare(Box& box);

template <class Part>
slot::Table table(Part& part, Keys (*keys)(Part&) = declare) {
  return {[&part, keys] { return keys(part); }};
}

template <class Part>
slot::Table table(std::optional<Part>& part, Keys (*keys)(Part&) = declare) {
  return {[&part, keys] { return keys(part ? *part : part.emplace()); }, part.has_value()};
}

/// New entries are named `stem` and their number, unless the stem is empty.
template <class Entry>
slot::Entries entries(std::string_view kind, std::vector<Entry>& all, Keys (*keys)(Entry&), std::string_view stem) {
  const auto append = [&all, keys, stem]([[maybe_unused]] std::size_t number) {
    Entry& entry = all.emplace_back();
    if constexpr (requires { entry.name; }) {
      if (!stem.empty()) entry.name = std::string(stem) + std::to_string(number);
    }
    return keys(entry);
  };
  return {kind, all.size(), [&all, keys](std::size_t index) { return keys(all[index]); }, append};
}

template <class Entry>
slot::List list(std::vector<Entry>& all, Keys (*keys)(Entry&), std::string_view stem = {}) {
  return {{entries({}, all, keys, stem)}};
}

}  // namespace fieldfare
