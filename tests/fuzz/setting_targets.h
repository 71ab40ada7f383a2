// What skep reads as it starts.
#pragma once

#include "fuzz/fuzzer.h"

namespace skep::fuzz {

void site_file(Input& input);
/// The settings, and then the URIs.
void metastore_options(Input& input);
void memory_size(Input& input);
void shell_history(Input& input);

}  // namespace skep::fuzz
