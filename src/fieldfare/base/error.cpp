#include "fieldfare/base/error.hpp"

namespace fieldfare {

std::string Origin::prefix() const {
  std::string text = file;
  if (line > 0) text += (file.empty() ? "line " : ":") + std::to_string(line);
  if (!text.empty()) text += ": ";
  return key.empty() ? text : text + key + ": ";
}

void fail_assertion(const char* condition, const char* file, int line) {
  throw std::logic_error(Origin{file, line}.prefix() + "expected " + condition +
                         ". This is a fault in fieldfare; please report it with the model.");
}

}  // namespace fieldfare
