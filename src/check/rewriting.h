// Whether reading a file and writing its rows again would keep every value. A read cuts a value
// that is too long or too precise for its column, in silence. Where in doubt, the answer is no.
#pragma once

#include "check/symptom.h"

namespace skep::check {

/// For delimited text and CSV.
bool lines_survive(std::span<const std::string_view> lines, const Reading& reading);

/// For a file that names its own columns. `stored` has one for each of the layout's.
bool columns_survive(FileSystem& storage, const FileInfo& file, const Reading& reading,
                     const std::vector<Field>& stored);

}  // namespace skep::check
