// The matcher against the oracle: the same spans and the same labels, from every start row.
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <set>

#include "oracle.h"
#include "support.h"

namespace rowrex::test {
namespace {

using Op = Pattern::Op;
using Patterns = std::vector<Pattern>;
/// For each row, a bit for each variable that it satisfies.
using Word = std::vector<int>;

Pattern variable(VariableId id) { return {.op = Op::Variable, .variable = id}; }

Pattern repeat(Pattern body, uint32_t atLeast, uint32_t atMost, bool reluctant) {
  return {
      .op = Op::Repeat, .children = {std::move(body)}, .atLeast = atLeast, .atMost = atMost, .reluctant = reluctant};
}

std::string textOf(const Pattern& pattern) {
  std::vector<std::string> parts;
  for (const Pattern& child : pattern.children) parts.push_back(textOf(child));
  switch (pattern.op) {
    case Op::Variable: return {static_cast<char>('A' + pattern.variable)};
    case Op::PartitionStart: return "^";
    case Op::PartitionEnd: return "$";
    case Op::Sequence: return concat("(", joined(parts, " "), ")");
    case Op::Alternation: return concat("(", joined(parts, " | "), ")");
    case Op::Permute: return concat("PERMUTE(", joined(parts, ", "), ")");
    case Op::Exclude: return concat("{- ", parts[0], " -}");
    case Op::Repeat: break;
  }
  return concat("(", parts[0], "{", pattern.atLeast, ",", pattern.atMost == kUnbounded ? "" : concat(pattern.atMost),
                pattern.reluctant ? "}?)" : "})");
}

struct Grammar {
  Patterns leaves;
  Patterns quantifiers;
  std::vector<Op> pairs;

  /// All patterns with this many nodes.
  Patterns ofSize(size_t size) const {
    if (size == 1) return leaves;
    Patterns all;
    for (const Pattern& body : ofSize(size - 1)) {
      for (Pattern wrapper : quantifiers) {
        wrapper.children = {body};
        all.push_back(std::move(wrapper));
      }
    }
    for (size_t leftSize = 1; leftSize + 1 < size; ++leftSize) {
      const Patterns rights = ofSize(size - 1 - leftSize);
      for (const Pattern& left : ofSize(leftSize)) {
        for (const Pattern& right : rights) {
          for (const Op op : pairs) all.push_back({.op = op, .children = {left, right}});
        }
      }
    }
    return all;
  }
};

Grammar everything() {
  Grammar grammar{
      {variable(0), variable(1), {.op = Op::Sequence}, {.op = Op::PartitionStart}, {.op = Op::PartitionEnd}},
      {{.op = Op::Exclude}},
      {Op::Sequence, Op::Alternation, Op::Permute}};
  for (const auto& [atLeast, atMost] : {std::pair{0U, 1U}, {0, kUnbounded}, {1, kUnbounded}, {1, 2}, {2, kUnbounded}}) {
    for (const bool reluctant : {false, true}) grammar.quantifiers.push_back(repeat({}, atLeast, atMost, reluctant));
  }
  return grammar;
}

/// Every word of up to `longest` rows over two variables, where a row may satisfy both or neither.
std::vector<Word> allWords(size_t longest) {
  std::vector<Word> words;
  for (size_t length = 1; length <= longest; ++length) {
    for (size_t digits = 0; digits < size_t{1} << (2 * length); ++digits) {
      Word& word = words.emplace_back();
      for (size_t row = 0; row < length; ++row) word.push_back(static_cast<int>(digits >> (2 * row) & 3));
    }
  }
  return words;
}

/// A condition on the match so far that every variable gets besides its bit, in SQL and for the oracle.
struct Extra {
  std::string sql = "TRUE";
  std::function<bool(const Word&, size_t start, const OracleLabels&)> holds = [](auto&&...) { return true; };
};

/// Each word is a partition.
class Comparison {
 public:
  explicit Comparison(std::vector<Word> words) : words_(std::move(words)), engine_(host_) {
    std::vector<int64_t> partitions;
    std::vector<int64_t> masks;
    for (size_t i = 0; i < words_.size(); ++i) {
      partitions.insert(partitions.end(), words_[i].size(), static_cast<int64_t>(i));
      masks.insert(masks.end(), words_[i].begin(), words_[i].end());
    }
    table_.with("p", integers(partitions)).with("mask", integers(masks));
  }

