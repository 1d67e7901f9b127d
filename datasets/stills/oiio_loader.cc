#include "plumbline/datasets/module.h"
#include "plumbline/datasets/stills/oiio.h"

namespace plumbline {

const OiioCodec& Oiio() {
  static const OiioCodec* const codec = reinterpret_cast<decltype(&PlumblineOiioCodec)>(
      FindInModule(PLUMBLINE_OIIO_MODULE, "PlumblineOiioCodec", "this image format"))();
  return *codec;
}

}  // namespace plumbline
