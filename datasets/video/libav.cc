#include "plumbline/datasets/video/libav.h"

#include <array>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>

namespace plumbline {
namespace {

thread_local std::array<char, 200> last_complaint;

struct Concealments {
  std::mutex mutex;
  std::set<int64_t> packet_tags;
};

Concealments& Concealed() {
  static auto* const all = new Concealments;  // A decoder may log while the program exits.
  return *all;
}

void KeepComplaint(void* context, int level, const char* format, va_list arguments) {
  if (std::string_view(format).starts_with("concealing ") && context != nullptr &&
      *static_cast<const AVClass**>(context) == avcodec_get_class()) {
    const std::scoped_lock lock(Concealed().mutex);
    Concealed().packet_tags.insert(static_cast<AVCodecContext*>(context)->reordered_opaque);
  }
  if ((level & 0xFF) > AV_LOG_ERROR) return;  // The bits above are a colour.
  std::vsnprintf(last_complaint.data(), last_complaint.size(), format, arguments);
}

}  // namespace

void CaptureAvLog() {
  static std::once_flag once;
  std::call_once(once, av_log_set_callback, KeepComplaint);
}

std::string TakeAvComplaint() {
  std::string complaint = last_complaint.data();
  last_complaint.front() = '\0';
  complaint.erase(complaint.find_last_not_of(" .!\n") + 1);
  return complaint;
}

int64_t TagNextPacket(AVCodecContext& decoder) {
  static std::atomic<int64_t> count = 0;
  return decoder.reordered_opaque = ++count;
}

bool TakeConcealment(int64_t packet_tag) {
  const std::scoped_lock lock(Concealed().mutex);
  return Concealed().packet_tags.erase(packet_tag) > 0;
}

std::string AvCause(int status) {
  if (std::string complaint = TakeAvComplaint(); !complaint.empty()) return complaint;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

std::string AvFileUrl(const std::filesystem::path& file) {
  const std::u8string name = file.u8string();
  return "file:" + std::string(name.begin(), name.end());
}

std::string AvTag(const AVDictionary* tags, const char* key) {
  const AVDictionaryEntry* entry = av_dict_get(tags, key, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

}  // namespace plumbline
