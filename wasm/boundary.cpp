#include "boundary.h"

#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "core/deadline.h"
#include "core/text.h"
#include "engine.h"

namespace rowrex::wasm {
namespace {

Error currentError() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return outOfMemory();
  } catch (const std::exception& error) {
    return {Phase::Runtime, {"internal_error", concat("internal error: ", error.what())}};
  }
}

val& failure() {
  static val latest;
  return latest;
}

}  // namespace

ROWREX_EXPORT uintptr_t newMessage(size_t bytes) {
  try {
    return reinterpret_cast<uintptr_t>(::operator new(bytes));  // from the headroom, if need be
  } catch (...) {
    keepFailure({});
    return 0;
  }
}

Message::Message(uintptr_t address) {
  const std::unique_ptr<uint32_t, void (*)(void*)> owner(&objectAt<uint32_t>(address), ::operator delete);
  const uint32_t* words = owner.get();
  number = words[0];
  flag = words[1] != 0;
  const std::span lengths(words + 3, words[2]);
  const char* next = reinterpret_cast<const char*>(lengths.data() + lengths.size());
  texts.reserve(lengths.size());
  for (const uint32_t length : lengths) texts.emplace_back(std::exchange(next, next + length), length);
}

const val& key(const char* name) {
  static std::map<const char*, val> made;
  val& text = made[name];
  if (text.isUndefined()) text = val(name);
  return text;
}

void keepFailure(std::string_view queryText) { failure() = describeCurrentException(queryText); }

val takeFailure() { return std::exchange(failure(), val::undefined()); }

val describeCurrentException(std::string_view queryText) {
  const Deadline none;
  val outcome = val::object();
  outcome.set("error",
              describe(currentError(), queryText).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  return outcome;
}

bool isThrown(const val& result) {
  return !result.isNumber() && !result.isString() && !result.isNull() && !result.isUndefined() &&
         !result[key("thrown")].isUndefined();
}

Error errorOfThrown(const val& result, Span span) {
  Error error(Phase::Runtime, {"function_failed", result[key("message")].as<std::string>(), span});
  error.cause = result[key("thrown")].as<int32_t>();
  return error;
}

val orRaise(val result) {
  if (isThrown(result)) throw errorOfThrown(result);
  return result;
}

val toJsString(std::string_view text) {
  // Emscripten's own conversion is the quicker one for names, but would drop a byte-order mark.
  if (text.find("\xEF\xBB\xBF") == std::string_view::npos) return val(std::string(text));
  static const val kDecoder = [] {
    val options = val::object();
    options.set("ignoreBOM", true);
    return val::global("TextDecoder").new_(val("utf-8"), options);
  }();
  return kDecoder.call<val>("decode",
                            emscripten::typed_memory_view(text.size(), reinterpret_cast<const uint8_t*>(text.data())));
}

}  // namespace rowrex::wasm
