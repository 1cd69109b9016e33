// Each operator becomes a Step, from which both its JSON and its lines of text are made. Expressions are shown as the
// query wrote them.
#include "explain.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/excerpt.h"
#include "core/text.h"
#include "engine.h"
#include "inspect/source_text.h"
#include "plan/match_expr_binder.h"
#include "plan/pushdown.h"

namespace rowrex {
namespace {

using nlohmann::json;
using Texts = std::vector<std::string>;

struct Step {
  std::string name;
  /// Those without texts are left out.
  std::vector<std::pair<std::string, Texts>> details;
};

void addAlternatives(const Expr& expr, Exprs& alternatives) {
  if (!expr.isCall("or")) return alternatives.push_back(&expr);
  for (const Expr* operand : expr.arguments) addAlternatives(*operand, alternatives);
}

class Explainer {
 public:
  Explainer(const plan::Query& query, std::string_view queryText) : source_(queryText) {
    for (const plan::Node& node : query.nodes) {
      if (const auto* op = std::get_if<plan::Recognize>(&node.op))
        names_.insert(op->inputNames.begin(), op->inputNames.end());
      const auto* scan = std::get_if<plan::Scan>(&node.op);
      for (size_t i = 0; scan != nullptr && i < scan->columns.size(); ++i)
        names_.emplace(scan->columns[i].id, scan->columns[i].name);
    }
  }

  json visit(const plan::Node& node, size_t depth) {
    const Step step = std::visit([&](const auto& op) { return stepOf(op); }, node.op);
    json result = json::object();
    result["operator"] = step.name;
    addLine(depth, step.name);
    json& details = result["details"] = json::object();
    for (const auto& [label, texts] : step.details) {
      if (texts.empty()) continue;
      details[label] = texts;
      addLine(depth + 1, concat("- ", label, ": ", joined(texts, ", ")));
    }
    json& inputs = result["inputs"] = json::array();
    for (const plan::Node* input : node.inputs) inputs.push_back(visit(*input, depth + 1));
    return result;
  }

  void addLine(size_t depth, std::string_view line) { text += concat(std::string(2 * depth, ' '), line, "\n"); }

  std::string text;
  json conditions = json::array();

 private:
  /// On one line, and cut short if it is very long.
  std::string textOf(Span span) const {
    constexpr size_t kLongest = 1000;
    if (!span.known()) return "(implied)";
    std::string line;
    bool indenting = false;
    for (const char c : shortened(source_.textOf(span), kLongest)) {
      const bool breaks = c == '\n' || c == '\r';
      if (indenting && (breaks || c == ' ' || c == '\t')) continue;
      line += breaks ? ' ' : c;
      indenting = breaks;
    }
    return line;
  }

  /// What Hamelin's MATCH implies has the place of that word, or none.
  bool isImplied(Span span) const { return !span.known() || equalsIgnoringAsciiCase(textOf(span), "MATCH"); }
  std::string nameOf(ColumnId id) const { return names_.contains(id) ? names_.at(id) : textOf(Span()); }

  /// An OR goes by its operands, which Hamelin gathers from several places.
  std::string textOf(const Expr& expr) const {
    if (expr.op == Expr::Op::Column && isImplied(expr.span)) return nameOf(expr.column);
    if (!expr.isCall("or")) return textOf(expr.span);
    Exprs operands;
    addAlternatives(expr, operands);
    return joined(textsOf(operands), " OR ");
  }

  /// The parts of a BETWEEN or an IN share their text, which is given once.
  Texts textsOf(const Exprs& exprs) const {
    Texts texts;
    for (const Expr* expr : exprs) {
      if (std::string written = textOf(*expr); texts.empty() || texts.back() != written)
        texts.push_back(std::move(written));
    }
    return texts;
  }

  Texts textsOf(std::span<const Computed> columns) const {
    Texts texts;
    for (const Computed& column : columns) texts.push_back(textOf(column.value->span));
    return texts;
  }

  Texts textsOf(std::span<const plan::SortKey> keys) const {
    Texts texts;
    for (const auto& [value, order] : keys)
      texts.push_back(concat(textOf(*value), order.descending ? " DESC" : "", order.nullsFirst ? " NULLS FIRST" : ""));
    return texts;
  }

  void addCondition(json variable, const std::string& written, bool onDfa) {
    json& added = conditions.emplace_back();
    added["variable"] = std::move(variable);
    added["condition"] = written;
    added["runsOn"] = onDfa ? "dfa" : "backtracking";
  }

