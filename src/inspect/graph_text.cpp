#include "inspect/graph_text.h"

#include "core/excerpt.h"
#include "core/text.h"

namespace rowrex {
namespace {

constexpr const char* kCutShort = "cut short: the dashed states lack transitions";

/// Both programs read numeric character references, and give meanings to many characters even inside quotes: `\N` and
/// `&amp;` in Graphviz; HTML, Markdown, `$$` and `%%` in Mermaid. So no ASCII symbol but a known harmless one is kept.
std::string escaped(std::string_view text, std::string_view referenceStart, std::string_view harmless) {
  std::string result;
  for (const char c : text) {
    const auto code = static_cast<uint8_t>(c);
    if (code >= 0x80 || isAsciiLetter(c) || isDigit(c) || harmless.find(c) != std::string_view::npos) {
      result += c;
    } else if (code < ' ' || code == 0x7F) {
      result += ' ';
    } else {
      // Graphviz looks for its backslash escapes after it has read the references.
      result += c == '\\' && referenceStart == "&#" ? "\\\\" : concat(referenceStart, int{code}, ";");
    }
  }
  return result;
}

/// An empty move shows its rank, where its state has a choice.
std::string captionOf(const Graph& graph, uint32_t index, std::span<const std::string> variables) {
  constexpr size_t kLongest = 200;
  const Graph::Transition& transition = graph.transitions[index];
  const std::vector<uint32_t>& choices = graph.states[transition.from].transitions;
  if (transition.guard.kind == Guard::Kind::Empty)
    return choices.size() > 1 ? concat("ε", index - choices.front() + 1) : "ε";
  return shortened(labelOf(transition.guard, variables), kLongest);
}

bool isAnchor(const Guard& guard) { return guard.kind != Guard::Kind::Row && guard.kind != Guard::Kind::Empty; }

}  // namespace

std::string labelOf(const Guard& guard, std::span<const std::string> variables) {
  if (isAnchor(guard)) return guard.kind == Guard::Kind::PartitionStart ? "^" : "$";
  std::vector<std::string> parts;
  for (const VariableId variable : guard.whenTrue) parts.push_back(variables[variable]);
  for (const VariableId variable : guard.whenFalse) parts.push_back("!" + variables[variable]);
  return parts.empty() && guard.kind == Guard::Kind::Row ? "any row" : joined(parts, " & ");
}

std::string toDot(const Graph& graph, std::span<const std::string> variables) {
  std::string text = "digraph {\n  rankdir=LR;\n  node [shape=circle];\n  start [shape=point];\n  start -> 0;\n";
  if (graph.isCutShort()) text += concat("  label=\"", kCutShort, "\";\n");
  for (StateId id = 0; id < graph.states.size(); ++id) {
    const Graph::State& state = graph.states[id];
    text += concat("  ", id, " [id=\"s", id, "\"", state.accepting ? ", shape=doublecircle" : "",
                   state.isOpen ? ", style=dashed" : "", "];\n");
  }
  for (uint32_t index = 0; index < graph.transitions.size(); ++index) {
    const auto& [from, to, guard] = graph.transitions[index];
    text += concat("  ", from, " -> ", to, " [id=\"t", index, "\", label=\"",
                   escaped(captionOf(graph, index, variables), "&#", " !_^$.-"), "\"",
                   isAnchor(guard) ? ", style=dashed" : "", "];\n");
  }
  return text + "}\n";
}

std::string toMermaid(const Graph& graph, std::span<const std::string> variables) {
  std::string text = "flowchart LR\n  start([start]) --> s0\n";
  if (graph.isCutShort()) text += concat("  note[\"", kCutShort, "\"]\n  classDef open stroke-dasharray: 4\n");
  for (StateId id = 0; id < graph.states.size(); ++id) {
    const Graph::State& state = graph.states[id];
    text += concat("  s", id, state.accepting ? "(((" : "((", id, state.accepting ? ")))" : "))",
                   state.isOpen ? ":::open\n" : "\n");
  }
  for (uint32_t index = 0; index < graph.transitions.size(); ++index) {
    const auto& [from, to, guard] = graph.transitions[index];
    text += concat("  s", from, isAnchor(guard) ? " -.->" : " -->", "|\"",
                   escaped(captionOf(graph, index, variables), "#", " !^"), "\"| s", to, "\n");
  }
  return text;
}

}  // namespace rowrex
