// What a client sends to the Thrift ports of `skep serve`.
#pragma once

#include "fuzz/fuzzer.h"

namespace skep::fuzz {

void open_server(Input& input);
/// Its one user is `ann`, with the password `secret`.
void guarded_server(Input& input);

}  // namespace skep::fuzz
