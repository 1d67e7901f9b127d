#pragma once

// An EXR's pixels fill its data window, which may be larger than the frame (overscan) or smaller
// (the box around a render's content). A plane's grid holds that window's origin.

#include "plumbline/datasets/picture.h"

namespace plumbline {

// With zeros around the planes that do not cover the frame; overscan stays.
Picture FillingTheFrame(const Picture& picture);

// Planes like those of `input`, with the same overscan, for a frame of another size.
Picture AllocateOutput(const Picture& input, ImageSize size);

void TrimToFrame(Picture& picture);

// Shrinks the output's planes back to the input's windows, as far as that loses no content.
void TrimToContent(const Picture& input, Picture& output);

}  // namespace plumbline
