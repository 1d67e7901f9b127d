#pragma once

// A camera matrix with its coefficients and size, in any of their spellings. ROS has them too.

#include <optional>
#include <string>
#include <vector>

#include "plumbline/exchange/reading.h"

namespace plumbline {

bool HasCameraMatrix(const JsonField& root);

// The cameras of a rig are told apart by the ends of their keys: K and K2, or mtx_l and mtx_r.
std::vector<std::string> OpenCvCameras(const JsonField& root);

Profile ReadOpenCvCamera(const Reading& in, const JsonField& root, size_t camera,
                         const std::optional<Distortion>& model);

}  // namespace plumbline
