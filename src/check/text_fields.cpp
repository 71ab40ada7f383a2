#include "check/text_fields.h"

namespace skep::check {

Fields cut_fields(std::string_view line, char delimiter, std::optional<char> escape,
                  bool with_quotes) {
  Fields fields;
  size_t begin = 0;
  bool is_quoted = false;
  for (size_t i = 0; i <= line.size(); ++i) {
    if (i + 1 < line.size() && escape == line[i]) {
      ++i;
    } else if (i == line.size() || (line[i] == delimiter && !is_quoted)) {
      std::string_view field = line.substr(begin, i - begin);
      if (with_quotes && field.size() > 1 && field.starts_with('"') && field.ends_with('"'))
        field = field.substr(1, field.size() - 2);
      fields.push_back(field);
      begin = i + 1;
    } else if (with_quotes && line[i] == '"') {
      is_quoted = !is_quoted;
    }
  }
  return fields;
}

bool is_plain_csv(std::string_view line, char delimiter) {
  bool is_quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\\') return false;
    if (line[i] != '"') continue;
    const char next = i + 1 < line.size() ? line[i + 1] : delimiter;
    if (is_quoted && next == '"') {
      ++i;
      continue;
    }
    const bool is_at_edge = is_quoted ? next == delimiter : i == 0 || line[i - 1] == delimiter;
    if (!is_at_edge) return false;
    is_quoted = !is_quoted;
  }
  return !is_quoted;
}

}  // namespace skep::check
