// A query through everything that takes one, over a small table with every type and the values at its edges.
#include <nlohmann/json.hpp>

#include "stream.h"
#include "support.h"
#include "targets.h"

namespace rowrex::fuzz {
namespace {

constexpr const char* kRows = R"(
  SELECT id, g, v, w, k, n, x, s, v > 1 AS ok, ts, ts AS "timestamp", CAST(ts AS DATE) + v * INTERVAL '20' DAY AS d,
    v * INTERVAL '90' SECOND AS i, IF(id <> 3, slice(ARRAY[v, n, 2], 1, id % 4)) AS a, split(s, ' ') AS b
  FROM (SELECT *, TIMESTAMP '2024-02-29 23:57:00' + id / 2 * INTERVAL '1' MINUTE AS ts FROM (VALUES
    (1, 'x', 4, 4.5, 'a', 9223372036854775807, 1e308, ''),
    (2, 'y', 2, 1.25, 'b', -9223372036854775807 - 1, -0.0, 'a b  c'),
    (3, 'x', NULL, 0.5, 'a', 0, infinity(), 'Zoë 🦖'),
    (4, 'x', 1, NULL, 'c', -1, nan(), '2024-03-10'),
    (5, NULL, 0, 3.25, 'b', NULL, 5e-324, '-12.5'),
    (6, 'x', 3, 2, NULL, 2147483648, -1e19, NULL),
    (7, 'y', 3, 2, 'a', 64, NULL, '%_\'),
    (8, 'x', 5, 0, 'b', 1, 0.5, 'day')) r (id, g, v, w, k, n, x, s)))";

/// The one table under any name, and its first row's values as parameters.
class AnyTable final : public Catalog {
 public:
  AnyTable(const QueryResult& table, uint32_t rows) : table_(table), rows_(rows) {}

  std::vector<std::string> tableNames(const std::string& wanted) override { return {wanted}; }
  Shape shapeOf(const std::string& /*table*/) override { return {rows_, parameterNames()}; }
  ColumnPtr load(const std::string& /*table*/, const std::string& column) override { return first(column, rows_); }
  std::vector<std::string> parameterNames() override {
    std::vector<std::string> names;
    for (const NamedColumn& column : table_.columns) names.push_back(column.name);
    return names;
  }
  ColumnPtr parameter(const std::string& name) override { return first(name, 1); }

 private:
  ColumnPtr first(const std::string& name, uint32_t rows) const {
    const auto found = std::ranges::find(table_.columns, name, &NamedColumn::name);
    return share(found == table_.columns.end() ? nullColumn(Kind::Null, rows) : take(*found->column, allRows(rows)));
  }

  const QueryResult& table_;
  uint32_t rows_;
};

void stream(Engine& engine, const QueryText& query, const QueryResult& table, const RunOptions& options,
            bool allowsLateRows) {
  AnyTable declared(table, 0);
  StreamOptions streamOptions;
  if (allowsLateRows) streamOptions = {.allowedLateness = 2, .onLate = [](auto) {}};
  Stream stream(engine, query, declared, options, streamOptions, DateOrder::Unknown);
  const auto read = [](const std::optional<QueryResult>& result) { return result && test::rowsOf(*result).empty(); };
  for (RowId row = 0; row < table.rows; row += 2) {
    const std::array<RowId, 2> rows{row, row + 1};
    Stream::Push push{.rows = rows.size(), .load = [&](uint32_t index, const Stream::SourceColumn&) {
                        return share(take(*table.columns[index].column, rows));
                      }};
    if (row == 0) push.newColumns = declared.parameterNames();
    // A stream goes on after a push that has failed, but then has yet to learn of that push's columns.
    if (!attempt(query.text, [&] { read(stream.push(push)); }) && row == 0) return;
  }
  attempt(query.text, [&] { read(stream.advanceTo(declared.parameter("ts"))); });
  read(stream.end());
}

}  // namespace

void runQuery(std::string_view input) {
  static test::PlainHost host;
  static const QueryResult kTable = [] {
    test::OneTable none;
    return Engine(host).run({kRows}, none);
  }();
  if (input.empty() || !isAscii(input.substr(0, 1))) return;
  const auto has = [&](int bit) { return (input[0] >> bit & 1) != 0; };
  const QueryText query(std::string(input.substr(1)), has(0) ? Language::Hamelin : Language::Sql);
  RunOptions options{.limits = {.backtrackSteps = 20'000, .outputRows = 5000}, .timeoutMs = 1000, .now = 0};
  if (has(1)) options.limits.dfaCacheBytes = 0;

  Engine engine(host);
  AnyTable tables(kTable, kTable.rows);
  const auto tryTo = [&](const std::function<void()>& action) { return attempt(query.text, action); };
  if (!tryTo([&] { engine.explain(query, tables, options).dump(); })) return;
  bool matches = false;
  tryTo([&] {
    const QueryResult result = engine.run(query, tables, options);
    for (const NamedColumn& column : result.columns)
      require(column.column->size() == result.rows, "every column has all rows");
    for (const Diagnostic& warning : result.warnings) describe(warning, query.text).dump();
    test::rowsOf(result);
    matches = result.matches.has_value();
  });
  tryTo([&] { engine.translate(query, tables, options, [&](const auto&, const auto&) { return has(2); }); });
  if (!matches) return;
  // One of the slow ones for each input.
  if (has(3) && has(4)) {
    tryTo([&] { describeAutomata(query, {{.maxStates = 40}, {{{"A"}, {"A", "B"}}}}, host).dump(); });
    tryTo([&] { engine.partitions(query, tables, options); });
  } else if (has(3)) {
    tryTo([&] { engine.trace(query, tables, options, {{.maxStates = 40}, {}, {}, 0, has(1), has(2), 100}); });
  } else {
    tryTo([&] { stream(engine, query, kTable, options, has(4)); });
  }
}

}  // namespace rowrex::fuzz
