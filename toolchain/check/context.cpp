#include "toolchain/check/context.h"

namespace refract::check {
namespace {

/// The most calls that are shown for an error inside a generic.
constexpr size_t kShownCalls = 4;

bool InLibrary(const Instance* instance) {
  return instance && instance->scope.module->is_library &&
         instance->scope.module->code != Code::kLibrary;
}

}  // namespace

Diagnostic& Context::Report(Severity severity, llvm::StringRef code, Span span,
                            std::string message) {
  Diagnostic diagnostic = {severity, code, span, std::move(message), {}};
  const Instance* instance = current;
  if (InLibrary(instance) && instance->call_span.IsValid()) {
    while (InLibrary(instance->caller) &&
           instance->caller->call_span.IsValid()) {
      instance = instance->caller;
    }
    diagnostic.span = instance->call_span;
    diagnostic.Note(span, "the library's `{0}` needs that here",
                    current->function->name);
    instance = instance->caller;
  }
  for (; instance && instance->call_span.IsValid() &&
         diagnostic.notes.size() < kShownCalls;
       instance = instance->caller) {
    diagnostic.Note(instance->call_span, "in `{0}`, called here",
                    instance->name);
  }

  if (!reported_
           .emplace(diagnostic.span.file, diagnostic.span.begin,
                    diagnostic.message)
           .second) {
    repeated_ = std::move(diagnostic);
    return repeated_;
  }
  return diagnostics.Add(std::move(diagnostic));
}

}  // namespace refract::check
