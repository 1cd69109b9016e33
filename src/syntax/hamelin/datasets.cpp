// Puts the datasets of a MATCH on one input. Datasets from one table become conditions on its rows, so that needs no
// union. Several tables make one, with a flag for each dataset.
//
// So does a row that its datasets place differently: under `SET account = payer` and `SET account = payee`, a payment
// belongs to two accounts. It then comes once for each different set of keys.
#include "syntax/hamelin/datasets.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex::hamelin {
namespace {

struct Member {
  Dataset dataset;
  Shared condition;
  /// The partition and sort keys, and then any time that WITHIN measures.
  std::vector<ast::Expr> keys;
  /// The first member of the group that has the same keys.
  size_t placing = 0;
};

/// Members of one origin.
using Group = std::vector<Member>;

Member memberOf(Dataset dataset, const MatchKeys& written, Lowering& lowering) {
  Rows& rows = dataset.rows;
  // Without the first sort key, its rows would silently match nothing.
  rows.checked.push_back(shared(rows.resolve(lowering.copy(written.order[0]), lowering)));
  std::vector<ast::Expr> keys;
  for (const auto* list : {&written.partition, &written.order}) {
    for (const ast::Expr& key : *list) {
      rewrite(keys.emplace_back(lowering.copy(key)), [&](ast::Expr& part) {
        if (part.op != Op::Column) return;
        part = rows.fields.find(part.path, lowering).value_or(ast::Expr());
        tolerateAbsence(part, IfAbsent::Null);
      });
    }
  }
  if (written.time) {
    ast::Expr firstKey = lowering.copy(keys[written.partition.size()]);
    const PathView name(&*written.time, 1);
    std::optional<ast::Expr> time = rows.fields.find(name, lowering);
    // Also where a SELECT names it, or the datasets would seem to place a row differently.
    const bool isAsItCame = time && time->op == Op::Column &&
                            (!rows.fields.mentions(name) || oneName(time->path).text == written.time->text);
    if (isAsItCame) time = columnOr(std::move(*time), firstKey);
    keys.push_back(std::move(time).value_or(std::move(firstKey)));
  }
  Shared condition = shared(rows.condition(lowering));
  return {std::move(dataset), std::move(condition), std::move(keys)};
}

void addToGroup(Member member, std::vector<Group>& groups) {
  const Origin& origin = *member.dataset.rows.origin;
  const auto found = std::ranges::find_if(groups, [&](const Group& group) {
    const Origin& other = *group[0].dataset.rows.origin;
    return &other == &origin || (!origin.table.empty() && other.table == origin.table);
  });
  Group& group = found != groups.end() ? *found : groups.emplace_back();
  while (member.placing < group.size() && !std::ranges::equal(group[member.placing].keys, member.keys, sameTree))
    ++member.placing;
  group.push_back(std::move(member));
}

bool placesRowsTwice(const Group& group, Span span, Lowering& lowering) {
  for (size_t i = 0; i < group.size(); ++i) {
    for (size_t j = 0; group[i].placing > 0 && j < group.size(); ++j) {
      if (group[j].placing >= group[i].placing) continue;
      lowering.charge(sizeOf(*group[i].condition) + sizeOf(*group[j].condition), span);
      if (!areDisjoint(group[i].dataset.rows, group[j].dataset.rows)) return true;
    }
  }
  return false;
}

Rows allRowsOf(const Group& group) {
  Rows rows{.origin = group[0].dataset.rows.origin};
  for (const Member& member : group) rows.adopt(member.dataset.rows);
  return rows;
}

void keepRowsOfAny(const Group& group, Rows& rows, Lowering& lowering) {
  std::vector<ast::Expr> conditions;
  for (const Member& member : group) {
    if (member.dataset.rows.conditions.empty()) return;
    const bool isRepeat = !conditions.empty() && sameTree(conditions.back(), *member.condition);
    if (!isRepeat) conditions.push_back(lowering.copy(*member.condition));
  }
  rows.keepWhere(joinedBy("or", std::move(conditions)));
}

std::optional<ast::Expr> timeOf(const Group& group, Lowering& lowering) {
  std::vector<Alternative> alternatives;
  std::vector<std::optional<ast::Expr>> times;
  for (const Member& member : group) {
    alternatives.push_back({member.condition});
    times.emplace_back(lowering.copy(member.keys.back()));
  }
  return chooseAmong(alternatives, std::move(times), lowering);
}

/// Whether a row is the member's, at the place that the keys give it.
ast::Expr holdsAt(const Member& member, const std::vector<ast::Expr>& keys, Lowering& lowering) {
  std::vector<ast::Expr> tests = listOf(isTrue(lowering.copy(*member.condition)));
  for (size_t i = 0; i < keys.size(); ++i) {
    if (sameTree(member.keys[i], keys[i])) continue;
    tests.push_back(negatedIf(
        true,
        operation("is distinct from", listOf(lowering.copy(member.keys[i]), lowering.copy(keys[i])), keys[i].span)));
  }
  return joinedBy("and", std::move(tests));
}

/// Keeps the rows of the members with this placing, less those that an earlier placing has put at the same place.
void keepCopy(const Group& group, size_t placing, Rows& rows, Lowering& lowering) {
  std::vector<ast::Expr> own;
  std::vector<ast::Expr> earlier;
  for (const Member& member : group) {
    if (member.placing <= placing)
      (member.placing == placing ? own : earlier).push_back(holdsAt(member, group[placing].keys, lowering));
  }
  rows.keepWhere(joinedBy("or", std::move(own)));
  if (!earlier.empty()) rows.keepWhere(negatedIf(true, joinedBy("or", std::move(earlier))));
}

class UnionBuilder {
 public:
  UnionBuilder(const MatchKeys& keys, bool hasCopies, Span span, Lowering& lowering)
      : firstKey_(keys.order[0]), span_(span), lowering_(lowering) {
    if (keys.time) time_ = lowering.helper(span);
    if (hasCopies) place_ = {lowering.helper(span), lowering.helper(span)};
  }

