#include "base/json.h"

#include <gtest/gtest.h>

namespace skep {
namespace {

template <class Integer>
Integer read(const char* text) {
  return Json::parse(text).get<Integer>();
}

TEST(Json, ReadsIntegersToTheEndsOfTheirRange) {
  EXPECT_EQ(read<int64_t>("-9223372036854775808"), INT64_MIN);
  EXPECT_EQ(read<int64_t>("9223372036854775807"), INT64_MAX);
  EXPECT_EQ(read<uint64_t>("18446744073709551615"), UINT64_MAX);
  EXPECT_EQ(read<int32_t>("-2147483648"), INT32_MIN);
  EXPECT_EQ(read<int64_t>("1.7e9"), 1'700'000'000);
}

TEST(Json, RefusesWhatAnIntegerCannotHold) {
  for (const char* text : {"8e82", "-8e82", "0.5", "9223372036854775808", "-9223372036854775809",
                           "9007199254740993.0", "true", "null", "\"1\""}) {
    EXPECT_THROW(read<int64_t>(text), Json::type_error) << text;
  }
  EXPECT_THROW(read<int32_t>("2147483648"), Json::type_error);
  EXPECT_THROW(read<uint64_t>("-1"), Json::type_error);
}

TEST(Json, ChecksEveryWayOfConverting) {
  const Json object = Json::parse(R"({"one": 4294967296, "many": [1, 4294967296]})");
  EXPECT_THROW([[maybe_unused]] const int32_t implicit = object.at("one"), Json::type_error);
  EXPECT_THROW(object.value("one", int32_t{0}), Json::type_error);
  EXPECT_THROW(object.at("many").get<std::vector<int32_t>>(), Json::type_error);
}

}  // namespace
}  // namespace skep
