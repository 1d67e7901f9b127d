#pragma once

namespace plumbline {

// Has Ctrl-C, or a scheduler's SIGTERM, remove the half-written outputs before it ends the program.
void CleanUpIfInterrupted();

}  // namespace plumbline
