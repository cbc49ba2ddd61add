#include "fieldfare/io/toml/document.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <vector>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/toml/syntax_error.hpp"

namespace fieldfare::io::toml {
namespace {

namespace fs = std::filesystem;
using Node = ::toml::node;
using Table = ::toml::table;

constexpr std::size_t deepest_inclusion = 100;

/// Tables under headings merge key by key, and entries of top-level lists follow one another. Any other later value
/// replaces the earlier. Nodes are moved, since a copy forgets where it was written.
void merge(Table& earlier, Table&& later, bool top_level) {
  for (auto&& [key, node] : later) {
    Node* const old = earlier.get(key.str());
    if (old && old->is_table() && node.is_table() && !node.as_table()->is_inline()) {
      merge(*old->as_table(), std::move(*node.as_table()), false);
    } else if (old && top_level && old->is_array() && node.is_array()) {
      for (Node& entry : *node.as_array())
        entry.visit([&](auto& value) { old->as_array()->push_back(std::move(value)); });
    } else {
      const std::string_view name = key.str();
      node.visit([&](auto& value) { earlier.insert_or_assign(name, std::move(value)); });
    }
  }
}

class Includer {
 public:
  Document merged(std::string_view text, const std::string& file) && {
    add(text, file);
    return {std::move(whole_), std::move(merged_files_)};
  }

 private:
  void add(std::string_view text, const std::string& file) {
    Table own;
    try {
      own = ::toml::parse(text, file);
    } catch (const ::toml::parse_error& error) {
      throw syntax_error(error.description(), text, {file, static_cast<int>(error.source().begin.line)});
    }
    open_files_.push_back(file);
    if (const auto* list = own["include"].as_array()) {
      for (const Node& name : *list) include(name);
    } else if (const Node* name = own.get("include")) {
      include(*name);
    }
    open_files_.pop_back();
    own.erase("include");
    check_same_unit(own);
    merge(whole_, std::move(own), true);
    merged_files_.push_back(file);
  }

  /// A file that was merged already is not merged again.
  void include(const Node& name) {
    const Origin origin = on_line_of(name, {.key = "include"});
    if (!name.is_string()) throw InputError(origin, R"(expected the names of files, as ["geometry.toml"].)");
    const fs::path path = fs::path(open_files_.back()).parent_path() / name.as_string()->get();
    std::error_code missing;
    if (!is_regular_file(path, missing)) {
      throw InputError(
          origin, std::format("there is no file {}.\nA path is relative to the file that holds it.", path.string()));
    }
    const auto loop =
        std::ranges::find_if(open_files_, [&](const fs::path& open) { return equivalent(open, path, missing); });
    if (loop != open_files_.end()) {
      throw InputError(origin, std::format("a file includes itself: {} -> {}.\nRemove one of these inclusions.",
                                           joined(std::ranges::subrange(loop, open_files_.end()), " -> "), *loop));
    }
    if (open_files_.size() == deepest_inclusion) {
      throw InputError(origin, std::format("files include one another more than {} deep.", deepest_inclusion));
    }
    if (included_.insert(canonical(path)).second) add(read_file(path), path.string());
  }

  /// Otherwise the later unit would scale the earlier file's lengths.
  void check_same_unit(const Table& own) const {
    const auto *earlier = whole_["length_unit"].as_string(), *later = own["length_unit"].as_string();
    if (!earlier || !later || earlier->get() == later->get()) return;
    throw InputError(
        on_line_of(*later, {.key = "length_unit"}),
        std::format("the unit is \"{}\" here, but \"{}\" in {}.\nFiles that make one model share one unit. A "
                    "single length may carry its own, as \"35 um\".",
                    later->get(), earlier->get(), on_line_of(*earlier, {}).file));
  }

  Table whole_;
  std::vector<std::string> open_files_;
  std::vector<std::string> merged_files_;
  std::set<fs::path> included_;
};

}  // namespace

Document parse_document(std::string_view text, const std::string& file) { return Includer().merged(text, file); }

Origin on_line_of(const Node& node, Origin origin) {
  if (node.source().path) origin.file = *node.source().path;
  origin.line = static_cast<int>(node.source().begin.line);
  return origin;
}

}  // namespace fieldfare::io::toml
