// Unknown columns can be selected only by `t.*`, which brings all of the relation's other columns along. Those that are
// wanted where they stand are taken from it. The others stay unnamed in the layout until `tidy` removes them.
#include "translate/trino/relation.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex::trino {
namespace {

/// The same value, in a different text for each number.
std::string disguised(const std::string& value, size_t number) {
  return number == 0 ? value : concat("IF(", number, " > 0, ", value, ")");
}

class Projector {
 public:
  Projector(Translation& translation, const Relation* input, Projection projection)
      : translation_(translation), input_(input), projection_(std::move(projection)), names_(translation) {}

  Relation project() {
    std::vector<Output>& outputs = projection_.outputs;
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (translation_[outputs[i].field.id].isRest() && !covered_.contains(i)) addStar(i);
    }
    // Under the same alias, a sort key still reads the columns that the star passes on.
    keepsAlias_ = stars_.size() == 1 && !input_->alias.empty();
    result_.alias = keepsAlias_ ? input_->alias : translation_.newAlias();
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (const auto star = stars_.find(i); star != stars_.end()) writeStar(star->second);
      if (!covered_.contains(i)) written_[i] = writeItem(outputs[i].field.name, outputs[i].value);
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      selected_.try_emplace(outputs[i].value.text, written_[i]);
      if (!outputs[i].isHelper) result_.scope.fields.emplace_back(outputs[i].field).id = written_[i];
    }
    writeOrder();
    if (items_.empty()) writeItem(translation_.newHelperName(), literal(translation_.builder().boolean(true)));
    result_.sql = concat(listed(projection_.distinct ? "SELECT DISTINCT " : "SELECT ", items_),
                         input_ != nullptr ? "\nFROM " + input_->source() : "", projection_.clauses);
    checkLength(result_.sql);
    return std::move(result_);
  }

 private:
  struct Star {
    const Column* rest;
    /// The outputs that it gives, by their places in its layout.
    std::map<size_t, size_t> outputs;
  };

  void addStar(size_t restOutput) {
    const Column& rest = translation_[projection_.outputs[restOutput].field.id];
    std::map<ColumnId, size_t> places;
    for (const ColumnId id : *rest.layout) {
      places.emplace(id, places.size());
      names_.reserve(translation_[id]);
    }
    Star& star = stars_[restOutput] = {&rest};
    const auto cover = [&](size_t output, size_t from, size_t to) {
      if (output >= projection_.outputs.size() || covered_.contains(output)) return false;
      const Field& field = projection_.outputs[output].field;
      const Column& column = translation_[field.id];
      const auto place = places.find(column.entry);
      if (place == places.end() || place->second < from || place->second >= to) return false;
      if (projection_.renames && column.name != field.name && !column.isRest()) return false;
      names_.reserve(column);
      covered_.insert(output);
      star.outputs[place->second] = output;
      return true;
    };
    cover(restOutput, 0, places.size());
    for (size_t output = restOutput - 1; cover(output, 0, star.outputs.begin()->first);) --output;
    for (size_t output = restOutput + 1; cover(output, star.outputs.rbegin()->first + 1, places.size());) ++output;
  }

  void writeStar(const Star& star) {
    items_.push_back(star.rest->text());
    const std::vector<ColumnId>& layout = *star.rest->layout;
    for (size_t place = 0; place < layout.size(); ++place) {
      const auto output = star.outputs.find(place);
      const bool isWanted = output != star.outputs.end();
      Column column = translation_[isWanted ? projection_.outputs[output->second].field.id : layout[place]];
      if (!isWanted && column.isRest()) translation_.needColumns("this choice of columns", projection_.span);
      if (projection_.distinct && (!isWanted || !column.dropped.empty()))
        translation_.needColumns("this SELECT DISTINCT", projection_.span);
      column.relation = result_.alias;
      column.layout = result_.layout;
      column.entry = {};
      const ColumnId id = result_.layout->emplace_back(translation_.add(std::move(column)));
      if (isWanted) written_[output->second] = id;
    }
  }

  ColumnId writeItem(const std::string& wanted, const Sql& value) {
    const std::string name = projection_.renames && stars_.empty() ? wanted : names_.take(wanted);
    const std::string quoted = quotedName(name);
    const bool isNamed =
        value.binding == Sql::Binding::Tight && input_ != nullptr && value.text == concat(input_->alias, ".", quoted);
    const size_t twins = translation_.allRowsReaders > 0 ? copies_[translation_.fold(value.text)]++ + stars_.size() : 0;
    items_.push_back(isNamed && twins == 0 ? value.text : concat(disguised(value.text, twins), " AS ", quoted));
    return result_.layout->emplace_back(translation_.add({result_.alias, name, {}, value.type()}));
  }

  void writeOrder() {
    SortKeys direct = projection_.order;
    for (SortKey& key : direct) {
      const auto selected = selected_.find(key.text);
      const bool isNumbered = isDigit(key.text[0]) && std::ranges::all_of(key.text, isDigit);
      if (isNumbered && projection_.exportsOrder)
        translation_.needColumns("ORDER BY a column's number", projection_.span);
      if (isNumbered) continue;
      if (selected == selected_.end() && keepsAlias_ && key.text.find(" OVER ") == std::string::npos) {
        result_.order.push_back(key);
      } else if (selected != selected_.end() || projection_.exportsOrder || projection_.distinct) {
        const Column& column =
            translation_[selected != selected_.end() ? selected->second
                                                     : writeItem(translation_.newHelperName(),
                                                                 opaque(translation_.builder(), key.text, Kind::Null))];
        result_.order.push_back({column.text(), key.order});
        if (!projection_.renames) key.text = quotedName(column.name);
      }
    }
    result_.orderBy = listed("\nORDER BY ", direct);
  }

  Translation& translation_;
  const Relation* input_;
  Projection projection_;
  UniqueNames names_;
  /// These three are by the place of an output.
  std::map<size_t, Star> stars_;
  std::set<size_t> covered_;
  std::map<size_t, ColumnId> written_;
  std::map<std::string, ColumnId> selected_;
  std::map<std::string, size_t> copies_;
  std::vector<std::string> items_;
  bool keepsAlias_ = false;
  Relation result_;
};

