#include "table/portable/parcels.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace skep {
namespace {

/// The deletes of an original file of a transactional table, as a damaged parcel may have them.
struct OriginalDeletes final : PortableDeletes {
  Kind kind() const override { return Kind::acid; }
  void pack(Parcel& parcel) const override {
    const std::vector<FileInfo> one_file(1);
    const std::set<int64_t> no_ids;
    parcel.put_shared(&number, [&] { parcel.put(one_file, int64_t{1}, no_ids, no_ids); });
    parcel.put_shared(&one_file, [&] { parcel.put(std::optional<int>(), one_file); });
    parcel.put(number);
  }
  std::unique_ptr<const DeleteMask> load() const override { return nullptr; }

  size_t number = 0;
};

class SplitParcel : public testing::Test {
 protected:
  bool is_refused() const {
    Parcel packed;
    pack_split(packed, {.layout = layout_, .deletes = deletes_}, {});
    Parcel parcel(packed.bytes());
    try {
      unpack_split(parcel, {}, nullptr);
      return false;
    } catch (const Error& failure) {
      return failure.code() == ErrorCode::corrupt;
    }
  }

  std::shared_ptr<FileLayout> layout_ =
      std::make_shared<FileLayout>(FileLayout{.columns = {{"c", TypeKind::int_}}});
  std::shared_ptr<OriginalDeletes> deletes_ = std::make_shared<OriginalDeletes>();
};

TEST_F(SplitParcel, TakesASoundOne) { EXPECT_FALSE(is_refused()); }

TEST_F(SplitParcel, NeedsALayout) {
  layout_ = nullptr;
  EXPECT_TRUE(is_refused());
}

TEST_F(SplitParcel, NeedsAKnownFormat) {
  layout_->format = FileFormat{-1};
  EXPECT_TRUE(is_refused());
}

TEST_F(SplitParcel, NeedsAMappingForEachColumn) {
  layout_->mapping = std::make_shared<ColumnMapping>();
  EXPECT_TRUE(is_refused());
}

TEST_F(SplitParcel, NeedsKeysAmongItsColumns) {
  deletes_->key_columns = {1};
  EXPECT_TRUE(is_refused());
}

TEST_F(SplitParcel, NeedsAFileAmongThoseOfItsBucket) {
  deletes_->number = 1;
  EXPECT_TRUE(is_refused());
}

}  // namespace
}  // namespace skep
