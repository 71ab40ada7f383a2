// Parquet files, with their Thrift, pages, encodings, statistics and bloom filters.
#include "format/parquet/file_columns.h"
#include "format/parquet/parquet_reader.h"
#include "fuzz/scan.h"

namespace skep::fuzz {
namespace {

std::unique_ptr<FileReader> open_prefetched(std::shared_ptr<InputFile> file, const Split& split,
                                            const ReadRequest& request) {
  const ParquetFooter footer = read_parquet_footer(*file);
  succeeds([&] { parquet_format::parquet_columns(*file); });
  has_row_groups(footer, split);
  prefetch_parquet(file, footer, split, request);
  return open_parquet(std::move(file), footer, split, request);
}

void parquet(Input& input) {
  const FormatReader remote{kParquetReader.is_splittable, open_prefetched};
  scan(input, {input.one_in(8) ? remote : kParquetReader, FileFormat::parquet, RowFormat::delimited,
               Agreement::whole_files});
}

constexpr Target kTargets[] = {{"parquet", parquet}};

}  // namespace

std::span<const Target> prepare_targets() { return kTargets; }

}  // namespace skep::fuzz