  void addClause(const MatchClause& clause, Step& step) {
    step.details.emplace_back("pattern", Texts{textOf(clause.patternSpan)});
    if (clause.within) {
      step.details.emplace_back("within, on the DFA", Texts{textOf(clause.within->span)});
      addCondition(nullptr, concat("WITHIN ", textOf(clause.within->span)), true);
    }
    if (clause.showsTimeouts) step.details.emplace_back("shows", Texts{"timeouts, so no filter is pushed"});
    for (size_t variable = 0; variable < clause.conditions.size(); ++variable) {
      const Condition& condition = clause.conditions[variable];
      for (const bool onDfa : {true, false}) {
        Texts texts = textsOf(onDfa ? condition.ofRow : condition.ofMatch);
        for (const std::string& written : texts) addCondition(clause.variables[variable], written, onDfa);
        step.details.emplace_back(concat(clause.variables[variable], onDfa ? " on the DFA" : " by backtracking"),
                                  std::move(texts));
      }
    }
    Texts measures;
    Texts ofFirstRow;
    for (const auto& [id, value] : clause.measures) {
      if (!isImplied(value->span)) {
        measures.push_back(textOf(value->span));
      } else if (value->op == Expr::Op::Column) {
        const MatchValue& read = valueWithId(clause.measureValues, value->column);
        if (read.source == MatchValue::Source::Cell) ofFirstRow.push_back(nameOf(read.column));
      }
    }
    step.details.emplace_back("measures", std::move(measures));
    step.details.emplace_back("of the first row", std::move(ofFirstRow));
  }

  static Step stepOf(const plan::Scan& op) {
    Texts columns;
    for (const plan::Scan::Read& read : op.columns) columns.push_back(read.name);
    return {"scan", {{"table", {op.table}}, {"columns", columns}}};
  }

  Step stepOf(const plan::Recognize& op) {
    Step step{"match",
              {{"partition by", op.partitionNames},
               {"only partitions where", textsOf(op.partitionFilter)},
               {"order by", textsOf(op.orderBy)}}};
    addClause(op.clause, step);
    return step;
  }

  Step stepOf(const plan::Window& op) {
    Texts calls;
    for (const plan::WindowCall& call : op.calls) calls.push_back(textOf(call.span));
    Step step{"window",
              {{"partition by", textsOf(op.partitionBy)}, {"order by", textsOf(op.orderBy)}, {"calls", calls}}};
    if (op.pattern) addClause(op.pattern->clause, step);
    return step;
  }

  Step stepOf(const plan::Aggregate& op) const {
    Texts calls;
    for (const plan::Aggregate::Output& output : op.aggregates) calls.push_back(textOf(output.call.span));
    return {"aggregate", {{"group by", textsOf(op.keys)}, {"calls", calls}}};
  }

  Step stepOf(const plan::Join& op) const {
    static constexpr std::array kKinds{"inner", "left", "right", "full"};
    Texts keys;
    for (size_t i = 0; i < op.leftKeys.size(); ++i)
      keys.push_back(concat(textOf(op.leftKeys[i]->span), " = ", textOf(op.rightKeys[i]->span)));
    return {"join",
            {{"kind", {kKinds[(op.keepsLeft ? 1 : 0) + (op.keepsRight ? 2 : 0)]}},
             {"hash on", keys},
             {"where", textsOf(op.residual)}}};
  }

  static Step stepOf(const plan::Limit& op) {
    return {"limit",
            {{"offset", op.offset > 0 ? Texts{concat(op.offset)} : Texts()},
             {"count", op.count != UINT64_MAX ? Texts{concat(op.count)} : Texts()}}};
  }

  static Step stepOf(const plan::Union& op) { return {"union", {{"parts", {concat(op.parts.size())}}}}; }
  static Step stepOf(const plan::Distinct& /*op*/) { return {"distinct"}; }
  Step stepOf(const plan::Filter& op) const { return {"filter", {{"where", textsOf(conjunctsOf(*op.condition))}}}; }
  Step stepOf(const plan::Project& op) const { return {"project", {{"computes", textsOf(op.columns)}}}; }
  Step stepOf(const plan::Sort& op) const { return {"sort", {{"order by", textsOf(op.keys)}}}; }

  SourceText source_;
  std::map<ColumnId, std::string> names_;
};

json describeTable(const TableNeeds& needs, Explainer& explainer) {
  json table;
  table["columns"] = needs.columns;
  table["allColumns"] = needs.allColumns;
  table["filter"] = needs.filter ? json(*needs.filter) : json();
  const std::string named = needs.columns.empty() ? "none" : joined(needs.columns, ", ");
  explainer.addLine(0, concat("table ", needs.table));
  explainer.addLine(1, concat("- columns: ", needs.allColumns ? "all" : named));
  explainer.addLine(1, concat("- filter to push: ", needs.filter.value_or("none")));
  return table;
}

}  // namespace

json explanationOf(plan::Query& query, std::string_view queryText) {
  Explainer explainer(query, queryText);
  json result;
  result["plan"] = explainer.visit(*query.root, 0);
  json& subqueries = result["subqueries"] = json::array();
  for (const plan::Subquery& subquery : query.subqueries) {
    explainer.addLine(0, "subquery");
    subqueries.push_back(explainer.visit(*subquery.root, 1));
  }
  json& tables = result["tables"] = json::object();
  for (const TableNeeds& needs : tableNeedsOf(query)) tables[needs.table] = describeTable(needs, explainer);
  json& columns = result["columns"] = json::array();
  for (const plan::OutputColumn& column : query.columns) {
    json& added = columns.emplace_back();
    added["name"] = column.name;
    added["type"] = column.type.name();
  }
  json& warnings = result["warnings"] = json::array();
  for (const Diagnostic& warning : query.warnings) warnings.push_back(describe(warning, queryText));
  result["conditions"] = std::move(explainer.conditions);
  result["text"] = std::move(explainer.text);
  return result;
}

}  // namespace rowrex
