#include "plumbline/datasets/stills/oiio_module.h"

namespace plumbline {
namespace {

std::vector<std::string> ChannelNames(const OiioHeader& header) {
  std::vector<std::string> names;
  for (const OIIO::ImageSpec& part : header.parts) {
    // Later parts often call their channels R, G and B too.
    const std::string layer = names.empty() ? "" : std::string(part.get_string_attribute("name"));
    for (const std::string& name : part.channelnames) {
      const bool is_bare = !layer.empty() && name.find('.') == std::string::npos;
      names.push_back(is_bare ? OIIO::Strutil::fmt::format("{}.{}", layer, name) : name);
    }
  }
  return names;
}

std::shared_ptr<const OiioHeader> ExrHeader(std::span<const std::string> channel_names) {
  OIIO::ImageSpec spec(1, 1, static_cast<int>(channel_names.size()), OIIO::TypeFloat);
  spec.channelnames.assign(channel_names.begin(), channel_names.end());
  return std::make_shared<OiioHeader>(OiioHeader{"openexr", {spec}});
}

}  // namespace

const OiioCodec* PlumblineOiioCodec() {
  static constexpr OiioCodec kCodec{ReadWithOiio, EncodeWithOiio, ChannelNames, ExrHeader};
  return &kCodec;
}

}  // namespace plumbline
