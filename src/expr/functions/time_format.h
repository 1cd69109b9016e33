#pragma once

// Writes and reads times by a format. Each way to spell a format is read into the same list of fields.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/buffer.h"

namespace rowrex {

class TimeFormat {
 public:
  enum class Spelling : uint8_t {
    Joda,    ///< `yyyy-MM-dd HH:mm`
    MySql,   ///< `%Y-%m-%d %H:%i`
    Oracle,  ///< `YYYY-MM-DD HH24:MI`
  };

  /// The text must outlive the format.
  TimeFormat(std::string_view text, Spelling spelling);

  /// The rest of the text from the first field that is not known. Empty for a format that can be used.
  std::string_view unknown() const { return unknown_; }

  /// The result is valid until the next call.
  std::string_view write(int64_t time);
  std::optional<int64_t> read(std::string_view text) const;

  /// A run of one of Joda's letters; or, without a letter, text that stands for itself.
  struct Item {
    char letter = 0;
    size_t count = 0;
    std::string_view text;
  };

 private:
  /// Each takes one field or literal from the start of the text, and returns its length, or 0 if it is not known.
  size_t takeJoda(std::string_view text);
  size_t takeMySql(std::string_view text);
  size_t takeOracle(std::string_view text);
  void addJoda(std::string_view text);

  std::vector<Item> items_;
  std::string_view unknown_;
  Buffer<char> written_;
};

}  // namespace rowrex
