#include "check/rewriting.h"

#include <algorithm>
#include <set>

#include "base/cut_nanoseconds.h"
#include "base/error.h"
#include "base/utf8.h"
#include "check/text_fields.h"
#include "column/owned_column.h"
#include "format/batch_reader.h"
#include "format/serde/csv_line.h"
#include "format/text/field_parser.h"
#include "model/format_value.h"
#include "model/nested_types.h"

namespace skep::check {
namespace {

/// What stands in a string for bytes that are not UTF-8.
constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

/// Equal for two spellings of one number or time, and not once either has been cut or rounded.
std::string significant_digits(std::string_view text, const Type& type) {
  std::string digits(type.is_numeric() ? text.substr(0, text.find_first_of("eE")) : text);
  std::erase_if(digits, [](char c) { return !is_digit(c); });
  digits.erase(digits.find_last_not_of('0') + 1);
  digits.erase(0, digits.find_first_not_of('0'));
  return digits;
}

std::string_view without_padding(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::vector<Type> types_of(std::span<const Field> columns) {
  std::vector<Type> types;
  for (const Field& column : columns) types.push_back(column.type);
  return types;
}

class LineJudge {
 public:
  explicit LineJudge(const Reading& reading)
      : columns_(reading.layout->columns),
        options_(text::read_text_options(reading.layout->properties, reading.settings)),
        is_utf8_(has_word("utf-8 utf8", to_lower(options_.encoding))),
        parser_(options_, TimeZone(), types_of(columns_)) {
    if (reading.layout->row_format == RowFormat::csv) csv_.emplace(reading.layout->properties);
  }

  bool survives(std::string_view line) {
    if (!(is_utf8_ ? utf8::is_valid(line) : utf8::is_ascii(line))) return false;
    if (csv_ && !is_read_whole(line, *csv_)) return false;
    const Fields fields = csv_ ? cut_fields(line, csv_->separator[0], {}, true) : items(line, 0);
    for (size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].empty()) continue;
      if (i >= columns_.size() || !survives(fields[i], columns_[i].type, 1)) return false;
    }
    return true;
  }

 private:
  static bool is_read_whole(std::string_view line, const serde::CsvDialect& dialect) {
    return dialect.quote == "\"" && line.find(dialect.escape) == std::string_view::npos &&
           is_plain_csv(line, dialect.separator[0]);
  }

  Fields items(std::string_view text, size_t level) const {
    return cut_fields(text, options_.delimiters.at(level), options_.escape, false);
  }

  bool survives(std::string_view field, const Type& type, size_t level) {
    if (field.empty() || field == options_.null_marker || type.is(TypeKind::string)) return true;
    if (type.is(TypeKind::map)) return map_survives(field, type, level);
    if (type.is(TypeKind::array)) {
      return std::ranges::all_of(items(field, level), [&](std::string_view item) {
        return survives(item, type.child(0), level + 1);
      });
    }
    if (type.is_nested()) return false;
    const Value value = parse(field, type);
    if (value.is_null()) return false;
    std::string printed;
    append_value(printed, type, value, TimeZone());
    if (type.is(TypeKind::char_)) return without_padding(printed) == without_padding(field);
    if (type.is_text()) return printed == field;
    return type.is(TypeKind::binary) ||
           significant_digits(printed, type) == significant_digits(field, type);
  }

  /// A read drops an entry whose key is NULL or has come before.
  bool map_survives(std::string_view field, const Type& type, size_t level) {
    std::set<Value> keys;
    return std::ranges::all_of(items(field, level), [&](std::string_view entry) {
      const Fields parts = items(entry, level + 1);
      const Value key = parse(parts[0], type.child(0));
      return !key.is_null() && keys.insert(key).second && parts.size() <= 2 &&
             survives(parts[0], type.child(0), level + 2) &&
             (parts.size() == 1 || survives(parts[1], type.child(1), level + 2));
    });
  }

  Value parse(std::string_view field, const Type& type) {
    OwnedColumn column(type, 1);
    parser_.parse(field, column, 0);
    return column.view().value(0);
  }

  const std::vector<Field>& columns_;
  text::TextOptions options_;
  bool is_utf8_;
  text::FieldParser parser_;
  std::optional<serde::CsvDialect> csv_;
};

/// Of the values of some columns as they print. Nothing if a string has lost bytes.
std::optional<std::vector<size_t>> digests(FileSystem& storage, const FileInfo& file,
                                           const std::shared_ptr<const FileLayout>& layout,
                                           std::span<const size_t> positions) {
  std::vector<size_t> found(positions.size());
  bool is_whole = true;
  read_batches(storage, file, layout, [&](std::span<const ColumnView> columns, size_t rows) {
    std::string printed;
    for (size_t i = 0; i < positions.size(); ++i) {
      const ColumnView& column = columns[positions[i]];
      for (size_t row = 0; row < rows; ++row) {
        printed.assign(column.is_null(row) ? "" : "=");
        append_value(printed, column.type, column.value(row), TimeZone());
        is_whole = is_whole && printed.find(kReplacement) == std::string::npos;
        found[i] = found[i] * 31 + std::hash<std::string_view>()(without_padding(printed));
      }
    }
    return is_whole;
  });
  return is_whole ? std::optional(found) : std::nullopt;
}

}  // namespace

bool lines_survive(std::span<const std::string_view> lines, const Reading& reading) {
  LineJudge judge(reading);
  return std::ranges::all_of(lines, [&](std::string_view line) { return judge.survives(line); });
}

bool columns_survive(FileSystem& storage, const FileInfo& file, const Reading& reading,
                     const std::vector<Field>& stored) {
  const std::vector<Field>& declared = reading.layout->columns;
  std::vector<size_t> doubtful;
  for (size_t i = 0; i < declared.size(); ++i) {
    const Type& type = declared[i].type;
    if (holds(stored[i].type, TypeKind::void_)) return false;
    if (type != stored[i].type || type.is_text() || type.is_nested()) doubtful.push_back(i);
  }
  // It may see a cut in another table, which only withholds a repair.
  const NanosecondWatch nanoseconds;
  try {
    const auto as_declared = digests(storage, file, reading.layout, doubtful);
    if (!as_declared || nanoseconds.saw_cut()) return false;
    if (types_of(stored) == types_of(declared)) return true;
    auto layout = std::make_shared<FileLayout>(*reading.layout);
    layout->columns = stored;
    return as_declared == digests(storage, file, layout, doubtful) && !nanoseconds.saw_cut();
  } catch (const Error& failure) {
    if (failure.code() != ErrorCode::invalid) throw;
    return false;
  }
}

}  // namespace skep::check
