// Typed conditions back to filter text. Filters can say less than SQL, so NOT is first moved in to the comparisons.
// After that, taking a part that cannot be said for TRUE can only keep more rows: `a = 1 AND f(b) OR a = 2` becomes
// `a IN (1, 2)`.
#include "plan/filter_text.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/limits.h"
#include "core/number.h"
#include "core/text.h"
#include "core/time_text.h"
#include "expr/casts.h"
#include "expr/comparison_operators.h"
#include "expr/like.h"
#include "plan/quoting.h"
#include "syntax/filter_tree.h"

namespace rowrex {
namespace {

struct Part {
  enum class Form : uint8_t { Always, Never, Test, And, Or };

  Form form = Form::Always;
  std::string text;
  /// Set for `column = value` and `column <> value`, several of which make a list.
  struct Listable {
    std::string column;
    std::string value;
    Kind kind;
    bool isEqual;
  };
  std::optional<Listable> listable;
};

using Form = Part::Form;

/// Turns `a = 1`, `a = 2` among the operands of OR into IN, and `a <> 1`, `a <> 2` among those of AND into NOT IN.
void mergeLists(std::vector<Part>& parts, bool isOr) {
  std::map<std::pair<std::string, Kind>, Part*> firsts;
  for (Part& part : parts) {
    if (!part.listable || part.listable->isEqual != isOr) continue;
    Part* first = firsts.try_emplace({part.listable->column, part.listable->kind}, &part).first->second;
    if (first == &part) continue;
    first->listable->value += ", " + part.listable->value;
    first->text.clear();
    part = {isOr ? Form::Never : Form::Always};
  }
  for (const auto& [key, first] : firsts) {
    if (first->text.empty())
      *first = {Form::Test, concat(key.first, isOr ? " IN (" : " NOT IN (", first->listable->value, ")")};
  }
}

Part connect(std::vector<Part> parts, bool isOr) {
  const Form neutral = isOr ? Form::Never : Form::Always;
  const Form decisive = isOr ? Form::Always : Form::Never;
  if (std::ranges::count(parts, decisive, &Part::form) > 0) return {decisive};
  ankerl::unordered_dense::set<std::string> seen;
  std::erase_if(parts, [&](const Part& part) { return !seen.insert(part.text).second; });
  mergeLists(parts, isOr);
  std::erase_if(parts, [&](const Part& part) { return part.form == neutral; });
  if (parts.size() <= 1) return parts.empty() ? Part{neutral} : std::move(parts[0]);
  std::vector<std::string> texts;
  texts.reserve(parts.size());
  for (Part& part : parts)
    texts.push_back(!isOr && part.form == Form::Or ? concat("(", part.text, ")") : std::move(part.text));
  return {isOr ? Form::Or : Form::And, joined(texts, isOr ? " OR " : " AND ")};
}

std::optional<std::string> literalOf(const Expr& expr) {
  if (!expr.isConstant() || !expr.constant.isValid()) return std::nullopt;
  const Value value = expr.constant;
  switch (expr.type.kind()) {
    case Kind::Boolean: return value.isTrue() ? "TRUE" : "FALSE";
    case Kind::Bigint: return concat(value.integer());
    case Kind::Double: {
      if (!std::isfinite(value.real())) return std::nullopt;
      const std::string text = formatReal(value.real());
      // From 2^53, an integer with the same digits would compare differently.
      return std::abs(value.real()) >= 0x1p53 && text.find('e') == std::string::npos ? text + ".0" : text;
    }
    case Kind::Varchar: return enclosed(value.text(), '\'');
    case Kind::Date:
    case Kind::Timestamp:
      if (!isInFilterYears(value.cell)) return std::nullopt;
      return expr.type == Kind::Date ? concat("DATE '", formatDate(value.cell), "'")
                                     : concat("TIMESTAMP '", formatTimestamp(value.cell), "'");
    default: return std::nullopt;
  }
}

bool isWidening(const Expr& expr) {
  return expr.isCall("cast") && commonType(expr.type, expr.arguments[0]->type) == expr.type &&
         expr.arguments[0]->type != Kind::Null;
}

class Writer {
 public:
  Writer(const plan::Scan& scan, plan::Query& query) : query_(query) {
    for (const plan::Scan::Read& read : scan.columns) {
      if (read.name.size() <= kMaxFilterNameBytes) names_[read.id] = read.name;
    }
  }

  /// A filter that passes at least the rows for which the condition has the wanted value.
  Part write(const Expr& condition, bool wanted, int depth) {
    if (condition.isConstant() && !condition.constant.isFailed())
      return {(wanted ? condition.constant.isTrue() : condition.constant.isFalse()) ? Form::Always : Form::Never};
    if (condition.isCall("not")) return write(*condition.arguments[0], !wanted, depth);
    // Hamelin writes `COALESCE(a, FALSE) AND b` where `a` has to guard `b`.
    if (wanted && condition.isCall("coalesce") && condition.arguments.size() == 2 &&
        condition.arguments[1]->isConstant() && condition.arguments[1]->constant.isFalse())
      return write(*condition.arguments[0], true, depth);
    if (!condition.isCall("and") && !condition.isCall("or")) return test(condition, wanted);
    if (depth >= kMaxNesting) return {};
    std::vector<Part> parts;
    addOperands(condition, condition.name, wanted, depth + 1, parts);
    return connect(std::move(parts), condition.isCall("or") == wanted);
  }

