// An XML file whose elements know their lines and evaluate their attributes.
#pragma once

#include <filesystem>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "fieldfare/base/types.hpp"
#include "fieldfare/io/expression.hpp"

namespace fieldfare::openems {

class Document;

/// Every fault is an InputError that names the line, the element and the attribute.
class Node {
 public:
  Node(Document& document, pugi::xml_node node) : document_(&document), node_(node) {}

  [[nodiscard]] std::string_view tag() const { return node_.name(); }
  [[nodiscard]] Origin origin(std::string_view attribute = {}) const;
  [[nodiscard]] io::Calculator& calculator() const;

  /// All of them, or those with one tag.
  [[nodiscard]] std::vector<Node> children(std::string_view tag = {}) const;
  [[nodiscard]] std::optional<Node> find(const char* tag) const;
  [[nodiscard]] Node child(const char* tag) const;

  [[nodiscard]] std::string_view own_text() const { return node_.text().get(); }
  /// Empty if absent.
  [[nodiscard]] std::string_view text(const char* attribute) const;
  /// Absent if the attribute is missing, empty or `nan`.
  [[nodiscard]] std::optional<double> find_number(const char* attribute) const;
  [[nodiscard]] double number(const char* attribute) const;
  [[nodiscard]] double number(const char* attribute, double fallback) const;
  [[nodiscard]] double positive(const char* attribute) const;
  [[nodiscard]] bool flag(const char* attribute, bool fallback) const;
  [[nodiscard]] int axis(const char* attribute) const;
  /// The expressions between the commas of an attribute.
  [[nodiscard]] std::vector<std::string_view> terms(const char* attribute) const;
  [[nodiscard]] std::vector<double> numbers(const char* attribute) const;
  [[nodiscard]] Vec3 triple(const char* attribute) const;
  /// The numbers between the commas of the element's own text.
  [[nodiscard]] std::vector<double> listed_numbers() const;
  /// From the attributes X, Y and Z.
  [[nodiscard]] Vec3 point() const;

  [[noreturn]] void fail(std::string_view attribute, const std::string& message) const;
  /// For a feature that we lack and that would change the answer.
  [[noreturn]] void refuse(std::string_view attribute, std::string_view feature, std::string_view remedy) const;

 private:
  [[nodiscard]] double evaluate(std::string_view term, std::string_view attribute) const;

  Document* document_;
  pugi::xml_node node_;
};

class Document {
 public:
  explicit Document(const std::filesystem::path& file);

  /// The parent of the file's root elements, of which there may be several.
  [[nodiscard]] Node top() { return {*this, xml_}; }

 private:
  friend class Node;

  [[nodiscard]] int line_at(std::ptrdiff_t offset) const;

  std::string file_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document xml_;
  io::Calculator calculator_;
};

}  // namespace fieldfare::openems
