#include "translate/trino/by_field.h"

#include <algorithm>

#include "core/number.h"
#include "core/text.h"
#include "plan/bind_fields.h"
#include "syntax/field_names.h"

namespace rowrex::trino {
namespace {

/// To be listed like any column, a rest goes by this and its place. No query can spell it.
constexpr std::string_view kRestMark = "\xFF";

/// The rest without what the SELECT sets or drops, or under a new name.
Output restOutput(Translation& translation, const ast::Select& select, ColumnId rest, const std::string& prefix) {
  Column column = translation[rest];
  for (Remainder& remainder : column.remainders) remainder.prefix.insert(0, prefix);
  rest = translation.add(std::move(column));
  const auto leaveOut = [&](const ast::Name& name) {
    if (name.folded.starts_with(prefix)) rest = translation.without(rest, name);
  };
  for (const ast::SelectItem& item : select.items) {
    if (item.alias) leaveOut(*item.alias);
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only such a SELECT comes here
  std::ranges::for_each(select.byField->dropped, leaveOut);
  return {{.id = rest}, translation.read(rest)};
}

/// For a value that is not computed, but shows which columns must exist.
void noteColumns(Translation& translation, const Scope& input, const ast::Expr& value) {
  if (value.op == ast::Expr::Op::Column && presenceOf(value) != Presence::Optional)
    translation.find(input, value.path, presenceOf(value));
  for (const ast::Expr& argument : value.arguments) noteColumns(translation, input, argument);
}

/// A column of unknown type may be a ROW, which Trino can only pass on whole.
void checkRowsAreWhole(Translation& translation, const std::vector<Output>& outputs, const ast::Select& select) {
  std::set<std::string> unknown;
  for (const Output& output : outputs) {
    if (output.value.isUnknown() && output.field.id != ColumnId{}) unknown.insert(output.field.folded);
  }
  const auto check = [&](const ast::Name& name) {
    const size_t dot = name.folded.rfind('.');
    if (dot != std::string::npos && isCovered(name.folded.substr(0, dot), unknown))
      translation.needColumns(concat("changing the field `", name.text, "` of a whole"), name.span);
  };
  for (const ast::SelectItem& item : select.items) {
    if (item.alias) check(*item.alias);
  }
  std::ranges::for_each(select.byField->dropped, check);  // NOLINT(bugprone-unchecked-optional-access): see above
}

}  // namespace

std::vector<Output> outputsByField(ExprWriter& expressions, const ast::Select& select) {
  Translation& translation = expressions.translation();
  const Scope& input = expressions.scope();
  Scope listed;
  for (Field field : input.fields) {
    if (field.name.empty()) field.name = field.folded = concat(kRestMark, listed.fields.size());
    listed.fields.push_back(std::move(field));
  }
  const auto mayHave = [&](PathView path) { return translation.find(input, path, Presence::Optional).has_value(); };

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): see above
  for (const ast::Expr& value : select.byField->checked) noteColumns(translation, input, value);

  std::vector<Output> outputs;
  for (const auto& [name, value] : listFields(translation.binder(), listed, select, mayHave)) {
    const bool isColumn = value.op == ast::Expr::Op::Column;
    if (const size_t mark = name.folded.find(kRestMark); mark == std::string::npos) {
      // Passing a column on is not reading it.
      const Field* plain = isColumn && value.path.back().quoted ? input.find(value.path) : nullptr;
      Sql text = plain != nullptr ? translation.read(plain->id) : expressions.write(value);
      if (isColumn && plain == nullptr) plain = input.find(value.path);
      outputs.push_back({{name.text, name.folded, plain != nullptr ? plain->id : ColumnId{}}, std::move(text)});
    } else if (isColumn) {
      const auto place = static_cast<size_t>(parseInteger(name.folded.substr(mark + 1)).value_or(0));
      outputs.push_back(restOutput(translation, select, input.fields[place].id, name.folded.substr(0, mark)));
    } else {
      translation.keepAllColumns(input);
      translation.needColumns("a choice between rows", value.span);
    }
  }
  checkRowsAreWhole(translation, outputs, select);
  return outputs;
}

}  // namespace rowrex::trino
