// Finds why lines of text would turn into NULLs. Each step assumes the cures of those before it, so
// that one round of repairs mends a file with several faults.
#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.h"
#include "check/repairs.h"
#include "check/symptom.h"
#include "check/text_fields.h"
#include "column/owned_column.h"
#include "format/serde/csv_line.h"
#include "format/text/field_parser.h"

namespace skep::check {
namespace {

using Target = Symptom::Target;

constexpr std::string_view kDelimiters = ",\t|;\x01";
constexpr size_t kLongestPreamble = 5;
constexpr size_t kShownLength = 60;
constexpr std::string_view kNullWords = "NULL null Null NA N/A n/a None none nil - \\N";
constexpr std::string_view kDatePatterns[] = {"yyyy-MM-dd", "dd/MM/yyyy", "MM/dd/yyyy",
                                              "yyyy/MM/dd", "dd.MM.yyyy", "dd-MM-yyyy",
                                              "MM-dd-yyyy", "yyyyMMdd",   "dd-MMM-yyyy"};
constexpr std::string_view kTimePatterns[] = {"",
                                              " HH:mm:ss",
                                              " HH:mm",
                                              " HH:mm:ss.SSS",
                                              "'T'HH:mm:ss",
                                              "'T'HH:mm:ss'Z'",
                                              "'T'HH:mm:ss.SSS",
                                              "'T'HH:mm:ss.SSS'Z'"};

std::string shown(std::string_view text) {
  return sql_text(utf8::prefix(utf8::repair(text), kShownLength));
}
bool is_most(size_t part, size_t whole) { return part > 0 && 5 * part >= 4 * whole; }

std::string set_serde_property(std::string_view key, std::string_view value) {
  return fmt::format("SET SERDEPROPERTIES ({}={})", sql_text(key), sql_text(value));
}

/// Its text may have more members than it declares.
bool holds_struct(const Type& type) {
  return type.is(TypeKind::struct_) ||
         std::ranges::any_of(type.children(), holds_struct, &Field::type);
}

class TextDiagnosis {
 public:
  TextDiagnosis(Fields lines, const FileLayout& layout, const Settings& settings)
      : lines_(std::move(lines)),
        columns_(layout.columns),
        options_(text::read_text_options(layout.properties, settings)),
        is_csv_(layout.row_format == RowFormat::csv),
        knows_quotes_(is_csv_),
        delimiter_(options_.delimiters[0]) {
    lines_.erase(lines_.begin(),
                 lines_.begin() + std::min<size_t>(options_.skipped.header, lines_.size()));
    if (is_csv_) {
      csv_.emplace(layout.properties);
      delimiter_ = csv_->dialect().separator[0];
    }
    std::vector<Type> types;
    for (const Field& column : columns_) {
      const bool can_fail = !column.type.is_text() && !column.type.is_nested() &&
                            !column.type.is(TypeKind::binary) && !column.type.is(TypeKind::void_);
      if (can_fail) typed_.push_back(types.size());
      types.push_back(column.type);
    }
    parser_.emplace(options_, TimeZone(), types);
  }

  Diagnosis run() && {
    find_encoding();
    find_delimiter();
    find_quotes();
    find_header();
    if (!knows_quotes_) find_bad_values();
    if (diagnosis_.symptoms.empty()) find_open_quotes();
    diagnosis_.is_all_declared =
        std::ranges::none_of(columns_, holds_struct, &Field::type) &&
        std::ranges::none_of(lines_, [&](auto line) { return has_more_fields(line); });
    vet_cures(lines_, diagnosis_);
    return std::move(diagnosis_);
  }

 private:
  Fields fields_of(std::string_view line, char delimiter, bool with_quotes) const {
    return cut_fields(line, delimiter, options_.escape, with_quotes);
  }

  Fields fields_of(std::string_view line) const {
    return fields_of(line, delimiter_, knows_quotes_);
  }

  bool has_more_fields(std::string_view line) const {
    const Fields fields = fields_of(line);
    return std::any_of(fields.begin() + std::min(fields.size(), columns_.size()), fields.end(),
                       [](std::string_view field) { return !field.empty(); });
  }

  bool is_bad(const Fields& fields, size_t column) {
    if (column >= fields.size() || fields[column].empty() || fields[column] == options_.null_marker)
      return false;
    OwnedColumn value(columns_[column].type, 1);
    parser_->parse(fields[column], value, 0);
    return value.view().is_null(0);
  }

  size_t count_bad(const Fields& fields) {
    return std::ranges::count_if(typed_, [&](size_t column) { return is_bad(fields, column); });
  }

  void add(Symptom symptom) { diagnosis_.symptoms.push_back(std::move(symptom)); }