  void add(const Group& group, bool needsCopies) {
    Rows rows = allRowsOf(group);
    layOutFields(group, rows);
    if (!place_.empty()) numberRows(rows);
    std::vector<ast::Name> flags;
    for (size_t i = 0; i < group.size(); ++i) {
      flags.push_back(lowering_.helper(group[i].condition->span.known() ? group[i].condition->span : span_));
      datasets_[datasets_.size() - group.size() + i].rows.conditions = {shared(column({flags[i]}))};
    }
    for (size_t placing = 0; placing < (needsCopies ? group.size() : 1); ++placing) {
      if (group[placing].placing != placing) continue;
      Rows& part = parts_.emplace_back(rows.copy(span_, lowering_));
      if (needsCopies)
        keepCopy(group, placing, part, lowering_);
      else
        keepRowsOfAny(group, part, lowering_);
      for (size_t i = 0; i < group.size(); ++i) {
        // The part has no rows but those of a lone member.
        const Shared holds = group.size() == 1 ? shared(joinedBy("and", {})) : group[i].condition;
        part.fields.add(flags[i], needsCopies ? shared(holdsAt(group[i], group[placing].keys, lowering_)) : holds);
      }
      if (!time_) continue;
      auto time = needsCopies ? lowering_.copy(group[placing].keys.back()) : timeOf(group, lowering_);
      part.fields.add(*time_, shared(std::move(time).value_or(ast::Expr())));
    }
  }

  SharedRows finish() {
    SharedRows result{Rows::unionOf(std::move(parts_), span_, lowering_), std::move(datasets_)};
    result.rows.hidesHelpers = true;
    if (time_) result.time = column({*time_});
    for (const ast::Name& name : place_) result.tieBreakers.push_back(column({name}));
    return result;
  }

