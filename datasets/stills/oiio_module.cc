#include <algorithm>
#include <array>
#include <span>

#include <OpenImageIO/imageio.h>

#include "plumbline/camera/error.h"
#include "plumbline/datasets/stills/oiio.h"

namespace plumbline {

struct OiioHeader {
  std::string format;
  std::vector<OIIO::ImageSpec> parts;
};

namespace {

using OIIO::ImageSpec;
using OIIO::TypeDesc;

constexpr const char* kStraightAlpha = "oiio:UnassociatedAlpha";
constexpr const char* kBits = "oiio:BitsPerSample";
constexpr int64_t kMaxSamples = 4 * kMaxImagePixels;

TypeDesc OiioType(SampleType type) {
  return std::array{OIIO::TypeUInt8, OIIO::TypeUInt16, OIIO::TypeFloat}.at(static_cast<int>(type));
}

SampleType TypeThatHolds(TypeDesc type) {
  if (type == OIIO::TypeUInt8) return SampleType::kUint8;
  return type == OIIO::TypeUInt16 ? SampleType::kUint16 : SampleType::kFloat;
}

std::string FirstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

// Only an EXR has windows; a TIFF's or a DPX's position is that on a page or a scanner.
void CheckAndPlace(ImageSpec& spec, bool has_windows, const std::filesystem::path& file) {
  if (spec.deep || spec.depth > 1 || spec.nchannels < 1) {
    throw Error(file, "is a deep or volume image; flatten it first");
  }
  if (!has_windows) {
    spec.x = spec.y = 0;
    spec.set_roi_full(spec.roi());
  }
  CheckImageSize({spec.width, spec.height}, file);
  CheckImageSize({spec.full_width, spec.full_height}, file);
  const auto span = [](int64_t offset, int side, int full_side) {
    return static_cast<int>(
        std::min<int64_t>(std::abs(offset) + std::max(side, full_side), INT_MAX));
  };
  CheckImageSize({span(int64_t{spec.x} - spec.full_x, spec.width, spec.full_width),
                  span(int64_t{spec.y} - spec.full_y, spec.height, spec.full_height)},
                 file);
  if (static_cast<int64_t>(spec.image_pixels()) * spec.nchannels > kMaxSamples) {
    throw Error(file, "has over 2,000 million samples; split it by layer");
  }
}

// Grey or RGB with its alpha makes one plane, and the other channels go four to a plane.
bool ReadPart(OIIO::ImageInput& input, int part, const ImageSpec& spec, Picture& picture) {
  const SampleType type = TypeThatHolds(spec.format);
  const int colours = spec.nchannels >= 3 && spec.alpha_channel != 1 ? 3 : 1;
  const bool has_alpha = spec.alpha_channel == colours;
  const std::string_view format_name = input.format_name();
  PlaneFormat format{.grid = {.origin_x_px = static_cast<double>(spec.x - spec.full_x),
                              .origin_y_px = static_cast<double>(spec.y - spec.full_y)},
                     .straight_alpha = has_alpha && (spec.get_int_attribute(kStraightAlpha) != 0 ||
                                                     format_name == "bmp")};
  const ImageSize size{spec.width, spec.height};
  const Image all = AllocateImage(size, spec.nchannels, type);
  if (!input.read_image(part, 0, 0, spec.nchannels, OiioType(type), all.data)) return false;
  int count = colours + (has_alpha ? 1 : 0);
  if (count == spec.nchannels) {
    picture.planes.push_back({all, format});
    picture.owners.push_back(all.owner);
    return true;
  }
  for (int first = 0; first < spec.nchannels;
       first += count, count = std::min(4, spec.nchannels - first)) {
    const ImageView plane = picture.AddPlane(size, count, type, format);
    OIIO::copy_image(count, size.width, size.height, 1,
                     all.data + std::ptrdiff_t{first} * BytesPerSample(type), plane.pixel_bytes(),
                     all.pixel_bytes(), all.row_bytes, OIIO::AutoStride, plane.data,
                     plane.pixel_bytes(), plane.row_bytes, OIIO::AutoStride);
    format.straight_alpha = false;
  }
  return true;
}

void ReadAttributes(const ImageSpec& spec, Still& still) {
  still.picture.size = {spec.full_width, spec.full_height};

  still.orientation = std::clamp(spec.get_int_attribute("Orientation", 1), 1, 8);
  if (const float aspect = spec.get_float_attribute("PixelAspectRatio", 1); aspect > 0) {
    still.pixel_aspect = aspect;
  }
  if (const OIIO::ParamValue* profile = spec.find_attribute("ICCProfile")) {
    still.icc_profile.assign(static_cast<const char*>(profile->data()), profile->datasize());
  }
}

// For a still that was not read from this format.
ImageSpec NewSpec(const Still& still, std::string_view format) {
  const Plane& plane = still.picture.planes.front();
  ImageSpec spec(1, 1, plane.pixels.channels, OiioType(plane.pixels.type));
  if (spec.nchannels == 2) {
    spec.channelnames = {"Y", "A"};
    spec.alpha_channel = 1;
  }
  if (format == "openexr" && plane.pixels.type == SampleType::kUint16)
    spec.set_format(OIIO::TypeFloat);
  if (still.pixel_aspect != 1)
    spec.attribute("PixelAspectRatio", static_cast<float>(still.pixel_aspect));
  if (format == "dpx" || format == "tiff") spec.attribute("Orientation", still.orientation);
  if (!still.icc_profile.empty() && format != "openexr") {
    spec.attribute("ICCProfile",
                   TypeDesc(TypeDesc::UINT8, static_cast<int>(still.icc_profile.size())),
                   still.icc_profile.data());
  }
  for (const char* name : {"smpte:TimeCode", "smpte:KeyCode", "FramesPerSecond"}) {
    const auto* value = still.header ? still.header->parts.front().find_attribute(name) : nullptr;
    if (value != nullptr) spec.extra_attribs.push_back(*value);
  }
  return spec;
}

void FitSpec(ImageSpec& spec, const Plane& plane, ImageSize frame, std::string_view format) {
  spec.full_width = frame.width;
  spec.full_height = frame.height;
  spec.x = spec.full_x + static_cast<int>(plane.format.grid.origin_x_px);
  spec.y = spec.full_y + static_cast<int>(plane.format.grid.origin_y_px);
  spec.width = plane.pixels.size.width;
  spec.height = plane.pixels.size.height;
  // These describe the old pixels.
  spec.erase_attribute(
      "thumbnail_.*|textureformat|openexr:(levelmode|chunkCount)|oiio:(SHA-1|.*eColor|"
      "ConstantColor)");
  // Palettes and one-bit pixels cannot hold the shades that resampling makes.
  if (spec.get_int_attribute(kBits, 8) < 8) spec.erase_attribute("oiio:BitsPerSample|compression");
  if (format != "openexr") spec.attribute(kStraightAlpha, plane.format.straight_alpha ? 1 : 0);
}

bool WritePart(OIIO::ImageOutput& output, std::span<const Plane> planes, int channels) {
  ImageView all = planes.front().pixels;
  Image interleaved;
  if (planes.size() > 1) {
    all = interleaved = AllocateImage(all.size, channels, all.type);
    std::byte* to = all.data;
    for (const auto& [from, format] : planes) {
      OIIO::copy_image(from.channels, all.size.width, all.size.height, 1, from.data,
                       from.pixel_bytes(), from.pixel_bytes(), from.row_bytes, OIIO::AutoStride, to,
                       all.pixel_bytes(), all.row_bytes, OIIO::AutoStride);
      to += from.pixel_bytes();
    }
  }
  return output.write_image(OiioType(all.type), all.data, all.pixel_bytes(), all.row_bytes);
}

class Codec : public OiioCodec {
 public:
  Still Read(const std::filesystem::path& file, const std::string& format) const override {
    ImageSpec hints;
    hints.attribute(kStraightAlpha, 1);
    hints.attribute("raw:user_flip", 0);
    const auto input = OIIO::ImageInput::create(format);
    const auto unreadable = [&] {
      const std::string cause = FirstLine(input ? input->geterror() : OIIO::geterror());
      return Error(file, "not a readable image" + (cause.empty() ? "" : " (" + cause + ")") +
                             "; check that it is complete");
    };
    ImageSpec spec;
    if (!input || !input->open(file.string(), spec, hints)) throw unreadable();
    const auto header = std::make_shared<OiioHeader>(OiioHeader{input->format_name()});
    Still still{.header = header};
    const bool has_parts = header->format == "openexr" || header->format == "tiff";
    for (int part = 0; part == 0 || (has_parts && input->seek_subimage(part, 0)); ++part) {
      spec = input->spec();
      CheckAndPlace(spec, header->format == "openexr", file);
      if (part == 0) ReadAttributes(spec, still);
      if (ImageSize{spec.full_width, spec.full_height} != still.picture.size) {
        still.unread.emplace_back("previews and other pages of another size are left out");
        continue;
      }
      if (!ReadPart(*input, part, spec, still.picture)) throw unreadable();
      header->parts.push_back(spec);
    }
    return still;
  }

