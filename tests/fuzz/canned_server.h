// Takes the place of the clients' sockets, HTTP, Kerberos and pauses, so that nothing leaves the
// process. The linker prefers these definitions to those in the layers' archives.
#pragma once

#include "fuzz/fuzzer.h"

namespace skep::fuzz {

/// The rest of `input` is all that any server says from now on. A socket gives it in pieces of
/// chosen sizes. For HTTP, a line `==> STATUS` begins each reply, with its headers as properties
/// and then its body.
void can_server(Input& input);

}  // namespace skep::fuzz
