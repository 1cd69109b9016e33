// Aggregates. What Trino lacks, or only estimates, is built from `array_agg`. FILTER always becomes a CASE, which
// Trino takes everywhere, and which keeps the rejected rows from failing.
#include "translate/trino/aggregates.h"

#include "core/text.h"
#include "translate/trino/conversions.h"
#include "translate/trino/functions.h"

namespace rowrex::trino {
namespace {

constexpr std::string_view kSameInTrino =
    " any_value avg bool_and bool_or corr count count_if covar_pop covar_samp geometric_mean max max_by min min_by"
    " regr_intercept regr_slope stddev_pop stddev_samp sum var_pop var_samp ";
constexpr std::string_view kBlindToRepeats = " any_value bool_and bool_or max min ";

class AggregateWriter {
 public:
  AggregateWriter(ExprBuilder& builder, const Registry::Entry& entry, Aggregation call)
      : builder_(builder), name_(entry.signatures[0]->name()), call_(std::move(call)) {
    type_ = resolveCall(builder, entry, call_.arguments, call_.span);
    if (entry.functions[0]->rowOrder == RowOrder::Irrelevant) call_.orderBy.clear();
    if (!call_.isGrouped && !call_.orderBy.empty())
      refuse(concat("ORDER BY inside `", name_, "` in a pattern or window"), call_.span);
  }

  Sql write() {
    Sqls& arguments = call_.arguments;
    if (call_.ignoreNulls && !arguments.empty()) keepOnly(fill(builder_, "#1 IS NOT NULL", arguments, Kind::Boolean));
    if (name_ == "avg_if" || name_ == "sum_if") {
      keepOnly(arguments[1]);
      arguments.pop_back();
      name_ = name_.substr(0, 3);
    } else if (name_ == "approx_distinct") {
      arguments.resize(1);
      name_ = "count";
      call_.distinct = true;
    }
    if (isAmong(name_, kBlindToRepeats)) call_.distinct = false;
    if (name_ == "array_agg") return list();
    if (name_ == "listagg" || name_ == "string_agg") return text();
    if (arguments.empty()) return countRows();
    for (size_t i = 0; i < (name_ == "approx_percentile" ? 1 : arguments.size()); ++i)
      arguments[i] = filtered(arguments[i]);
    if (name_ == "count") return count();
    if (name_ == "median" || name_ == "approx_percentile") return percentile();
    if (call_.distinct && !call_.isGrouped)
      refuse(concat("DISTINCT inside `", name_, "` in a pattern or window"), call_.span);
    if (name_ == "harmonic_mean") {
      const Sql reciprocal = fill(builder_, "1E0 / #1", arguments, Kind::Double);
      return fill(builder_, "#1 / #2", {count(), apply("sum", {reciprocal}, call_.distinct)}, type_);
    }
    if (!isAmong(name_, kSameInTrino)) refuse(concat("`", name_, "`"), call_.span);
    return apply(name_, arguments, call_.distinct);
  }

 private:
  void keepOnly(const Sql& condition) {
    call_.filter = call_.filter ? connect(builder_, "AND", {*call_.filter, condition}) : condition;
  }

  Sql filtered(const Sql& value) const {
    return call_.filter ? fill(builder_, "IF(@1, @2)", {*call_.filter, value}, value.type()) : value;
  }

  Sql apply(std::string_view function, const Sqls& arguments, bool distinct = false) const {
    const std::string list = fill(builder_, "@*", arguments, type_).text;
    const std::string order = function.starts_with("count") ? "" : listed(" ORDER BY ", call_.orderBy);
    return opaque(builder_,
                  concat(call_.before, function, distinct ? "(DISTINCT " : "(", list, order, ")", call_.after), type_);
  }

  Sql countRows() const {
    const bool hasVariable = !call_.variable.empty();
    if (!call_.filter) return apply("count", {opaque(builder_, hasVariable ? call_.variable + ".*" : "*", Kind::Null)});
    const Sql row = opaque(builder_, hasVariable ? concat("CLASSIFIER(", call_.variable, ")") : "1", Kind::Null);
    return apply("count", {filtered(row)});
  }

  /// Of the first argument.
  Sql count() const {
    if (!call_.distinct || call_.isGrouped) return apply("count", {call_.arguments[0]}, call_.distinct);
    return fill(builder_, "COALESCE(cardinality(array_except(@1, ARRAY[NULL])), 0)", {values()}, Kind::Bigint);
  }

  Sql distinctIfAsked(const Sql& array) const {
    return fill(builder_, call_.distinct ? "array_distinct(@1)" : "@1", {array}, type_);
  }

  /// The first argument's, with NULLs.
  Sql values() const { return distinctIfAsked(apply("array_agg", {call_.arguments[0]})); }

  /// It keeps NULLs, so a rejected row must add an empty array.
  Sql list() const {
    if (!call_.filter) return values();
    const Sql part = fill(builder_, "IF(@1, ARRAY[@2], ARRAY[])", {*call_.filter, call_.arguments[0]}, type_);
    return distinctIfAsked(fill(builder_, "IF(#1 > 0, flatten(@2))",
                                {apply("count_if", {*call_.filter}), apply("array_agg", {part})}, type_));
  }

  Sql text() {
    Sqls& arguments = call_.arguments;
    if (arguments.size() == 1) arguments.push_back(literal(builder_.text(name_ == "string_agg" ? "," : "")));
    if (!arguments[1].isConstant()) refuse(concat("`", name_, "` with a separator that is not constant"), call_.span);
    const Sql any = apply("count", {filtered(arguments[0])});
    arguments[0] = filtered(cast(builder_, arguments[0], Kind::Varchar, call_.span));
    const Sql separator = callFunction(builder_, "coalesce", {arguments[1], literal(builder_.text(""))}, call_.span);
    return fill(builder_, "IF(#1 > 0, array_join(@2, @3))", {any, values(), separator}, Kind::Varchar);
  }

  /// NULLs sort last, past the values that are counted.
  Sql percentile() const {
    Sqls parts{count(), fill(builder_, "array_sort(@1)", {values()}, type_)};
    if (name_ == "median") {
      return fill(builder_, "IF(#1 > 0, #2[(#1 + 1) / 2] + (#2[#1 / 2 + 1] - #2[(#1 + 1) / 2]) / 2E0)", parts, type_);
    }
    const Sql& fraction = parts.emplace_back(call_.arguments[1]);
    if (!fraction.isConstant() || fraction.type() != Kind::Double)
      refuse("`approx_percentile` of anything but one constant fraction", call_.span);
    return fill(builder_, "IF(#1 > 0, #2[least(CAST(floor(#3 * #1) AS BIGINT) + 1, @1)])", parts, type_);
  }

  ExprBuilder& builder_;
  std::string_view name_;
  Aggregation call_;
  Type type_;
};

}  // namespace

Sql callAggregate(ExprBuilder& builder, const Registry::Entry& entry, Aggregation call) {
  return AggregateWriter(builder, entry, std::move(call)).write();
}

}  // namespace rowrex::trino
