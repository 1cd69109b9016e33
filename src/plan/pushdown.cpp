// Which rows can a query do without? The plan is walked from its root, carrying the conditions that a row must meet to
// affect the result. An operator hands a condition on only if dropping the input rows that fail it takes away nothing
// but output rows that fail it too. For MATCH_RECOGNIZE and windows, which look at neighbours, that means conditions on
// the partition keys alone: they drop a partition whole or not at all. No condition is taken from where it stands, so
// any weaker one may be applied early in its place.
#include "plan/pushdown.h"

#include <algorithm>
#include <array>
#include <map>

#include "expr/substitute.h"
#include "plan/filter_text.h"

namespace rowrex {
namespace {

struct Carried {
  const Expr* condition;
  /// It comes from beyond another MATCH_RECOGNIZE, whose `matches()` may count the rows of its input.
  bool passedClause = false;
};

/// Conditions are copied for each input of a join or union. Dropping some is always safe, and keeps that cheap.
constexpr size_t kMostConditions = 1000;
constexpr uint32_t kMostRenamedParts = 2000;

using Conditions = std::vector<Carried>;
using Renaming = std::map<ColumnId, const Expr*>;

/// Zero and minus zero share a partition, but a function such as ATAN2 tells them apart.
bool maySplitZeros(const Expr& expr) {
  static constexpr auto kBlind = std::to_array<std::string_view>(
      {"=", "<>",   "<",  "<=",       ">",     ">=",  "in",    "is null", "is distinct from", "+", "-", "*", "/",
       "%", "cast", "if", "coalesce", "whole", "abs", "floor", "mod"});
  return std::ranges::any_of(expr.arguments, [&](const Expr* argument) {
    const bool mayBeZero = argument->type == Kind::Double || argument->type.kind() == Kind::Array;
    return argument->reads != Expr::Reads::NoColumn &&
           ((mayBeZero && std::ranges::find(kBlind, expr.name) == kBlind.end()) || maySplitZeros(*argument));
  });
}

class Walk {
 public:
  explicit Walk(plan::Query& query) : builder_(query.builder) {
    for (const plan::Subquery& subquery : query.subqueries) visit(*subquery.root, {});
    visit(*query.root, {});
  }

  /// Of each Scan and Recognize that can drop rows.
  std::map<const plan::Node*, Exprs> found;

 private:
  void visit(const plan::Node& node, Conditions conditions) {
    if (conditions.size() > kMostConditions) conditions.resize(kMostConditions);
    if (std::holds_alternative<plan::Scan>(node.op)) {
      for (const Carried& carried : conditions) found[&node].push_back(carried.condition);
    } else if (const auto* clause = std::get_if<plan::Recognize>(&node.op)) {
      visitClause(node, *clause, conditions);
    } else if (const auto* join = std::get_if<plan::Join>(&node.op)) {
      visit(*node.inputs[0], ofJoinSide(*join, join->keepsLeft, join->keepsRight, conditions));
      visit(*node.inputs[1], ofJoinSide(*join, join->keepsRight, join->keepsLeft, conditions));
    } else if (const auto* all = std::get_if<plan::Union>(&node.op)) {
      for (size_t part = 0; part < node.inputs.size(); ++part) {
        Renaming columns;
        for (size_t i = 0; i < all->ids.size() && !conditions.empty(); ++i) columns[all->ids[i]] = all->parts[part][i];
        visit(*node.inputs[part], renamed(conditions, columns));
      }
    } else {
      visit(*node.inputs[0], ofInput(node, std::move(conditions)));
    }
  }

  void visitClause(const plan::Node& node, const plan::Recognize& op, const Conditions& conditions) {
    // Any row of any partition moves the time on, and with it decides what has timed out.
    if (op.clause.showsTimeouts) return;
    Conditions onKeys = onlyOn(op.partitionBy, conditions);
    for (Carried& carried : onKeys) {
      if (!std::exchange(carried.passedClause, true)) found[&node].push_back(carried.condition);
    }
    visit(*node.inputs[0], std::move(onKeys));
  }

  Conditions ofInput(const plan::Node& node, Conditions conditions) {
    if (const auto* filter = std::get_if<plan::Filter>(&node.op)) {
      Conditions all;
      for (const Expr* conjunct : conjunctsOf(*filter->condition)) all.push_back({conjunct});
      all.insert(all.end(), conditions.begin(), conditions.end());
      return all;
    }
    if (const auto* aggregate = std::get_if<plan::Aggregate>(&node.op)) {
      Renaming keys;
      for (const Computed& key : aggregate->keys) keys[key.id] = key.value;
      return renamed(conditions, keys);
    }
    if (const auto* window = std::get_if<plan::Window>(&node.op)) return onlyOn(window->partitionBy, conditions);
    if (const auto* distinct = std::get_if<plan::Distinct>(&node.op)) return onlyOn(distinct->keys, conditions);
    const bool keepsRows =
        std::holds_alternative<plan::Project>(node.op) || std::holds_alternative<plan::Sort>(node.op);
    return keepsRows ? std::move(conditions) : Conditions();
  }