/// Trino's own table function is the only way to leave a column out of a `*`.
Relation excludeUnwanted(Translation& translation, Relation relation, Span span) {
  std::set<ColumnId> wanted;
  for (const Field& field : relation.scope.fields) wanted.insert(translation[field.id].entry);
  std::map<std::string, std::string> unwanted;
  for (const ColumnId id : *relation.layout) {
    if (!wanted.contains(id)) unwanted[translation.fold(translation[id].name)] = translation[id].name;
  }
  // It insists that each column exists, so those that may not are added first.
  std::vector<std::string> added;
  const auto layout = std::make_shared<std::vector<ColumnId>>();
  for (Field& field : relation.scope.fields) {
    Column column = translation[field.id];
    for (const std::string& name : std::exchange(column.dropped, {})) {
      if (unwanted.emplace(translation.fold(name), name).second) added.push_back("0 AS " + quotedName(name));
    }
    column.layout = layout;
    column.entry = {};
    field.id = layout->emplace_back(translation.add(std::move(column)));
  }
  std::vector<std::string> names;
  for (const auto& [folded, name] : unwanted) {
    const std::string column = translation.fold(concat(relation.alias, ".", names.emplace_back(quotedName(name))));
    for (const SortKey& key : relation.order) {
      if (translation.fold(key.text).find(column) != std::string::npos)
        translation.needColumns("sorting by a value that is not selected, with `*`", span);
    }
  }
  const std::string input =
      added.empty() ? relation.sql
                    : concat("SELECT ", relation.alias, ".*", listed(", ", added), "\nFROM ", relation.source());
  relation.sql = concat("SELECT ", relation.alias, ".*\nFROM TABLE(exclude_columns(TABLE(\n", input, "\n), ",
                        listed("DESCRIPTOR(", names), "))) AS ", relation.alias);
  relation.layout = layout;
  relation.orderBy = listed("\nORDER BY ", relation.order);
  return relation;
}

}  // namespace

