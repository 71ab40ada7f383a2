// Takes the place of `read_text_file`, so that no input leads a fuzzer to read the machine's files.
#pragma once

#include <string_view>

namespace skep::fuzz {

/// What every path holds from now on. It is borrowed.
void can_file(std::string_view content);

}  // namespace skep::fuzz
