#include "plumbline/exchange/format.h"

#include <array>

namespace plumbline {

std::span<const Format> AllFormats() {
  // A ROS file has OpenCV's keys, and more.
  static const std::array formats = {
      PlumblineFormat(), RosFormat(),   OpenCvFormat(),         KalibrFormat(),      ColmapFormat(),
      GyroflowFormat(),  MrcalFormat(), NerfstudioFormat(),     OpenTrackIoFormat(), UsdFormat(),
      BlenderFormat(),   GlslFormat(),  StMapUndistortFormat(), StMapDistortFormat()};
  return formats;
}

}  // namespace plumbline
