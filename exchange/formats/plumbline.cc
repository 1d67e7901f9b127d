#include "plumbline/exchange/format.h"

namespace plumbline {
namespace {

// Loosely, so that a profile with a part missing gets the message that names it.
bool IsProfile(const JsonField& root) {
  const auto format = root.Find("format");
  if (format && format->json().is_string() && format->Text().starts_with("plumbline")) return true;
  const auto lens = root.Find("lens");
  return lens && lens->json().is_object() && FindAny(*lens, {"model", "fx"});
}

}  // namespace

Format PlumblineFormat() {
  return {.name = "plumbline",
          .label = "Plumbline",
          .claims_tree = IsProfile,
          .read = [](Reading& in) { return ParseProfile(in.text, in.file); },
          .write = [](Writing& out) { return ToJson(out.profile); }};
}

}  // namespace plumbline
