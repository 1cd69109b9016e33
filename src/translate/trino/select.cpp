// A SELECT. Trino knows no alias before ORDER BY, so a use of one is written as its value.
#include <algorithm>

#include "core/number.h"
#include "core/text.h"
#include "translate/trino/by_field.h"
#include "translate/trino/query.h"
#include "translate/trino/window_writer.h"

namespace rowrex::trino {
namespace {

bool hasWindowPattern(const ast::Expr& expr) {
  return (expr.clauses && expr.clauses->over && expr.clauses->over->pattern) ||
         std::ranges::any_of(expr.arguments, hasWindowPattern);
}

bool hasWindowPattern(const ast::Select& select, std::span<const ast::SortKey> orderBy) {
  return std::ranges::any_of(select.windows, [](const auto& named) { return named.window.pattern.has_value(); }) ||
         std::ranges::any_of(select.items, [](const auto& item) { return hasWindowPattern(item.value); }) ||
         std::ranges::any_of(orderBy, [](const auto& key) { return hasWindowPattern(key.value); }) ||
         (select.qualify && hasWindowPattern(*select.qualify));
}

class SelectWriter : public ExprWriter {
 public:
  SelectWriter(Translation& translation, const ast::Select& select, Relation* input, const Scope& scope)
      : ExprWriter(translation, scope),
        select_(select),
        input_(input),
        windows_(*this, input, select.windows),
        isGrouped_(!select.groupBy.empty() || select.having) {}

  Relation writeSelect(std::span<const ast::SortKey> orderBy, bool isWhole) {
    if (select_.where) projection_.clauses = "\nWHERE " + ExprWriter(translation(), scope()).write(*select_.where).text;
    if (select_.byField) {
      for (Output& output : outputsByField(*this, select_)) addOutput(std::move(output), false);
    } else {
      for (const ast::SelectItem& item : select_.items) addItem(item);
    }
    projection_.span = select_.items.empty() ? Span() : select_.items[0].value.span;
    addGroupBy();
    if (select_.having) projection_.clauses += "\nHAVING " + write(*select_.having).text;
    const std::optional<Sql> qualify = select_.qualify ? std::optional(write(*select_.qualify)) : std::nullopt;
    // In a query that groups, a column of an alias's name would have to be among the keys.
    for (const ast::Name* name : aliasUses_) {
      if (!isGrouped_) translation().assumeAbsent(scope(), *name);
    }
    addOrderBy(orderBy);
    projection_.clauses += windows_.definitions();
    if (select_.distinct) translation().keepAllColumns(output_);
    if (qualify) return qualified(*qualify);

    projection_.distinct = select_.distinct;
    if (isWhole) {
      projection_.exportsOrder = false;
      if (Relation direct = project(translation(), input_, projection_); isPresentable(translation(), direct))
        return direct;
      projection_.exportsOrder = true;
    }
    return project(translation(), input_, std::move(projection_));
  }

 private:
  void addOutput(Output output, bool isOverRows) {
    output_.fields.push_back({output.field.name, output.field.folded, static_cast<ColumnId>(output_.fields.size())});
    if (output.field.name.empty()) output_.fields.back().id = output.field.id;
    projection_.outputs.push_back(std::move(output));
    isOverRows_.push_back(isOverRows);
  }

  void addItem(const ast::SelectItem& item) {
    const ast::Expr& written = item.value;
    if (written.op == ast::Expr::Op::Star) {
      for (Output& output : outputsOf(translation(), scope().expand(written.path))) addOutput(std::move(output), false);
      return;
    }
    const size_t before = usesOfRows_;
    Sql value = write(written);
    const bool isNamed = written.op == ast::Expr::Op::Column || written.op == ast::Expr::Op::WindowMeasure;
    if (!item.alias && !isNamed && translation().hasRest(output_)) {
      translation().keepAllColumns(output_);
      translation().needColumns("a column without a name after `*`", written.span);
    }
    const std::string name =
        item.alias ? item.alias->text : (isNamed ? outputName(written.path) : concat("_col", output_.fields.size()));
    addOutput({translation().binder().makeField(name, {}), std::move(value)}, usesOfRows_ > before);
  }

  /// As written, without its table: all of `user.name`, if that is the column's name.
  std::string outputName(PathView path) const {
    const auto isQualifier = [&](size_t length) {
      return std::ranges::any_of(scope().fields,
                                 [&](const Field& field) { return qualifies(path.first(length), field.qualifier); });
    };
    const Field* field = scope().find(path);
    for (size_t length = path.size(); --length > 0;) {
      if (field != nullptr ? translation().fold(dotted(path.subspan(length))) == field->folded : isQualifier(length))
        return dotted(path.subspan(length));
    }
    return dotted(path);
  }

  /// For `ORDER BY 2`: that output, unless unknown columns come first.
  const Output* numbered(const ast::Expr& key) {
    const auto number = static_cast<size_t>(parseInteger(key.text).value_or(0));
    const auto rests = output_.placesOf({});
    if (rests.empty() || number <= rests[0]) return &projection_.outputs[number - 1];
    translation().keepAllColumns(output_);
    return nullptr;
  }

  static bool isNumber(const ast::Expr& key) { return key.op == ast::Expr::Op::Number && parseInteger(key.text); }

