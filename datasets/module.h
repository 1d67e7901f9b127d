#pragma once

#include <string_view>

namespace plumbline {

// A library that brings in many others would slow the start of every command, so it is linked into
// a module instead. Loads that from beside the program, for good, and finds its export `entry`.
// Throws an Error that says what `needs_it`.
void* FindInModule(const char* module_file, const char* entry, std::string_view needs_it);

}  // namespace plumbline
