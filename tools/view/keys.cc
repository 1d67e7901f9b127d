#include "plumbline/tools/view/keys.h"

#include "plumbline/tools/view/theme.h"

namespace plumbline::view {
namespace {

float CapWidth(const std::string& cap) { return ImGui::CalcTextSize(cap.c_str()).x + Em(0.8F); }

}  // namespace

bool Keys::Pressed(const char* name, const char* help) {
  entries_.push_back({{name}, help});
  return press_.name == name;
}

int Keys::Either(const char* first, const char* second, const char* help) {
  entries_.push_back({{first, second}, help});
  return static_cast<int>(press_.name == second) - static_cast<int>(press_.name == first);
}

int Keys::Digit(int count, const char* help) {
  entries_.push_back({{"1–" + std::to_string(count)}, help});
  const int index = press_.name.size() == 1 ? press_.name.front() - '1' : -1;
  return index >= 0 && index < count ? index : -1;
}

float Keys::Draw() const {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float right = start.x + ImGui::GetContentRegionAvail().x;
  const float gap = Em(0.2F);
  const float cap_height = Em() + 2 * gap;
  ImVec2 pen = start;
  for (const auto& [caps, help] : entries_) {
    const float help_width = ImGui::CalcTextSize(help).x + gap;
    float width = help_width;
    for (const std::string& cap : caps) width += CapWidth(cap) + gap;
    if (pen.x + width > right) pen = {start.x, pen.y + cap_height + 2 * gap};
    for (const std::string& cap : caps) {
      draw.AddRectFilled(pen, {pen.x + CapWidth(cap), pen.y + cap_height}, kControlColour, gap);
      draw.AddText({pen.x + Em(0.4F), pen.y + gap}, kTextColour, cap.c_str());
      pen.x += CapWidth(cap) + gap;
    }
    draw.AddText({pen.x + gap, pen.y + gap}, kDimColour, help);
    pen.x += help_width + Em(1.1F);
  }
  return pen.y + cap_height - start.y + 2 * ImGui::GetStyle().WindowPadding.y;
}

}  // namespace plumbline::view
