#pragma once

#include "antlr4-runtime.h"
#include "core/deadline.h"

namespace rowrex {

/// The base of all rules' nodes in a parse tree. The generated accessors search a node's children, of which a long list
/// has a million, so these versions of ANTLR's searches keep to the deadline.
class RuleNode : public antlr4::ParserRuleContext {
 public:
  using ParserRuleContext::ParserRuleContext;

  template <class Rule>
  Rule* getRuleContext(size_t index) {
    return static_cast<Rule*>(nthChild(isRule<Rule>, 0, index));
  }
  template <class Rule>
  std::vector<Rule*> getRuleContexts() {
    return childrenThat<Rule>(isRule<Rule>, 0);
  }
  antlr4::tree::TerminalNode* getToken(size_t type, size_t index) override {
    return static_cast<antlr4::tree::TerminalNode*>(nthChild(isToken, type, index));
  }
  std::vector<antlr4::tree::TerminalNode*> getTokens(size_t type) override {
    return childrenThat<antlr4::tree::TerminalNode>(isToken, type);
  }

 private:
  using Test = bool (*)(ParseTree* child, size_t tokenType);

  /// Far quicker than a dynamic_cast that fails.
  static bool isLeaf(ParseTree* child) { return typeid(*child) == typeid(antlr4::tree::TerminalNodeImpl); }
  static bool isToken(ParseTree* child, size_t type) {
    return isLeaf(child) && static_cast<antlr4::tree::TerminalNode*>(child)->getSymbol()->getType() == type;
  }
  template <class Rule>
  static bool isRule(ParseTree* child, size_t /*tokenType*/) {
    return !isLeaf(child) && dynamic_cast<Rule*>(child) != nullptr;
  }

  /// The place of the first child from `place` on that passes, or else the number of children.
  size_t find(Test test, size_t tokenType, size_t place) const {
    for (; place < children.size(); ++place) {
      Deadline::spend(8);
      if (test(children[place], tokenType)) break;
    }
    return place;
  }
  ParseTree* nthChild(Test test, size_t tokenType, size_t index) const {
    size_t place = find(test, tokenType, 0);
    for (; index > 0; --index) place = find(test, tokenType, place + 1);
    return place < children.size() ? children[place] : nullptr;
  }
  template <class Child>
  std::vector<Child*> childrenThat(Test test, size_t tokenType) const {
    std::vector<Child*> found;
    for (size_t place = 0; (place = find(test, tokenType, place)) < children.size(); ++place)
      found.push_back(static_cast<Child*>(children[place]));
    return found;
  }
};

}  // namespace rowrex
