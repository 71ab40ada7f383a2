// What comes over a connection: a Hive Metastore's replies, and the objects in them. The targets
// for `skep serve` and for AWS have their own files.
#include <cstdlib>

#include "fuzz/aws_targets.h"
#include "fuzz/canned_server.h"
#include "fuzz/server_targets.h"
#include "metastore/column_statistics.h"
#include "metastore/sqlite/records.h"
#include "metastore/thrift/calls.h"
#include "metastore/thrift/compaction_queue.h"
#include "metastore/thrift/figures.h"
#include "metastore/thrift/objects.h"
#include "metastore/thrift/opaque.h"

namespace skep::fuzz {
namespace {

using wire::Options;

const Table kTable{.name = {"default", "t"}};

struct Transport {
  std::string_view name;
  std::string_view key;
  const char* value;
};

constexpr Transport kTransports[] = {
    {"framed", wire::kFramedKey, "true"}, {"compact", wire::kCompactKey, "true"},
    {"http", wire::kModeKey, "http"},     {"password", wire::kAuthModeKey, "PLAIN"},
    {"kerberos", wire::kSaslKey, "true"},
};

Options choose_options(Input& input) {
  Settings settings{{"hive.metastore.connect.retries", "1"},
                    {std::string(wire::kPasswordKey), "secret"},
                    {std::string(wire::kPrincipalKey), "hive/_HOST"}};
  const std::string_view names = input.line();
  for (const auto& [name, key, value] : kTransports) {
    if (has_word(names, name)) settings[std::string(key)] = value;
  }
  // Under the usual limit, making room for a long string takes most of the time.
  if (!input.one_in(4)) settings[std::string(wire::kMessageSizeKey)] = "10000";
  return wire::read_options("127.0.0.1", settings);
}

/// A line that names transports, and then a canned server's replies, the greeting's first.
template <void (*kAsk)(const Options&)>
void client(Input& input) {
  const Options options = choose_options(input);
  can_server(input);
  kAsk(options);
}

void ask_catalog(const Options& options) {
  MetastoreCalls calls(options);
  calls.list_databases();
  calls.find_table(kTable.name);
  calls.get_partitions(kTable.name, {});
  calls.drop_table(kTable.name);
}

void ask_statistics(const Options& options) {
  MetastoreCalls calls(options);
  calls.get_statistics(kTable, "");
  calls.get_statistics(kTable, "p=a");
}

auto administration(const Options& options) {
  return wire::open_administration(std::make_shared<wire::TransactionCalls>(options));
}

void ask_transactions(const Options& options) {
  const auto server = administration(options);
  server->glance(kTable);
  server->managed_folder("sales");
  server->list_transactions();
  server->list_locks();
}

void ask_compactions(const Options& options) {
  const auto server = administration(options);
  server->queue()->take();
  server->list_compactions();
}

/// A struct, to be read and then changed as each kind of object.
void object(Input& input) {
  wire::GetTableResult result;
  wire::decode(std::string("\x0c\0\1", 3).append(input.rest()).append(1, '\0'), result);
  const wire::Opaque& stored = result.table;
  wire::GetTableResult copy;
  wire::decode(wire::encode(result), copy);
  require(copy.table.bytes == stored.bytes, "an object is passed on as it came");

  succeeds([&] {
    Database database = wire::to_database(stored);
    database.owner = "bob";
    wire::changed_database(database);
  });
  succeeds([&] {
    Partition partition = wire::to_partition(stored);
    partition.storage.location = "/elsewhere";
    wire::changed_partition(kTable.name, partition);
  });
  Table table = wire::to_listed_table(stored);
  table.storage.serde_parameters["k"] = "v";
  table.view_original_text.clear();
  wire::changed_table(table);
}

/// A struct of statistics, which `skep serve` stores and later sends back.
void figures(Input& input) {
  wire::Statistics statistics;
  wire::decode(input.rest(), statistics);
  const auto stored = to_stored_form(wire::to_statistics(statistics.columns));
  wire::to_figures(stored);
  for (const ColumnStatistics& column : stored) {
    const std::string record = sqlite::encode(column);
    require(succeeds([&] { sqlite::decode_statistics(column.column, record); }),
            "stored statistics can be read");
  }
}

constexpr Target kTargets[] = {
    {"server", open_server},
    {"guarded", guarded_server},
    {"catalog", client<ask_catalog>},
    {"statistics", client<ask_statistics>},
    {"transactions", client<ask_transactions>},
    {"compactions", client<ask_compactions>},
    {"object", object},
    {"figures", figures},
    {"glue", glue_statistics},
    {"s3", s3_objects},
    {"sts", sts_credentials},
};

}  // namespace

std::span<const Target> prepare_targets() {
  setenv("HADOOP_USER_NAME", "ann", 1);  // Spares each input a look at the machine's users.
  return kTargets;
}

}  // namespace skep::fuzz