std::string Relation::source() const {
  if (form == Form::Join) return sql;
  std::string text = concat(form == Form::Query ? concat("(\n", sql, "\n)") : sql, " AS ", alias);
  if (helpers.empty()) return text;
  return concat("(\nSELECT ", alias, ".*", listed(", ", helpers), "\nFROM ", text, "\n) AS ", alias);
}

std::vector<Output> outputsOf(Translation& translation, const Scope& scope) {
  std::vector<Output> outputs;
  for (const Field& field : scope.fields) outputs.push_back({field, translation.read(field.id)});
  return outputs;
}

Relation project(Translation& translation, const Relation* input, Projection projection) {
  return Projector(translation, input, std::move(projection)).project();
}

Relation selectAll(Translation& translation, const Relation& input, std::string clauses) {
  return project(translation, &input, {outputsOf(translation, input.scope), std::move(clauses), input.order});
}

ColumnId helperColumn(Translation& translation, Relation& relation, const Sql& value) {
  const auto [known, isNew] = relation.helperIds.try_emplace(value.text);
  if (!isNew) return known->second;
  const std::string name = translation.newHelperName();
  const bool isCopy =
      value.binding == Sql::Binding::Tight && value.text.ends_with('"') && std::ranges::count(value.text, '"') == 2;
  relation.helpers.push_back(concat(disguised(value.text, isCopy ? 1 : 0), " AS ", quotedName(name)));
  return known->second = relation.layout->emplace_back(translation.add({relation.alias, name, {}, value.type()}));
}

bool isTidy(const Translation& translation, const Relation& relation) {
  return relation.form == Relation::Form::Query &&
         std::ranges::equal(relation.scope.fields, *relation.layout, [&](const Field& field, ColumnId entry) {
           return translation[field.id].entry == entry && translation[field.id].dropped.empty();
         });
}

Relation tidy(Translation& translation, Relation relation, Span span) {
  if (isTidy(translation, relation)) return relation;
  if (!translation.hasRest(relation.scope))
    return project(translation, &relation, {outputsOf(translation, relation.scope)});
  if (relation.form != Relation::Form::Query) relation = selectAll(translation, relation);
  return isTidy(translation, relation) ? std::move(relation) : excludeUnwanted(translation, std::move(relation), span);
}

void checkRepeats(const Translation& translation, const Relation& relation, Span span) {
  std::set<std::string> seen;
  for (const Field& field : relation.scope.fields) {
    const Column& column = translation[field.id];
    std::set<std::string> names;
    if (!column.isRest()) names.insert(translation.fold(column.name));
    for (const auto& [table, taken, prefix] : column.remainders) {
      for (const ast::Path& read : table->reads) {
        if (!taken.contains(read[0].folded)) names.insert(read[0].folded);
      }
    }
    for (const std::string& name : names) {
      if (!seen.insert(name).second)
        translation.needColumns(concat("a second `", asciiLower(name), "` beside `*`"), span);
    }
  }
}

void UniqueNames::reserve(const Column& column) {
  uses_.try_emplace(translation_.fold(column.name));
  for (const std::string& name : column.dropped) uses_.try_emplace(translation_.fold(name));
  for (const auto& [table, taken, prefix] : column.remainders) {
    for (const ast::Path& read : table->reads) {
      if (!taken.contains(read[0].folded)) uses_.try_emplace(read[0].folded);
    }
  }
}

std::string UniqueNames::take(const std::string& wanted) {
  const auto [entry, isNew] = uses_.try_emplace(translation_.fold(wanted));
  std::string name = wanted;
  for (bool isFree = isNew; !isFree; isFree = uses_.try_emplace(translation_.fold(name)).second)
    name = concat(wanted, "_", ++entry->second);
  return name;
}

}  // namespace rowrex::trino
