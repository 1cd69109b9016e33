#include "syntax/row_patterns.h"

#include <algorithm>
#include <map>
#include <set>

#include "HamelinLexer.h"
#include "HamelinParser.h"
#include "SqlLexer.h"
#include "syntax/syntax_error.h"
#include "syntax/tree_builder.h"

namespace rowrex {
namespace {

/// SQL's grammar, entered at another rule.
struct PatternParser : grammar::SqlParser {
  using SqlParser::SqlParser;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): parsing calls this by the static type.
  BarePatternContext* statement() { return barePattern(); }
};

constexpr std::array kOftenMissing{")", "}", "-}"};
const SyntaxAdvice kPatternAdvice{
    .noun = "pattern",
    .oftenMissing = kOftenMissing,
    .forTextAsName = "write a variable's name bare, or in double quotes",
    .forMalformedNumber = "a variable's name starts with a letter",
    .forFirstToken = "a pattern starts with a variable, as in `A B+ C?`",
};

const Grammar& grammarOf(Language language) {
  if (language == Language::Hamelin) return Grammar::of<grammar::HamelinLexer, grammar::HamelinParser>();
  return Grammar::of<grammar::SqlLexer, grammar::SqlParser>();
}

class PatternFinder {
 public:
  void visit(const ast::Query& query) {
    if (!seen_.insert(&query).second) return;
    for (const ast::NamedQuery& named : query.with) visit(*named.query);
    for (const ast::QueryTerm& term : query.terms) std::visit([&](const auto& what) { visit(what); }, term.what);
    visit(query.orderBy);
  }

  /// By where they begin.
  std::map<int32_t, const ast::RowPattern*> patterns;

 private:
  template <class Item>
  void visit(const std::vector<Item>& items) {
    for (const Item& item : items) visit(item);
  }
  template <class Item>
  void visit(const std::optional<Item>& item) {
    if (item) visit(*item);
  }
  template <class Item>
  void visit(const std::shared_ptr<Item>& item) {
    if (item) visit(*item);
  }
  template <class... Items>
  void visitAll(const Items&... items) {
    (visit(items), ...);
  }

  void visit(const ast::Select& select) {
    visitAll(select.items, select.from, select.where, select.groupBy, select.having, select.windows, select.qualify);
  }
  void visit(const ast::Source& source) {
    std::visit([&](const auto& what) { visit(what); }, source.what);
  }
  void visit(const ast::RowPattern& pattern) {
    patterns.emplace(pattern.pattern.span.begin, &pattern);
    visitAll(pattern.measures, pattern.definitions);
  }
  void visit(const ast::Recognize& clause) {
    visitAll(clause.input, clause.partitionBy, clause.orderBy, clause.pattern);
  }
  void visit(const ast::Window& window) { visitAll(window.partitionBy, window.orderBy, window.pattern); }
  void visit(const ast::Join& join) { visitAll(join.left, join.right, join.on); }
  void visit(const ast::Expr& expr) { visitAll(expr.arguments, expr.clauses, expr.query); }
  void visit(const ast::CallClauses& clauses) { visitAll(clauses.orderBy, clauses.filter, clauses.over); }
  void visit(const ast::Values& values) { visit(values.rows); }
  void visit(const ast::NamedWindow& named) { visit(named.window); }
  void visit(const ast::NamedExpr& named) { visit(named.value); }
  void visit(const ast::SelectItem& item) { visit(item.value); }
  void visit(const ast::SortKey& key) { visit(key.value); }
  void visit(const ast::Name& /*name*/) {}

  std::set<const ast::Query*> seen_;
};

}  // namespace

bool isBarePattern(const QueryText& text) {
  const Grammar& grammar = grammarOf(text.language);
  const Tokens tokens(text.text, grammar);
  return std::ranges::none_of(tokens.all(), [&](const antlr4::CommonToken& token) {
    const std::string spelling = grammar.spellingOf(token.getType());
    if (spelling == "MATCH") return text.language == Language::Hamelin;
    return spelling == "SELECT" || spelling == "FROM" || spelling == "MATCH_RECOGNIZE" || spelling == "=";
  });
}

ast::RowPattern parseBarePattern(const std::string& text, Host& host) {
  const Tokens tokens(text, Grammar::of<grammar::SqlLexer, PatternParser>());
  if (tokens.size() == 1)
    compileError("syntax_error", "the pattern is empty", {}, "write `()` for one that takes no row");
  const auto attempt = parseOrExplain(tokens, kPatternAdvice);
  ast::RowPattern pattern;
  TreeBuilder(host).readPattern(attempt->tree()->getRuleContext<PatternParser::AlternationContext>(0), pattern);
  return pattern;
}

std::vector<Span> tokenSpans(const QueryText& text, Span part) {
  const Tokens tokens(text.text, grammarOf(text.language));
  std::vector<Span> spans;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (const Span span = spanOf(tokens[i]); span.begin >= part.begin && span.end <= part.end) spans.push_back(span);
  }
  return spans;
}

std::vector<const ast::RowPattern*> rowPatternsOf(const ast::Query& query) {
  PatternFinder finder;
  finder.visit(query);
  std::vector<const ast::RowPattern*> patterns;
  for (const auto& [begin, pattern] : finder.patterns) patterns.push_back(pattern);
  return patterns;
}

}  // namespace rowrex
