// MATCH_RECOGNIZE: its keys, and its output's columns.
#include <algorithm>
#include <array>

#include "core/text.h"
#include "translate/trino/match_writer.h"
#include "translate/trino/query.h"

namespace rowrex::trino {
namespace {

/// Trino wants one relation with an alias, and no name twice in it.
Relation writeInput(Translation& translation, const ast::Recognize& clause) {
  const ast::Source& source = *clause.input;
  const int readsAllRows = clause.rows != RowsPerMatch::One ? 1 : 0;
  translation.allRowsReaders += readsAllRows;
  Relation input = writeSource(translation, source);
  if (input.form == Relation::Form::Join || input.form == Relation::Form::Clause) {
    input.scope.requalify({});
    input = selectAll(translation, input);
  }
  translation.allRowsReaders -= readsAllRows;
  if (input.scope.placesOf({}).size() < 2) return input;
  input = tidy(translation, std::move(input), source.span);
  checkRepeats(translation, input, source.span);
  return input;
}

class RecognizeWriter {
 public:
  RecognizeWriter(Translation& translation, const ast::Recognize& clause, Span span)
      : translation_(translation),
        clause_(clause),
        span_(span),
        input_(writeInput(translation, clause)),
        // Only ALL ROWS passes unknown columns on.
        filtersFirstRows_(clause.keepsFirstRow && translation.hasRest(input_.scope)),
        allRows_(clause.rows != RowsPerMatch::One || filtersFirstRows_),
        expressions_(translation, input_, clause.pattern, clause.orderBy, sight()),
        names_(translation) {}

  Relation write() {
    if (clause_.pattern.showsTimeouts) refuse("SHOW TIMEOUT MATCHES", span_);
    result_.alias = translation_.newAlias();
    addKeys();
    const size_t keyColumns = result_.layout->size();
    for (const ColumnId id : allRows_ ? *input_.layout : *result_.layout) names_.reserve(translation_[id]);
    if (clause_.keepsFirstRow) addFirstRow();
    for (const auto& [name, value] : clause_.pattern.measures)
      result_.scope.fields.push_back({name.text, name.folded, addMeasure(name.text, expressions_.write(value))});
    const ColumnId place = filtersFirstRows_ ? addMeasure(translation_.newHelperName(),
                                                          opaque(translation_.builder(), "COUNT(*)", Kind::Bigint))
                                             : ColumnId{};
    if (measures_.empty() && keyColumns == 0 && !allRows_)
      addMeasure(translation_.newHelperName(), literal(translation_.builder().boolean(true)));
    const std::string pattern = expressions_.writePattern();
    if (allRows_) addOtherColumns();

    static constexpr std::array kRows{"ONE ROW PER MATCH", "ALL ROWS PER MATCH SHOW EMPTY MATCHES",
                                      "ALL ROWS PER MATCH OMIT EMPTY MATCHES",
                                      "ALL ROWS PER MATCH WITH UNMATCHED ROWS"};
    result_.sql = concat(input_.source(), "\nMATCH_RECOGNIZE (", listed("\nPARTITION BY ", partitionBy_),
                         listed("\nORDER BY ", orderBy_), measures_.empty() ? "" : "\nMEASURES", joined(measures_, ","),
                         "\n", kRows[filtersFirstRows_ ? 1 : static_cast<size_t>(clause_.rows)], pattern, "\n)");
    checkLength(result_.sql);
    if (!filtersFirstRows_) return std::move(result_);
    return selectAll(translation_, result_, concat("\nWHERE ", translation_[place].text(), " <= 1"));
  }

 private:
  MatchWriter::Sight sight() const {
    using Sight = MatchWriter::Sight;
    return filtersFirstRows_ ? Sight::AllFinal : (allRows_ ? Sight::Running : Sight::Whole);
  }

  /// The output's copy of a column of the input.
  ColumnId passOn(ColumnId id) {
    translation_.read(id);
    Column column = translation_[id];
    const auto [known, isNew] = passed_.try_emplace(column.isRest() ? concat(static_cast<size_t>(column.entry))
                                                                    : translation_.fold(column.text()));
    if (!isNew && !column.isRest()) return known->second;
    column.relation = result_.alias;
    column.layout = result_.layout;
    column.entry = isNew ? ColumnId{} : known->second;
    for (Remainder& remainder : column.remainders) remainder.taken.insert(keyNames_.begin(), keyNames_.end());
    const ColumnId copy = translation_.add(std::move(column));
    if (isNew) known->second = copy;
    return copy;
  }

  struct Key {
    /// The input's column, if the key is one.
    std::optional<Field> field;
    /// A column by which Trino can partition or sort.
    ColumnId column;
  };

  Key keyOf(const ast::Expr& written) {
    const Sql value = ExprWriter(translation_, input_.scope).write(written);
    const auto id = written.op == ast::Expr::Op::Column ? translation_.find(input_.scope, written.path) : std::nullopt;
    if (!id || translation_[*id].text() != value.text) return {{}, helperColumn(translation_, input_, value)};
    const Column& column = translation_[*id];
    const Field* known = input_.scope.find(written.path);
    const Field field = known != nullptr ? Field{known->name, known->folded, *id}
                                         : translation_.binder().makeField(
                                               column.fields.empty() ? column.name : dotted(written.path), *id);
    // Trino moves a key to the front, which must not happen to the first row's columns.
    const bool isPlain = column.fields.empty() && !filtersFirstRows_;
    if (isPlain && known == nullptr) keyNames_.insert(field.folded);
    if (!isPlain && known == nullptr && allRows_) return {{}, helperColumn(translation_, input_, value)};
    return {field, isPlain ? *id : helperColumn(translation_, input_, value)};
  }

