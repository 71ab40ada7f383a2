// The Thrift client against servers that are old, broken or absent. tests/contract has real ones.
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <random>

#include "metastore/samples.h"
#include "metastore/scripted_server.h"
#include "metastore/thrift/partition_filter.h"

namespace skep::test {
namespace {

using enum ErrorCode;
using namespace std::string_literals;

const Settings kNoPauses{{"hive.metastore.client.connect.retry.delay", "1ms"}};

class Thrift : public testing::Test {
 protected:
  Metastore& start(Script script, Settings settings = {}) {
    metastore_.reset();
    server_.emplace(std::move(script));
    settings.insert(kNoPauses.begin(), kNoPauses.end());
    metastore_ = open_thrift_metastore(server_->uri(), settings);
    return *metastore_;
  }

  size_t calls(const std::string& method) { return server_->requests(method).size(); }

  testing::AssertionResult listing_fails(ErrorCode code, const std::string& words) {
    return fails([&] { metastore_->list_databases(); }, code, {server_->uri(), words});
  }

  static Answer names(const Names& names) { return Answer::reply(strings_field(0, names)); }

  static Answer partitions(const Names& values) {
    Names objects;
    for (const std::string& value : values) objects.push_back(strings_field(1, {value}));
    return Answer::reply(structs_field(0, objects));
  }

  Names fetch(const Names& names) {
    Names values;
    for (const Partition& partition : metastore_->get_partitions(table_, names)) {
      values.push_back(partition.values.at(0));
    }
    return values;
  }

