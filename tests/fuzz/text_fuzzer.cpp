// Text files: each codec's stream, encodings, delimited text, and the SerDes of lines.
#include "base/strings.h"
#include "check/rewriting.h"
#include "format/serde/record_reader.h"
#include "format/serde/serde.h"
#include "format/text/lines.h"
#include "format/text/transcoder.h"
#include "fuzz/scan.h"

namespace skep::fuzz {
namespace {

/// Gives delimited text to the decoder that SequenceFile uses, which has no vector instructions.
class PlainLines final : public serde::RecordSource {
 public:
  PlainLines(const std::shared_ptr<InputFile>& file, const Split& split,
             const ReadRequest& request) {
    text::Transcoder transcoder(
        text::read_text_options(split.layout->properties, request.settings).encoding);
    const auto blocks = text::open_lines(file, split, request);
    while (auto block = blocks->next()) text_ += transcoder.convert(*std::move(block)).text;
  }

  std::optional<std::string_view> next() override {
    if (start_ >= text_.size()) return std::nullopt;
    const size_t end = std::min(text_.find_first_of("\r\n", start_), text_.size());
    const std::string_view line = std::string_view(text_).substr(start_, end - start_);
    start_ = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    return line;
  }

 private:
  std::string text_;
  size_t start_ = 0;
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is FormatReader's.
std::unique_ptr<FileReader> open_plainly(std::shared_ptr<InputFile> file, const Split& split,
                                         const ReadRequest& request) {
  return serde::read_records(std::make_unique<PlainLines>(file, split, request), split, request);
}

template <RowFormat kRows>
void lines(Input& input) {
  static constexpr FormatReader kPlainReader{nullptr, open_plainly};
  scan(input, {kLineReader, FileFormat::text, kRows, Agreement::splits,
               kRows == RowFormat::delimited ? &kPlainReader : nullptr});
}

/// What `skep check` makes of lines. The input is that of a scan.
void diagnosis(Input& input) {
  input.line();
  const Type row = Type::parse(input.line());
  if (!row.is(TypeKind::struct_) || row.children().empty()) return;
  const auto layout = std::make_shared<const FileLayout>(
      FileLayout{FileFormat::text,
                 {row.children().begin(), row.children().end()},
                 input.properties(),
                 input.one_in(3) ? RowFormat::csv : RowFormat::delimited});
  const std::vector<std::string_view> found = split(input.rest(), '\n');
  check::diagnose_text(found, *layout, layout->properties);
  check::lines_survive(found, {layout, {}, layout->properties});
}

constexpr Target kTargets[] = {
    {"diagnosis", diagnosis},
    {"delimited", lines<RowFormat::delimited>},
    {"multi_delimited", lines<RowFormat::multi_delimited>},
    {"csv", lines<RowFormat::csv>},
    {"spark_csv", lines<RowFormat::spark_csv>},
    {"json", lines<RowFormat::json>},
    {"openx_json", lines<RowFormat::openx_json>},
    {"spark_json", lines<RowFormat::spark_json>},
    {"regex", lines<RowFormat::regex>},
};

}  // namespace

std::span<const Target> prepare_targets() { return kTargets; }

}  // namespace skep::fuzz
