#include "plumbline/calib/detect/charuco_layout.h"

#include <algorithm>
#include <map>

namespace plumbline::detect {
namespace {

// Markers count up through the white squares, row by row.
struct Layout {
  int squares_across = 0;
  bool white_first = false;

  Label SquareOf(int id) const {
    const Label first{2 * id % squares_across, 2 * id / squares_across};
    if (first.even() == white_first) return first;
    return {(2 * id + 1) % squares_across, (2 * id + 1) / squares_across};
  }
};

// The placement that most of a grid's markers agree on, and how many do.
std::pair<Sighting, int> PlaceByMarkers(Sighting sighting, const Layout& layout) {
  const Markers& markers = *sighting.grid->markers;
  sighting.mirrored = markers.mirrored;
  sighting.placement = {markers.turns};
  std::map<Label, int> votes;
  for (const auto& [square, id] : markers.found) {
    const Label a = sighting.OnBoard(square);
    const Label b = sighting.OnBoard(square + Label{1, 1});
    // The first inner corner is the top-left one of square (1, 1).
    ++votes[layout.SquareOf(id) - Label{1, 1} -
            Label{std::min(a.column, b.column), std::min(a.row, b.row)}];
  }
  const auto [shift, count] =
      *std::ranges::max_element(votes, {}, [](auto vote) { return vote.second; });
  sighting.placement.shift = shift;
  const bool on_board = std::ranges::all_of(sighting.grid->corners, [&](const auto& corner) {
    const Label label = sighting.OnBoard(corner.first);
    return label.column >= 0 && label.column < layout.squares_across - 1 && label.row >= 0;
  });
  return {sighting, on_board && count >= 3 ? count : 0};
}

bool HasMarkers(const Sighting& sighting) {
  return sighting.grid != nullptr && sighting.grid->markers &&
         sighting.grid->markers->found.size() >= 3;
}

}  // namespace

std::optional<Board> AnchorByMarkers(std::span<Sighting> sightings) {
  std::vector<const Sighting*> marked;
  size_t with_grid = 0;
  for (const Sighting& sighting : sightings) {
    with_grid += sighting.grid != nullptr ? 1 : 0;
    if (HasMarkers(sighting)) marked.push_back(&sighting);
  }
  if (marked.empty() || 10 * marked.size() < with_grid) return std::nullopt;

  // The views with the most markers settle the layout.
  std::ranges::stable_sort(marked, std::greater(), [](const Sighting* sighting) {
    return sighting->grid->markers->found.size();
  });
  marked.resize(std::min<size_t>(marked.size(), 16));
  Layout layout;
  int most_agreeing = 0;
  for (int across = 3; across <= 64; ++across) {
    for (const bool white_first : {false, true}) {
      int agreeing = 0;
      for (const Sighting* sighting : marked) {
        agreeing += PlaceByMarkers(*sighting, {across, white_first}).second;
      }
      if (agreeing > most_agreeing) layout = {across, white_first};
      most_agreeing = std::max(most_agreeing, agreeing);
    }
  }
  size_t read = 0;
  for (const Sighting* sighting : marked) read += sighting->grid->markers->found.size();
  if (4 * most_agreeing < 3 * static_cast<int>(read)) return std::nullopt;

  const Markers& clearest = *marked.front()->grid->markers;
  Board board{.kind = BoardKind::kCharuco,
              .size = {layout.squares_across - 1, 0},
              .dictionary = std::string(clearest.dictionary),
              .legacy_layout = layout.white_first,
              .mirrored = clearest.mirrored};
  for (Sighting& sighting : sightings) {
    if (!HasMarkers(sighting) || sighting.grid->markers->dictionary != board.dictionary) continue;
    const auto [placed, agreeing] = PlaceByMarkers(sighting, layout);
    if (2 * agreeing <= static_cast<int>(sighting.grid->markers->found.size())) continue;
    sighting = placed;
    sighting.anchored = true;
    for (const auto& [label, position] : sighting.grid->corners) {
      board.size.rows = std::max(board.size.rows, sighting.OnBoard(label).row + 1);
    }
  }
  return board;
}

}  // namespace plumbline::detect
