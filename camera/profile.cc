#include "plumbline/camera/profile.h"

#include <algorithm>

#include "plumbline/camera/json_field.h"
#include "plumbline/camera/text_file.h"

namespace plumbline {
namespace {

constexpr std::string_view kProfileFormat = "plumbline-lens-profile";
constexpr int kProfileVersion = 1;
constexpr double kLargest = 1e12;
constexpr double kLongestReadoutMs = 10'000;

std::optional<double> OptionalAmount(const JsonField& parent, std::string_view key) {
  const auto field = parent.Find(key);
  return field ? std::optional(field->Number(0, kLargest)) : std::nullopt;
}

Lens ReadLens(const JsonField& field) {
  std::vector<std::string_view> models;
  std::ranges::transform(AllModels(), std::back_inserter(models), ModelName);
  Distortion distortion = AllModels()[field["model"].Choice(models)];

  std::vector<std::string_view> keys = {"model", "fx", "fy", "cx", "cy"};
  double* coefficient = Coefficients(distortion).data();
  for (const std::string_view name : CoefficientNames(distortion)) {
    if (const auto value = field.Find(name)) *coefficient = value->Number(-kLargest, kLargest);
    ++coefficient;
    keys.push_back(name);
  }
  field.AllowOnly(keys);
  return {{field["fx"].Number(1e-3, 1e9), field["fy"].Number(1e-3, 1e9),
           field["cx"].Number(-1e9, 1e9), field["cy"].Number(-1e9, 1e9)},
          distortion};
}

RollingShutter ReadRollingShutter(const JsonField& field) {
  field.AllowOnly(std::to_array<std::string_view>(
      {"status", "readout_ms", "readout_sigma_ms", "direction", "frame_rate_hz"}));
  const auto readout = field.Find("readout_ms");
  RollingShutter result{.status = readout ? ReadoutStatus::kGiven : ReadoutStatus::kUndetermined,
                        .readout_sigma_ms = OptionalAmount(field, "readout_sigma_ms"),
                        .frame_rate_hz = OptionalAmount(field, "frame_rate_hz")};
  if (const auto status = field.Find("status")) result.status = status->As<ReadoutStatus>();
  if (result.status == ReadoutStatus::kUndetermined) {
    if (readout) readout->Reject("null while the status is undetermined, or the status be given");
    return result;
  }
  result.shutter = Shutter{field["readout_ms"].Number(0, kLongestReadoutMs)};
  if (result.status == ReadoutStatus::kGlobal && result.shutter->readout_ms != 0) {
    readout->Reject("0 while the status is global, or the status be given");
  }
  if (const auto direction = field.Find("direction")) {
    result.shutter->direction = direction->As<ReadoutDirection>();
  }
  return result;
}

Quality ReadQuality(const JsonField& field) {
  Quality quality{.rms_px = OptionalAmount(field, "rms_px"),
                  .measured_radius_px = OptionalAmount(field, "measured_radius_px")};
  if (const auto verdict = field.Find("verdict")) quality.verdict = verdict->As<Verdict>();
  if (const auto sigma = field.Find("sigma")) {
    for (const std::string& name : sigma->Keys()) {
      quality.sigma[name] = (*sigma)[name].Number(0, kLargest);
    }
  }
  if (const auto map = field.Find("uncertainty_px")) {
    for (const JsonField& row : map->Items()) {
      std::vector<double>& values = quality.uncertainty_px.emplace_back();
      for (const JsonField& value : row.Items()) values.push_back(value.Number(0, kLargest));
    }
  }
  if (const auto findings = field.Find("findings")) {
    for (const JsonField& finding : findings->Items()) {
      quality.findings.push_back({finding["code"].Text(), finding["message"].Text()});
    }
  }
  return quality;
}

Json LensJson(const Lens& lens) {
  const auto [fx, fy, cx, cy] = lens.pinhole();
  Json json = {
      {"model", ModelName(lens.distortion())}, {"fx", fx}, {"fy", fy}, {"cx", cx}, {"cy", cy}};
  const double* coefficient = Coefficients(lens.distortion()).data();
  for (const std::string_view name : CoefficientNames(lens.distortion())) {
    json[name] = *coefficient++;
  }
  return json;
}

Json RollingShutterJson(const RollingShutter& known) {
  Json json = {{"status", NameOf(known.status)}, {"readout_ms", nullptr}};
  if (known.shutter) json["readout_ms"] = known.shutter->readout_ms;
  if (known.readout_sigma_ms) json["readout_sigma_ms"] = *known.readout_sigma_ms;
  if (known.shutter) json["direction"] = NameOf(known.shutter->direction);
  if (known.frame_rate_hz) json["frame_rate_hz"] = *known.frame_rate_hz;
  return json;
}

Json QualityJson(const Quality& quality) {
  Json json = Json::object();
  if (quality.verdict) json["verdict"] = NameOf(*quality.verdict);
  if (quality.rms_px) json["rms_px"] = *quality.rms_px;
  json["sigma"] = quality.sigma;
  if (quality.measured_radius_px) json["measured_radius_px"] = *quality.measured_radius_px;
  json["findings"] = Json::array();
  for (const auto& [code, message] : quality.findings) {
    json["findings"].push_back({{"code", code}, {"message", message}});
  }
  if (!quality.uncertainty_px.empty()) json["uncertainty_px"] = quality.uncertainty_px;
  return json;
}

}  // namespace

Profile ReadProfile(const std::filesystem::path& file) {
  return ParseProfile(ReadTextFile(file, "a lens profile", /*max_mib=*/4), file);
}

Profile ParseProfile(std::string_view json_text, const std::filesystem::path& file) {
  const Json json = ParseJson(json_text, file);
  const JsonField root(json, file);
  root.RequireFormat(kProfileFormat, kProfileVersion);
  Profile profile{root["image_size"].Size(), ReadLens(root["lens"])};
  if (const auto field = root.Find("rolling_shutter")) {
    profile.rolling_shutter = ReadRollingShutter(*field);
  }
  if (const auto field = root.Find("quality")) profile.quality = ReadQuality(*field);
  return profile;
}

std::string ToJson(const Profile& profile) {
  Json json = {{"format", kProfileFormat},
               {"version", kProfileVersion},
               {"image_size", ToJson(profile.image_size)},
               {"lens", LensJson(profile.lens)},
               {"rolling_shutter", RollingShutterJson(profile.rolling_shutter)}};
  if (profile.quality) json["quality"] = QualityJson(*profile.quality);
  return DumpJson(json) + '\n';
}

Profile Rescaled(const Profile& profile, ImageSize size) {
  const double scale_x = static_cast<double>(size.width) / profile.image_size.width;
  const double scale_y = static_cast<double>(size.height) / profile.image_size.height;
  const auto [fx, fy, cx, cy] = profile.lens.pinhole();
  const Pinhole pinhole{fx * scale_x, fy * scale_y, (cx + 0.5) * scale_x - 0.5,
                        (cy + 0.5) * scale_y - 0.5};
  return {size, Lens(pinhole, profile.lens.distortion()), profile.rolling_shutter};
}

}  // namespace plumbline