  void check(const Pattern& pattern, const Extra& extra = {}, bool overlapping = true) {
    // `{0}` declares the variables that the pattern lacks.
    const std::string sql = concat(
        "SELECT p, n, label FROM t MATCH_RECOGNIZE (PARTITION BY p MEASURES MATCH_NUMBER() AS n, CLASSIFIER() AS label "
        "ALL ROWS PER MATCH ",
        overlapping ? "AFTER MATCH SKIP TO NEXT ROW" : "", " PATTERN ((A B C){0} ", textOf(pattern),
        ") DEFINE A AS mask % 2 = 1 AND ", extra.sql, ", B AS mask % 4 >= 2 AND ", extra.sql, ", C AS mask >= 4 AND ",
        extra.sql, ")");
    const Outcome expected = expect(pattern, extra, overlapping);
    for (const uint64_t cacheBytes : {Limits().dfaCacheBytes, uint64_t{0}}) {
      INFO(sql << " with a cache of " << cacheBytes);
      const Outcome actual = outcomeOf(engine_.run(sql, table_, {.limits = {.dfaCacheBytes = cacheBytes}}));
      REQUIRE(actual.spans == expected.spans);
      REQUIRE(actual.shown == expected.shown);
    }
  }

 private:
  struct Outcome {
    /// Each match's first row and length.
    std::vector<size_t> spans;
    /// Each output row's label, with `-` for an empty match and a space before a match.
    std::string shown;
  };

  Outcome expect(const Pattern& pattern, const Extra& extra, bool overlapping) const {
    Outcome outcome;
    size_t firstRow = 0;
    for (const Word& word : words_) {
      Oracle oracle(word.size(), [&](size_t start, const OracleLabels& labels) {
        return (word[start + labels.size() - 1] >> labels.back().variable & 1) != 0 && extra.holds(word, start, labels);
      });
      for (size_t start = 0; start < word.size(); ++start) {
        const auto labels = oracle.matchAt(pattern, start);
        if (!labels) continue;
        outcome.spans.insert(outcome.spans.end(), {firstRow + start, labels->size()});
        std::string shown = labels->empty() ? "-" : "";
        for (const OracleLabel label : *labels) {
          if (!label.excluded) shown += static_cast<char>('A' + label.variable);
        }
        if (!shown.empty()) outcome.shown += " " + shown;
        if (!overlapping && !labels->empty()) start += labels->size() - 1;
      }
      firstRow += word.size();
    }
    return outcome;
  }

  static Outcome outcomeOf(const QueryResult& result) {
    Outcome outcome;
    const MatchLog& log = result.matches->log;
    for (size_t i = 0; i < log.starts.size(); ++i)
      outcome.spans.insert(outcome.spans.end(), {log.starts[i], log.lengths[i]});
    const auto cell = [&](size_t column, RowId row) { return (*result.columns[column].column)[row]; };
    for (RowId row = 0; row < result.rows; ++row) {
      if (row == 0 || cell(0, row).cell != cell(0, row - 1).cell || cell(1, row).cell != cell(1, row - 1).cell)
        outcome.shown += ' ';
      outcome.shown += cell(2, row).isNull() ? "-" : cell(2, row).text();
    }
    return outcome;
  }

  std::vector<Word> words_;
  PlainHost host_;
  Engine engine_;
  OneTable table_;
};

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  Pattern pattern(int depth) {
    if (depth == 0) return below(12) == 0 ? grammar_.leaves[below(grammar_.leaves.size())] : variable(below(3));
    Pattern result = below(5) < 2 ? grammar_.quantifiers[below(grammar_.quantifiers.size())]
                                  : Pattern{.op = grammar_.pairs[below(5) / 2]};
    const size_t children = result.op == Op::Repeat || result.op == Op::Exclude ? 1 : 2 + below(4) / 3;
    result.children.clear();
    for (size_t i = 0; i < children; ++i)
      result.children.push_back(pattern(depth - 1 - static_cast<int>(depth > 1 ? below(2) : 0)));
    return result;
  }

  std::vector<Word> words(size_t count, size_t length) {
    std::vector<Word> result(count, Word(length));
    for (Word& word : result) std::ranges::generate(word, [&] { return static_cast<int>(below(8) | below(8)); });
    return result;
  }

 private:
  size_t below(size_t bound) { return random_() % bound; }

  std::mt19937 random_;
  Grammar grammar_ = everything();
};

size_t countOf(const OracleLabels& labels, VariableId id) {
  return std::ranges::count(labels, id, &OracleLabel::variable);
}

/// The masks of a variable's rows so far.
Word masksOf(const Word& word, size_t start, const OracleLabels& labels, VariableId id) {
  Word masks;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (labels[i].variable == id) masks.push_back(word[start + i]);
  }
  return masks;
}

