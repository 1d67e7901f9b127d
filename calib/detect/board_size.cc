#include "plumbline/calib/detect/board_size.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "plumbline/calib/detect/find_grids.h"
#include "plumbline/camera/error.h"

namespace plumbline::detect {
namespace {

// The evidence of all tracks with the same extent.
struct SizeEvidence {
  BoardSize size;
  double weight = 0;
  double whole_weight = 0;  // Of those that saw the board end on every side.
};

std::vector<SizeEvidence> GatherEvidence(std::span<const Track> tracks) {
  std::vector<SizeEvidence> evidence;
  for (const Track& track : tracks) {
    const auto closed = std::ranges::count(track.outline.closed, true);
    const BoardSize size = SizeOf(track.outline.reach);
    auto same = std::ranges::find(evidence, size, &SizeEvidence::size);
    if (same == evidence.end()) same = evidence.insert(same, {size});
    for (const Sighting& sighting : track.sightings) {
      // A pattern without any margin may well be the floor.
      const double weight = (closed > 0 ? 1 : 0.01) * sighting.grid->corners.size();
      same->weight += weight;
      if (closed == 4) same->whole_weight += weight;
    }
  }
  return evidence;
}

}  // namespace

BoardSize InferBoardSize(std::span<const Track> tracks, std::optional<BoardSize> stated) {
  std::vector<SizeEvidence> evidence = GatherEvidence(tracks);
  // If no view is whole, the board is at least as long as the longest and as wide as the widest.
  BoardSize envelope;
  for (const SizeEvidence& seen : evidence) {
    envelope = {std::max(envelope.columns, seen.size.columns),
                std::max(envelope.rows, seen.size.rows)};
  }
  const auto support = [&](BoardSize size) {
    double sum = 0;
    for (const SizeEvidence& seen : evidence) {
      if (seen.size == size) sum += 0.2 * seen.weight + 0.8 * seen.whole_weight;
      if (FitsWithin(seen.size, size)) sum += seen.weight;
    }
    return sum;
  };
  BoardSize found = envelope;
  for (const SizeEvidence& seen : evidence) {
    if (support(seen.size) > support(found)) found = seen.size;
  }
  if (!stated) return found;

  const BoardSize corners{std::max(stated->columns, stated->rows),
                          std::min(stated->columns, stated->rows)};
  const auto whole = std::ranges::find(evidence, found, &SizeEvidence::size);
  if (whole != evidence.end() && whole->whole_weight > 0) return found;
  if (FitsWithin(found, corners)) return corners;
  throw Error(
      fmt::format("the pattern has at least {}x{} inner corners, not {}x{}; if it is the "
                  "board, leave out --board",
                  found.columns, found.rows, stated->columns, stated->rows));
}

}  // namespace plumbline::detect
