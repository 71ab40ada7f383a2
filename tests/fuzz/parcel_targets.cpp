#include "fuzz/parcel_targets.h"

#include "fuzz/memory_storage.h"
#include "table/portable/parcels.h"

namespace skep::fuzz {
namespace {

std::string repack_table(std::string bytes) {
  Parcel out;
  out.put(Parcel(std::move(bytes)).take<Table>());
  return out.bytes();
}

std::string repack_splits(std::string bytes) {
  const std::shared_ptr<FileSystem> storage = std::make_shared<MemoryStorage>("");
  Parcel in(std::move(bytes));
  const auto keys = in.take<std::vector<Field>>();
  std::vector<Split> splits(in.carry_count(0));
  for (Split& split : splits) split = unpack_split(in, keys, storage);

  Parcel out;
  out.put(keys, splits.size());
  for (const Split& split : splits) {
    pack_split(out, split, keys);
    if (split.deletes) succeeds([&] { split.deletes->mask(); });
  }
  return out.bytes();
}

void unpack(Input& input, std::string (*repack)(std::string)) {
  const std::string packed = repack(std::string(input.rest()));
  std::string again;
  succeeds([&] { again = repack(packed); });
  require(again == packed, "what has been packed unpacks as it was");
}

}  // namespace

void table_parcel(Input& input) { unpack(input, repack_table); }
void splits_parcel(Input& input) { unpack(input, repack_splits); }

}  // namespace skep::fuzz
