#include "toolchain/cc/messages.h"

#include "llvm/Support/Path.h"
#include "toolchain/base/paths.h"

namespace refract::cc {
namespace {

/// No span if the message is about what is not a file, as `<command line>` is.
Span Locate(const Message& message, llvm::StringRef folder,
            SourceManager& sources) {
  if (message.path.empty()) return {};
  FileId file = sources.AddForeign(
      PathFrom(folder, llvm::sys::path::remove_leading_dotslash(message.path)));
  return file == 0 ? Span()
                   : sources.SpanAt(file, message.line, message.column);
}

}  // namespace

void Raise(llvm::ArrayRef<Message> messages, llvm::StringRef folder,
           SourceManager& sources, Diagnostics& diagnostics) {
  Diagnostic* last = nullptr;
  for (const Message& message : messages) {
    Span span = Locate(message, folder, sources);
    if (message.kind == Message::Kind::kNote && last != nullptr) {
      last->Note(span, "{0}", message.text);
    } else if (message.kind == Message::Kind::kError) {
      last = &diagnostics.Error(kCompileFailed, span, "{0}", message.text);
    } else {
      last = &diagnostics.Warning(kCompileFailed, span, "{0}", message.text);
    }
  }
}

}  // namespace refract::cc