 private:
  void addOperands(const Expr& expr, std::string_view op, bool wanted, int depth, std::vector<Part>& parts) {
    if (!expr.isCall(op)) return parts.push_back(write(expr, wanted, depth));
    for (const Expr* operand : expr.arguments) addOperands(*operand, op, wanted, depth, parts);
  }

  /// Looks through the conversions that a comparison in a filter makes by itself.
  std::optional<std::string> columnOf(const Expr& expr) const {
    const Expr& inner = expr.isCall(kAssumeType) || isWidening(expr) ? *expr.arguments[0] : expr;
    if (inner.op != Expr::Op::Column || !names_.contains(inner.column)) return std::nullopt;
    const std::string_view name = names_.at(inner.column);
    return isPlainName(name) ? std::string(name) : enclosed(name, '`');
  }

  Part test(const Expr& test, bool wanted) {
    if (const auto flag = columnOf(test)) return {Form::Test, concat(*flag, wanted ? " = TRUE" : " = FALSE")};
    if (test.arguments.empty()) return {};
    const Expr& subject = *test.arguments[0];
    if (isComparison(test.name))
      return comparison(subject, wanted ? test.name : negatedComparison(test.name), *test.arguments[1]);
    const auto column = subject.type.kind() != Kind::Array ? columnOf(subject) : std::nullopt;
    if (!column) return {};
    if (test.isCall("is null")) return {Form::Test, concat(*column, wanted ? " IS NULL" : " IS NOT NULL")};
    if (test.isCall("is distinct from") && literalOf(*test.arguments[1])) {
      Part compared = comparison(subject, wanted ? "<>" : "=", *test.arguments[1]);
      return wanted ? connect({std::move(compared), {Form::Test, *column + " IS NULL"}}, true) : compared;
    }
    if (test.isCall("in")) return list(test, *column, wanted);
    return test.isCall("like") ? like(test, *column, wanted) : Part();
  }

  Part comparison(const Expr& left, std::string_view op, const Expr& right) const {
    if (left.isConstant() && !right.isConstant()) return comparison(right, flippedComparison(op), left);
    const auto column = columnOf(left);
    const auto other = right.isConstant() ? literalOf(right) : columnOf(right);
    if (!column || !other || left.type.kind() == Kind::Array || (isWidening(left) && isWidening(right))) return {};
    Part part{Form::Test, concat(*column, " ", op, " ", *other)};
    if (right.isConstant() && (op == "=" || op == "<>"))
      part.listable = {*column, *other, right.type.kind(), op == "="};
    return part;
  }

  Part list(const Expr& in, const std::string& column, bool wanted) {
    const auto written = query_.inLists.find(in.data);
    if (written == query_.inLists.end()) return {};
    std::vector<std::string> values;
    for (const Expr* value : std::span(written->second->arguments).subspan(1)) {
      if (value->constant.isNull() && !wanted) return {Form::Never};
      if (value->constant.isNull()) continue;
      auto literal = literalOf(*coerce(query_.builder, value, in.arguments[0]->type));
      if (!literal) return {};
      values.push_back(std::move(*literal));
    }
    if (values.empty()) return {Form::Never};
    return {Form::Test, concat(column, wanted ? " IN (" : " NOT IN (", joined(values, ", "), ")")};
  }

  static Part like(const Expr& like, const std::string& column, bool wanted) {
    const auto pattern = literalOf(*like.arguments[1]);
    if (!pattern) return {};
    Part part{Form::Test, concat(column, wanted ? " LIKE " : " NOT LIKE ", *pattern)};
    if (like.arguments.size() == 2) return part;
    const auto escape = literalOf(*like.arguments[2]);
    if (!escape || countCodePoints(like.arguments[2]->constant.text()) != 1 ||
        !isValidLikePattern(like.arguments[1]->constant.text(), like.arguments[2]->constant.text()))
      return {};
    part.text += " ESCAPE " + *escape;
    return part;
  }

  plan::Query& query_;
  std::map<ColumnId, std::string_view> names_;
};

}  // namespace

bool isInFilterYears(int64_t time) {
  const int year = civilDateOf(time).year;
  return year >= 1 && year <= 9999;
}

std::optional<std::string> filterTextOf(std::span<const FilteredScan> scans, plan::Query& query) {
  std::vector<Part> alternatives;
  for (const auto& [scan, conditions] : scans) {
    Writer writer(*scan, query);
    std::vector<Part> parts;
    size_t bytes = 0;
    for (const Expr* condition : conditions) {
      Part part = writer.write(*condition, true, 0);
      if (bytes + part.text.size() > kMaxQueryBytes) continue;
      bytes += part.text.size() + std::string_view("() AND ").size();
      parts.push_back(std::move(part));
    }
    alternatives.push_back(connect(std::move(parts), false));
    if (alternatives.back().form == Form::Always) return std::nullopt;
  }
  Part filter = connect(std::move(alternatives), true);
  // A bare FALSE names no column, which pyarrow's tuples need.
  if (filter.form == Form::Never || filter.text.size() > kMaxQueryBytes) return std::nullopt;
  return std::move(filter.text);
}

}  // namespace rowrex
