#include "plumbline/datasets/stills/oiio_module.h"

namespace plumbline {

const OiioCodec* PlumblineOiioCodec() {
  static constexpr OiioCodec kCodec{ReadWithOiio, EncodeWithOiio};
  return &kCodec;
}

}  // namespace plumbline
