#include "duck/engine.h"

#include <unistd.h>

#include <duckdb/main/config.hpp>
#include <duckdb/main/connection.hpp>
#include <duckdb/main/database.hpp>
#include <duckdb/main/extension_helper.hpp>
#include <duckdb/parser/statement/explain_statement.hpp>
#include <filesystem>
#include <random>

#include "duck/bad_value_watch.h"
#include "duck/call/probe.h"
#include "duck/catalog/catalog.h"
#include "duck/core_functions.h"
#include "duck/errors.h"
#include "duck/extremes.h"
#include "duck/parameters.h"
#include "duck/plan_text.h"
#include "duck/scan/progress.h"
#include "duck/scan/scan.h"
#include "duck/shared_database.h"
#include "duck/statement_state.h"
#include "duck/streamed_result.h"
#include "duck/translate/translate.h"
#include "duck/write/sink.h"
#include "query/large_stack.h"
#include "query/size.h"

namespace skep::duck {
namespace {

bool leaves_teardown_to_exit = false;

/// Runs `body`, and turns what DuckDB throws into skep's errors.
template <class Body>
auto translating_errors(const Body& body) {
  try {
    return body();
  } catch (const duckdb::Exception& failure) {
    throw_from_engine(duckdb::ErrorData(failure));
  }
}

/// Runs `body`, which hands `plan` to the engine. Its planner takes kilobytes of stack per level.
template <class Body>
auto planning(const plan::Relation& plan, const Body& body) {
  constexpr size_t kLevelsOnCallersStack = 100;
  const size_t depth = plan::Sizes().of(std::make_shared<const plan::Relation>(plan)).depth;
  return with_large_stack_if(depth > kLevelsOnCallersStack,
                             [&] { return translating_errors(body); });
}

/// The engine makes this folder when it first spills, and removes it at the end.
std::string spill_folder() {
  std::error_code unknown;
  const std::filesystem::path base = std::filesystem::temp_directory_path(unknown);
  return (unknown ? "/tmp" : base) /
         ("skep-spill-" + std::to_string(getpid()) + "-" + std::to_string(std::random_device()()));
}

duckdb::DuckDB open_database(const EngineOptions& options) {
  duckdb::DBConfig config;
  config.SetOptionByName("autoinstall_known_extensions", false);
  config.SetOptionByName("autoload_known_extensions", false);
  config.SetOptionByName("temp_directory", spill_folder());
  // The parser bounds the depth of what users write; the translation adds levels of its own.
  config.SetOptionByName("max_expression_depth", 100'000);
  if (options.threads > 0) config.SetOptionByName("threads", options.threads);
  if (!options.memory_limit.empty()) config.SetOptionByName("memory_limit", options.memory_limit);
  config.options.load_extensions = false;
  duckdb::DuckDB database(nullptr, &config);
  offer_core_functions(database);
  register_batch_extremes(duckdb::DBConfig::GetConfig(*database.instance));
  register_scans(*database.instance);
  if (options.is_sealed) seal(database);
  return database;
}

}  // namespace

void leave_teardown_to_exit() {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  leaves_teardown_to_exit = true;
#endif
}

struct Engine::Database {
  explicit Database(const EngineOptions& options)
      : instance(options.shared ? options.shared->get([&] { return open_database(options); })
                                : open_database(options)),
        connection(instance) {}

  /// DuckDB's own statements may have opened a database file, which it must close.
  ~Database() {
    if (!leaves_teardown_to_exit || !zone.empty()) return;
    const auto& config = duckdb::DBConfig::GetConfig(*instance.instance);
    if (access(config.options.temporary_directory.c_str(), F_OK) == 0) return;  // It has spilled.
    [[maybe_unused]] static const auto* const never_freed =
        new (std::nothrow) duckdb::DuckDB(instance);
  }

  duckdb::ClientContext& begin(const QueryContext& context) {
    StatementState::of(*connection.context).begin(context.environment);
    bad_values.emplace(*connection.context, context);
    return *connection.context;
  }

  /// DuckDB's own functions need its other extensions and the session's zone. HiveQL needs neither,
  /// and both take time.
  void prepare_own_functions(const TimeZone& wanted) {
    if (zone == wanted.name()) return;
    load_core_overloads(instance);
    duckdb::ExtensionHelper::LoadAllExtensions(instance);
    const auto outcome =
        connection.Query("SET TimeZone = " + duckdb::Value(wanted.name()).ToSQLString());
    if (outcome->HasError()) throw_from_engine(outcome->GetErrorObject());
    zone = wanted.name();
  }

