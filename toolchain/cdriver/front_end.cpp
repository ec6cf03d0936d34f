// `-cc1`. Clang's libraries have all but the few steps around the work.

#include <cstdlib>
#include <memory>
#include <string>
#include <utility>

#include "clang/Basic/Stack.h"
#include "clang/CodeGen/ObjectFilePCHContainerWriter.h"
#include "clang/Frontend/ChainedDiagnosticConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendDiagnostic.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ObjectFilePCHContainerReader.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/Timer.h"
#include "llvm/Support/WithColor.h"
#include "toolchain/cdriver/advice.h"
#include "toolchain/cdriver/file_systems.h"
#include "toolchain/cdriver/steps.h"

namespace refract::cdriver {
namespace {

using clang::CompilerInstance;
using clang::DiagnosticsEngine;

class AdvisingConsumer : public clang::DiagnosticConsumer {
 public:
  explicit AdvisingConsumer(const targets::Target& target) : adviser_(target) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const clang::Diagnostic& info) override {
    if (level < DiagnosticsEngine::Error) return;
    llvm::SmallString<128> text;
    info.FormatDiagnostic(text);
    adviser_.Advise(text, llvm::errs());
  }

 private:
  Adviser adviser_;
};

/// Bad inline assembly and impossible options come this way too.
void OnFatalError(void* engine, const char* reason, bool /*is_crash*/) {
  static_cast<DiagnosticsEngine*>(engine)->Report(
      clang::diag::err_fe_error_backend)
      << reason;
  llvm::sys::RunInterruptHandlers();
  std::_Exit(EXIT_FAILURE);
}

llvm::Error PrintProcessors(const CompilerInstance& compiler) {
  const llvm::Triple triple(compiler.getTargetOpts().Triple);
  std::string problem;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) return llvm::createStringError(problem);
  // LLVM prints the list as it meets this feature.
  const std::unique_ptr<llvm::MCSubtargetInfo> unused(
      target->createMCSubtargetInfo(triple, "", "+cpuhelp"));
  return llvm::Error::success();
}

/// Errors in the source go to the compiler's own diagnostics.
llvm::Error Execute(CompilerInstance& compiler, bool& succeeded) {
  const clang::FrontendOptions& options = compiler.getFrontendOpts();
  if (options.PrintSupportedCPUs) return PrintProcessors(compiler);
  if (options.PrintSupportedExtensions || options.PrintEnabledExtensions) {
    return llvm::createStringError(
        "`-print-supported-extensions` and `-print-enabled-extensions` are not "
        "offered; `-dM -E` shows the macros of those in use");
  }

  const std::string trace = options.TimeTracePath;
  if (!trace.empty()) {
    llvm::timeTraceProfilerInitialize(options.TimeTraceGranularity, "clang",
                                      options.TimeTraceVerbose);
  }
  {
    const llvm::TimeTraceScope whole("ExecuteCompiler");
    succeeded = clang::ExecuteCompilerInvocation(&compiler);
  }
  llvm::TimerGroup::printAll(llvm::errs());
  return trace.empty() ? llvm::Error::success()
                       : llvm::timeTraceProfilerWrite(trace, trace);
}

}  // namespace

int RunFrontEnd(const Toolchain& toolchain, llvm::ArrayRef<const char*> words) {
  clang::noteBottomOfStack();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();

  // The options say how their own errors are to be shown.
  clang::DiagnosticOptions early_options;
  clang::TextDiagnosticBuffer early_errors;
  DiagnosticsEngine early(clang::DiagnosticIDs::create(), early_options,
                          &early_errors, /*ShouldOwnClient=*/false);
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  bool succeeded = clang::CompilerInvocation::CreateFromArgs(
      *invocation, words.drop_front(), early);
  // `__DATE__` and its like give the start of 1970, or SOURCE_DATE_EPOCH.
  auto& epoch = invocation->getPreprocessorOpts().SourceDateEpoch;
  epoch = epoch.value_or(0);

  auto containers = std::make_shared<clang::PCHContainerOperations>();
  containers->registerWriter(
      std::make_unique<clang::ObjectFilePCHContainerWriter>());
  containers->registerReader(
      std::make_unique<clang::ObjectFilePCHContainerReader>());
  auto compiler = std::make_unique<CompilerInstance>(std::move(invocation),
                                                     std::move(containers));
  compiler->createVirtualFileSystem(
      toolchain.Makes(targets::ObjectFormat::kCoff)
          ? IgnoreCaseBelow(toolchain.Sysroot() + "/include")
          : llvm::vfs::getRealFileSystem(),
      &early_errors);
  compiler->createDiagnostics();
  DiagnosticsEngine& engine = compiler->getDiagnostics();
  engine.setClient(new clang::ChainedDiagnosticConsumer(
      engine.takeClient(),
      std::make_unique<AdvisingConsumer>(toolchain.target())));
  early_errors.FlushDiagnostics(engine);

  const llvm::ScopedFatalErrorHandler handler(OnFatalError, &engine);
  if (!succeeded) {
    engine.getClient()->finish();
  } else if (llvm::Error error = Execute(*compiler, succeeded)) {
    llvm::WithColor::error() << toString(std::move(error)) << '\n';
    succeeded = false;
  }
  llvm::BuryPointer(std::move(compiler));
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace refract::cdriver
