#include "plumbline/calib/detect/label_views.h"

#include <algorithm>

#include "plumbline/calib/detect/anchor.h"
#include "plumbline/calib/detect/board_size.h"
#include "plumbline/calib/detect/charuco_layout.h"
#include "plumbline/calib/detect/choose_grids.h"

namespace plumbline::detect {
namespace {

// A view whose markers are unreadable takes its numbering from one that it was tracked with.
void SpreadAnchors(std::span<Sighting> sightings, BoardSize size) {
  std::vector<Sighting> tracked(sightings.begin(), sightings.end());
  for (Sighting& sighting : tracked) sighting.mirrored = false;
  for (const Track& track : FollowCorners(tracked)) {
    const auto known = std::ranges::find(track.sightings, true, &Sighting::anchored);
    const auto original = [&](const Sighting& copy) -> Sighting& {
      return sightings[&copy - tracked.data()];
    };
    if (known == track.sightings.end()) {
      AnchorTracks({&track, 1}, size);
      for (Sighting& copy : track.sightings) {
        copy.anchored = false;
        original(copy) = copy;
      }
      continue;
    }
    const Sighting& anchor = original(*known);
    for (const Sighting& copy : track.sightings) {
      if (copy.anchored) continue;
      Placement onto_anchor = known->placement.Inverse().After(copy.placement);
      if (anchor.mirrored) onto_anchor = onto_anchor.Mirrored();
      original(copy) = {copy.grid, copy.clip, anchor.placement.After(onto_anchor), anchor.mirrored,
                        true};
    }
  }
}

}  // namespace

Board LabelViews(std::span<const std::vector<Grid>> grids, std::optional<BoardSize> stated,
                 std::span<View> views) {
  std::vector<Sighting> sightings = ChooseGrids(grids, views, stated);
  std::optional<Board> board = AnchorByMarkers(sightings);
  if (board) {
    SpreadAnchors(sightings, board->size);
  } else {
    board = InferBoard(FollowCorners(sightings), stated);
    // Knowing the size can change which pattern in a frame is the board.
    sightings = ChooseGrids(grids, views, board->size);
    AnchorTracks(FollowCorners(sightings), board->size);
  }

  for (size_t i = 0; i < views.size(); ++i) {
    const Sighting& sighting = sightings[i];
    View& view = views[i];
    view.anchored = sighting.anchored && !board->size_is_lower_bound;
    if (sighting.grid == nullptr) {
      if (!grids[i].empty()) view.dropped = "its pattern is not the board";
      continue;
    }
    for (const auto& [label, position] : sighting.grid->corners) {
      const Label on_board = sighting.OnBoard(label);
      view.corners.push_back({{on_board.column, on_board.row}, position.cast<double>()});
    }
    std::ranges::sort(view.corners, {}, [](const Corner& corner) {
      return std::pair(corner.on_board.y(), corner.on_board.x());
    });
  }
  return *board;
}

}  // namespace plumbline::detect
