#pragma once

#include "plumbline/tools/view/keys.h"
#include "plumbline/tools/view/lens_edit.h"
#include "plumbline/tools/view/stage.h"

namespace plumbline::view {

// The panel and keys that change the lens, and how it is applied.
class Controls {
 public:
  Controls(LensEdit edit, LensOptions options)
      : edit_(std::move(edit)), options_(std::move(options)) {}

  // In the current pane. True if the look has changed.
  bool Draw(Stage& stage, Keys& keys);

  LensEdit& edit() { return edit_; }
  Look look() const { return {edit_.profile(), options_}; }

 private:
  void HandleKeys(Keys& keys);
  void DrawLens();
  void DrawShutter();
  void DrawDial(const char* label, Dial dial, const char* format);

  LensEdit edit_;
  LensOptions options_;
  Dial selected_ = Dial::kK1;
};

}  // namespace plumbline::view
