// Prefix notation shows a filter's structure as it was written.
#include "core/text.h"
#include "translate/filter_targets.h"

namespace rowrex::filter {
namespace {

using Op = Filter::Op;

std::string textOf(const Operand& operand) {
  return operand.isColumn ? concat("Column<", operand.text, ">") : sqlLiteral(operand);
}

std::string testOf(const Filter& test) {
  std::vector<std::string> operands;
  operands.reserve(test.operands.size());
  for (const Operand& operand : test.operands) operands.push_back(textOf(operand));
  const char* negation = test.negated ? "NOT" : "";
  switch (test.op) {
    case Op::Value: return operands[0];
    case Op::Compare:
      return concat("(", test.comparison == "<>" ? "!=" : test.comparison, " ", joined(operands, " "), ")");
    case Op::Is: return concat(test.negated ? "(NOT" : "(IS", operands[1], " ", operands[0], ")");
    case Op::In:
      return concat("(", negation, "IN ", operands[0], " [", joined(std::span(operands).subspan(1), ","), "])");
    default: return concat("(", negation, test.op == Op::Like ? "LIKE " : "BETWEEN ", joined(operands, " "), ")");
  }
}

void write(const Filter& filter, std::string& text) {
  if (filter.parts.empty()) {
    text += testOf(filter);
  } else if (filter.op == Op::Not) {
    text += "(NOT ";
    write(filter.parts[0], text);
    text += ')';
  } else {  // two at a time, from the left
    for (size_t i = 1; i < filter.parts.size(); ++i) text += filter.op == Op::And ? "(AND " : "(OR ";
    write(filter.parts[0], text);
    for (const Filter& part : std::span(filter.parts).subspan(1)) {
      text += ' ';
      write(part, text);
      text += ')';
    }
  }
}

}  // namespace

std::string toPrefixNotation(const Filter& filter) {
  std::string text;
  write(filter, text);
  return text;
}

}  // namespace rowrex::filter
