// Reading Glue's replies, in which any member may be absent or null, and patching them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include "base/json.h"

#include "model/properties.h"

namespace skep::glue {

/// Null if it is absent.
const Json& member(const Json& object, const char* name);

// An absent member gives an empty value, and one of another type is an error.
std::string text(const Json& object, const char* name);
double number(const Json& object, const char* name);
bool is_true(const Json& object, const char* name);
const Json::array_t& items(const Json& object, const char* name);
std::vector<std::string> texts(const Json& object, const char* name);
Properties properties(const Json& object, const char* name);

/// Glue rejects an empty string in most members.
void put_text(Json& object, const char* name, const std::string& value);

/// Fails on text that is not UTF-8.
std::string serialize(const Json& value);

/// The merge patch (RFC 7396) that makes `to` of `from`.
Json difference(const Json& from, const Json& to);

}  // namespace skep::glue
