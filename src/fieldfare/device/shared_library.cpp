#include "fieldfare/device/shared_library.hpp"

#include <dlfcn.h>

#include <format>
#include <stdexcept>

namespace fieldfare {

SharedLibrary::SharedLibrary(std::string file) : file_(std::move(file)), handle_(dlopen(file_.c_str(), RTLD_LAZY)) {
  if (handle_ == nullptr) {
    throw std::runtime_error(std::format("{}.\nInstall {}, or add its folder to LD_LIBRARY_PATH.", dlerror(), file_));
  }
}

void* SharedLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw std::runtime_error(std::format("{} has no {}. Install a newer one.", file_, name));
  return address;
}

}  // namespace fieldfare
