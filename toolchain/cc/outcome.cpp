#include "toolchain/cc/outcome.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/base/wire.h"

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
  WireWriter out;
  out.Number(outcome.messages.size());
  for (const Message& message : outcome.messages) {
    out.Number(static_cast<uint32_t>(message.kind));
    out.String(message.path);
    out.Number(message.line);
    out.Number(message.column);
    out.String(message.text);
  }
  out.String(outcome.object);
  out.Inputs(outcome.inputs);
  return out.Finish();
}

std::optional<Outcome> Decode(llvm::StringRef bytes) {
  std::optional<WireReader> in = WireReader::Open(bytes);
  if (!in) return std::nullopt;
  Outcome outcome;
  outcome.messages.resize(in->Number());
  for (Message& message : outcome.messages) {
    message = {static_cast<Message::Kind>(in->Number()), in->String(),
               in->Number(), in->Number(), in->String()};
  }
  outcome.object = in->String();
  outcome.inputs = in->Inputs();
  return outcome;
}

}  // namespace refract::cc