  const Table table_ = text_table({"db", "t"}, {{"k", "string"}});
  const std::string table_fields_ = string_field(1, "t") + string_field(2, "db");
  const Predicate a_or_b_{{0, one_of({text("a"), text("b")})}};
  std::optional<ScriptedServer> server_;
  std::shared_ptr<Metastore> metastore_;
};

TEST_F(Thrift, RefusesBadAddressesAndSettings) {
  for (const char* uri : {"", "thrift://", "http://127.0.0.1:1", "thrift://127.0.0.1:99999"}) {
    EXPECT_TRUE(fails([&] { open_thrift_metastore(uri, {}); }, invalid, {"thrift://HOST:PORT"}));
  }
  const auto refuses = [](const std::string& key, const char* value, ErrorCode code) {
    return fails([&] { open_thrift_metastore("127.0.0.1:1", {{key, value}}); }, code, {key});
  };
  EXPECT_TRUE(refuses("hive.metastore.client.socket.timeout", "soon", invalid));
  EXPECT_TRUE(refuses("hive.metastore.batch.retrieve.max", "0", invalid));
  EXPECT_TRUE(refuses("hive.metastore.sasl.enabled", "true", invalid));
}

TEST_F(Thrift, NamesAClosedPort) {
  const ScriptedServer::Port closed;
  EXPECT_TRUE(fails([&] { open_thrift_metastore(closed.uri, kNoPauses)->find_table(table_.name); },
                    unavailable, {"db.t", closed.uri, "Connection refused"}));
}

TEST_F(Thrift, MovesOnToTheNextAddress) {
  const ScriptedServer::Port closed;
  start({{"get_all_databases", {names({"b", "a"})}}});
  EXPECT_EQ(open_thrift_metastore(closed.uri + ", " + server_->uri(), {})->list_databases(),
            (Names{"a", "b"}));
}

TEST_F(Thrift, GivesUpOnAServerThatNeverAccepts) {
  const ScriptedServer::Port port;
  listen(port.descriptor, 0);
  const std::string key = "hive.metastore.client.connection.timeout";
  // The first connection waits in the queue, unanswered. Later ones find the queue full.
  for (int i = 0; i < 3; ++i) {
    EXPECT_TRUE(fails([&] { open_thrift_metastore(port.uri, {{key, "50ms"}})->list_databases(); },
                      unavailable, {port.uri, "timed out", key}));
  }
}

TEST_F(Thrift, GivesUpOnASlowCallAndThenRecovers) {
  start({{"get_all_databases", {Answer::silence(), names({"a"})}}},
        {{"hive.metastore.client.socket.timeout", "1"}});
  EXPECT_TRUE(listing_fails(unavailable, "timed out after 1000 ms"));
  EXPECT_EQ(metastore_->list_databases(), Names{"a"});
}

TEST_F(Thrift, ConnectsAsOftenAsItIsTold) {
  start({{"set_ugi", {Answer::hang_up()}}}, {{"hive.metastore.connect.retries", "4"}});
  EXPECT_TRUE(listing_fails(unavailable, "closed the connection"));
  EXPECT_EQ(calls("set_ugi"), 4);
}

TEST_F(Thrift, GoesOnIfTheGreetingIsRefused) {
  start({{"set_ugi", {Answer::exception(1, "no")}}, {"get_all_databases", {names({"a"})}}});
  EXPECT_EQ(metastore_->list_databases(), Names{"a"});
}

TEST_F(Thrift, ResendsAReadWhoseReplyWasLost) {
  const Answer cut_short{.bytes = "\x80\x01", .hangs_up = true};
  start({{"get_all_databases", {cut_short, names({"a"}), Answer::hang_up()}}});
  EXPECT_EQ(metastore_->list_databases(), Names{"a"});
  EXPECT_TRUE(listing_fails(unavailable, "closed the connection"));
  EXPECT_EQ(calls("get_all_databases"), 4);
}

TEST_F(Thrift, NeverResendsAWriteWhoseReplyWasLost) {
  for (const Answer& lost : {Answer::hang_up(), Answer::silence(), Answer::raw("nonsense")}) {
    start({{"drop_table", {lost, Answer::reply()}}},
          {{"hive.metastore.client.socket.timeout", "1s"}});
    EXPECT_THROW(metastore_->drop_table(table_.name), OutcomeUnknown);
    EXPECT_EQ(calls("drop_table"), 1);
  }
}

TEST_F(Thrift, DoubtsAWriteWhoseCompactReplyHasAnUnknownType) {
  const ScriptedServer::Port port;
  listen(port.descriptor, 1);
  const std::jthread server([&] {
    const int client = accept(port.descriptor, nullptr, nullptr);
    for (const std::string& reply : {"\x82\x41\0\7set_ugi\0"s, "\x82\x41\0\12drop_table\x1f"s}) {
      char request[1000];
      EXPECT_GT(read(client, request, sizeof request), 0);
      EXPECT_EQ(write(client, reply.data(), reply.size()), std::ssize(reply));
    }
    close(client);
  });
  const Settings compact{{"hive.metastore.thrift.compact.protocol.enabled", "true"}};
  EXPECT_TRUE(fails([&] { open_thrift_metastore(port.uri, compact)->drop_table(table_.name); }, io,
                    {"not in Thrift's compact protocol", "may or may not have been made"}));
}

TEST_F(Thrift, WritesOnANewConnectionIfTheIdleOneWasClosed) {
  Answer last = names({});
  last.hangs_up = true;
  start({{"get_all_databases", {last}}, {"drop_table", {Answer::reply()}}}).list_databases();
  server_->wait_for_hang_up();
  metastore_->drop_table(table_.name);
  EXPECT_EQ(calls("set_ugi"), 2);
}

TEST_F(Thrift, TellsThatAServerSpeaksAnotherProtocol) {
  for (const char* words :
       {"HTTP/1.1 400 Bad Request\r\n\r\n", "SSH-2.0\r\n", "\xff\xff\xff\xff"}) {
    start({{"set_ugi", {Answer::raw(words)}}});
    EXPECT_TRUE(listing_fails(io, "is it a Hive Metastore"));
    EXPECT_EQ(calls("set_ugi"), 1);
  }
}

TEST_F(Thrift, LimitsTheSizeOfReplies) {
  const Answer huge_string = Answer::raw("\x80\x01\x00\x02\x7f\xff\xff\xf0"s);
  const Answer huge_list = Answer::reply("\x0f\x00\x00\x0b\x05\x00\x00\x00"s);
  for (const Answer& answer : {huge_string, huge_list}) {
    start({{"get_all_databases", {answer}}});
    EXPECT_TRUE(listing_fails(io, "too large"));
  }
  start({{"get_all_databases", {names(Names(5, std::string(900, 'x')))}}},
        {{"hive.metastore.server.max.message.size", "2000"}});
  EXPECT_TRUE(listing_fails(io, "2000 bytes"));
}

TEST_F(Thrift, MakesNoRoomForAListThatNeverComes) {
  const auto peak_megabytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss >> 10;
  };
  Answer three_million = Answer::reply(struct_field(0, "\x0f\x00\x01\x0c\x00\x30\x00\x00"s));
  three_million.hangs_up = true;
  start({{"get_table_statistics_req", {three_million}}});
  const auto before = peak_megabytes();
  EXPECT_TRUE(fails([&] { metastore_->get_column_statistics(table_, ""); }, unavailable));
  EXPECT_LT(peak_megabytes() - before, 200);
}

TEST_F(Thrift, SurvivesDamagedReplies) {
  std::string deep;
  for (int i = 0; i < 1000; ++i) deep = struct_field(1, deep);
  start({{"get_table_req", {Answer::reply(struct_field(0, deep))}}});
  EXPECT_TRUE(fails([&] { metastore_->find_table(table_.name); }, io));

  const std::string storage = struct_field(7, structs_field(1, {string_field(1, "id")}));
  const std::string sound = struct_field(0, struct_field(1, table_fields_ + storage));
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same cases in each run.
  int errors = 0;
  for (int i = 0; i < 200; ++i) {
    Answer answer = Answer::reply(sound);
    answer.bytes[random() % sound.size()] = static_cast<char>(random() % 20);
    answer.hangs_up = true;
    try {
      start({{"get_table_req", {answer}}}).find_table(table_.name);
    } catch (const Error&) {
      ++errors;
    }
  }
  EXPECT_GT(errors, 0);
}

TEST_F(Thrift, FallsBackToAnOlderCallAndRemembers) {
  start({{"get_table", {Answer::reply(struct_field(0, table_fields_))}}});
  for (int i = 0; i < 3; ++i) EXPECT_EQ(get_table(*metastore_, table_.name).name, table_.name);
  EXPECT_EQ(calls("get_table_req"), 1);
}

TEST_F(Thrift, FallsBackOnNothingButAnUnknownMethod) {
  for (const Answer& answer : {Answer::application_error(6, "Invalid method name"),
                               Answer::exception(1, "Invalid method name")}) {
    start({{"get_table_req", {answer}}});
    EXPECT_TRUE(fails([&] { metastore_->find_table(table_.name); }, io, {"db.t", "Invalid"}));
    EXPECT_EQ(calls("get_table"), 0);
  }
}

TEST_F(Thrift, KeepsUnknownFieldsInAnUpdate) {
  const Names unknown{integer_field(6, 77), struct_field(99, strings_field(1, {"vendor"})),
                      string_field(40, "in the descriptor"), string_field(1, "the SerDe's name")};
  const std::string serde = struct_field(7, unknown[3] + string_field(2, "OldSerDe"));
  const std::string stored = table_fields_ + unknown[0] + struct_field(7, serde + unknown[2]) +
                             string_field(10, "old text") + unknown[1];
  start({{"get_table_req", {Answer::reply(struct_field(0, struct_field(1, stored)))}},
         {"alter_table_req", {Answer::reply(struct_field(0, ""))}}});
  Table table = get_table(*metastore_, table_.name);
  table.storage.serde = "NewSerDe";
  table.view_original_text.clear();
  metastore_->alter_table(table.name, table, false);

  const std::string sent = server_->requests("alter_table_req").at(0);
  for (const std::string& field : unknown) EXPECT_NE(sent.find(field), sent.npos);
  EXPECT_NE(sent.find(string_field(2, "NewSerDe")), sent.npos);
  EXPECT_EQ(sent.find("OldSerDe"), sent.npos);
  EXPECT_EQ(sent.find("old text"), sent.npos);
}

TEST_F(Thrift, DoesNotFetchAgainWhatAFilterBrought) {
  start({{"get_partitions_by_filter", {partitions({"b", "A", "a"})}},
         {"get_partitions_by_names", {partitions({"a"})}}});
  const Names chosen = metastore_->list_partition_names(table_, a_or_b_);
  EXPECT_EQ(fetch(chosen), (Names{"a", "b"}));
  EXPECT_EQ(calls("get_partitions_by_names"), 0);
  EXPECT_EQ(fetch(chosen), Names{"a"});  // A second look is a fresh one.
}

TEST_F(Thrift, PrunesNamesIfTheFilterIsRefused) {
  for (const Answer& refusal :
       {Answer::exception(1, "Filtering is supported only on partition keys of type string"),
        Answer::application_error(1, "unknown"), Answer::application_error(6, "internal")}) {
    start({{"get_partitions_by_filter", {refusal}},
           {"get_partition_names", {names({"k=c", "k=b", "k=a"})}}});
    EXPECT_EQ(metastore_->list_partition_names(table_, a_or_b_), (Names{"k=a", "k=b"}));
    EXPECT_EQ(calls("get_partitions_by_filter"), 1);
  }
}

TEST_F(Thrift, FetchesInBatchesAndMatchesByValues) {
  start({{"get_partitions_by_names",
          {partitions({"b", "a"}), partitions({"D", "c"}), partitions({"e"})}}},
        {{"hive.metastore.batch.retrieve.max", "2"}});
  EXPECT_EQ(fetch({"k=a", "k=b", "k=c", "k=d", "k=e"}), (Names{"a", "b", "c", "e"}));
  EXPECT_EQ(calls("get_partitions_by_names"), 3);
}

TEST(PartitionFilter, SendsOnlyWhatEveryServerReadsAlike) {
  const auto filter = [](const char* type, const Domain& domain) {
    return make_partition_filter(std::vector<FieldSchema>{{"k", type}}, {{0, domain}});
  };
  EXPECT_EQ(filter("string", one_of({text("a"), Value()})),
            R"((k = "a" or k = "__HIVE_DEFAULT_PARTITION__"))");
  EXPECT_EQ(filter("int", one_of({Value(6)})), "(k >= 6 and k <= 7)");
  EXPECT_EQ(filter("int", {{Range{Bound{Value(-3), false}, {}}}, false}), "(k >= -4)");
  EXPECT_EQ(filter("int", one_of({Value(6), Value()})), "");
  EXPECT_EQ(filter("string", {{Range{Bound{text("a")}, {}}}, false}), "");
  EXPECT_EQ(filter("string", one_of({text("a"), text("b\\")})), "");
  EXPECT_EQ(filter("string", one_of({text("\" or \"")})), "");
  EXPECT_EQ(filter("date", one_of({Value(1)})), "");
}

}  // namespace
}  // namespace skep::test