  void find_encoding() {
    const auto foreign = std::ranges::find_if_not(lines_, utf8::is_ascii);
    diagnosis_.is_ascii = foreign == lines_.end();
    const bool holds_bytes = !utf8::is_ascii(options_.delimiters.substr(0, 3)) ||
                             std::ranges::count(columns_, TypeKind::binary,
                                                [](const Field& c) { return c.type.kind(); }) > 0;
    if (diagnosis_.is_ascii || holds_bytes) return;
    const bool is_declared = has_word("utf-8 utf8", to_lower(options_.encoding));
    const auto invalid = std::ranges::find_if_not(lines_, utf8::is_valid);
    if (is_declared && invalid != lines_.end()) {
      add({.fault = &kTextEncoding,
           .evidence = shown(*invalid) + " is not UTF-8",
           .cure = set_serde_property("serialization.encoding", "windows-1252"),
           .would_spoil = [](auto line) { return !utf8::is_ascii(line) && utf8::is_valid(line); }});
    } else if (!is_declared && invalid == lines_.end()) {
      add({.fault = &kTextEncoding,
           .evidence = shown(*foreign) + " is UTF-8, not " + options_.encoding,
           .cure = set_serde_property("serialization.encoding", "UTF-8"),
           .would_spoil = [](auto line) { return !utf8::is_valid(line); }});
    }
  }

  size_t count_lines(const std::function<bool(std::string_view)>& test) const {
    return std::ranges::count_if(lines_, test);
  }

  /// Lines with fewer fields than columns are usual after ADD COLUMNS, so another delimiter must
  /// give all the columns, or make sense of the first.
  void find_delimiter() {
    const size_t whole = count_lines([&](auto line) { return fields_of(line).size() == 1; });
    if (columns_.size() < 2 || !is_most(whole, lines_.size())) return;
    const bool has_typed_start = !typed_.empty() && typed_[0] == 0;
    for (const char candidate : kDelimiters) {
      const auto fits = [&](std::string_view line) {
        const Fields fields = fields_of(line, candidate, true);
        return fields.size() == columns_.size() ||
               (fields.size() > 1 && has_typed_start && is_bad({line}, 0) && !is_bad(fields, 0));
      };
      const size_t fitting = count_lines(fits);
      if (candidate == delimiter_ || 2 * fitting < lines_.size() || fitting == 0) continue;
      const std::string text(1, candidate);
      add(fatal(
          {&kTextDelimiter,
           fmt::format("{} is parted by {}, not {}", shown(*std::ranges::find_if(lines_, fits)),
                       sql_text(text), shown({&delimiter_, 1})),
           set_serde_property(is_csv_ ? "separatorChar" : "field.delim", text)}));
      delimiter_ = candidate;
      return;
    }
  }

  void find_quotes() {
    if (knows_quotes_ || delimiter_ == '\x01') return;
    const auto spoiled = std::ranges::find_if(lines_, [&](std::string_view line) {
      if (line.find('"') == std::string_view::npos) return false;
      const Fields plain = fields_of(line);
      const Fields unquoted = fields_of(line, delimiter_, true);
      return unquoted.size() == columns_.size() &&
             (plain.size() > unquoted.size() || count_bad(unquoted) < count_bad(plain));
    });
    if (spoiled == lines_.end()) return;
    Symptom symptom{&kTextQuotes, shown(*spoiled)};
    // That SerDe has no nested types, and no marker for NULL.
    if (std::ranges::none_of(columns_, &Type::is_nested, &Field::type)) {
      symptom.cure = fmt::format(
          "SET SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' WITH SERDEPROPERTIES "
          "('separatorChar'={})",
          sql_text({&delimiter_, 1}));
      symptom.would_spoil = [delimiter = delimiter_, options = options_](std::string_view line) {
        return !is_plain_csv(line, delimiter) ||
               (options.escape && line.find(*options.escape) != std::string_view::npos) ||
               std::ranges::count(cut_fields(line, delimiter, {}, true), options.null_marker) > 0;
      };
    }
    add(std::move(symptom));
    knows_quotes_ = true;
  }

  void find_open_quotes() {
    if (!csv_) return;
    for (const std::string_view line : lines_) {
      if (csv_->parse(line).size() < columns_.size() && csv_->lost_field())
        return add({&kTextQuotes, shown(line) + " has a quote that is never closed"});
    }
  }

  size_t count_names(const Fields& fields) const {
    size_t named = 0;
    for (size_t i = 0; i < std::min(fields.size(), columns_.size()); ++i)
      named += equals_ignoring_case(trim(fields[i]), columns_[i].name);
    return named;
  }

  size_t count_values(size_t column, std::string_view value) const {
    return count_lines([&](std::string_view line) {
      const Fields fields = fields_of(line);
      return column < fields.size() && fields[column] == value;
    });
  }

  /// Words in every column that takes none, above a line that is sound. A word that comes again in
  /// its column, as `unknown` may, is a value.
  bool is_heading(size_t line) {
    const Fields fields = fields_of(lines_[line]);
    const auto has_word_in = [&](size_t column) {
      return is_bad(fields, column) && !is_digit(fields[column][0]) &&
             !has_word(kNullWords, fields[column]) && count_values(column, fields[column]) == 1;
    };
    if (typed_.empty() || line + 1 == lines_.size() ||
        (fields.size() == 1 && columns_.size() > 1) || !std::ranges::all_of(typed_, has_word_in))
      return false;
    return count_bad(fields_of(lines_[line + 1])) < typed_.size();
  }

