#include "model/parcel.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace skep {
namespace {

template <class Unpack>
bool is_refused(const Parcel& packed, const Unpack& unpack) {
  Parcel parcel(packed.bytes());
  try {
    unpack(parcel);
    return false;
  } catch (const Error& failure) {
    return failure.code() == ErrorCode::corrupt;
  }
}

bool is_no_type(const Parcel& packed) {
  return is_refused(packed, [](Parcel& parcel) { parcel.take<Type>(); });
}

TEST(Parcel, RefusesAFlagThatIsNeitherTrueNorFalse) {
  Parcel packed;
  packed.put(uint8_t{2});
  EXPECT_TRUE(is_refused(packed, [](Parcel& parcel) { parcel.take<bool>(); }));
}

TEST(Parcel, RefusesATypeThatIsNotOfItsKind) {
  for (const TypeKind kind : {TypeKind::array, TypeKind::map, TypeKind::date, TypeKind{200}}) {
    Parcel packed;
    packed.put(static_cast<uint8_t>(kind), std::string("int"), std::vector<Field>());
    EXPECT_TRUE(is_no_type(packed));
  }
}

TEST(Parcel, RefusesATypeThatNestsWithoutEnd) {
  Parcel packed;
  for (int i = 0; i < 100'000; ++i)
    packed.put(static_cast<uint8_t>(TypeKind::array), std::string(), size_t{1}, std::string());
  EXPECT_TRUE(is_no_type(packed));
}

TEST(Parcel, RefusesAValueOfAnotherShapeThanItsType) {
  const auto refuses = [](const Type& type, Value::Items items) {
    Parcel packed;
    Value value(std::move(items));
    carry_value(packed, Type::array(TypeKind::int_), value);
    return is_refused(packed, [&](Parcel& parcel) { carry_value(parcel, type, value); });
  };
  const Type either = Type::parse("uniontype<int,int>");
  EXPECT_FALSE(refuses(either, {Value(1), Value(7)}));
  for (const Value& tag : {Value(), Value(-1), Value(2)})
    EXPECT_TRUE(refuses(either, {tag, Value(7)}));
  for (const Type& type : {either, Type::parse("map<int,int>"), Type::struct_({})})
    EXPECT_TRUE(refuses(type, {Value(1)}));
}

TEST(Parcel, RefusesASharedObjectThatIsAbsentOrOfAnotherType) {
  const auto take_two = [](Parcel& parcel) {
    parcel.take_shared<int>([] { return std::make_shared<int>(); });
    parcel.take_shared<std::string>([] { return std::make_shared<std::string>(); });
  };
  for (const size_t second : {0, 1, 2}) {
    Parcel packed;
    packed.put(size_t{1}, second);
    EXPECT_EQ(is_refused(packed, take_two), second != 2);
  }
}

}  // namespace
}  // namespace skep
