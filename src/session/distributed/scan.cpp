// The driver and the tasks run the same query. On the driver it reads a snapshot that only notes
// which splits were asked for, so that they are pruned as in any query.
#include <algorithm>

#include "hiveql/bindings.h"
#include "hiveql/lexer.h"
#include "query/given_tables.h"
#include "session/distributed/distributed.h"
#include "session/distributed/subject.h"
#include "table/acid/statement_transaction.h"
#include "table/portable/parcels.h"

namespace skep {
namespace {

constexpr const char* kSource = "_source";
/// Opening a file takes about as long as reading this share of a task's bytes.
constexpr uint64_t kMostFilesInTask = 32;

/// A table's columns over splits that a function gives.
class ListedSnapshot final : public Snapshot {
 public:
  using Lister = std::function<std::vector<Split>(const PartitionFilter&)>;

  ListedSnapshot() = default;
  explicit ListedSnapshot(const Snapshot& model)
      : table_{.name = model.table().name, .partition_keys = model.table().partition_keys},
        columns_(model.columns()),
        listed_(model.listed_columns()) {}

  void carry_shape(Parcel& parcel) {
    parcel(table_, columns_, listed_);
    parcel.require(table_.partition_keys.size() <= columns_.size());
  }
  std::span<const Field> keys() const {
    return std::span(columns_).last(table_.partition_keys.size());
  }

  const Table& table() const override { return table_; }
  const std::vector<Field>& columns() const override { return columns_; }
  FileSystem& storage() const override { return *files; }
  std::unique_ptr<SplitSource> splits(const PartitionFilter& filter) const override {
    return std::make_unique<Source>(list(filter));
  }
  Sample sample(const PartitionFilter& /*filter*/) const override { return {}; }
  size_t partition_count() const override { return 0; }
  std::optional<std::vector<size_t>> listed_columns() const override { return listed_; }

  std::shared_ptr<FileSystem> files;
  Lister list;

 private:
  class Source final : public SplitSource {
   public:
    explicit Source(std::vector<Split> splits) : splits_(std::move(splits)) {}
    std::optional<Split> next() override {
      return taken_ < splits_.size() ? std::optional(std::move(splits_[taken_++])) : std::nullopt;
    }
    size_t partitions_listed() const override { return 0; }

   private:
    std::vector<Split> splits_;
    size_t taken_ = 0;
  };

  Table table_;
  std::vector<Field> columns_;
  std::optional<std::vector<size_t>> listed_;
};

/// What the driver has open. The session's queries read `stand_in` in place of `snapshot`.
struct Opened {
  Subject subject;
  std::shared_ptr<StatementTransaction> locks = std::make_shared<StatementTransaction>();
  std::shared_ptr<const Snapshot> snapshot;
  std::shared_ptr<ListedSnapshot> stand_in;
};

Opened open_table(Session& session, const std::string& name) {
  Opened opened;
  session.perform([&](SessionState& state) {
    opened.subject = Subject::find(state.context, name);
    Warehouse warehouse = state.context.warehouse_of(opened.subject.catalog);
    warehouse.transaction = opened.locks;
    opened.snapshot = open_snapshot(warehouse, opened.subject.table, opened.subject.settings);
    opened.stand_in = std::make_shared<ListedSnapshot>(*opened.snapshot);
    opened.stand_in->files = warehouse.storage;
    GivenTables::set(state.context, kSource, opened.stand_in);
  });
  return opened;
}

/// The line breaks end any comment.
std::string text_of(const ScanQuery& query) {
  return "SELECT " + query.select_list + "\nFROM `" + kSource + "` WHERE (" + query.condition +
         "\n)";
}

/// With a subquery, every task would read another table at a moment of its own.
void reject_subqueries(const ScanQuery& query) {
  hiveql::Bindings bindings(query.parameters);
  for (const hiveql::Token& token : hiveql::tokenize({query.condition, {}, 1, &bindings})) {
    if (token.kind == hiveql::TokenKind::word && has_word("select limit", token.text))
      fail(ErrorCode::unsupported, "the condition of a scan in tasks cannot hold a query");
  }
}

}  // namespace

ScanShape describe_scan(Session& session, const std::string& table, const ScanQuery& query) {
  reject_subqueries(query);
  const Opened opened = open_table(session, table);
  return {session.describe(text_of(query), query.parameters).columns.value(),
          opened.subject.locked_table()};
}

ScanPlan plan_scan(Session& session, const std::string& table, const ScanQuery& query,
                   uint64_t task_bytes) {
  const Opened opened = open_table(session, table);
  const auto splits = std::make_shared<std::vector<Split>>();
  opened.stand_in->list = [splits, snapshot = opened.snapshot](const PartitionFilter& filter) {
    const auto source = snapshot->splits(filter);
    splits->clear();
    while (auto split = source->next()) splits->push_back(*std::move(split));
    return std::vector<Split>();
  };
  const auto rows = session.execute(text_of(query), query.parameters).result;
  if (rows->next()) throw InternalError("a scan of no splits gave rows");

  ScanPlan plan{.locks = opened.locks};
  for (auto first = splits->begin(), end = first; first != splits->end(); first = end) {
    uint64_t bytes = 0;
    do {
      bytes += std::max(end->length, task_bytes / kMostFilesInTask);
    } while (++end != splits->end() && bytes < task_bytes);
    Parcel parcel;
    parcel.put(opened.subject);
    opened.stand_in->carry_shape(parcel);
    parcel.carry_count(end - first);
    for (const Split& split : std::span(first, end))
      pack_split(parcel, split, opened.stand_in->keys());
    plan.tasks.push_back(parcel.bytes());
  }
  return plan;
}

Execution run_scan_task(Session& session, const std::string& task, const ScanQuery& query) {
  Parcel parcel(task);
  const auto subject = parcel.take<Subject>();
  subject.impose_on(session);
  session.perform([&](SessionState& state) {
    const auto snapshot = std::make_shared<ListedSnapshot>();
    snapshot->carry_shape(parcel);
    snapshot->files = state.context.warehouse_of(subject.catalog).storage;
    std::vector<Split> splits(parcel.carry_count(0));
    for (Split& split : splits) split = unpack_split(parcel, snapshot->keys(), snapshot->files);
    // The engine leaves it to the snapshot to apply the conditions on partition keys.
    snapshot->list = [splits = std::move(splits)](const PartitionFilter& filter) {
      std::vector<Split> chosen = splits;
      std::erase_if(chosen, [&](const Split& split) {
        return filter.select && !filter.select({&split.partition_values, 1}).at(0);
      });
      // A scan opens a file at the split that starts it, and a task may begin in the middle.
      if (!chosen.empty() && chosen.front().offset > 0) {
        Split start = chosen.front();
        start.offset = start.length = 0;
        chosen.insert(chosen.begin(), std::move(start));
      }
      return chosen;
    };
    GivenTables::set(state.context, kSource, snapshot);
  });
  return session.execute(text_of(query), query.parameters);
}

}  // namespace skep
