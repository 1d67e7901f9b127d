#include "plumbline/tools/report.h"
namespace plumbline {
std::string RenderReport(const Observations&, const Calibration&, FrameSource*) { return ""; }
}  // namespace plumbline
