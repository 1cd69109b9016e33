#include "inspect/automata.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/text.h"
#include "inspect/graph_json.h"
#include "syntax/parse.h"

namespace rowrex {
namespace {

using nlohmann::json;

/// Describes a pattern's tree, and learns on the way what its tokens and the NFA's steps refer to.
class Outline {
 public:
  Outline(const SourceText& source, std::span<const std::string> variables) : source_(source), variables_(variables) {}

  json describeTree(const Pattern& part) {
    static constexpr std::array kKinds{"variable", "sequence", "alternation",    "permute",
                                       "repeat",   "exclude",  "partitionStart", "partitionEnd"};
    json node;
    node["id"] = nodeIds.emplace(&part, nodeIds.size()).first->second;
    node["kind"] = kKinds[static_cast<size_t>(part.op)];
    node["span"] = source_.describe(part.span);
    if (part.op == Pattern::Op::Variable) node["variable"] = variables_[part.variable];
    if (part.op == Pattern::Op::Variable) leaves_.push_back(&part);
    if (part.op == Pattern::Op::Repeat) {
      node["min"] = part.atLeast;
      node["max"] = part.atMost == kUnbounded ? json() : json(part.atMost);
      node["reluctant"] = part.reluctant;
    }
    json& children = node["children"] = json::array();
    for (const Pattern& child : part.children) children.push_back(describeTree(child));
    return node;
  }

  json describeTokens(std::span<const Span> spans) const {
    json tokens = json::array();
    auto leaf = leaves_.begin();
    for (size_t i = 0; i < spans.size(); ++i) {
      const Span span = spans[i];
      while (leaf != leaves_.end() && (*leaf)->span.end <= span.begin) ++leaf;
      const std::string_view text = source_.textOf(span);
      const bool isName = std::string_view("()|,.=^$*+?{}-").find(text[0]) == std::string_view::npos;
      json& token = tokens.emplace_back();
      token["kind"] = isDigit(text[0]) ? "number" : (isName ? "keyword" : "symbol");
      token["text"] = text;
      token["span"] = source_.describe(span);
      if (!isName || leaf == leaves_.end() || span.begin < (*leaf)->span.begin) continue;
      // A pattern that is one variable has the span of all that is around it, as in `PERMUTE(A)`.
      if (span.end == (*leaf)->span.end || source_.textOf(spans[i + 1]) != "(") {
        token["kind"] = "variable";
        token["variable"] = variables_[(*leaf)->variable];
      }
    }
    return tokens;
  }

  NodeIds nodeIds;

 private:
  const SourceText& source_;
  std::span<const std::string> variables_;
  /// The variables, in the order of the text.
  std::vector<const Pattern*> leaves_;
};

/// A name that is no variable's, even in upper case, is one that the pattern does not ask about.
Word wordOf(std::span<const std::vector<std::string>> rows, std::span<const std::string> variables, Host& host) {
  constexpr size_t kLongest = 1000;
  if (rows.size() > kLongest) limitError("word_too_long", concat("the word has more than ", kLongest, " rows"));
  Word word;
  for (const std::vector<std::string>& names : rows) {
    std::set<VariableId>& row = word.emplace_back();
    for (const std::string& name : names) {
      auto found = std::ranges::find(variables, name);
      if (found == variables.end()) found = std::ranges::find(variables, foldCase(name, host));
      if (found != variables.end()) row.insert(found - variables.begin());
    }
  }
  return word;
}

/// Each transition spells out its variables, so very long names leave room for fewer.
size_t stateLimitFor(const ast::RowPattern& pattern, size_t wanted) {
  constexpr size_t kLongName = 256;
  size_t longest = 0;
  for (const ast::Name& name : pattern.variables) longest = std::max(longest, name.key().size());
  return std::max<size_t>(wanted / (1 + longest / kLongName), 1);
}

json describe(const ast::RowPattern& pattern, const QueryText& text, const AutomataRequest& request, Host& host) {
  const SourceText source(text.text);
  std::vector<std::string> variables;
  for (const ast::Name& name : pattern.variables) variables.push_back(name.key());
  const Span span = pattern.pattern.span;
  Outline outline(source, variables);
  json result;
  result["pattern"] = source.textOf(span);
  result["span"] = source.describe(span);
  result["variables"] = variables;
  result["tree"] = outline.describeTree(pattern.pattern);
  result["tokens"] = outline.describeTokens(tokenSpans(text, span));

  const Automata automata(pattern, request.maxStates);
  GraphJson graphs{variables};
  if (request.word) graphs.word = wordOf(*request.word, variables, host);
  result["nfa"] = graphs.describe(automata.nfa, source, outline.nodeIds);
  result["dfa"] = graphs.describe(automata.subsets, GraphJson::Reads::Labels);
  result["minimalDfa"] = graphs.describe(automata.minimal);
  result["priorityDfa"] = graphs.describe(automata.priority, GraphJson::Reads::Conditions);
  result["backwardDfa"] = graphs.describe(automata.backward, GraphJson::Reads::ConditionsBackward);
  return result;
}

}  // namespace

Automata::Automata(const ast::RowPattern& pattern, size_t maxStates)
    : mostStates(stateLimitFor(pattern, maxStates)),
      nfa(pattern.pattern, mostStates),
      subsets(subsetDfa(nfa, mostStates)),
      minimal(minimize(subsets.graph)),
      priority(priorityDfa(nfa, pattern.compiled->forward, mostStates)),
      backward(reverseDfa(nfa, *pattern.compiled, mostStates)) {}

const ast::RowPattern& choosePattern(std::span<const ast::RowPattern* const> patterns, PatternChoice choice) {
  if (patterns.empty()) compileError("no_pattern", "the query has no row pattern", {});
  if (choice.pattern >= patterns.size()) {
    inputError("invalid_option", concat("`pattern` is ", choice.pattern,
                                        ", but the query's patterns are numbered from 0 to ", patterns.size() - 1));
  }
  return *patterns[choice.pattern];
}

json describeAutomata(const QueryText& text, const AutomataRequest& request, Host& host) {
  const bool isBare = isBarePattern(text);
  const ast::RowPattern bare = isBare ? parseBarePattern(text.text, host) : ast::RowPattern();
  const std::shared_ptr<const ast::Query> query = isBare ? nullptr : parse(text, host).query;
  const std::vector patterns = isBare ? std::vector{&bare} : rowPatternsOf(*query);
  json result = describe(choosePattern(patterns, request), isBare ? QueryText(text.text) : text, request, host);
  result["patternCount"] = patterns.size();
  return result;
}

}  // namespace rowrex
