// Calibrates from code, and prints the profile.
//   calibrate clip.mp4 > lens.json

#include <iostream>

#include <plumbline/calib/calibrate.h>
#include <plumbline/calib/detect.h>
#include <plumbline/datasets/footage.h>

int main(int argc, char** argv) try {
  if (argc < 2) throw plumbline::Error("usage: calibrate VIDEO | IMAGE...");
  const std::vector<std::filesystem::path> inputs(argv + 1, argv + argc);

  const auto footage = plumbline::OpenFootage(inputs);
  const plumbline::Observations seen = plumbline::DetectBoard(*footage);
  const plumbline::Profile profile = plumbline::Calibrate(seen).profile;

  for (const plumbline::Finding& finding : profile.quality->findings) {
    std::cerr << finding.message << '\n';
  }
  if (profile.quality->verdict == plumbline::Verdict::kUnusable) return 1;
  std::cout << plumbline::ToJson(profile);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
