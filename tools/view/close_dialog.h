#pragma once

#include <string>

#include "plumbline/tools/view/window.h"

namespace plumbline::view {

enum class CloseAnswer { kNotYet, kSave, kDiscard, kCancel };

// Asks what to do with an unsaved profile; call on each frame until there is an answer. The file's
// name can be retyped, since `failure` may say that it could not be written.
CloseAnswer AskBeforeClosing(const char* question, std::string& file_name,
                             const std::string& failure, const KeyPress& key);

}  // namespace plumbline::view
