#include "toolchain/cdriver/driver.h"

#include <csignal>
#include <cstdlib>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Options/Options.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"
#include "toolchain/cdriver/choose_target.h"
#include "toolchain/cdriver/command_line.h"
#include "toolchain/cdriver/file_systems.h"
#include "toolchain/cdriver/jobs.h"
#include "toolchain/cdriver/queries.h"
#include "toolchain/cdriver/steps.h"

namespace refract::cdriver {
namespace {

using namespace clang::options;  // NOLINT(google-build-using-namespace)
using clang::driver::Compilation;

/// The variables through which Clang or LLD would find this machine's files.
constexpr const char* kIgnoredVariables[] = {"COMPILER_PATH",
                                             "CPATH",
                                             "CPLUS_INCLUDE_PATH",
                                             "C_INCLUDE_PATH",
                                             "LIB",
                                             "LIBRARY_PATH",
                                             "OBJCPLUS_INCLUDE_PATH",
                                             "OBJC_INCLUDE_PATH",
                                             "LINK",
                                             "_LINK_"};

/// Refuses options that ask for system files other than the target's.
llvm::Error CheckFitsSysroot(const Compilation& plan,
                             const CommandLine& command,
                             const Toolchain& toolchain) {
  const llvm::opt::ArgList& arguments = command.arguments();
  const targets::Target& target = toolchain.target();
  if (plan.getJobs().empty() || target.is_freestanding ||
      command.HasOwnSysroot(toolchain) ||
      arguments.hasArg(OPT_ffreestanding, OPT_nostdinc, OPT_nostdlibinc))
    return llvm::Error::success();

  const llvm::Triple expected(target.triple);
  const llvm::Triple& actual = plan.getDefaultToolChain().getTriple();
  const llvm::opt::Arg* cause = nullptr;
  if (actual.getArch() != expected.getArch() || actual.isX32()) {
    cause = arguments.getLastArg(OPT_m16, OPT_m32, OPT_m64, OPT_mx32,
                                 OPT_mbig_endian, OPT_march_EQ);
  } else if (arguments.getLastArgValue(OPT_stdlib_EQ) == "libstdc++") {
    cause = arguments.getLastArg(OPT_stdlib_EQ);
  }
  if (cause == nullptr) return llvm::Error::success();
  return llvm::createStringError(llvm::formatv(
      "the SDK has no libraries for `{0}` with `{1}`; leave the option out, or "
      "name your own with `--sysroot`",
      target.name, cause->getAsString(arguments)));
}

llvm::Expected<int> PlanAndRun(llvm::StringRef tool, const CommandLine& command,
                               const Toolchain& toolchain,
                               llvm::StringRef triple) {
  const std::string program = toolchain.Launcher(tool);
  const std::vector<std::string> completed =
      command.Complete(toolchain, triple);
  std::vector<const char*> words = {program.c_str(), tool == "c++"
                                                         ? "--driver-mode=g++"
                                                         : "--driver-mode=gcc"};
  for (const std::string& word : completed) words.push_back(word.c_str());

  const std::unique_ptr<clang::DiagnosticOptions> options =
      clang::CreateAndPopulateDiagOpts(words);
  // The front end reads it, and would report its errors a second time.
  options->DiagnosticSuppressionMappingsFile.clear();
  clang::TextDiagnosticPrinter printer(llvm::errs(), *options);
  printer.setPrefix("refract " + tool.str());
  clang::DiagnosticsEngine engine(clang::DiagnosticIDs::create(), *options,
                                  &printer, /*ShouldOwnClient=*/false);
  const FileSystemPtr files = HideDistribution();
  clang::ProcessWarningOptions(engine, *options, *files, /*ReportDiags=*/false);

  clang::driver::Driver driver(program, triple, engine, "clang LLVM compiler",
                               files);
  driver.ResourceDir = toolchain.Resources();
  const std::unique_ptr<Compilation> plan(driver.BuildCompilation(words));
  if (plan->containsError() || engine.hasErrorOccurred()) return EXIT_FAILURE;
  if (auto error = CheckFitsSysroot(*plan, command, toolchain)) return error;
  if (auto error = AdoptJobs(*plan, command, toolchain)) return error;

  llvm::SmallVector<std::pair<int, const clang::driver::Command*>> failures;
  const int status = driver.ExecuteCompilation(*plan, failures);
  return status == 0 && failures.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace

llvm::Expected<int> RunDriver(const Invocation& invocation) {
  for (const char* name : kIgnoredVariables) unsetenv(name);
  // If it stayed ignored, no job's status could be had.
  std::signal(SIGCHLD, SIG_DFL);

  llvm::BumpPtrAllocator allocator;
  llvm::SmallVector<const char*, 64> words(invocation.words);
  if (auto error = clang::driver::expandResponseFiles(
          words, /*ClangCLMode=*/false, allocator))
    return error;
  if (Step step = FindCompilerStep(words))
    return step(invocation.toolchain, words);

  // Refract's other commands spell it so, and Clang does not know the spelling.
  for (const char*& word : words) {
    if (word == llvm::StringRef("--target")) word = "-target";
  }
  const CommandLine command(words);
  auto chosen = ChooseTarget(invocation, command.arguments());
  if (!chosen) return chosen.takeError();
  if (auto error = invocation.require_sysroot(*chosen->target)) return error;
  const Toolchain toolchain(invocation.toolchain.root(), *chosen->target);
  if (AnswerQuery(command, toolchain, llvm::outs())) return EXIT_SUCCESS;

  // For `-print-targets`.
  llvm::InitializeAllTargetInfos();
  return PlanAndRun(invocation.tool, command, toolchain, chosen->triple);
}

}  // namespace refract::cdriver
