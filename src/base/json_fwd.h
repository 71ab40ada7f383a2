// For headers that only name the type of base/json.h, which is slow to compile.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace skep {

template <class T, class = void>
struct JsonConversion;

using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t,
                                  double, std::allocator, JsonConversion>;

}  // namespace skep
