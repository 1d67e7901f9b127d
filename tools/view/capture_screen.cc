#include "plumbline/tools/view/capture_screen.h"

#include <fmt/core.h>

#include "plumbline/tools/view/guide.h"
#include "plumbline/tools/view/theme.h"

namespace plumbline::view {
namespace {

std::shared_ptr<Capture> NewCapture(const Desk& desk) {
  std::optional<BoardSize> board;
  if (const auto size = desk.options.board) board = {size->width, size->height};
  const auto solver = [model = desk.options.model](const Observations& seen) {
    return Calibrate(seen, {.model = model}).profile;
  };
  return std::make_shared<Capture>(desk.subject.first_frame->size(), board, solver, Window::Wake);
}

}  // namespace

CaptureScreen::CaptureScreen(Desk& desk)
    : desk_(desk), capture_(NewCapture(desk)), status_(capture_->status()) {
  SilenceSolverLog();
  desk_.StartLive(capture_);
}

std::string CaptureScreen::Draw(Layout layout, Keys& keys) {
  FollowCapture();
  const Instruction instruction = NextInstruction();
  if (instruction.goal == Goal::kDone || status_.is_finished) SaveIfGood();
  if (status_.is_filming && status_.best && keys.Pressed("Enter", "finish")) Finish();
  if (!desk_.live->has_ended() && keys.Pressed("N", "start again")) StartAfresh();
  desk_.stage.HandleZoomKeys(keys);
  {
    const Pane pane("banner", layout.TakeTop(BannerHeight()), Pane::Kind::kBar);
    DrawBanner(instruction);
  }
  {
    const Pane pane("stage", layout.picture, Pane::Kind::kBare);
    const std::shared_ptr<const Showing> showing = desk_.player.showing();
    desk_.stage.Draw(*showing, layout.picture);
    if (showing->frame) {
      DrawGuidance(status_.coverage, instruction, showing->corners, desk_.stage.viewport());
    }
    desk_.DrawNotices(layout.picture);
  }
  const Pane pane("progress", layout.panel, Pane::Kind::kPanel);
  DrawProgress(status_, instruction);
  if (status_.is_filming && status_.best) {
    ImGui::Dummy({0, Em(0.5F)});
    if (instruction.goal == Goal::kDone ? AccentButton("Finish, and see the correction", -FLT_MIN)
                                        : ImGui::Button("Finish early", {-FLT_MIN, 0})) {
      Finish();
    }
  }
  return instruction.command + (status_.is_finished ? " (ended)" : "");
}

void CaptureScreen::StartAfresh() {
  abandoned_.push_back(std::exchange(capture_, NewCapture(desk_)));
  status_ = capture_->status();
  desk_.live->Replace(capture_);
  desk_.notices.Tell("Started again");
}

void CaptureScreen::FollowCapture() {
  if (desk_.live->has_ended()) Finish();
  const int rounds_before = std::exchange(status_, capture_->status()).rounds;
  if (status_.rounds != rounds_before && status_.latest) {
    fmt::print(stderr, "Calibrated from {} frames in {:.2f} s: {}\n", status_.frames_used,
               status_.round_s, NameOf(*status_.latest->quality->verdict));
  }
}

void CaptureScreen::SaveIfGood() {
  if (!status_.best || status_.best->quality->verdict != Verdict::kGood) return;
  if (std::exchange(offered_, status_.best) != status_.best) desk_.Save(*status_.best);
}

Instruction CaptureScreen::NextInstruction() {
  Instruction instruction = Coach(status_, ShapeOf(*desk_.subject.first_frame));
  if (std::exchange(last_command_, instruction.command) != instruction.command) {
    fmt::print(stderr, "{}. {}\n", instruction.command, instruction.detail);
  }
  if (status_.is_finished && !status_.best) {
    instruction.detail = "Filming has ended without a usable calibration. " + instruction.detail;
  } else if (!status_.is_filming) {
    instruction = {instruction.goal, "Finishing…", "Calibrating from every frame."};
  }
  return instruction;
}

std::string CaptureScreen::Shortcoming() const {
  if (status_.latest) return status_.latest->quality->findings.front().message;
  return status_.failure.empty() ? "No board was found; film a checkerboard, in focus."
                                 : status_.failure;
}

}  // namespace plumbline::view
