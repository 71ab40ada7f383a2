// What a driver sends to the processes that run its tasks.
#pragma once

#include "fuzz/fuzzer.h"

namespace skep::fuzz {

void table_parcel(Input& input);
/// The partition keys, and then a count of splits and each of them.
void splits_parcel(Input& input);

}  // namespace skep::fuzz
