// Cuts lines of text into fields, for a diagnosis rather than for a query.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace skep::check {

using Fields = std::vector<std::string_view>;

/// Escapes stay in the fields. With `with_quotes`, the quotes around a field go.
Fields cut_fields(std::string_view line, char delimiter, std::optional<char> escape,
                  bool with_quotes);

/// Whether OpenCSVSerde reads it as people would: it has no backslash, which that SerDe drops, and
/// quotes only around whole fields, or doubled inside them.
bool is_plain_csv(std::string_view line, char delimiter);

}  // namespace skep::check
