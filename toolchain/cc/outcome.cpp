// The encoding is numbers and strings, each string after its length. Unlike
// JSON, it holds paths and objects that are not UTF-8.

#include "toolchain/cc/outcome.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

namespace refract::cc {

bool Outcome::HasErrors() const {
  return llvm::any_of(messages, [](const Message& message) {
    return message.kind == Message::Kind::kError;
  });
}

void Outcome::AddError(std::string text) {
  messages.push_back({.text = std::move(text)});
}

std::string Encode(const Outcome& outcome) {
  std::string body;
  llvm::raw_string_ostream out(body);
  auto number = [&](uint64_t value) { llvm::encodeULEB128(value, out); };
  auto string = [&](llvm::StringRef value) {
    number(value.size());
    out << value;
  };
  number(outcome.messages.size());
  for (const Message& message : outcome.messages) {
    number(static_cast<uint64_t>(message.kind));
    string(message.path);
    number(message.line);
    number(message.column);
    string(message.text);
  }
  string(outcome.object);
  return body;
}

std::optional<Outcome> Decode(llvm::StringRef bytes) {
  llvm::DataExtractor in(bytes, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  llvm::DataExtractor::Cursor cursor(0);
  auto number = [&] { return static_cast<uint32_t>(in.getULEB128(cursor)); };
  auto string = [&] { return in.getBytes(cursor, number()).str(); };
  Outcome outcome;
  outcome.messages.resize(number());
  for (Message& message : outcome.messages) {
    message = {static_cast<Message::Kind>(number()), string(), number(),
               number(), string()};
  }
  outcome.object = string();
  if (llvm::errorToBool(cursor.takeError())) return std::nullopt;
  return outcome;
}

}  // namespace refract::cc
