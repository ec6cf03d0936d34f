#include "toolchain/driver/session.h"

#include <cstdlib>
#include <map>
#include <system_error>
#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "toolchain/base/diagnostic_printer.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/workers.h"

namespace refract::driver {
namespace {

bool WantsColor() {
  return llvm::sys::Process::StandardErrHasColors() &&
         llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

/// A diagnostic, and the targets that raised it.
struct Raised {
  const Diagnostic* diagnostic;
  std::vector<llvm::StringRef> targets;
};

/// The distinct diagnostics of `logs`, in the order of first appearance.
std::vector<Raised> GroupDiagnostics(llvm::ArrayRef<TargetLog> logs) {
  std::vector<Raised> all;
  using Key = std::tuple<FileId, uint32_t, llvm::StringRef>;
  std::map<Key, std::vector<size_t>> alike;
  for (const TargetLog& log : logs) {
    for (const Diagnostic& diagnostic : log.diagnostics.all()) {
      std::vector<size_t>& indexes = alike[{
          diagnostic.span.file, diagnostic.span.begin, diagnostic.message}];
      auto same = llvm::find_if(indexes, [&](size_t index) {
        return *all[index].diagnostic == diagnostic;
      });
      if (same == indexes.end()) {
        indexes.push_back(all.size());
        all.push_back({&diagnostic, {log.target->name}});
      } else if (all[*same].targets.back() != log.target->name) {
        all[*same].targets.emplace_back(log.target->name);
      }
    }
  }
  return all;
}

}  // namespace

std::vector<bool> Session::ForEachTarget(
    llvm::ArrayRef<const targets::Target*> targets,
    llvm::function_ref<void(size_t, TargetLog&)> work) {
  std::vector<TargetLog> logs(targets.size());
  std::vector<bool> succeeded(targets.size());
  if (auto error = RunOnWorkers(targets.size(), [&](size_t index) {
        logs[index] = {.target = targets[index]};
        work(index, logs[index]);
      })) {
    Raise(std::move(error));
    return succeeded;
  }
  MergeLogs(logs);
  for (const auto& [index, log] : llvm::enumerate(logs)) {
    succeeded[index] = !log.diagnostics.HasErrors();
    target_timings_.emplace_back(log.target->name, log.timings);
  }
  return succeeded;
}

void Session::MergeLogs(llvm::ArrayRef<TargetLog> logs) {
  for (const Raised& raised : GroupDiagnostics(logs)) {
    Diagnostic& merged = diagnostics_.Add(*raised.diagnostic);
    if (raised.targets.size() < logs.size()) {
      merged.Note({}, "while building for {0}",
                  llvm::join(raised.targets, ", "));
    }
  }
}

bool Session::Raise(llvm::Error error) {
  if (!error) return true;
  Report(kBuildFailed, std::move(error), diagnostics_);
  return false;
}

int Session::Flush() {
  llvm::outs().flush();
  if (std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    // A reader such as `head` has all that it wants, and nothing is wrong.
    if (error != std::errc::broken_pipe) {
      diagnostics_.Error(kBuildFailed, {},
                         "cannot write to standard output: {0}",
                         error.message());
    }
  }

  DiagnosticFormat format = request_.diagnostic_format;
  llvm::raw_ostream& out = llvm::errs();
  if (request_.timings) {
    for (const auto& [target, timings] : target_timings_) {
      timings.Print(target, format, out);
    }
    timings_.EndAll();
    timings_.Print("", format, out);
  }
  PrintDiagnostics(sources_, {&diagnostics_},
                   {.format = format, .color = WantsColor()}, out);

  int status = diagnostics_.HasErrors() ? EXIT_FAILURE : EXIT_SUCCESS;
  diagnostics_ = {};
  target_timings_.clear();
  return status;
}

}  // namespace refract::driver
