// Under WITHIN and SKIP TO NEXT ROW, the match that starts at a row depends only on the rows from there to its
// deadline. So a change at 10:00 under a bound of 5 minutes can affect only starts from 9:55 to 10:00, and those need
// only the rows up to 10:05. It takes that nothing else in the plan ties rows of different times together, and that the
// start's time reaches the output as it is. A clause over another's matches widens the ranges again.
#include "plan/refresh.h"

#include <algorithm>

#include "core/text.h"
#include "expr/casts.h"
#include "expr/clock.h"
#include "plan/binder.h"
#include "plan/match_reach.h"

namespace rowrex {
namespace {

using Path = Refresh::Path;

/// A table whose columns are not known may well have the time column, which WITHIN would then measure.
class CatalogWithTime final : public Catalog {
 public:
  CatalogWithTime(Catalog& given, std::string timeColumn) : given_(given), timeColumn_(std::move(timeColumn)) {}

  std::vector<std::string> tableNames(const std::string& wanted) override { return given_.tableNames(wanted); }
  Shape shapeOf(const std::string& table) override {
    Shape shape = given_.shapeOf(table);
    if (shape.rows > 0 || !shape.columnNames.empty() || timeColumn_.empty()) return shape;
    return {.columnNames = {timeColumn_}, .isOpen = true};
  }
  ColumnPtr load(const std::string& table, const std::string& column) override { return given_.load(table, column); }
  std::vector<std::string> parameterNames() override { return given_.parameterNames(); }
  ColumnPtr parameter(const std::string& name) override { return given_.parameter(name); }

 private:
  Catalog& given_;
  std::string timeColumn_;
};

/// Follows a column down to the tables. False unless it is, for each row, the time in the row that started it.
bool traceTime(const plan::Node& node, ColumnId id, Path path, std::vector<Path>& paths);

bool traceTime(const plan::Node& node, const Expr* value, const Path& path, std::vector<Path>& paths) {
  const bool widensDate = value->isCall("cast") && value->type.isTime() && value->arguments[0]->type == Kind::Date;
  if (widensDate || value->isCall(kAssumeType)) value = value->arguments[0];
  return value->op == Expr::Op::Column && traceTime(node, value->column, path, paths);
}

bool traceTime(const plan::Node& node, ColumnId id, Path path, std::vector<Path>& paths) {
  if (const auto* scan = std::get_if<plan::Scan>(&node.op)) {
    const auto read = std::ranges::find(scan->columns, id, &plan::Scan::Read::id);
    if (read != scan->columns.end()) paths.push_back({scan->table, read->name, std::move(path.clauses)});
    return read != scan->columns.end();
  }
  if (const auto* all = std::get_if<plan::Union>(&node.op)) {
    const size_t place = std::ranges::find(all->ids, id) - all->ids.begin();
    for (size_t part = 0; place < all->ids.size() && part < node.inputs.size(); ++part) {
      if (!traceTime(*node.inputs[part], all->parts[part][place], path, paths)) return false;
    }
    return place < all->ids.size();
  }
  if (const auto* op = std::get_if<plan::Recognize>(&node.op)) {
    if (!isStartTime(*op, id)) return false;
    id = withinOf(*op).key;
    path.clauses.push_back(op);
  } else if (const auto* project = std::get_if<plan::Project>(&node.op)) {
    const auto computed = std::ranges::find(project->columns, id, &Computed::id);
    if (computed != project->columns.end()) return traceTime(*node.inputs[0], computed->value, path, paths);
  }
  return traceTime(*node.inputs[0], id, std::move(path), paths);
}

class Checker {
 public:
  explicit Checker(const QueryText& text) : text_(text), isHamelin_(text.language == Language::Hamelin) {}

  void check(const plan::Node& node, bool feedsClause) const {
    const auto* op = std::get_if<plan::Recognize>(&node.op);
    refuseOperator(node);
    if (node.inputs.empty() && !feedsClause)
      refuseRefresh("it has no bound, as some of its rows come from no pattern", {},
                    "every table has to feed a pattern that has a WITHIN");
    for (const plan::Node* input : node.inputs) check(*input, feedsClause || op != nullptr);
    if (op == nullptr) return;
    refuseReachPastBound(*op, isHamelin_);
    checkSortKey(node, *op);
  }

