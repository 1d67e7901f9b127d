#include "plumbline/datasets/module.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <fmt/core.h>

#include "plumbline/camera/error.h"

namespace plumbline {

void* FindInModule(const char* module_file, const char* entry, std::string_view needs_it) {
#ifdef _WIN32
  const HMODULE module = LoadLibraryA(module_file);
  void* const found =
      module != nullptr ? reinterpret_cast<void*>(GetProcAddress(module, entry)) : nullptr;
  const std::string cause = found == nullptr ? std::system_category().message(GetLastError()) : "";
#else
  void* const module = dlopen(module_file, RTLD_LAZY);
  void* const found = module != nullptr ? dlsym(module, entry) : nullptr;
  const char* const cause = dlerror();  // NOLINT(concurrency-mt-unsafe): it is per thread.
#endif
  if (found == nullptr) {
    throw Error(fmt::format("{} needs {} beside the program ({})", needs_it, module_file, cause));
  }
  return found;
}

}  // namespace plumbline
