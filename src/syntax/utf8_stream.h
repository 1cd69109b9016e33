#pragma once

#include <string_view>
#include <vector>

#include "antlr4-runtime.h"

namespace rowrex {

/// A text's code points, for a lexer, without a leading byte-order mark. ANTLR's own stream converts to UTF-32 and
/// back, which brings in C++'s locales.
class Utf8Stream final : public antlr4::CharStream {
 public:
  /// The text must outlive the stream.
  explicit Utf8Stream(std::string_view text);

  size_t LA(ssize_t offset) override;
  void consume() override { ++index_; }
  size_t index() override { return index_; }
  void seek(size_t index) override { index_ = index; }
  size_t size() override { return starts_.size() - 1; }
  ssize_t mark() override { return -1; }
  void release(ssize_t /*marker*/) override {}
  std::string getText(const antlr4::misc::Interval& interval) override;
  std::string toString() const override { return std::string(text_); }
  std::string getSourceName() const override { return {}; }

 private:
  std::string_view text_;
  /// The byte offset of each code point, and of the end.
  std::vector<uint32_t> starts_;
  size_t index_ = 0;
};

}  // namespace rowrex
