#include "plumbline/datasets/footage.h"

#include <gmock/gmock.h>

#include "plumbline/support/files.h"

namespace plumbline {
namespace {

TEST(Footage, ReadsTheReferenceData) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto* name : {"synthetic/phone.mp4", "synthetic/stills", "real/bouguet", "real/videos",
                           "real/thermal-vims-5003"}) {
    const auto source = OpenFootage(std::array{SharedPath("data") / name});
    const auto expected = source->ExpectedFrames();
    int frames = 0;
    while (const auto frame = source->Next()) {
      EXPECT_EQ(frame->index, frames++);
      EXPECT_GT(frame->read_luma().pixels.size.area(), 0);
    }
    EXPECT_EQ(frames, expected) << name;
  }
}

}  // namespace
}  // namespace plumbline
