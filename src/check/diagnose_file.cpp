// Tells a file's real format, and hands it to the diagnosis that suits.
#include <algorithm>

#include "base/error.h"
#include "check/rewriting.h"
#include "check/symptom.h"
#include "format/avro/container.h"
#include "format/avro/table_schema.h"
#include "format/batch_reader.h"
#include "format/codec/stream.h"
#include "format/orc/file_columns.h"
#include "format/parquet/file_columns.h"
#include "format/text/foreign_format.h"
#include "format/text/line_blocks.h"
#include "format/text/text_options.h"
#include "model/parse_value.h"

namespace skep::check {
namespace {

constexpr size_t kHeadSize = 256;
constexpr size_t kSampleBytes = 64 << 10;
constexpr size_t kSampleLines = 200;

struct Container {
  FileFormat format;
  std::string_view name;  ///< As after STORED AS.
  std::string_view magic;
  std::string_view in_head;
};

constexpr Container kContainers[] = {
    {FileFormat::orc, "ORC", "ORC"},
    {FileFormat::parquet, "PARQUET", "PAR"},
    {FileFormat::avro, "AVRO", avro::kMagic},
    {FileFormat::rcfile, "RCFILE", "RCF"},
    {FileFormat::rcfile, "RCFILE", "SEQ", "RCFile$KeyBuffer"},
    {FileFormat::sequence, "SEQUENCEFILE", "SEQ"},
    {FileFormat::text, "TEXTFILE"},
};

std::string first_line(const Error& failure) { return std::string(split(failure.what(), '\n')[0]); }

bool is_plainly_no_text(const InputFile& file) {
  try {
    text::reject_foreign_format(file);
    return false;
  } catch (const Error& failure) {
    if (failure.code() != ErrorCode::corrupt) throw;
    return true;
  }
}

/// Text may begin with a format's magic letters, so they alone only confirm what is declared.
const Container& find_container(const InputFile& file, std::string_view head, FileFormat declared) {
  const Container& found = *std::ranges::find_if(kContainers, [&](const Container& container) {
    return head.starts_with(container.magic) &&
           head.find(container.in_head) != std::string_view::npos;
  });
  const bool is_sure = found.format == declared || found.magic.empty() || is_plainly_no_text(file);
  return is_sure ? found : *std::prev(std::end(kContainers));
}

Diagnosis diagnose_lines(const std::shared_ptr<InputFile>& file, const FileLayout& layout,
                         const Settings& settings) {
  const bool is_packed = has_codec_extension(file->path());
  std::string sample(is_packed ? kSampleBytes : std::min<uint64_t>(kSampleBytes, file->size()),
                     '\0');
  sample.resize(
      (is_packed ? open_decompressed(file) : open_range(file, 0, sample.size()))->read(sample));
  text::reject_foreign_content(sample);

  const bool is_whole = sample.size() < kSampleBytes;
  std::string_view text = sample;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const bool ends_with_returns = text.find('\n') == std::string_view::npos;
  std::vector<std::string_view> lines = split(text, ends_with_returns ? '\r' : '\n');
  if (!is_whole || lines.back().empty()) lines.pop_back();
  if (is_whole) {
    const auto footer =
        parse_integer(find_property(layout.properties, "skip.footer.line.count").value_or(""));
    lines.resize(lines.size() - std::clamp<int64_t>(footer.value_or(0), 0, lines.size()));
  }
  lines.resize(std::min(lines.size(), kSampleLines));
  for (std::string_view& line : lines) line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return diagnose_text(std::move(lines), layout, settings);
}

/// Hands on a file's lines, some at a time, while `take` wants more.
void read_lines(const std::shared_ptr<InputFile>& file, const Reading& reading,
                const std::function<bool(std::span<const std::string_view>, size_t bytes)>& take) {
  auto bytes = has_codec_extension(file->path()) ? open_decompressed(file)
                                                 : open_range(file, 0, file->size());
  const auto options = text::read_text_options(reading.layout->properties, reading.settings);
  text::LineBlocks blocks(std::move(bytes), true, options.skipped, kSampleBytes);
  while (const auto block = blocks.next()) {
    std::vector<std::string_view> lines;
    for (const std::string_view line : split(block->text, '\n'))
      std::ranges::copy(split(line, '\r'), std::back_inserter(lines));
    std::erase(lines, "");
    if (!take(lines, block->text.size())) return;
  }
}

Diagnosis diagnose_fields(const std::shared_ptr<InputFile>& file, const Reading& reading) {
  Diagnosis diagnosis = diagnose_lines(file, *reading.layout, reading.settings);
  if (reading.vetted_bytes > 0) {
    read_lines(file, reading, [&, seen = uint64_t{0}](auto lines, size_t bytes) mutable {
      vet_cures(lines, diagnosis);
      return (seen += bytes) < reading.vetted_bytes;
    });
  }
  if (reading.tries_rewrite && diagnosis.is_all_declared) {
    read_lines(file, reading, [&](auto lines, size_t /*bytes*/) {
      return diagnosis.is_all_declared = lines_survive(lines, reading);
    });
  }
  return diagnosis;
}

Diagnosis diagnose_columns(FileSystem& storage, const FileInfo& file, const Reading& reading,
                           const std::vector<Field>& stored) {
  Diagnosis diagnosis = compare_columns(stored, reading);
  if (reading.tries_rewrite && diagnosis.is_all_declared && diagnosis.symptoms.empty()) {
    diagnosis.is_all_declared =
        columns_survive(storage, file, reading, as_stored(stored, *reading.layout));
  }
  return diagnosis;
}

/// With a byte order mark, or with a zero beside nearly every letter.
bool is_in_wide_encoding(std::string_view head, FileFormat declared) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return true;
  size_t letters = 0;
  for (size_t i = 0; i + 1 < head.size(); i += 2) {
    const char other = static_cast<char>(head[i] | head[i + 1]);
    letters += (head[i] == 0 || head[i + 1] == 0) && (other >= '\t' && other < 0x7F);
  }
  return declared == FileFormat::text && letters > 3 && 10 * letters >= 9 * (head.size() / 2);
}

/// For the SerDes that fail on a bad line, or make all of it NULL.
std::vector<Symptom> read_first_rows(FileSystem& storage, const FileInfo& file,
                                     const std::shared_ptr<const FileLayout>& layout) {
  size_t count = 0;
  size_t empty = 0;
  read_batches(storage, file, layout, [&](std::span<const ColumnView> columns, size_t rows) {
    for (; count < rows; ++count)
      empty += std::ranges::all_of(columns,
                                   [&](const ColumnView& column) { return column.is_null(count); });
    return false;
  });
  if (layout->format != FileFormat::text || 2 * empty <= count) return {};
  return {{&kTextNulls,
           std::to_string(empty) + " of the first " + counted(count, "row") + " are all NULL"}};
}

Diagnosis diagnose(FileSystem& storage, const FileInfo& listed, const Reading& reading) {
  const std::shared_ptr<const FileLayout>& layout = reading.layout;
  const std::shared_ptr<InputFile> file = storage.open_listed(listed);
  std::string head(std::min<uint64_t>(kHeadSize, file->size()), '\0');
  file->read(0, head);
  const bool has_nul = head.find('\0') != std::string::npos && !has_codec_extension(listed.path);
  if (has_nul && is_in_wide_encoding(head, layout->format))
    return {{fatal({&kTextEncoding, "it is in UTF-16 or UTF-32"})}};
  const Container& container = find_container(*file, head, layout->format);
  if (container.format != layout->format) {
    const std::string declared(
        std::ranges::find(kContainers, layout->format, &Container::format)->name);
    if (container.format == FileFormat::text && has_nul)
      return {{fatal({&kUnreadableFile,
                      "it is not " + declared + ", nor in another format that skep knows"})}};
    const std::string name(container.name);
    return {{fatal(
        {&kFormatMismatch, "it is " + name + ", not " + declared, "SET FILEFORMAT " + name})}};
  }
  if (layout->format == FileFormat::parquet)
    return diagnose_columns(storage, listed, reading, parquet_format::parquet_columns(*file));
  if (layout->format == FileFormat::orc)
    return diagnose_columns(storage, listed, reading, orc_columns(*file));
  if (layout->format == FileFormat::avro) {
    const avro::Container header(file, 0, 0);
    Diagnosis diagnosis = diagnose_columns(
        storage, listed, reading,
        avro_columns(find_property(header.metadata(), "avro.schema").value_or("")));
    // A table's own schema may differ from a file's by design, and only reading tells if they fit.
    if (layout->properties.contains("avro.schema.literal"))
      diagnosis.symptoms = read_first_rows(storage, listed, layout);
    return diagnosis;
  }
  const bool has_fields =
      layout->row_format == RowFormat::delimited || layout->row_format == RowFormat::csv;
  if (layout->format == FileFormat::text && has_fields) return diagnose_fields(file, reading);
  return {read_first_rows(storage, listed, layout)};
}

}  // namespace

Diagnosis diagnose_file(FileSystem& storage, const FileInfo& file, const Reading& reading) {
  try {
    return diagnose(storage, file, reading);
  } catch (const Error& failure) {
    // That skep lacks a codec or a feature is no fault of the file.
    if (failure.code() == ErrorCode::unsupported) return {};
    if (failure.code() != ErrorCode::corrupt) throw failure.with("file", file.path);
    return {{fatal({&kUnreadableFile, first_line(failure)})}};
  }
}

}  // namespace skep::check
