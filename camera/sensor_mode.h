#pragma once

// The same camera in another recording mode. Of the quality, each keeps the verdict, the findings
// and how far out the lens was measured; its other figures belong to the old pixels.

#include "plumbline/camera/profile.h"

namespace plumbline {

// For a window of the frame. Lines take as long as before, so the readout shrinks with their
// number. Throws Error if the window reaches outside the frame.
Profile Cropped(const Profile& profile, ImageSize size, int left, int top);

// For frames resized about the pixels' edges. The readout stays.
Profile Scaled(const Profile& profile, ImageSize size);

// For pixels turned clockwise, and the camera's axes with them.
Profile Rotated(const Profile& profile, int quarter_turns);

}  // namespace plumbline
