#pragma once

#include <string_view>

#include "antlr4-runtime.h"

namespace rowrex {

/// A text's code points, for a lexer, without a leading byte-order mark. ANTLR's own stream would bring in C++'s
/// locales.
class Utf8Stream final : public antlr4::CharStream {
 public:
  explicit Utf8Stream(std::string_view text);

  size_t LA(ssize_t offset) override;
  void consume() override { ++index_; }
  size_t index() override { return index_; }
  void seek(size_t index) override { index_ = index; }
  size_t size() override { return codePoints_.size(); }
  ssize_t mark() override { return -1; }
  void release(ssize_t /*marker*/) override {}
  std::string getText(const antlr4::misc::Interval& interval) override;
  std::string toString() const override { return textOf(codePoints_); }
  std::string getSourceName() const override { return {}; }

 private:
  static std::string textOf(std::u32string_view codePoints);

  std::u32string codePoints_;
  size_t index_ = 0;
};

}  // namespace rowrex
