// What AWS's services answer. Each input is a canned server's replies.
#pragma once

#include "fuzz/fuzzer.h"

namespace skep::fuzz {

void glue_statistics(Input& input);
/// The replies to a HEAD, and then the pages of a listing.
void s3_objects(Input& input);
void sts_credentials(Input& input);

}  // namespace skep::fuzz
