#include "fuzz/aws_targets.h"

#include "fuzz/canned_server.h"
#include "metastore/glue/statistics.h"
#include "metastore/sqlite/records.h"
#include "net/aws_sources.h"
#include "storage/s3/objects.h"

namespace skep::fuzz {
namespace {

// With keys, a region and an endpoint, nothing is looked for elsewhere.
constexpr const char* kEndpoint = "http://127.0.0.1";
constexpr const char* kRegion = "us-east-1";

}  // namespace

void glue_statistics(Input& input) {
  can_server(input);
  glue::Client client({{"aws.glue.endpoint", kEndpoint},
                       {"aws.glue.region", kRegion},
                       {"aws.glue.access.key", "key"},
                       {"aws.glue.secret.key", "secret"},
                       {"aws.glue.max-error-retries", "1"}});
  Table table{.name = {"default", "t"}};
  for (const char* type : {"boolean", "int", "float", "decimal(5,2)", "date", "string"})
    table.storage.columns.push_back({"c", type});
  for (const ColumnStatistics& column : glue::read_statistics(client, table, {}))
    sqlite::encode(column);  // It prints the bounds.
}

void s3_objects(Input& input) {
  can_server(input);
  s3::Bucket bucket("b", {.endpoint = kEndpoint,
                          .region = kRegion,
                          .is_path_style = true,
                          .aws = {.is_anonymous = true},
                          .retries = {.attempts = 2}});
  const s3::Location folder{"s3", "b", "t"};
  succeeds([&] { s3::find_object(bucket, folder); });
  s3::list_objects(bucket, folder, {.prefix = folder.prefix()}, [&](const s3::ListPage& page) {
    for (const s3::Object& object : page.objects)
      require(object.key.starts_with(folder.prefix()), "a listed key is in its folder");
    return true;
  });
}

void sts_credentials(Input& input) {
  can_server(input);
  fetch_aws_credentials({.access_key = "key",
                         .secret_key = "secret",
                         .role_arn = "role",
                         .sts_endpoint = kEndpoint,
                         .sts_region = kRegion});
}

}  // namespace skep::fuzz