 private:
  /// The first member's fields keep their names, and each other set of fields goes under a helper's name.
  void layOutFields(const Group& group, Rows& rows) {
    std::vector<std::pair<const Fields*, ast::Name>> layouts;
    std::vector<std::vector<ast::Expr>> conditions;
    for (const Member& member : group) {
      const Fields& fields = member.dataset.rows.fields;
      lowering_.charge(layouts.size(), span_);
      const size_t index =
          std::ranges::find_if(layouts, [&](const auto& each) { return *each.first == fields; }) - layouts.begin();
      if (index == layouts.size()) layouts.emplace_back(&fields, index == 0 ? ast::Name() : lowering_.helper(span_));
      conditions.resize(layouts.size());
      conditions[index].push_back(lowering_.copy(*member.condition));
      datasets_.push_back(
          {member.dataset.variable, {.fields = index == 0 ? Fields::all() : Fields::under(layouts[index].second)}});
      if (index > 0) shareFirstKey(*layouts[0].first, fields, datasets_.back().rows.fields);
    }
    for (size_t i = 0; i < layouts.size(); ++i) {
      const ast::Expr applies = joinedBy("or", std::move(conditions[i]));
      for (const Fields::Entry* entry : layouts[i].first->entries()) {
        const bool needsGuard = entry->value && layouts.size() > 1;
        rows.fields.add(ast::nestedName(layouts[i].second, entry->name),
                        needsGuard ? shared(guarded(lowering_.copy(*entry->value), applies, lowering_)) : entry->value);
      }
    }
  }

  /// Where both sets of fields have the same column for it, the sort key stays one plain column of the union.
  void shareFirstKey(const Fields& first, const Fields& own, Fields& inUnion) {
    if (firstKey_.op != Op::Column) return;
    const auto theirs = first.find(firstKey_.path, lowering_);
    const auto ours = own.find(firstKey_.path, lowering_);
    if (theirs && ours && ours->op == Op::Column && sameTree(*theirs, *ours))
      inUnion.add(oneName(firstKey_.path), shared(firstKey_));
  }

  /// A union puts all second copies after all first ones.
  void numberRows(Rows& rows) {
    ast::Expr number = call("row_number", {}, span_);
    number.clauses = std::make_shared<const ast::CallClauses>(ast::CallClauses{.over = ast::Window{.span = span_}});
    ast::Select numbered{.items = {{{.op = Op::Star, .span = span_}}, {std::move(number), place_[1]}},
                         .from = rows.origin->source};
    rows.origin = Rows::of(subquery(queryOf(std::move(numbered), span_), lowering_)).origin;
    rows.hidesHelpers = true;
    rows.fields.add(place_[0], shared({.op = Op::Number, .span = span_, .text = concat(parts_.size())}));
    rows.fields.add(place_[1], shared(column({place_[1]})));
  }

  const ast::Expr& firstKey_;
  Span span_;
  Lowering& lowering_;
  std::optional<ast::Name> time_;
  /// A row's group, and its number there.
  std::vector<ast::Name> place_;
  std::vector<Rows> parts_;
  std::vector<Dataset> datasets_;
};

}  // namespace

SharedRows shareRows(std::vector<Dataset> datasets, const MatchKeys& keys, Span span, Lowering& lowering) {
  std::vector<Group> groups;
  for (Dataset& dataset : splitUnions(std::move(datasets), span, lowering))
    addToGroup(memberOf(std::move(dataset), keys, lowering), groups);
  std::vector<bool> needsCopies;
  for (const Group& group : groups) needsCopies.push_back(placesRowsTwice(group, span, lowering));
  const bool hasCopies = std::ranges::count(needsCopies, true) > 0;
  if (groups.size() > 1 || hasCopies) {
    UnionBuilder all(keys, hasCopies, span, lowering);
    for (size_t i = 0; i < groups.size(); ++i) all.add(groups[i], needsCopies[i]);
    return all.finish();
  }
  SharedRows result{allRowsOf(groups[0])};
  keepRowsOfAny(groups[0], result.rows, lowering);
  if (keys.time) result.time = timeOf(groups[0], lowering);
  for (Member& member : groups[0]) result.datasets.push_back(std::move(member.dataset));
  return result;
}

}  // namespace rowrex::hamelin
