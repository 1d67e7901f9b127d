#include "plumbline/tools/view/close_dialog.h"

#include <imgui_stdlib.h>

#include "plumbline/tools/view/theme.h"

namespace plumbline::view {

CloseAnswer AskBeforeClosing(const char* question, std::string& file_name,
                             const std::string& failure, const KeyPress& key) {
  using enum CloseAnswer;
  if (!ImGui::IsPopupOpen("close")) ImGui::OpenPopup("close");
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({Em(30), 0});
  if (!ImGui::BeginPopupModal("close", nullptr, ImGuiWindowFlags_NoDecoration)) return kNotYet;

  CloseAnswer answer = kNotYet;
  Heading(question);
  RowLabel("File");
  if (ImGui::InputText("##file", &file_name, ImGuiInputTextFlags_EnterReturnsTrue)) answer = kSave;
  if (!failure.empty()) Paragraph(failure, kBadColour);
  ImGui::Dummy({0, Em(0.3F)});
  const float width = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
  if (AccentButton("Save (Enter)", width) || key.name == "Enter" || key.name == "S") answer = kSave;
  ImGui::SameLine();
  if (ImGui::Button("Discard (X)", {width, 0}) || key.name == "X") answer = kDiscard;
  ImGui::SameLine();
  if (ImGui::Button("Cancel (Esc)", {width, 0}) || key.name == "Esc") answer = kCancel;
  ImGui::Dummy({0, Em(0.2F)});
  if (answer != kNotYet) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return answer;
}

}  // namespace plumbline::view