  duckdb::DuckDB instance;
  duckdb::Connection connection;
  std::string zone;
  std::optional<BadValueWatch> bad_values;
};

Engine::Engine(const EngineOptions& options)
    : database_(translating_errors([&] { return std::make_unique<Database>(options); })) {}

Engine::~Engine() = default;

std::unique_ptr<Result> Engine::run(const QueryContext& context, const plan::Relation& plan) {
  std::vector<Field> columns;
  columns.reserve(plan.columns.size());
  for (const plan::Slot& slot : plan.columns) columns.push_back({slot.name, slot.type});
  return planning(plan, [&] {
    auto statement = translate(database_->begin(context), plan);
    return database_->bad_values->warning_after(
        stream_result(database_->connection.SendQuery(std::move(statement)), std::move(columns)));
  });
}

void Engine::pour(const QueryContext& context, const plan::Relation& plan, const RowSink& sink) {
  planning(plan, [&] {
    pour_rows(database_->connection, translate(database_->begin(context), plan), plan.columns,
              sink);
  });
  database_->bad_values->warn();
}

size_t Engine::threads() const { return database_->instance.NumberOfThreads(); }

std::unique_ptr<Result> Engine::explain(const QueryContext& context, const plan::Relation& plan,
                                        bool analyze) {
  const auto described = planning(plan, [&] {
    return database_->connection.Query(duckdb::make_uniq<duckdb::ExplainStatement>(
        translate(database_->begin(context), plan),
        analyze ? duckdb::ExplainType::EXPLAIN_ANALYZE : duckdb::ExplainType::EXPLAIN_STANDARD,
        duckdb::ExplainFormat::JSON));
  });
  if (described->HasError()) throw_from_engine(described->GetErrorObject());
  std::vector<Row> rows;
  for (std::string& line : plan_lines(described->GetValue(1, 0).ToString()))
    rows.push_back({Value(std::move(line))});
  return make_result({{"explain", TypeKind::string}}, std::move(rows));
}

std::unique_ptr<Result> Engine::run_duckdb_sql(const QueryContext& context, const std::string& text,
                                               std::span<const Parameter> parameters) {
  database_->prepare_own_functions(context.environment.zone);
  database_->begin(context);
  return translating_errors([&] {
    duckdb::Connection& connection = database_->connection;
    // The engine expands some statements, such as PIVOT, into several, of which one gives rows.
    std::unique_ptr<Result> result;
    auto statements = connection.ExtractStatements(text);
    for (auto& statement : statements) {
      use_warehouse(connection, context, *statement);
      auto outcome = &statement == &statements.back()
                         ? send_with_parameters(connection, std::move(statement), parameters)
                         : connection.Query(std::move(statement));
      if (auto rows = stream_converted_result(std::move(outcome), *connection.context))
        result = std::move(rows);
    }
    return database_->bad_values->warning_after(std::move(result));
  });
}

std::pair<std::optional<std::vector<Field>>, size_t> Engine::describe_duckdb_sql(
    const QueryContext& context, const std::string& text) {
  database_->prepare_own_functions(context.environment.zone);
  database_->begin(context);
  return translating_errors([&] {
    auto statements = database_->connection.ExtractStatements(text);
    if (statements.size() != 1) {
      fail(ErrorCode::unsupported, "the columns of this statement are known only when it runs");
    }
    use_warehouse(database_->connection, context, *statements[0]);
    return describe_statement(database_->connection, std::move(statements[0]));
  });
}

std::optional<EngineFunction> Engine::probe(const Call& call) {
  database_->prepare_own_functions(call.environment.zone);
  return translating_errors([&] { return probe_function(database_->connection, call); });
}

void Engine::end_statement() {
  interrupt();
  database_->connection.context->CancelTransaction();  // Waits for the threads.
  database_->begin({});
}

void Engine::interrupt() { database_->connection.Interrupt(); }

std::optional<double> Engine::progress() const {
  return scan_progress(StatementState::of(*database_->connection.context));
}

}  // namespace skep::duck
