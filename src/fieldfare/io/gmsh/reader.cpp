#include "fieldfare/io/gmsh/reader.hpp"

#include <format>
#include <map>

#include "fieldfare/io/files.hpp"
#include "fieldfare/io/gmsh/collector.hpp"

namespace fieldfare::io::gmsh {
namespace {

class MshReader {
 public:
  MshReader(std::string_view bytes, const std::string& file, const mesh::LengthUnit& unit)
      : in_(bytes, file), collector_(in_, file, unit) {}

  mesh::Mesh read() && {
    bool has_elements = false;
    for (std::string_view name; !(name = in_.begin_section()).empty();) {
      has_elements |= name == "Elements";
      if (read_section(name)) {
        in_.end_section();
      } else {
        in_.skip_section();
      }
    }
    if (!has_elements) in_.fail("the file ends without $Elements. It is cut off, or was saved before it was meshed.");
    return std::move(collector_).finish(version_ == 2);
  }

 private:
  using Groups = std::vector<mesh::Group*>;

  /// False for a section that we have no use for.
  bool read_section(std::string_view name) {
    if (name == "NOD" || name == "NOE") refuse_version("1");
    if (name == "MeshFormat") {
      read_format();
    } else if (name == "PhysicalNames") {
      read_names();
    } else if (version_ == 4 && (name == "Entities" || name == "PartitionedEntities")) {
      read_entities(name != "Entities");
    } else if (name == "Nodes" || name == "ParametricNodes" || name == "Elements") {
      if (version_ == 0) in_.fail_as_damaged("$MeshFormat must come first");
      if (version_ == 2) name == "Elements" ? read_element_list() : read_node_list(name != "Nodes");
      if (version_ == 4) name == "Elements" ? read_element_blocks() : read_node_blocks();
    } else {
      return false;
    }
    return true;
  }

  [[noreturn]] void refuse_version(std::string_view version) const {
    in_.fail(
        std::format("version {} of the MSH format is not supported. Save the mesh as 4.1 or 2.2: "
                    "gmsh FILE -save -format msh41 -o NEW.msh",
                    quoted_start(version)));
  }

  void read_format() {
    if (version_ != 0) in_.fail("a second mesh begins here. Merge the meshes in Gmsh, and save them as one.");
    const std::string_view version = in_.word();
    const int binary = in_.integer(), size_bytes = in_.integer();
    version_ = version == "4.1" ? 4 : version == "2" || version.starts_with("2.") ? 2 : 0;
    if (version_ == 0) refuse_version(version);
    if (binary == 0) return;
    if (size_bytes != 8 && (version_ == 2 || size_bytes != 4))
      in_.fail(std::format("numbers of {} bytes are not supported. Save the mesh as text.", size_bytes));
    in_.set_binary(version_ == 2 ? 4 : size_bytes);
    in_.begin_data();
    if (in_.integer() != 1) in_.fail("the file is damaged, or is from a big-endian machine. Save the mesh as text.");
  }

  void read_names() {
    for (Index left = in_.count(); left > 0; --left) {
      const int dimension = in_.integer(), tag = in_.integer();
      std::string_view name = in_.rest_of_line();
      if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
      collector_.group(dimension, tag).name = name;
    }
  }

  void skip_integers(Index count) {
    for (; count > 0; --count) in_.integer();
  }

  void skip_reals(int count) {
    for (; count > 0; --count) in_.real();
  }

  // Version 2 has a list of nodes and one of elements. An element is repeated for each group that it is in.

  void read_node_list(bool parametric) {
    const Index count = in_.count();
    in_.begin_data();
    collector_.expect_nodes(count);
    for (Index node = 0; node < count; ++node) {
      in_.record([&] {
        collector_.read_node_tag();
        collector_.read_position();
        if (!parametric) return;
        const int dimension = in_.integer();
        in_.integer();
        skip_reals(dimension % 3);
      });
    }
  }

  void read_element_list() {
    Index left = in_.count();
    in_.begin_data();
    while (left > 0) {
      if (in_.is_binary()) {
        const int dimension = collector_.set_type(in_.integer(), left).dimension;
        const Index run = in_.count(), tags = in_.count();
        if (run > left) in_.fail_as_damaged("there are more elements than $Elements announces");
        for (Index element = 0; element < run; ++element) read_listed_element(in_.tag(), dimension, tags);
        left -= run;
      } else {
        in_.record([&] {
          const Index number = in_.tag();
          const int dimension = collector_.set_type(in_.integer(), left--).dimension;
          read_listed_element(number, dimension, in_.count());
        });
      }
    }
    for (int dimension = 0; dimension < 4; ++dimension) {
      if (has_repeats_[dimension]) collector_.merge_repeats(dimension);
    }
  }