  void addGroupBy() {
    const std::vector<ast::Expr>& written = select_.groupBy;
    Sqls keys;
    std::vector<const ast::Name*> aliases;
    if (written.size() == 1 && isBareWord(written[0]) && written[0].path[0].folded == "ALL" &&
        scope().find(written[0].path) == nullptr) {
      translation().keepAllColumns(output_);
      if (translation().hasRest(output_)) translation().needColumns("GROUP BY ALL", written[0].span);
      for (size_t i = 0; i < isOverRows_.size(); ++i) {
        if (!isOverRows_[i]) keys.push_back(projection_.outputs[i].value);
      }
    } else {
      for (const ast::Expr& key : written) {
        const size_t before = aliasUses_.size();
        const Output* output = isNumber(key) ? numbered(key) : nullptr;
        if (isNumber(key) && output == nullptr) translation().needColumns("GROUP BY a column's number", key.span);
        keys.push_back(output != nullptr ? output->value : write(key));
        aliases.push_back(aliasUses_.size() > before ? aliasUses_.back() : nullptr);
      }
    }
    std::vector<std::string> texts;
    for (size_t i = 0; i < keys.size(); ++i) {
      // Were the name a column, the aliased value would be grouped only if it follows from the other keys.
      const auto isPart = [&](const Sql& other) {
        return &other != &keys[i] && keys[i].text.find(other.text) != std::string::npos;
      };
      if (i < aliases.size() && aliases[i] != nullptr && (keys[i].isConstant() || std::ranges::any_of(keys, isPart)))
        translation().assumeAbsent(scope(), *aliases[i]);
      texts.push_back(keys[i].isConstant() ? "TRUE" : keys[i].text);
    }
    projection_.clauses += listed("\nGROUP BY ", texts);
  }

  void addOrderBy(std::span<const ast::SortKey> orderBy) {
    aliasesFirst_ = true;
    SortKeys& keys = projection_.order;
    for (const auto& [written, order] : orderBy) {
      const bool isNumbered = isNumber(written) && !select_.byField;
      const Output* output = isNumbered ? numbered(written) : nullptr;
      const Sql value = output != nullptr ? output->value : write(written);
      if (!value.isConstant() || (isNumbered && output == nullptr)) keys.push_back({value.text, order});
    }
    // Ties keep the input's order, where it has one.
    for (const SortKey& key : inputOrder()) {
      const auto isSelected = [&](const Output& output) { return output.value.text == key.text; };
      if (select_.distinct && std::ranges::none_of(projection_.outputs, isSelected)) break;
      if (std::ranges::count(keys, key.text, &SortKey::text) == 0) keys.push_back(key);
    }
  }

  SortKeys inputOrder() const { return input_ == nullptr || isGrouped_ ? SortKeys() : input_->order; }

  Relation qualified(const Sql& condition) {
    const std::string name = translation().newHelperName();
    projection_.outputs.push_back({.field = {name}, .value = condition, .isHelper = true});
    const Relation rows = project(translation(), input_, std::move(projection_));
    return project(translation(), &rows,
                   {.outputs = outputsOf(translation(), rows.scope),
                    .clauses = concat("\nWHERE ", rows.alias, ".", quotedName(name)),
                    .order = rows.order,
                    .distinct = select_.distinct,
                    .span = select_.items[0].value.span});
  }

  Sql writeColumn(const ast::Expr& column) override {
    const PathView path = column.path;
    if (path.size() > 1 || select_.byField) return ExprWriter::writeColumn(column);
    const auto places = output_.placesOf(path[0].folded);
    const auto isExact = [&](size_t place) { return output_.fields[place].name == path[0].text; };
    auto place = std::ranges::find_if(places, isExact);
    if (place == places.end() && !path[0].quoted) place = places.begin();
    if (place == places.end() || (!aliasesFirst_ && translation().findCertain(scope(), path)))
      return ExprWriter::writeColumn(column);
    const Sql& value = projection_.outputs[*place].value;
    const bool isOwnColumn = value.text.ends_with(quotedName(output_.fields[*place].name)) && !isOverRows_[*place];
    if (inWindow_ && value.text.find(" OVER ") != std::string::npos) return ExprWriter::writeColumn(column);
    if (!isOwnColumn) aliasUses_.push_back(path.data());
    if (isOverRows_[*place]) ++usesOfRows_;
    return value;
  }

  Sql writeCall(const ast::Expr& call) override {
    const Registry::Entry* aggregate = aggregateOf(call);
    if (aggregate == nullptr && !call.clauses->over) return ExprWriter::writeCall(call);
    ++usesOfRows_;
    if (call.clauses->over) {
      inWindow_ = true;
      Sql value = windows_.write(call, aggregate, inputOrder());
      inWindow_ = false;
      return value;
    }
    isGrouped_ = true;
    Aggregation aggregation = ExprWriter(translation(), scope()).writeAggregation(call);
    aggregation.isGrouped = true;
    if (input_ != nullptr) std::ranges::copy(input_->order, std::back_inserter(aggregation.orderBy));
    return callAggregate(builder(), *aggregate, std::move(aggregation));
  }

  const ast::Select& select_;
  Relation* input_;
  WindowWriter windows_;
  Projection projection_;
  /// The outputs' names.
  Scope output_;
  /// For each output, whether it holds an aggregate or a window function.
  std::vector<bool> isOverRows_;
  size_t usesOfRows_ = 0;
  /// Names that were taken for aliases, though a column would go first.
  std::vector<const ast::Name*> aliasUses_;
  bool isGrouped_;
  bool aliasesFirst_ = false;
  bool inWindow_ = false;
};

}  // namespace

Relation writeSelect(Translation& translation, const ast::Select& select, std::optional<Relation> input,
                     std::span<const ast::SortKey> orderBy, bool isWhole) {
  // A pattern names columns without their table, so each needs a name of its own.
  if (input && input->form == Relation::Form::Join && hasWindowPattern(select, orderBy))
    input = selectAll(translation, *input);
  const Scope nothing;
  return SelectWriter(translation, select, input ? &*input : nullptr, input ? input->scope : nothing)
      .writeSelect(orderBy, isWhole);
}

}  // namespace rowrex::trino
