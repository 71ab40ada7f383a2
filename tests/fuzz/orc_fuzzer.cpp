// ORC files, with their protobuf, indexes and bloom filters, and LZO, which no seed's writer has.
#include "format/orc/file_columns.h"
#include "format/orc/orc_reader.h"
#include "format/orc/read/lzo.h"
#include "fuzz/scan.h"

namespace skep::fuzz {
namespace {

std::unique_ptr<FileReader> open_prefetched(std::shared_ptr<InputFile> file, const Split& split,
                                            const ReadRequest& request) {
  const OrcFooter footer = read_orc_footer(*file);
  succeeds([&] { orc_columns(*file); });
  prefetch_orc(file, footer, split, request);
  return open_orc(std::move(file), footer, split, request);
}

void orc(Input& input) {
  const FormatReader remote{kOrcReader.is_splittable, open_prefetched};
  scan(input, {input.one_in(8) ? remote : kOrcReader, FileFormat::orc});
}

void lzo(Input& input) {
  std::vector<char> roomy(1 << 14);
  const auto size = orc_format::expand_lzo(input.rest(), roomy);
  if (!size) return;
  std::vector<char> exact(*size);
  require(orc_format::expand_lzo(input.rest(), exact) == size &&
              std::equal(exact.begin(), exact.end(), roomy.begin()),
          "LZO needs no more room than its result");
}

constexpr Target kTargets[] = {{"orc", orc}, {"lzo", lzo}};

}  // namespace

std::span<const Target> prepare_targets() { return kTargets; }

}  // namespace skep::fuzz
