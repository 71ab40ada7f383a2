#include <cmath>
#include <numeric>

#include "base/calendar.h"
#include "format/memory_file.h"
#include "format/orc/file_columns.h"
#include "format/orc/sample_orc.h"

namespace skep::orc_format {
namespace {

using testing::IsSubstring;

constexpr orc::CompressionKind kCodecs[] = {orc::CompressionKind_NONE, orc::CompressionKind_ZLIB,
                                            orc::CompressionKind_SNAPPY, orc::CompressionKind_LZ4,
                                            orc::CompressionKind_ZSTD};

TEST_F(Orc, RoundTripsInEveryCodecAndEncoding) {
  const Rows rows = random_rows(2500);
  for (const orc::CompressionKind codec : kCodecs) {
    options_.setCompression(codec).setDictionaryKeySizeThreshold(codec % 2);
    EXPECT_TRUE(read(write(rows, 2200)) == rows) << codec;
  }
}

TEST_F(Orc, RoundTripsUnions) {
  const Rows rows = random_unions(3000);
  for (const orc::CompressionKind codec : kCodecs) {
    options_.setCompression(codec).setDictionaryKeySizeThreshold(codec % 2);
    EXPECT_TRUE(read(write(rows, 2200)) == rows) << codec;
  }
}

TEST_F(Orc, ReadsAnyColumns) {
  const Rows rows = random_rows(100);
  const std::string file = write(rows, 60);
  for (int trial = 0; trial < 50; ++trial) expect_projection(file, rows);
}

TEST_F(Orc, AnyTilingGivesEachRowOnce) {
  declare("struct<i:int,s:string>");
  const Rows rows = random_rows(40);
  const std::string file = write(rows, 7);
  for (const uint64_t widest : {1, 17, 100, 1000}) EXPECT_TRUE(read_in_tiles(file, widest) == rows);
  std::vector<uint64_t> positions;
  const size_t count = read(file, 4, file.size(), &positions).size();
  EXPECT_EQ(count, 33U);
  EXPECT_EQ(positions.front(), 7U);
  EXPECT_EQ(positions.back(), 39U);
}

TEST_F(Orc, SplitsShareAStripeByRowGroups) {
  const Rows rows = random_rows(300);
  for (const orc::CompressionKind codec : kCodecs) {
    options_.setRowIndexStride(16).setCompression(codec).setDictionaryKeySizeThreshold(codec % 2);
    const std::string file = write(rows, 200);
    EXPECT_LT(read(file, 0, file.size() / 4).size(), 200U);
    for (const uint64_t widest : {900, 9000}) EXPECT_TRUE(read_in_tiles(file, widest) == rows);
  }
}

TEST_F(Orc, StatisticsKeepEveryMatchingRow) {
  options_.setRowIndexStride(8).setDictionaryKeySizeThreshold(1);
  const Rows rows = random_rows(200);
  const std::string file = write(rows, 64);
  size_t skipped = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const size_t column = below(15);
    const auto bound = [&]() -> std::optional<Bound> {
      const Value& value = rows[below(rows.size())][column];
      return value.is_null() ? std::nullopt : std::optional(Bound{value, below(2) == 0});
    };
    Domain domain{{{bound(), bound()}}, below(4) == 0};
    if (below(8) == 0) domain.ranges.clear();
    request_.predicate = {{column, domain}};
    std::vector<uint64_t> positions;
    const Rows found = read(file, 0, file.size(), &positions);
    for (size_t i = 0; i < found.size(); ++i) ASSERT_TRUE(found[i] == rows.at(positions[i]));
    for (size_t i = 0; i < rows.size(); ++i) {
      ASSERT_TRUE(!domain.contains(rows[i][column]) || std::ranges::binary_search(positions, i));
    }
    skipped += rows.size() - found.size();
  }
  EXPECT_GT(skipped, 0U);
}

TEST_F(Orc, SkipsStripesAndRowGroups) {
  declare("struct<i:int>");
  options_.setRowIndexStride(kBatchRows);
  Rows rows;
  for (int i = 0; i < 8 * static_cast<int>(kBatchRows); ++i) rows.push_back({Value(i)});
  const std::string file = write(rows, 4 * kBatchRows);
  request_.predicate = {{0, {{Range::point(rows[6 * kBatchRows + 1][0])}, false}}};
  EXPECT_TRUE(read(file) == Rows(rows.begin() + 6 * kBatchRows, rows.begin() + 7 * kBatchRows));
}

TEST_F(Orc, StatisticsDoNotHideNanOrConvertedValues) {
  declare("struct<d:double>");
  std::string file = write({{Value(1.0)}, {Value(std::nan(""))}});
  request_.predicate = {{0, {{{Bound{Value(5.0)}, std::nullopt}}, false}}};
  EXPECT_EQ(read(file).size(), 2U);

  declare("struct<s:string>");
  file = write({{Value(std::string("abc"))}});
  declare("struct<s:varchar(1)>");
  request_.predicate = {{0, {{Range::point(Value(std::string("a")))}, false}}};
  EXPECT_EQ(read(file).size(), 1U);
}

TEST_F(Orc, MapsColumnsByNameOrPosition) {
  declare("struct<a:int,b:struct<x:int,y:int,z:int>>");
  const std::string file = write({{Value(1), Value(Row{Value(2), Value(3), Value(4)})}});
  declare("struct<B:struct<Z:int,w:int,y:int>,c:int>");
  EXPECT_TRUE((read(file) == Rows{{Value(Row{Value(4), Value(), Value(3)}), Value()}}));
  declare("struct<p:int,q:struct<y:int>>");
  layout_.properties["orc.force.positional.evolution"] = "true";
  EXPECT_TRUE((read(file) == Rows{{Value(1), Value(Row{Value(3)})}}));
  request_.settings["orc.force.positional.evolution.level"] = "2";
  EXPECT_TRUE((read(file) == Rows{{Value(1), Value(Row{Value(2)})}}));
  declare("struct<p:array<int>>");
  EXPECT_PRED_FORMAT2(IsSubstring, "column p: the ORC file has int where", failure(file));
}

TEST_F(Orc, RestoresWallClocksInZonesThatOnlyJavaNames) {
  declare("struct<t:timestamp>");
  const int64_t hour = 3600 * kMicrosPerSecond;
  options_.setTimezoneName("Etc/GMT-8");
  // The first is before 1970 as an instant, and after it on the wall.
  std::string file = write({{Value(-hour + 500'000)}, {Value(hour)}});
  const Rows expected{{Value(7 * hour + 500'000)}, {Value(9 * hour)}};
  EXPECT_TRUE(read(file) == expected);
  const size_t name = file.find("Etc/GMT-8");
  EXPECT_TRUE(read(file.replace(name, 9, "GMT+08:00")) == expected);
  EXPECT_PRED_FORMAT2(IsSubstring, "unknown time zone",
                      failure(file.replace(name, 9, "Mars/Base")));
}

TEST_F(Orc, RefusesTransactionalFiles) {
  declare(
      "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,"
      "currentTransaction:bigint,row:struct<i:int>>");
  const std::string file = write(random_rows(3));
  declare("struct<i:int>");
  EXPECT_PRED_FORMAT2(IsSubstring, "transactional", failure(file));
}

TEST_F(Orc, TruncationIsAnError) {
  declare("struct<i:int,s:string>");
  std::string file = write(random_rows(9), 3);
  for (file.pop_back(); !file.empty(); file.pop_back())
    EXPECT_THROW(read(file), Error) << file.size();
}

TEST_F(Orc, AStripeWithRowsAndNoBytesIsAnError) {
  const std::string footer = "\x1A\x04\x08\x03\x28\x14\x22\x02\x08\x0C\x30\x14\x40\x0A";
  EXPECT_EQ(failure("ORC" + footer + "\x08\x0E\x02"),
            "the ORC file is damaged: stripe 0 is out of place");
}

TEST_F(Orc, NamesOnATypeThatIsNoStructAreNoColumns) {
  const std::string footer = "\x22\x05\x08\x03\x1A\x01n";
  EXPECT_TRUE(orc_columns(MemoryFile("ORC" + footer + "\x08\x07\x02", "file")).empty());
}

TEST_F(Orc, SurvivesDamage) {
  options_.setRowIndexStride(8);
  const Rows rows = random_rows(24);
  for (const orc::CompressionKind codec : kCodecs) {
    options_.setCompression(codec).setDictionaryKeySizeThreshold(codec % 2);
    expect_survives_damage(write(rows), rows.size(),
                           codec == orc::CompressionKind_NONE ? 1500 : 150);
  }
}

TEST_F(Orc, SurvivesDamageWhileSeeking) {
  options_.setRowIndexStride(8).setDictionaryKeySizeThreshold(1);
  Rows rows = random_rows(24);
  for (int i = 0; i < 24; ++i) rows[i][3] = Value(i);
  request_.predicate = {{3, {{Range::point(Value(20))}, false}}};
  expect_survives_damage(write(rows), rows.size(), 1500);
}

TEST_F(Orc, SurvivesDamageToUnions) {
  const Rows rows = random_unions(100);
  expect_survives_damage(write(rows), rows.size(), 1000);
}

TEST_F(Orc, ReadsEveryKindOfRun) {
  const Rows rows = integer_runs(30'000);
  options_.setRowIndexStride(700).setCompressionBlockSize(1024).setMemoryBlockSize(1024);
  for (int trial = 0; trial < 3; ++trial) {
    // Only for small files does the library pack bits in every width.
    options_.setCompression(kCodecs[trial])
        .setCompressionStrategy(trial == 0 ? orc::CompressionStrategy_COMPRESSION
                                           : orc::CompressionStrategy_SPEED);
    if (trial == 2) options_.setFileVersion(orc::FileVersion::v_0_11());
    EXPECT_TRUE(read_in_tiles(write(rows, 20'000), 9000) == rows) << trial;
  }
}

/// Drops rows at random between the columns, and now and then all of them.
class RandomSieve final : public RowSieve {
 public:
  RandomSieve(size_t width, std::function<uint64_t(uint64_t)> below)
      : given(width), below_(std::move(below)) {}

  void sift(size_t count, const ColumnFiller& fill) override {
    std::vector<uint32_t> rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    for (size_t i = 0, first = below_(given.size()); i < given.size(); ++i) {
      const uint64_t odds = below_(given.size()) == 0 ? 1 : 1 + below_(20);
      if (below_(3) != 0) std::erase_if(rows, [&](uint32_t) { return below_(odds) == 0; });
      const size_t index = (first + i) % given.size();
      fill(index, given[index] = rows);
    }
  }

  std::vector<std::vector<uint32_t>> given;  ///< To each column, in the last batch.

 private:
  std::function<uint64_t(uint64_t)> below_;
};

TEST_F(Orc, GivesEachColumnTheRowsThatASieveAsksFor) {
  for (int trial = 0; trial < 6; ++trial) {
    declare(trial < 4 ? kEveryType : kUnions);
    const Rows rows = random_rows(4500);
    layout_.properties = {{"orc.row.index.stride", trial % 3 == 0 ? "0" : "900"},
                          {"orc.compress", trial % 2 == 0 ? "lz4" : "none"},
                          {"orc.compress.size", "3000"},
                          {"orc.dictionary.key.threshold", trial < 2 ? "0" : "1"}};
    const std::string bytes = write_with(kOrcWriter, rows);
    const Split split{"memory", bytes.size(), 0, bytes.size(),
                      std::make_shared<FileLayout>(layout_)};
    const auto reader = kOrcReader.open(std::make_shared<MemoryFile>(bytes), split, request_);
    RandomSieve sieve(rows[0].size(), [&](uint64_t limit) { return below(limit); });
    for (size_t first = 0, count = 0; first < rows.size(); first += count) {
      std::deque<OwnedColumn> owned;
      std::vector<Column*> columns;
      for (const Type& type : reader->types())
        columns.push_back(&owned.emplace_back(type, kBatchRows));
      ASSERT_GT(count = reader->read_sifted(columns, sieve), 0U);
      ASSERT_EQ(reader->row_position(), first);
      for (size_t column = 0; column < owned.size(); ++column) {
        const ColumnView view = owned[column].view();
        for (size_t i = 0; const uint32_t row : sieve.given[column]) {
          ASSERT_TRUE(view.value(i++) == rows[first + row][column]) << trial << " " << column;
        }
      }
    }
  }
}

TEST_F(Orc, BloomFiltersSkipRowGroupsAndKeepEveryMatch) {
  declare("struct<i:int,s:string,day:date>");
  Rows rows;
  for (int i = 0; i < 1000; ++i) {
    const int scattered = i * 379 % 1000 - 500;
    rows.push_back({Value(scattered), Value("é, " + std::to_string(scattered)), Value(scattered)});
  }
  options_.setRowIndexStride(50).setColumnsUseBloomFilter({1, 2, 3}).setBloomFilterFPP(0.001);
  layout_.properties = {{"orc.row.index.stride", "50"},
                        {"orc.bloom.filter.columns", "*"},
                        {"orc.bloom.filter.fpp", "0.001"}};
  for (const std::string& file : {write(rows, 1000), write_with(kOrcWriter, rows)}) {
    for (size_t trial = 0; trial < 60; ++trial) {
      const Row& wanted = rows[below(rows.size())];
      request_.predicate = {{trial % 3, {{Range::point(wanted[trial % 3])}, false}}};
      const Rows found = read(file);
      EXPECT_EQ(std::ranges::count(found, wanted), 1);
      EXPECT_LE(found.size(), 150U);
    }
  }
}

TEST_F(Orc, WideListsComeInSmallerBatches) {
  declare("struct<a:array<string>>");
  const Rows rows(150, {Value(Row(5, Value(std::string(100'000, 'x'))))});
  layout_.properties = {{"orc.compress", "zstd"}, {"orc.dictionary.key.threshold", "0"}};
  EXPECT_TRUE(read(write_with(kOrcWriter, rows)) == rows);
}

}  // namespace
}  // namespace skep::orc_format
