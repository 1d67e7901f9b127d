// What each back end makes of the samples that it reads.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "back_ends.h"

namespace plumbline {
namespace {

constexpr std::array kInterpolations = {Interpolation::kLinear, Interpolation::kCubic,
                                        Interpolation::kLanczos};

struct Depth {
  SampleType type;
  int max;
  double tolerance;
};
// Positions read back to 1e-4 px along each axis, and on noise each moves a value by as much.
constexpr std::array kDepths = {
    Depth{SampleType::kUint8, 255, 0.6}, Depth{SampleType::kUint16, 1023, 0.6},
    Depth{SampleType::kUint16, 65535, 65535 * 2e-4}, Depth{SampleType::kFloat, 1, 2e-4}};

double WorstFilterError(ConstImageView source, ConstImageView output, ConstImageView positions,
                        Interpolation interpolation, const PlaneFormat& format,
                        double stretch = 1) {
  double worst = 0;
  for (int y = 0; y < output.size.height; ++y) {
    for (int x = 0; x < output.size.width; ++x) {
      const Pixel at(SampleAt(positions, x, y, 0), SampleAt(positions, x, y, 1));
      for (int c = 0; c < output.channels; ++c) {
        double exact = at.x() == kNowhere
                           ? format.empty[c]
                           : ExactFilter(source, at, c, interpolation, {stretch, stretch});
        if (source.type != SampleType::kFloat)
          exact = std::clamp(exact, 0.0, 1.0 * format.max_value);
        const double error = std::abs(SampleAt(output, x, y, c) - exact);
        worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error);
      }
    }
  }
  return worst;
}

TEST_P(EveryBackEnd, FiltersEveryFormatExactly) {
  // Wide enough for tiles that are wholly inside the picture, and never shrunk 1.5 times.
  const Profile profile{{275, 71},
                        Lens({300, 300, 135.2, 33.9}, BrownConrady{{-0.25, 0, 0, 0.02}})};
  for (int i = 0; i < 4; ++i) {
    const WarpOptions options{
        static_cast<Direction>(i % 2), {Framing::kSame}, kInterpolations[i % 3]};
    const Warp warp = MakeWarp(profile, options);
    const Image positions = SourcePositions(profile, options);
    for (const auto& [type, max, tolerance] : kDepths) {
      for (int channels = 1; channels <= 4; ++channels) {
        const Image source = Noise(profile.image_size, channels, type, max);
        const PlaneFormat format{.empty = {16, 128, 3, 0}, .max_value = max};
        EXPECT_LE(WorstFilterError(source, Apply(warp, source, format), positions,
                                   options.interpolation, format),
                  tolerance)
            << channels << " channels to " << max << ", warp " << i;
      }
    }
  }
}

TEST_P(EveryBackEnd, FiltersSteepAndShrunkenRowsExactly) {
  for (const auto& [name, profile] : TestCameras({259, 197})) {
    for (const Direction direction : {Direction::kUndistort, Direction::kDistort}) {
      const WarpOptions options{direction, {Framing::kAll}, Interpolation::kLinear};
      const Warp warp = MakeWarp(profile, options);
      const Image positions = SourcePositions(profile, options);
      for (const int channels : {1, 2, 4}) {
        const Image source = Noise(profile.image_size, channels, SampleType::kUint8, 255);
        EXPECT_LE(WorstFilterError(source, Apply(warp, source), positions, options.interpolation,
                                   {.max_value = 255}),
                  0.6)
            << name;
      }
    }
  }
}

TEST_P(EveryBackEnd, FiltersTinyPictures) {
  for (const ImageSize size : {ImageSize{1, 1}, {2, 5}, {3, 1}, {5, 3}, {7, 7}, {17, 2}, {33, 9}}) {
    const Profile profile{
        size, Lens({40, 40, size.width / 2.0 - 0.3, size.height / 2.0 - 0.6}, BrownConrady{{0.4}})};
    for (const Interpolation interpolation : kInterpolations) {
      for (const int channels : {1, 3}) {
        const WarpOptions options{.ideal = {Framing::kSame}, .interpolation = interpolation};
        const Image source = Noise(size, channels, SampleType::kUint8, 255);
        EXPECT_LE(
            WorstFilterError(source, Apply(MakeWarp(profile, options), source),
                             SourcePositions(profile, options), interpolation, {.max_value = 255}),
            0.6)
            << size.width << "x" << size.height;
      }
    }
  }
}

TEST_P(EveryBackEnd, StretchesTheFilterAsMuchAsThePictureShrinks) {
  const Profile profile{{240, 120}, Lens({200, 200, 119.5, 59.5}, BrownConrady{})};
  for (const auto& [shrink, channels] : {std::pair{2.0, 3}, {2.5, 1}, {12.0, 1}}) {
    const Image source = Noise(profile.image_size, channels, SampleType::kUint8, 255);
    for (const auto interpolation : {Interpolation::kCubic, Interpolation::kLanczos}) {
      const ImageSize size{static_cast<int>(240 / shrink), static_cast<int>(120 / shrink)};
      const WarpOptions options{.ideal = {.size = size}, .interpolation = interpolation};
      EXPECT_LE(WorstFilterError(source, Apply(MakeWarp(profile, options), source),
                                 SourcePositions(profile, options), interpolation,
                                 {.max_value = 255}, shrink),
                0.6)
          << shrink;
    }
  }
}

TEST_P(EveryBackEnd, DoesNotAliasAtAFisheyesRim) {
  const Profile profile = TestCamera("fisheye", {400, 300});
  const Image stripes =
      Paint(profile.image_size, 1, SampleType::kUint8, [](int x, int, int) { return x % 2 * 255; });
  const auto contrast_at_rim = [&](Interpolation interpolation) {
    const Image output = Apply(MakeWarp(profile, {Direction::kDistort,
                                                  {.fov_deg = 90, .size = ImageSize{400, 300}},
                                                  interpolation}),
                               stripes);
    double contrast = 0;
    // Here the picture shrinks 1.8 to 2 times.
    for (int x = 338; x < 349; ++x) {
      contrast = std::max(contrast, std::abs(SampleAt(output, x, 143, 0) - 127.5));
    }
    return contrast;
  };
  EXPECT_GT(contrast_at_rim(Interpolation::kLinear), 80);
  EXPECT_LT(contrast_at_rim(Interpolation::kCubic), 8);
  EXPECT_LT(contrast_at_rim(Interpolation::kLanczos), 8);
}

TEST_P(EveryBackEnd, KeepsHiddenColourOutOfWhatIsSeen) {
  const Profile profile = TestCamera("barrel", {160, 120});
  // Opaque green squares among transparent red ones.
  const Image source = Paint(profile.image_size, 4, SampleType::kUint8, [](int x, int y, int c) {
    return (x / 9 + y / 9) % 2 == 0 ? std::array{0, 200, 0, 255}[c] : std::array{255, 0, 0, 0}[c];
  });
  for (const Interpolation interpolation : kInterpolations) {
    const Image output =
        Apply(MakeWarp(profile, {.ideal = {Framing::kAll}, .interpolation = interpolation}), source,
              {.straight_alpha = true});
    int partly_seen = 0;
    for (int y = 0; y < 120; ++y) {
      for (int x = 0; x < 160; ++x) {
        const double alpha = SampleAt(output, x, y, 3);
        if (alpha == 0) continue;
        partly_seen += alpha < 255 ? 1 : 0;
        ASSERT_EQ(SampleAt(output, x, y, 0), 0);
        ASSERT_EQ(SampleAt(output, x, y, 1), 200);
      }
    }
    EXPECT_GT(partly_seen, 500);
    EXPECT_EQ(SampleAt(output, 80, 0, 3), 0);  // Empty.
  }
}

TEST_P(EveryBackEnd, TakesPaddedAndBottomUpRowsAndTouchesNothingElse) {
  const Profile profile = TestCamera("mild", {203, 77});
  const Warp warp = MakeWarp(profile, {});
  for (const int channels : {1, 3}) {
    const Image source = Noise(profile.image_size, channels, SampleType::kUint8, 255);
    const auto canvas = [&] {
      return Paint({210, 79}, channels, SampleType::kUint8, [](int, int, int) { return 99; });
    };
    const auto upside_down_within = [&](const Image& whole) {
      return ImageView{whole.Row<std::byte>(77) + 1, profile.image_size, channels, whole.type,
                       -whole.row_bytes};
    };
    const auto copy = [](ConstImageView from, ImageView to) {
      for (int y = 0; y < 77; ++y) {
        std::memcpy(to.Row<std::byte>(y), from.Row<std::byte>(y), from.row_bytes);
      }
    };
    const Image padded = canvas();
    const Image found = canvas();
    const Image expected = canvas();
    copy(source, upside_down_within(padded));
    copy(Apply(warp, source), upside_down_within(expected));
    warp.Apply(upside_down_within(padded), upside_down_within(found));
    EXPECT_EQ(LargestDifference(found, expected), 0);
  }
}

}  // namespace
}  // namespace plumbline
