// The JSON library, set up for input that may be damaged.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "base/json_fwd.h"

namespace skep {

/// Nothing unless `value` is a whole number that an `Integer` holds.
template <std::integral Integer, class AnyJson>
std::optional<Integer> exact_integer(const AnyJson& value) {
  const auto narrow = [](auto number) {
    return std::in_range<Integer>(number) ? std::optional(static_cast<Integer>(number))
                                          : std::nullopt;
  };
  if (value.is_number_unsigned()) return narrow(value.template get_ref<const uint64_t&>());
  if (value.is_number_integer()) return narrow(value.template get_ref<const int64_t&>());
  if (!value.is_number_float()) return std::nullopt;
  // Beyond this, parsing may have rounded it.
  constexpr double kLargestExact = (int64_t{1} << std::numeric_limits<double>::digits) - 1;
  const double real = value.template get_ref<const double&>();
  if (std::abs(real) > kLargestExact || real != std::trunc(real)) return std::nullopt;
  return narrow(static_cast<int64_t>(real));
}

template <class T, class>
struct JsonConversion : nlohmann::adl_serializer<T> {};

/// The library would cast any number, and so wrap it or cut it in silence.
template <std::integral Integer>
  requires(!std::same_as<Integer, bool>)
struct JsonConversion<Integer> : nlohmann::adl_serializer<Integer> {
  template <class AnyJson>
  static void from_json(const AnyJson& value, Integer& integer) {
    constexpr int kWrongType = 302;
    const auto exact = exact_integer<Integer>(value);
    if (!exact) {
      const std::string found = value.is_number() ? value.dump() : value.type_name();
      throw AnyJson::type_error::create(kWrongType, "expected an integer in range, not " + found,
                                        &value);
    }
    integer = *exact;
  }
};

}  // namespace skep
