#pragma once

// The table of formats. To add one, write a file in formats/, and list it here and in format.cc.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plumbline/exchange/document.h"
#include "plumbline/exchange/reading.h"
#include "plumbline/exchange/writing.h"

namespace plumbline {

struct Format {
  std::string_view name;   // As --to takes it.
  std::string_view label;  // As a person writes it.

  // A readable format knows its files by their first lines of words, or else by their keys.
  bool (*claims_lines)(std::span<const Words> lines) = nullptr;
  bool (*claims_tree)(const JsonField& root) = nullptr;
  // The names that the file gives its cameras. The user's choice among them is Reading::camera.
  std::vector<std::string> (*cameras)(const Reading& in) = nullptr;
  Profile (*read)(Reading& in) = nullptr;

  // Gets a lens that the format holds, and returns the file's text.
  std::string (*write)(Writing& out) = nullptr;
  LensForm pinhole_form = LensForm::kRational;  // The most that it holds of Brown-Conrady.
  bool holds_fisheye = true;
  bool has_ideal_camera = false;
};

// In the order in which they get to claim a file.
std::span<const Format> AllFormats();

Format BlenderFormat();
Format ColmapFormat();
Format GlslFormat();
Format GyroflowFormat();
Format KalibrFormat();
Format MrcalFormat();
Format NerfstudioFormat();
Format OpenCvFormat();
Format OpenTrackIoFormat();
Format PlumblineFormat();
Format RosFormat();
Format StMapDistortFormat();
Format StMapUndistortFormat();
Format UsdFormat();

}  // namespace plumbline
