#include "plumbline/camera/lens.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "plumbline/camera/newton.h"

namespace plumbline {
namespace {

constexpr int kBatch = 8;

struct DomainRadii {
  double fold_free = 0;
  double outer = 0;
};

// Walks outwards along a fan of directions. Tangential terms make some fold before others; the walk
// ends when all have folded, or just before one unfolds again and would show a ghost.
template <class Model>
DomainRadii FindDomain(const Model& model) {
  constexpr int kDirections = 16;
  constexpr int kSteps = 2048;
  using Fan = Lanes<kDirections>;
  const double max_radius = Model::IdealRadius(Model::kMaxRayAngleRad);
  if (model == Model{}) return {max_radius, max_radius};

  const Fan turn = Fan::LinSpaced(0, kDirections - 1) * (2 * std::numbers::pi / kDirections);
  const Point<Fan> direction{turn.cos(), turn.sin()};
  Eigen::Array<bool, kDirections, 1> folded = Eigen::Array<bool, kDirections, 1>::Zero();
  DomainRadii radii;
  for (int step = 1; step <= kSteps && !folded.all(); ++step) {
    const double radius = Model::IdealRadius(Model::kMaxRayAngleRad * step / kSteps);
    const Point<Fan> ring{direction.x * radius, direction.y * radius};
    const Fan margin = Linearise(model, 2 * max_radius, ring).margin;
    if ((folded && margin > 0).any()) break;
    folded = !(margin > 0);
    // Well short of the ring, since a fold between two directions can start a little further in.
    if (!folded.any()) radii.fold_free = 0.9 * radii.outer;
    radii.outer = radius;
  }
  return radii;
}

template <int kLanes, class Model>
void UnprojectLanes(const Lens& lens, const Model& model, std::span<const Pixel> pixels,
                    Ray* rays) {
  Point<Lanes<kLanes>> target{Lanes<kLanes>::Zero(), Lanes<kLanes>::Zero()};
  for (int lane = 0; lane < std::ssize(pixels); ++lane) {
    const Eigen::Vector2d normalised = lens.pinhole().NormalisedFromPixel(pixels[lane]);
    target.x[lane] = normalised.x();
    target.y[lane] = normalised.y();
  }
  const auto ideal = SolveNewton(model, lens.domain_radius(), target);
  for (int lane = 0; lane < std::ssize(pixels); ++lane) {
    rays[lane] = std::isnan(ideal.x[lane]) ? Ray::Constant(ideal.x[lane])
                                           : Model::RayFromIdeal(ideal.x[lane], ideal.y[lane]);
  }
}

}  // namespace

std::span<const Distortion> AllModels() {
  static constexpr auto kModels = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return std::array{Distortion(std::in_place_index<kIndex>)...};
  }(std::make_index_sequence<std::variant_size_v<Distortion>>());
  return kModels;
}

std::string_view ModelName(const Distortion& distortion) {
  return std::visit([](const auto& model) { return model.kName; }, distortion);
}

std::span<const std::string_view> CoefficientNames(const Distortion& distortion) {
  return std::visit(
      [](const auto& model) { return std::span<const std::string_view>(model.kCoefficientNames); },
      distortion);
}

std::span<const double> Coefficients(const Distortion& distortion) {
  return std::visit([](const auto& model) { return std::span<const double>(model.coefficients); },
                    distortion);
}

std::span<double> Coefficients(Distortion& distortion) {
  return std::visit([](auto& model) { return std::span<double>(model.coefficients); }, distortion);
}

Lens::Lens(const Pinhole& pinhole, const Distortion& distortion)
    : pinhole_(pinhole), distortion_(distortion) {
  const DomainRadii radii =
      std::visit([](const auto& model) { return FindDomain(model); }, distortion);
  domain_radius_ = radii.outer;
  fold_free_radius_ = radii.fold_free;
}

std::optional<Pixel> Lens::Project(const Ray& ray) const {
  return std::visit(
      [&]<class Model>(const Model& model) -> std::optional<Pixel> {
        const auto ideal = Model::IdealFromRay(ray.x(), ray.y(), ray.z());
        if (!ideal) return std::nullopt;
        const double r2 = ideal->x * ideal->x + ideal->y * ideal->y;
        if (!(r2 < fold_free_radius_ * fold_free_radius_)) {
          const Point<Lanes<1>> lane{Lanes<1>(ideal->x), Lanes<1>(ideal->y)};
          if (!(Linearise(model, domain_radius_, lane).margin[0] > 0)) return std::nullopt;
        }
        const auto [x, y] = Model::Distort(model.coefficients, *ideal);
        return pinhole_.PixelFromNormalised(x, y);
      },
      distortion_);
}

std::optional<Ray> Lens::Unproject(const Pixel& pixel) const {
  Ray ray;
  std::visit([&](const auto& model) { UnprojectLanes<1>(*this, model, {&pixel, 1}, &ray); },
             distortion_);
  if (ray.hasNaN()) return std::nullopt;
  return ray;
}

void Lens::Unproject(std::span<const Pixel> pixels, std::span<Ray> rays) const {
  std::visit(
      [&](const auto& model) {
        for (size_t first = 0; first < pixels.size(); first += kBatch) {
          const size_t count = std::min<size_t>(kBatch, pixels.size() - first);
          UnprojectLanes<kBatch>(*this, model, pixels.subspan(first, count), &rays[first]);
        }
      },
      distortion_);
}

}  // namespace plumbline