  /// A side whose lone rows are kept needs those that fail ON. And if the other side's are kept, dropping a row here
  /// would leave its partner with NULLs, which a later condition might pass.
  static Conditions ofJoinSide(const plan::Join& join, bool isKept, bool otherIsKept, const Conditions& later) {
    Conditions conditions = otherIsKept ? Conditions() : later;
    if (isKept) return conditions;
    for (const Expr* conjunct : join.residual) conditions.push_back({conjunct});
    return conditions;
  }

  static Conditions onlyOn(const Exprs& keys, const Conditions& conditions) {
    ankerl::unordered_dense::set<ColumnId> ids;
    for (const Expr* key : keys) {
      if (key->op == Expr::Op::Column) ids.insert(key->column);
    }
    Conditions kept;
    for (const Carried& carried : conditions) {
      const auto isKey = [&](ColumnId id) { return ids.contains(id); };
      if (std::ranges::all_of(columnsOf(*carried.condition), isKey) && !maySplitZeros(*carried.condition))
        kept.push_back(carried);
    }
    return kept;
  }

  /// Those whose columns are all plain columns of the input, in terms of those.
  Conditions renamed(const Conditions& conditions, const Renaming& columns) {
    const auto isPlain = [&](ColumnId id) { return columns.contains(id) && columns.at(id)->op == Expr::Op::Column; };
    Conditions kept;
    uint32_t parts = 0;
    for (const auto& [condition, passedClause] : conditions) {
      if (parts + condition->size > kMostRenamedParts || condition->reads == Expr::Reads::NoColumn ||
          !std::ranges::all_of(columnsOf(*condition), isPlain) || maySplitZeros(*condition))
        continue;
      parts += condition->size;
      const auto rename = [&](const Expr& column) { return columns.at(column.column); };
      kept.push_back({substitute(builder_, condition, rename), passedClause});
    }
    return kept;
  }

  ExprBuilder& builder_;
};

/// The widest scan goes first, so that a `*` finds the columns in the table's order.
std::vector<std::string> columnsReadBy(std::span<const FilteredScan> scans) {
  std::vector<std::string> names;
  ankerl::unordered_dense::set<std::string_view> listed;
  const auto add = [&](const plan::Scan& scan) {
    std::map<ColumnId, std::string_view> inOrder;
    for (const plan::Scan::Read& read : scan.columns) inOrder[read.id] = read.name;
    for (const auto& [id, name] : inOrder) {
      if (!scan.namesAreGuessed && listed.insert(name).second) names.emplace_back(name);
    }
  };
  add(*std::ranges::max(scans, {}, [](const FilteredScan& each) { return each.scan->columns.size(); }).scan);
  for (const FilteredScan& each : scans) add(*each.scan);
  return names;
}

}  // namespace

std::vector<TableNeeds> tableNeedsOf(plan::Query& query) {
  Walk walk(query);
  std::vector<TableNeeds> tables;
  std::vector<std::vector<FilteredScan>> scansOf;
  for (const plan::Node& node : query.nodes) {
    const auto* scan = std::get_if<plan::Scan>(&node.op);
    if (scan == nullptr) continue;
    const size_t place = std::ranges::find(tables, scan->table, &TableNeeds::table) - tables.begin();
    if (place == tables.size()) {
      tables.push_back({scan->table});
      scansOf.emplace_back();
    }
    scansOf[place].push_back({scan, scan->namesAreGuessed ? Exprs() : std::move(walk.found[&node])});
  }
  for (size_t place = 0; place < tables.size(); ++place) {
    TableNeeds& needs = tables[place];
    needs.columns = columnsReadBy(scansOf[place]);
    for (const auto& [scan, conditions] : scansOf[place])
      needs.allColumns = needs.allColumns || scan->readsAll || scan->namesAreGuessed;
    needs.filter = filterTextOf(scansOf[place], query);
  }
  return tables;
}

void addPartitionFilters(plan::Query& query) {
  const auto isClause = [](const plan::Node& node) { return std::holds_alternative<plan::Recognize>(node.op); };
  if (std::ranges::none_of(query.nodes, isClause)) return;
  Walk walk(query);
  for (plan::Node& node : query.nodes) {
    if (auto* clause = std::get_if<plan::Recognize>(&node.op)) clause->partitionFilter = std::move(walk.found[&node]);
  }
}

}  // namespace rowrex
