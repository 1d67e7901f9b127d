#pragma once

#include <string>

#include "plumbline/tools/view/keys.h"
#include "plumbline/tools/view/player.h"

namespace plumbline::view {

// Such as "0:03.200 / 0:08.000", or "4 / 24" for stills.
std::string DescribePosition(const Showing& showing, int still_count);

// A play button and a timeline in the current pane, and their keys.
void DrawTransport(Player& player, const Showing& showing, const std::string& position, Keys& keys);

}  // namespace plumbline::view
