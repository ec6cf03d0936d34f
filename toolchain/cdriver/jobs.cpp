#include "toolchain/cdriver/jobs.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clang/Driver/Job.h"
#include "clang/Driver/Tool.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "toolchain/cdriver/link_job.h"
#include "toolchain/cdriver/steps.h"

namespace refract::cdriver {
namespace {

using clang::driver::Action;
using clang::driver::Command;
using clang::driver::Compilation;
using llvm::StringRef;
namespace options = clang::options;

/// A step in a copy of this process, which saves starting the executable again.
class ForkedJob : public Command {
 public:
  ForkedJob(const Command& job, Step step, const Toolchain& toolchain)
      : Command(job), step_(step), toolchain_(toolchain) {}

  int Execute(llvm::ArrayRef<std::optional<StringRef>> /*redirects*/,
              std::string* problem, bool* did_not_start) const override {
    llvm::outs().flush();
    const pid_t child = fork();
    if (child == 0) {
      const int status = step_(toolchain_, getArguments());
      llvm::outs().flush();
      std::_Exit(llvm::outs().has_error() ? EXIT_FAILURE : status);
    }
    int status = 0;
    *did_not_start = child < 0 || llvm::sys::RetryAfterSignal(
                                      -1, waitpid, child, &status, 0) < 0;
    if (!*did_not_start && WIFEXITED(status)) return WEXITSTATUS(status);
    *problem =
        *did_not_start ? llvm::sys::StrError() : strsignal(WTERMSIG(status));
    return -1;
  }

 private:
  Step step_;
  const Toolchain& toolchain_;
};

bool Is(const Command& job, Action::ActionClass kind) {
  return job.getSource().getKind() == kind;
}

/// A Mach-O program's debug information stays in its objects. Clang would have
/// `dsymutil` gather it before it removes them; here they stay, as
/// PROGRAM-SOURCE.o.
void KeepObjects(const Command& link, Compilation& plan) {
  const StringRef program = link.getOutputFilenames().front();
  if (program == "/dev/null") return;
  llvm::DenseMap<StringRef, const char*> kept;
  llvm::StringMap<int> uses;
  for (const clang::driver::InputInfo& input : link.getInputInfos()) {
    if (!input.isFilename() ||
        !llvm::is_contained(plan.getTempFiles(), input.getFilename()))
      continue;
    const StringRef stem = llvm::sys::path::stem(input.getBaseInput());
    const int earlier = uses[stem]++;
    kept[input.getFilename()] = plan.getArgs().MakeArgString(
        program + "-" + stem +
        (earlier > 0 ? "." + std::to_string(earlier) : "") + ".o");
  }
  for (Command& job : plan.getJobs()) {
    llvm::opt::ArgStringList words = job.getArguments();
    for (const char*& word : words) word = kept.lookup_or(word, word);
    job.replaceArguments(std::move(words));
  }
}

/// A `-static` of the SDK's own is for the linker alone. In the compiler it
/// would change macros, and make precompiled headers unusable.
void ForgetStatic(Command& job) {
  llvm::opt::ArgStringList words = job.getArguments();
  llvm::erase(words, StringRef("-static-define"));
  job.replaceArguments(std::move(words));
}

/// Whether the user said where the job's program is.
bool IsUsers(const Command& job, const CommandLine& command) {
  if (Is(job, Action::LinkJobClass)) return command.HasOwnLinker();
  return llvm::any_of(
      command.arguments().getAllArgValues(options::OPT_B),
      [&](StringRef prefix) {
        return StringRef(job.getExecutable()).starts_with(prefix);
      });
}

llvm::Expected<std::unique_ptr<Command>> Adopt(Command& job, Compilation& plan,
                                               const CommandLine& command,
                                               const Toolchain& toolchain) {
  auto run_by = [&](StringRef tool) {
    job.replaceExecutable(
        plan.getArgs().MakeArgString(toolchain.Launcher(tool)));
  };
  if (Step step = FindCompilerStep(job.getArguments())) {
    if (!command.arguments().hasArg(options::OPT_static)) ForgetStatic(job);
    return std::make_unique<ForkedJob>(job, step, toolchain);
  }

  if (Is(job, Action::LinkJobClass)) {
    auto words = FitLinkLine(job.getArguments(), plan, command, toolchain);
    if (!words) return words.takeError();
    job.replaceArguments(std::move(*words));
  }
  if (IsUsers(job, command)) return std::make_unique<Command>(job);

  const StringRef tool = job.getCreator().getShortName();
  if (Is(job, Action::LinkJobClass) && !tool.contains("gcc")) {
    run_by("ld");
    return std::make_unique<ForkedJob>(job, RunLinker, toolchain);
  }
  if (Is(job, Action::StaticLibJobClass)) {
    run_by(toolchain.Makes(targets::ObjectFormat::kMachO) ? "libtool" : "ar");
    return std::make_unique<Command>(job);
  }
  return llvm::createStringError(llvm::formatv(
      "for `{0}` this command would run `{1}`, which is not part of the SDK; "
      "{2}",
      toolchain.target().name, llvm::sys::path::filename(job.getExecutable()),
      Is(job, Action::LinkJobClass)
          ? "link with `" + toolchain.target().name + "-ld`"
          : "name the folder of one for that target with -B"));
}

}  // namespace

llvm::Error AdoptJobs(Compilation& plan, const CommandLine& command,
                      const Toolchain& toolchain) {
  const bool wants_dsym = llvm::any_of(plan.getJobs(), [](const Command& job) {
    return Is(job, Action::DsymutilJobClass);
  });
  for (const Command& job : plan.getJobs()) {
    if (wants_dsym && Is(job, Action::LinkJobClass)) KeepObjects(job, plan);
  }

  std::vector<std::unique_ptr<Command>> adopted;
  for (Command& job : plan.getJobs()) {
    if (Is(job, Action::DsymutilJobClass)) continue;
    auto own = Adopt(job, plan, command, toolchain);
    if (!own) return own.takeError();
    adopted.push_back(std::move(*own));
  }
  plan.getJobs().clear();
  for (auto& job : adopted) plan.addCommand(std::move(job));
  return llvm::Error::success();
}

}  // namespace refract::cdriver