 private:
  void refuseOperator(const plan::Node& node) const {
    const char* feature = nullptr;
    if (std::holds_alternative<plan::Aggregate>(node.op)) feature = "an aggregate or a grouping outside the pattern";
    if (std::holds_alternative<plan::Join>(node.op)) feature = "JOIN";
    if (std::holds_alternative<plan::Limit>(node.op)) feature = "LIMIT or OFFSET";
    // Hamelin's only window numbers rows, to keep ties in their order.
    if (std::holds_alternative<plan::Window>(node.op) && !isHamelin_) feature = "a window function";
    if (feature != nullptr)
      refuseRefresh(concat(feature, " reaches past any range of time"), {},
                    "refresh the matches alone, and do the rest in a query of its own");
    if (std::holds_alternative<plan::Union>(node.op) && node.inputs.empty())
      refuseRefresh("some of its rows come from VALUES, or from no table", {});
  }

  void checkSortKey(const plan::Node& node, const plan::Recognize& op) const {
    const Span span = op.orderBy[0].value->span;
    std::vector<Path> paths;
    if (!traceTime(*node.inputs[0], op.orderBy[0].value, {}, paths)) {
      refuseRefresh("its first sort key is not a table's time column, nor the start time of an inner match", span,
                    "sort by the column as it is; `types` can read it as a time");
    }
    for (const Path& path : paths) {
      // Hamelin's time column is a field, which SET may have taken from any column.
      if (!isHamelin_ && !text_.timeColumn.empty() && !equalsIgnoringAsciiCase(path.timeColumn, text_.timeColumn))
        refuseRefresh(concat("its first sort key is not the time column `", text_.timeColumn, "`"), span);
    }
  }

  const QueryText& text_;
  bool isHamelin_;
};

void checkTables(const plan::Query& query, const std::vector<Path>& paths) {
  // A union leaves out a `SELECT *` of unknown columns, with whatever else that part does.
  const auto isScan = [](const plan::Node& node) { return std::holds_alternative<plan::Scan>(node.op); };
  if (std::ranges::count_if(query.nodes, isScan) != std::ssize(paths))
    refuseRefresh("the columns of `*` in a UNION are not known", {}, "give sample rows with the `tables` option");
  for (const Path& path : paths) {
    const std::string& first = std::ranges::find(paths, path.table, &Path::table)->timeColumn;
    if (!equalsIgnoringAsciiCase(first, path.timeColumn))
      refuseRefresh(
          concat("it takes both `", first, "` and `", path.timeColumn, "` for the time of `", path.table, "`"), {});
  }
}

}  // namespace

Refresh::Refresh(const QueryText& text, const ast::Query& query, Catalog& catalog, const Registry& userFunctions,
                 Host& host) {
  const bool isHamelin = text.language == Language::Hamelin;
  CatalogWithTime tables(catalog, !isHamelin ? "" : (text.timeColumn.empty() ? kDefaultTimeColumn : text.timeColumn));
  plan_ = bindStatement(query, tables, userFunctions, host, kNoClock);
  if (!plan_->subqueries.empty()) refuseRefresh("a subquery that gives a value reaches past any range of time", {});
  Checker(text).check(*plan_->root, false);
  for (const plan::OutputColumn& column : plan_->columns) {
    paths_.clear();
    if (!traceTime(*plan_->root, column.id, {}, paths_)) continue;
    start_ = &column;
    checkTables(*plan_, paths_);
    return;
  }
  refuseRefresh("its output has no column with the time at which a match starts", {},
                isHamelin ? "keep the time column as it is" : "measure and select FIRST of the first sort key");
}

Type Refresh::timeType(Type given) const {
  Type type = start_->type;
  for (const Path& path : paths_) {
    for (const plan::Recognize* op : path.clauses) {
      const Type bound = withinOf(*op).bound.type;
      if (type == Kind::Null) type = bound.isNumber() ? given : Kind::Timestamp;
      if (!Timeline::suits(type) || !Timeline(type, {}).takes(bound))
        inputError("invalid_option", concat("the bound of WITHIN is of type ", bound.name(),
                                            ", which does not suit `changed` of type ", type.name()));
    }
  }
  return type.isTime() ? Kind::Timestamp : type;
}

TimeRange Refresh::widened(const TimeRange& range, bool towardsStarts) const {
  TimeRange all = range;
  for (const Path& path : paths_) {
    TimeRange reached = range;
    for (size_t i = 0; i < path.clauses.size(); ++i) {
      const plan::Recognize& op = *path.clauses[towardsStarts ? path.clauses.size() - 1 - i : i];
      reached = reached.widened(withinOf(op).bound, towardsStarts != op.orderBy[0].order.descending, towardsStarts);
    }
    all.include(reached);
  }
  return all.rounded();
}

}  // namespace rowrex