std::vector<Extra> matchConditions() {
  return {
      {"COUNT(A.*) <= COUNT(B.*) + 1",
       [](const Word&, size_t, const OracleLabels& labels) { return countOf(labels, 0) <= countOf(labels, 1) + 1; }},
      {"COALESCE(SUM(B.mask), 0) % 5 <> 3",
       [](const Word& word, size_t start, const OracleLabels& labels) {
         const Word masks = masksOf(word, start, labels, 1);
         return std::accumulate(masks.begin(), masks.end(), 0) % 5 != 3;
       }},
      {"LAST(A.mask, 1) IS DISTINCT FROM mask",
       [](const Word& word, size_t start, const OracleLabels& labels) {
         const Word masks = masksOf(word, start, labels, 0);
         return masks.size() < 2 || masks[masks.size() - 2] != word[start + labels.size() - 1];
       }},
      {"(COUNT(*) < 4 OR FIRST(C.mask, 1) IS DISTINCT FROM mask)",
       [](const Word& word, size_t start, const OracleLabels& labels) {
         const Word masks = masksOf(word, start, labels, 2);
         return labels.size() < 4 || masks.size() < 2 || masks[1] != word[start + labels.size() - 1];
       }},
      {"PREV(CLASSIFIER(), 2) IS DISTINCT FROM CLASSIFIER()",
       [](const Word&, size_t, const OracleLabels& labels) {
         return labels.size() < 3 || labels[labels.size() - 3].variable != labels.back().variable;
       }},
      {"COUNT(DISTINCT A.mask) < 3",
       [](const Word& word, size_t start, const OracleLabels& labels) {
         const Word masks = masksOf(word, start, labels, 0);
         return std::set(masks.begin(), masks.end()).size() < 3;
       }},
  };
}

}  // namespace

TEST_CASE("every pattern of up to three nodes, over every word of up to four rows") {
  Comparison comparison(allWords(4));
  for (size_t size = 1; size <= 3; ++size) {
    for (const Pattern& pattern : everything().ofSize(size)) comparison.check(pattern);
  }
}

TEST_CASE("every pattern of four or five nodes with the common operators, over every word of up to three rows") {
  const Grammar common{{variable(0), variable(1)},
                       {repeat({}, 0, 1, false), repeat({}, 0, kUnbounded, false), repeat({}, 0, kUnbounded, true),
                        repeat({}, 1, 2, false)},
                       {Op::Sequence, Op::Alternation, Op::Permute}};
  Comparison comparison(allWords(3));
  for (size_t size = 4; size <= 5; ++size) {
    for (const Pattern& pattern : common.ofSize(size)) comparison.check(pattern);
  }
}

TEST_CASE("larger patterns over three variables") {
  Generator generator(1);
  Comparison comparison(generator.words(30, 6));
  for (int i = 0; i < 600; ++i) comparison.check(generator.pattern(3), {}, i % 2 == 0);
}

TEST_CASE("conditions on the match so far") {
  Generator generator(2);
  Comparison comparison(generator.words(12, 7));
  for (const Extra& extra : matchConditions()) {
    for (int i = 0; i < 80; ++i) comparison.check(generator.pattern(3), extra, i % 2 == 0);
  }
}

TEST_CASE("searches that fail often enough to use the memo") {
  const Pattern any{.op = Op::Alternation, .children = {variable(0), variable(1), variable(2)}};
  Comparison comparison(Generator(3).words(25, 11));
  for (const Extra& extra : matchConditions()) {
    for (const bool reluctant : {false, true}) {
      comparison.check(
          {.op = Op::Sequence,
           .children = {repeat(any, 1, kUnbounded, reluctant), variable(0), variable(0), {.op = Op::PartitionEnd}}},
          extra);
    }
  }
}

TEST_CASE("partitions long enough to be read in stretches") {
  Generator generator(4);
  Comparison comparison(generator.words(2, 1500));
  const Pattern either{.op = Op::Alternation, .children = {variable(0), variable(1)}};
  const Pattern pair{.op = Op::Sequence, .children = {either, either}};
  const Pattern any{.op = Op::Alternation, .children = {either, variable(2)}};
  comparison.check(
      {.op = Op::Sequence, .children = {repeat(pair, 0, 3, false), repeat(variable(2), 1, 4, true), variable(0)}}, {},
      false);
  comparison.check(
      {.op = Op::Sequence, .children = {repeat(any, 5, 5, false), variable(0), repeat(variable(1), 0, 70, false)}});
}

TEST_CASE("a state that depends on the distance to the end, so that a guessed one stays wrong") {
  const Pattern triples = repeat(repeat(variable(0), 3, 3, false), 1, kUnbounded, false);
  for (const size_t rows : {size_t{1100}, size_t{1101}}) {
    Comparison({Word(rows, 1)}).check({.op = Op::Sequence, .children = {triples, {.op = Op::PartitionEnd}}}, {}, false);
  }
}

}  // namespace rowrex::test
