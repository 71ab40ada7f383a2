#include "fuzz/canned_file.h"

#include "session/script_file.h"

namespace skep {
namespace {

std::string_view canned;

}  // namespace

void fuzz::can_file(std::string_view content) { canned = content; }

std::string read_text_file(const std::string& /*path*/, std::string_view /*kind*/) {
  return std::string(canned);
}

}  // namespace skep
