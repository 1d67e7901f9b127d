#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <fmt/core.h>

#include "plumbline/camera/error.h"
#include "plumbline/datasets/stills/oiio.h"

namespace plumbline {
namespace {

const OiioCodec* LoadOiio() {
#ifdef _WIN32
  const HMODULE module = LoadLibraryA(PLUMBLINE_OIIO_MODULE);
  const auto entry = module != nullptr ? GetProcAddress(module, "PlumblineOiioCodec") : nullptr;
  const std::string cause = entry == nullptr ? std::system_category().message(GetLastError()) : "";
#else
  void* const module = dlopen(PLUMBLINE_OIIO_MODULE, RTLD_LAZY);
  void* const entry = module != nullptr ? dlsym(module, "PlumblineOiioCodec") : nullptr;
  const char* const cause = dlerror();  // NOLINT(concurrency-mt-unsafe): it is per thread.
#endif
  if (entry == nullptr) {
    throw Error(fmt::format("this image format needs {} beside the program ({})",
                            PLUMBLINE_OIIO_MODULE, cause));
  }
  return reinterpret_cast<decltype(&PlumblineOiioCodec)>(entry)();
}

}  // namespace

const OiioCodec& Oiio() {
  static const OiioCodec* const codec = LoadOiio();
  return *codec;
}

}  // namespace plumbline
