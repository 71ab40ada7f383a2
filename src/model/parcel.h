// Plain data as bytes, on its way to another process of the same version. It is no stored format.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <vector>

#include "model/table.h"
#include "model/type.h"
#include "model/value.h"

namespace skep {

/// One overload of `carry` both packs and unpacks a type, so that the two cannot disagree.
class Parcel {
 public:
  /// For packing.
  Parcel() = default;
  /// For unpacking.
  explicit Parcel(std::string bytes) : bytes_(std::move(bytes)), is_packing_(false) {}

  bool is_packing() const { return is_packing_; }
  const std::string& bytes() const { return bytes_; }

  template <class... T>
  void operator()(T&... values) {
    (carry(*this, values), ...);
  }
  template <class... T>
  void put(const T&... values) {
    (*this)(const_cast<T&>(values)...);  // Packing changes nothing.
  }
  template <class T>
  T take() {
    T value{};
    (*this)(value);
    return value;
  }

  /// Refuses what is being unpacked, unless this holds.
  void require(bool holds) const;

  template <class Enum>
  void carry_enum(Enum& value, Enum last) {
    carry_bytes(&value, sizeof value);
    require(value >= Enum() && value <= last);
  }

  /// For each level of what can hold its own kind, so that no parcel exhausts the stack.
  template <class Carry>
  void descend(const Carry& carry_level) {
    require(++depth_ <= kMostLevels);
    carry_level();
    --depth_;
  }

  /// What is shared here, or null, is so there too. It must outlive the packing.
  template <class Pack>
  void put_shared(const void* object, const Pack& pack) {
    const auto [known, is_new] = numbers_.emplace(object, numbers_.size());
    put(known->second);
    if (is_new) pack();
  }
  template <class T, class Unpack>
  std::shared_ptr<T> take_shared_or_null(const Unpack& unpack) {
    const auto number = take<size_t>();
    if (number == 0) return nullptr;
    if (!objects_.contains(number)) {
      std::shared_ptr<const T> object = unpack();
      objects_.emplace(number, Shared{std::move(object), &typeid(T)});
    }
    const Shared& shared = objects_.at(number);
    require(*shared.type == typeid(T));
    return std::static_pointer_cast<T>(std::const_pointer_cast<void>(shared.object));
  }
  template <class T, class Unpack>
  std::shared_ptr<T> take_shared(const Unpack& unpack) {
    auto object = take_shared_or_null<T>(unpack);
    require(object != nullptr);
    return object;
  }

  void carry_bytes(void* data, size_t size);
  /// The number of items that follow.
  size_t carry_count(size_t count);

 private:
  struct Shared {
    std::shared_ptr<const void> object;
    const std::type_info* type = nullptr;
  };

  static constexpr int kMostLevels = 1000;

  std::string bytes_;
  bool is_packing_ = true;
  size_t position_ = 0;
  int depth_ = 0;
  std::map<const void*, size_t> numbers_ = {{nullptr, 0}};
  std::map<size_t, Shared> objects_;
};

template <class T>
  requires std::is_arithmetic_v<T>
void carry(Parcel& parcel, T& number) {
  parcel.carry_bytes(&number, sizeof number);
}

template <class T>
void carry(Parcel& parcel, std::optional<T>& value) {
  const bool is_present = parcel.carry_count(value ? 1 : 0) > 0;
  if (is_present) parcel(value ? *value : value.emplace());
}

template <class First, class Second>
void carry(Parcel& parcel, std::pair<First, Second>& pair) {
  parcel(pair.first, pair.second);
}

template <class T>
void carry(Parcel& parcel, std::vector<T>& items) {
  items.resize(parcel.carry_count(items.size()));
  for (T& item : items) parcel(item);
}

void carry(Parcel& parcel, bool& flag);
void carry(Parcel& parcel, std::string& text);
void carry(Parcel& parcel, std::set<int64_t>& numbers);
void carry(Parcel& parcel, Properties& properties);
void carry(Parcel& parcel, Type& type);
void carry(Parcel& parcel, Field& field);
void carry(Parcel& parcel, FieldSchema& field);
void carry(Parcel& parcel, SortColumn& column);
/// As much as is needed to read and write its files.
void carry(Parcel& parcel, Table& table);

void carry_value(Parcel& parcel, const Type& type, Value& value);
void carry_row(Parcel& parcel, std::span<const Field> fields, Row& row);

}  // namespace skep
