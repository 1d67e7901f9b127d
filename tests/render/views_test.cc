#include "plumbline/render/views.h"

#include <random>

#include "renderer_test.h"

namespace plumbline {
namespace {

TEST(Views, EveryAnsweredPixelLiesInItsLinesCoverInOneTile) {
  std::mt19937 random(7);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 24; ++trial) {
    const Pinhole pinhole{between(45, 300), between(45, 300), between(80, 120), between(60, 90)};
    const Lens lens = trial % 2 == 0 ? Lens(pinhole, Fisheye{{between(0, 0.05)}})
                                     : Lens(pinhole, BrownConrady{{between(-0.3, 0.3), 0.08}});
    int64_t uncovered = 0;
    for (int64_t i = 0; i < kFrame.area(); ++i)
      uncovered += lens.Unproject(Pixel(i % 200, std::floor(i / 200.0))) ? 1 : 0;
    for (const ViewTile& tile : PlanTiles(lens, kFrame, 1)) {
      for (int y = 0; y < tile.size().height; ++y) {
        for (int x = 0; x < tile.size().width; ++x) {
          const auto ray =
              lens.Unproject((tile.pixels.min() + Eigen::Vector2i(x, y)).cast<double>());
          if (!ray) continue;
          const Eigen::Vector2d at = (tile.view.camera_from_view.conjugate() * *ray).hnormalized();
          const Eigen::Vector2i texel =
              tile.view.pinhole.PixelFromNormalised(at.x(), at.y()).cast<int>();
          const auto holds = [&](const Eigen::AlignedBox2i& box) { return box.contains(texel); };
          if (std::ranges::count_if(tile.row_covers[y], holds) == 1 &&
              std::ranges::count_if(tile.column_covers[x], holds) == 1)
            --uncovered;
        }
      }
    }
    EXPECT_EQ(uncovered, 0) << trial;
  }
}

}  // namespace
}  // namespace plumbline
