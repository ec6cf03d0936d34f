#include "toolchain/cc/compile.h"

#include <memory>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ThreadPool.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/cc/arguments.h"
#include "toolchain/cc/child.h"
#include "toolchain/cc/messages.h"
#include "toolchain/cc/object_cache.h"
#include "toolchain/cc/outcome.h"

namespace refract::cc {
namespace {

/// Runs `command`, which lacks only the path of its result.
llvm::Expected<Outcome> RunChild(llvm::ArrayRef<std::string> command,
                                 const Options& options) {
  auto scratch = ScratchFolder::CreateBeside(options.output);
  if (!scratch) return scratch.takeError();
  std::string result_path = (*scratch)->PathOf("outcome");
  std::string log_path = (*scratch)->PathOf("log");
  std::vector<llvm::StringRef> words(command.begin(), command.end());
  words.emplace_back(result_path);
  std::string problem;
  llvm::sys::ExecuteAndWait(words.front(), words,
                            /*Env=*/llvm::ArrayRef<llvm::StringRef>(),
                            /*Redirects=*/{std::nullopt, log_path, log_path},
                            /*SecondsToWait=*/0, /*MemoryLimit=*/0, &problem);

  // Clang prints only what a flag such as `-v` asks for, or its last words.
  auto log = llvm::MemoryBuffer::getFile(log_path);
  llvm::StringRef printed = log ? (*log)->getBuffer().trim() : "";
  auto result = llvm::MemoryBuffer::getFile(result_path);
  std::optional<Outcome> outcome =
      result ? Decode((*result)->getBuffer()) : std::nullopt;
  if (!outcome) {
    return llvm::createStringError("Clang failed: " +
                                   (printed.empty() ? problem : printed));
  }
  if (!printed.empty()) {
    outcome->messages.push_back({.kind = Message::Kind::kWarning,
                                 .text = "Clang printed:\n" + printed.str()});
  }
  return std::move(*outcome);
}

Outcome CompileOne(llvm::StringRef folder, const std::string& source,
                   llvm::ArrayRef<std::string> arguments,
                   const Options& options) {
  Outcome outcome;
  if (!IsNativeSource(source)) {
    outcome.AddError("`" + source +
                     "` is not C or assembly: its name must end in `.c`, `.s` "
                     "or `.S`");
    return outcome;
  }
  // So that Clang takes the name for neither an option nor a response file.
  bool is_misleading = source.front() == '-' || source.front() == '@';
  std::vector<std::string> command = {options.executable, kChildCommand.str(),
                                      folder.str(),
                                      is_misleading ? "./" + source : source};
  llvm::append_range(command, arguments);

  const CacheEntry entry(options.cache_folder, command);
  if (std::optional<Outcome> kept = entry.Load()) return std::move(*kept);
  if (auto error = RunChild(command, options).moveInto(outcome)) {
    outcome.AddError("cannot compile `" + source +
                     "`: " + toString(std::move(error)));
  }
  if (!outcome.HasErrors()) entry.Store(outcome);
  return outcome;
}

}  // namespace

bool IsNativeSource(llvm::StringRef path) {
  return path.ends_with(".c") || path.ends_with_insensitive(".s");
}

std::vector<std::string> Compile(const NativeCode& code,
                                 const targets::Target& target,
                                 const Options& options, SourceManager& sources,
                                 Diagnostics& diagnostics) {
  if (code.sources.empty()) return {};
  llvm::SmallString<256> folder;
  const std::string given = code.folder.empty() ? "." : code.folder;
  if (std::error_code error = llvm::sys::fs::real_path(given, folder)) {
    diagnostics.Error(kCompileFailed, {}, "cannot compile C in `{0}`: {1}",
                      given, error.message());
    return {};
  }
  std::vector<std::string> arguments = TargetArguments(target, options, folder);
  llvm::append_range(arguments, code.flags);

  std::vector<Outcome> outcomes(code.sources.size());
  llvm::DefaultThreadPool pool;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    pool.async([&, i] {
      outcomes[i] = CompileOne(folder, code.sources[i], arguments, options);
    });
  }
  pool.wait();

  std::vector<std::string> objects;
  for (Outcome& outcome : outcomes) {
    Raise(outcome.messages, code.folder, sources, diagnostics);
    if (options.inputs != nullptr) options.inputs->Merge(outcome.inputs);
    objects.push_back(std::move(outcome.object));
  }
  return objects;
}

}  // namespace refract::cc
