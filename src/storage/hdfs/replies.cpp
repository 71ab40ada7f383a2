#include "storage/hdfs/replies.h"

#include "base/json.h"

#include "base/error.h"

namespace skep::hdfs {
namespace {

[[noreturn]] void fail_as_foreign() {
  fail(ErrorCode::io, "the reply is not WebHDFS's: is it a name node's HTTP address?");
}

/// The library's own message would quote the reply, which may hold a token.
template <class Read>
auto parse(std::string_view reply, Read read) {
  try {
    return read(Json::parse(reply));
  } catch (const Json::exception&) {
    fail_as_foreign();
  }
}

Status to_status(const Json& status) {
  return {.name = status.at("pathSuffix"),
          .size = status.at("length"),
          .is_directory = status.at("type") == "DIRECTORY",
          .modified = status.at("modificationTime"),
          .id = status.value("fileId", int64_t{0}),
          .is_encrypted = status.value("encBit", false),
          .is_erasure_coded = status.value("ecBit", false)};
}

}  // namespace

Status parse_status(std::string_view reply) {
  return parse(reply, [](const Json& root) { return to_status(root.at("FileStatus")); });
}

Page parse_page(std::string_view reply) {
  return parse(reply, [](const Json& root) {
    const bool is_batch = root.contains("DirectoryListing");
    const Json& holder = is_batch ? root.at("DirectoryListing").at("partialListing") : root;
    const Json& entries = holder.at("FileStatuses").at("FileStatus");
    if (!entries.is_array()) fail_as_foreign();
    Page page;
    page.has_more =
        is_batch && root.at("DirectoryListing").at("remainingEntries").get<int64_t>() > 0;
    for (const Json& entry : entries) page.entries.push_back(to_status(entry));
    return page;
  });
}

bool parse_boolean(std::string_view reply) {
  return parse(reply, [](const Json& root) { return root.at("boolean").get<bool>(); });
}

std::string parse_token(std::string_view reply) {
  return parse(reply, [](const Json& root) {
    const Json& token = root.at("Token");
    return token.is_null() ? std::string() : token.at("urlString").get<std::string>();
  });
}

std::optional<JavaException> parse_exception(std::string_view reply) {
  try {
    const Json thrown = Json::parse(reply).at("RemoteException");
    const auto message = thrown.find("message");
    const bool has_message = message != thrown.end() && message->is_string();
    return JavaException{thrown.at("exception"), has_message ? message->get<std::string>() : ""};
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace skep::hdfs