  int Write(const Still& still, std::string_view format, const std::filesystem::path& file,
            const std::filesystem::path& shown_name) const override {
    const bool same_format = still.header && still.header->format == format;
    std::vector<ImageSpec> specs =
        same_format ? still.header->parts : std::vector{NewSpec(still, format)};
    std::vector<std::span<const Plane>> parts;
    auto next = still.picture.planes.begin();
    for (ImageSpec& spec : specs) {
      const auto first = next;
      for (int channels = 0; channels < spec.nchannels; ++next) channels += next->pixels.channels;
      parts.emplace_back(first, next);
      FitSpec(spec, *first, still.picture.size, format);
    }
    const auto count = static_cast<int>(specs.size());
    const auto output = OIIO::ImageOutput::create(file.string());
    bool ok = output && (count == 1 ? output->open(file.string(), specs.front())
                                    : output->open(file.string(), count, specs.data()));
    for (int part = 0; ok && part < count; ++part) {
      ok = (part == 0 ||
            output->open(file.string(), specs[part], OIIO::ImageOutput::AppendSubimage)) &&
           WritePart(*output, parts[part], specs[part].nchannels);
    }
    if (!ok || !output->close()) {
      throw Error(shown_name, "cannot be written (" +
                                  FirstLine(output ? output->geterror() : OIIO::geterror()) +
                                  "); check the free space, or use .tif");
    }
    return count;
  }
};

}  // namespace

const OiioCodec* PlumblineOiioCodec() {
  static const Codec codec;
  return &codec;
}

}  // namespace plumbline
