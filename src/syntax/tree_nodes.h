#pragma once

#include <list>

#include "antlr4-runtime.h"

namespace rowrex {

/// Owns the nodes of a parse tree. The longest query has millions, and freeing them would take far longer than a
/// timeout may be late. So what there is no time for is left to the next parse, which frees it as it goes.
class TreeNodes {
 public:
  explicit TreeNodes(antlr4::Parser& parser) : parser_(parser) {}
  TreeNodes(const TreeNodes&) = delete;
  TreeNodes& operator=(const TreeNodes&) = delete;
  ~TreeNodes();

  /// Takes over the nodes that the parser has made since the last call.
  void collect();

 private:
  antlr4::Parser& parser_;
  std::list<antlr4::tree::ParseTreeTracker> batches_;
};

}  // namespace rowrex