  void read_listed_element(Index number, int dimension, Index tags) {
    const int physical = tags > 0 ? in_.integer() : 0, entity = tags > 1 ? in_.integer() : 0;
    skip_integers(tags - 2);
    if (const Int3 owner{dimension, entity, physical}; owner != last_owner_) {
      last_owner_ = owner;
      last_group_ = physical == 0 ? nullptr : &collector_.group(dimension, physical);
      const Groups& first = groups_of_entity_.try_emplace({dimension, entity}, 1, last_group_).first->second;
      has_repeats_[dimension] |= first.front() != last_group_;
    }
    collector_.read_element(number, std::span(&last_group_, last_group_ == nullptr ? 0 : 1));
  }

  // Version 4 has a block of nodes and of elements for each entity, and the entities say which groups they are in.

  void read_entities(bool partitioned) {
    in_.begin_data();
    if (partitioned) {
      in_.tag();
      skip_integers(2 * in_.count());
    }
    const std::array counts{in_.count(), in_.count(), in_.count(), in_.count()};
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (Index entity = 0; entity < counts[dimension]; ++entity) read_entity(dimension, partitioned);
    }
  }

  void read_entity(int dimension, bool partitioned) {
    Groups& groups = groups_of_entity_[{dimension, in_.integer()}];
    groups.clear();
    // A border between partitions carries the tags of its parent, which are not those of groups of its own dimension.
    bool is_border = false;
    if (partitioned) {
      is_border = in_.integer() != dimension;
      in_.integer();
      skip_integers(in_.count());
    }
    skip_reals(dimension == 0 ? 3 : 6);
    for (Index left = in_.count(); left > 0; --left) {
      const int tag = in_.integer();
      if (is_border || tag == 0) continue;
      mesh::Group* group = &collector_.group(dimension, tag);
      if (!std::ranges::contains(groups, group)) groups.push_back(group);
    }
    if (dimension > 0) skip_integers(in_.count());
  }

  /// Calls `read_block(dimension, entity, kind, count, left)`, where `left` counts this block and all that follow.
  template <class ReadBlock>
  void read_blocks(const ReadBlock& read_block) {
    in_.begin_data();
    const Index blocks = in_.count(), total = in_.count();
    in_.tag();
    in_.tag();
    Index left = total;
    for (Index block = 0; block < blocks; ++block) {
      const int dimension = in_.integer(), entity = in_.integer(), kind = in_.integer();
      const Index count = in_.count();
      if (count > left) in_.fail_as_damaged(std::format("the blocks hold more than the {} entries announced", total));
      read_block(dimension, entity, kind, count, left);
      left -= count;
    }
    if (left > 0) in_.fail_as_damaged(std::format("the blocks hold fewer than the {} entries announced", total));
  }

  void read_node_blocks() {
    read_blocks([&](int dimension, int /*entity*/, int parametric, Index count, Index left) {
      collector_.expect_nodes(left);
      for (Index node = 0; node < count; ++node) collector_.read_node_tag();
      for (Index node = 0; node < count; ++node) {
        in_.record([&] {
          collector_.read_position();
          skip_reals(parametric == 0 ? 0 : dimension);
        });
      }
    });
  }

  void read_element_blocks() {
    read_blocks([&](int dimension, int entity, int code, Index count, Index left) {
      const ElementType& type = collector_.set_type(code, left);
      if (type.dimension != dimension)
        in_.fail_as_damaged(std::format("a block of dimension {} holds {}", dimension, type.plural));
      if (!groups_of_entity_.empty() && !groups_of_entity_.contains({dimension, entity}))
        in_.fail_as_damaged(std::format("entity {} of dimension {} is not in $Entities", entity, dimension));
      const auto found = groups_of_entity_.find({dimension, entity});
      const Groups groups = found == groups_of_entity_.end() ? Groups{} : found->second;
      for (Index element = 0; element < count; ++element)
        in_.record([&] { collector_.read_element(in_.tag(), groups); });
    });
  }

  Cursor in_;
  Collector collector_;
  int version_ = 0;
  std::map<std::pair<int, int>, Groups> groups_of_entity_;

  // Of version 2.
  Int3 last_owner_{-1};
  mesh::Group* last_group_ = nullptr;
  std::array<bool, 4> has_repeats_{};
};

}  // namespace

mesh::Mesh parse_mesh(std::string_view bytes, const std::string& file, const mesh::LengthUnit& unit) {
  if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; bytes.starts_with(byte_order_mark))
    bytes.remove_prefix(byte_order_mark.size());
  const std::string_view start = bytes.substr(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
  if (start.empty()) throw InputError({file}, "the file is empty. Save the mesh again.");
  if (start.starts_with("\x1F\x8B")) throw InputError({file}, "the file is compressed. Unpack it with gunzip.");
  if (!start.starts_with('$')) {
    throw InputError({file, 1},
                     std::format("this is no Gmsh mesh: it begins with {}, not $MeshFormat. Open it in Gmsh, "
                                 "mesh it if need be, and save it as .msh.",
                                 quoted_start(start.substr(0, start.find_first_of("\r\n")))));
  }
  return MshReader(bytes, file, unit).read();
}

mesh::Mesh read_mesh(const std::filesystem::path& path, const mesh::LengthUnit& unit) {
  return parse_mesh(read_file(path), path.string(), unit);
}

}  // namespace fieldfare::io::gmsh