  /// What stands above a header is a title only if it cannot be a row.
  void find_header() {
    for (size_t line = 0; line < std::min(lines_.size(), kLongestPreamble); ++line) {
      const Fields fields = fields_of(lines_[line]);
      const size_t names = count_names(fields);
      const bool has_names = 2 * names > columns_.size() &&
                             (typed_.empty() ? columns_.size() > 1 : count_bad(fields) > 0);
      if (has_names || is_heading(line)) {
        const std::string count = std::to_string(options_.skipped.header + line + 1);
        Symptom symptom{
            &kTextHeader,
            shown(lines_[line]) + (line > 0 ? ", below the title " + shown(lines_[0]) : ""),
            "('skip.header.line.count'=" + sql_text(count) + ")", Target::property};
        if (names == 0 && line == 0 && typed_.size() == 1) {
          symptom.evidence += ", unless it is a row with a word in " + columns_[typed_[0]].name;
          symptom.cure.clear();
        }
        add(std::move(symptom));
        lines_.erase(lines_.begin(), lines_.begin() + line + 1);
        return;
      }
      if (std::ranges::count_if(fields, [](auto field) { return !field.empty(); }) > 1) return;
      if (!fields[0].empty() && !typed_.empty() && typed_[0] == 0 && !is_bad(fields, 0)) return;
    }
  }

  /// Those that fit every value. More than one leaves open which is the day.
  static std::vector<std::string> fitting_patterns(const Fields& values) {
    std::vector<std::string> fitting;
    for (const std::string_view date : kDatePatterns) {
      for (const std::string_view time : kTimePatterns) {
        const std::string pattern = std::string(date).append(time);
        const text::TimestampFormats format(pattern);
        if (std::ranges::all_of(values,
                                [&](auto value) { return format.parse(value).has_value(); }))
          fitting.push_back(pattern);
      }
    }
    return fitting;
  }

  void explain(const Field& column, const Fields& values) {
    Symptom symptom{
        &kTextNulls,
        fmt::format("{} of {} have no {} in {}, such as {}", values.size(),
                    counted(lines_.size(), "line"), column.type, column.name, shown(values[0])),
        change_column(column.name, {column.name, TypeKind::string}), Target::columns, false};
    symptom.column = column.name;
    if (column.type.is_temporal() && std::ranges::any_of(values[0], is_digit)) {
      symptom.fault = &kTextDates;
      const std::vector<std::string> patterns = fitting_patterns(values);
      if (!patterns.empty()) symptom.evidence += ", which looks like " + join(patterns, " or ");
      if (patterns.size() == 1 && column.type.is(TypeKind::timestamp) &&
          options_.timestamp_formats.empty()) {
        symptom.cure = set_serde_property("timestamp.formats", patterns[0]);
        symptom.target = Target::partition;
      }
    }
    add(std::move(symptom));
  }

  /// A word that means NULL is read as that.
  bool loses_value(std::string_view field, const Type& type) {
    if (type.is_text() || type.is(TypeKind::binary) || type.is(TypeKind::void_)) return false;
    OwnedColumn value(type, 1);
    parser_->failures() = {};
    parser_->parse(field, value, 0);
    return std::ranges::any_of(parser_->failures().samples,
                               [](const std::string& lost) { return !has_word(kNullWords, lost); });
  }

  void find_bad_values() {
    std::vector<Fields> bad(columns_.size());
    for (const std::string_view line : lines_) {
      const Fields fields = fields_of(line);
      for (size_t i = 0; i < std::min(fields.size(), columns_.size()); ++i) {
        if (loses_value(fields[i], columns_[i].type)) bad[i].push_back(fields[i]);
      }
    }
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (!bad[i].empty()) explain(columns_[i], bad[i]);
    }
  }

  Fields lines_;
  const std::vector<Field>& columns_;
  std::vector<size_t> typed_;  ///< The columns in which text can fail to be a value.
  text::TextOptions options_;
  std::optional<text::FieldParser> parser_;
  std::optional<serde::CsvLine> csv_;
  const bool is_csv_;
  bool knows_quotes_;
  char delimiter_;
  Diagnosis diagnosis_;
};

}  // namespace

Diagnosis diagnose_text(std::vector<std::string_view> lines, const FileLayout& layout,
                        const Settings& settings) {
  return TextDiagnosis(std::move(lines), layout, settings).run();
}

void vet_cures(std::span<const std::string_view> lines, Diagnosis& diagnosis) {
  diagnosis.is_ascii = diagnosis.is_ascii && std::ranges::all_of(lines, utf8::is_ascii);
  for (Symptom& symptom : diagnosis.symptoms) {
    if (!symptom.would_spoil) continue;
    const auto spoiled = std::ranges::find_if(lines, symptom.would_spoil);
    if (spoiled == lines.end()) continue;
    symptom.evidence += ", and the usual repair would spoil " + shown(*spoiled);
    symptom.cure.clear();
    symptom.would_spoil = nullptr;
  }
}

}  // namespace skep::check
