#pragma once

#include <string>

namespace fieldfare {

/// A library that is loaded when first needed, so that the program starts without it. It stays loaded.
class SharedLibrary {
 public:
  /// Throws if the library cannot be loaded.
  explicit SharedLibrary(std::string file);

  [[nodiscard]] void* symbol(const char* name) const;

 private:
  std::string file_;
  void* handle_;
};

}  // namespace fieldfare

#define FF_QUOTED(text) #text
/// The function of that name in the library, with the type that the library's header declares. The name may be a macro.
#define FF_FUNCTION(library, name) reinterpret_cast<decltype(&(name))>((library).symbol(FF_QUOTED(name)))