  /// False for a repeat, which Trino would output twice.
  bool addKey(const Key& key, bool isOutput) {
    const std::string name = translation_.fold(translation_[key.column].name);
    const bool isNew = keyColumns_.insert(name).second;
    if (!isOutput) return isNew;
    const ColumnId id = passOn(key.column);
    if (isNew) result_.layout->push_back(id);
    if (!key.field || !keyFields_.emplace(key.field->folded, id).second || clause_.keepsFirstRow) return isNew;
    result_.scope.fields.emplace_back(*key.field).id = id;
    return isNew;
  }

  void addKeys() {
    for (size_t i = 0; i < clause_.partitionBy.size(); ++i) {
      Key key = keyOf(clause_.partitionBy[i]);
      if (!key.field && !allRows_ && !clause_.keepsFirstRow)
        key.field = translation_.binder().makeField(clause_.partitionTexts[i], {});
      if (addKey(key, true)) partitionBy_.push_back(quotedName(translation_[key.column].name));
    }
    const auto addSortKey = [&](const Key& key, SortOrder order) {
      if (addKey(key, allRows_)) orderBy_.push_back({quotedName(translation_[key.column].name), order});
    };
    for (const auto& [value, order] : clause_.orderBy) addSortKey(keyOf(value), order);
    // Ties keep the input's order, where it has one.
    for (const auto& [text, order] : input_.order) {
      const auto isKey = [&](const SortKey& key) { return concat(input_.alias, ".", key.text) == text; };
      if (std::ranges::any_of(orderBy_, isKey)) continue;
      const auto known = std::ranges::find(*input_.layout, text, [&](ColumnId id) { return translation_[id].text(); });
      addSortKey({{},
                  known != input_.layout->end() && !filtersFirstRows_
                      ? *known
                      : helperColumn(translation_, input_, opaque(translation_.builder(), text, Kind::Null))},
                 order);
    }
    if (clause_.orderBy.empty() && input_.order.empty())
      refuse("MATCH_RECOGNIZE without ORDER BY", span_, "a table's rows have no order there; add ORDER BY");
  }

  ColumnId addMeasure(const std::string& wanted, const Sql& value) {
    const std::string name = names_.take(wanted);
    measures_.push_back(concat("\n  ", value.text, " AS ", quotedName(name)));
    return result_.layout->emplace_back(translation_.add({result_.alias, name, {}, value.type()}));
  }

  void addFirstRow() {
    Scope measures;
    for (const auto& [name, value] : clause_.pattern.measures) measures.fields.push_back({name.text, name.folded});
    for (const Field& field : input_.scope.fields) {
      if (!measures.placesOf(field.folded).empty()) continue;
      ColumnId id = field.id;
      if (field.name.empty()) {
        for (const auto& [name, value] : clause_.pattern.measures) id = translation_.without(id, name);
        names_.reserve(translation_[id]);
      }
      if (const auto key = keyFields_.find(field.folded); key != keyFields_.end() && !filtersFirstRows_) {
        id = key->second;
      } else if (filtersFirstRows_) {
        passOn(translation_[id].entry);
        id = passOn(id);
      } else {
        id = addMeasure(field.name, opaque(translation_.builder(), concat("FIRST(", expressions_.plainName(id), ")"),
                                           translation_.read(id).type()));
      }
      result_.scope.fields.push_back({field.name, field.folded, id});
    }
  }

  void addOtherColumns() {
    for (const ColumnId id : *input_.layout) {
      const Column& column = translation_[id];
      if (column.isRest() || !keyColumns_.contains(translation_.fold(column.name)))
        result_.layout->push_back(translation_[passOn(id)].entry);
    }
    for (const Field& field : input_.scope.fields) {
      if (!clause_.keepsFirstRow && !field.hidden && !keyFields_.contains(field.folded))
        result_.scope.fields.push_back({field.name, field.folded, passOn(field.id)});
    }
  }

  Translation& translation_;
  const ast::Recognize& clause_;
  Span span_;
  Relation input_;
  bool filtersFirstRows_;
  bool allRows_;
  MatchWriter expressions_;
  UniqueNames names_;
  Relation result_{.form = Relation::Form::Clause};

  std::vector<std::string> partitionBy_;
  SortKeys orderBy_;
  std::vector<std::string> measures_;
  /// All by names in upper case: the keys on Trino, those that come out of a rest, and the output's keys.
  std::set<std::string> keyColumns_;
  std::set<std::string> keyNames_;
  std::map<std::string, ColumnId> keyFields_;
  std::map<std::string, ColumnId> passed_;
};

}  // namespace

Relation writeRecognize(Translation& translation, const ast::Recognize& clause, Span span) {
  return RecognizeWriter(translation, clause, span).write();
}

}  // namespace rowrex::trino
