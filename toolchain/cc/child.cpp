// Clang's driver turns the arguments into one job, which then runs here and
// leaves its product in memory. The driver sees an empty file system, so it
// cannot find a compiler, a header or a configuration on this machine.

#include "toolchain/cc/child.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Basic/Stack.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "toolchain/cc/assemble.h"
#include "toolchain/cc/outcome.h"

namespace refract::cc {
namespace {

using Words = std::vector<const char*>;

/// The real file system, which logs each path before it is used.
class LoggingFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  LoggingFileSystem() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    Log(path);
    return ProxyFileSystem::status(path);
  }
  bool exists(const llvm::Twine& path) override {
    Log(path);
    return ProxyFileSystem::exists(path);
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    Log(path);
    return ProxyFileSystem::openFileForRead(path);
  }

  const InputLog& log() const { return log_; }

 private:
  void Log(const llvm::Twine& path) {
    llvm::SmallString<256> absolute;
    path.toVector(absolute);
    if (!makeAbsolute(absolute)) log_.Add(absolute);
  }

  InputLog log_;
};

class MessageCollector : public clang::DiagnosticConsumer {
 public:
  explicit MessageCollector(Outcome& outcome) : outcome_(outcome) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& info) override {
    using Level = clang::DiagnosticsEngine::Level;
    DiagnosticConsumer::HandleDiagnostic(level, info);
    llvm::SmallString<256> text;
    info.FormatDiagnostic(text);
    llvm::StringRef flag =
        info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(
            info.getID());
    if (!flag.empty()) text.append({" [-W", flag, "]"});

    Message message = {.kind = level >= Level::Error  ? Message::Kind::kError
                               : level == Level::Note ? Message::Kind::kNote
                                                      : Message::Kind::kWarning,
                       .text = text.str().str()};
    if (info.getLocation().isValid() && info.hasSourceManager()) {
      const clang::SourceManager& sources = info.getSourceManager();
      clang::PresumedLoc place = sources.getPresumedLoc(
          sources.getFileLoc(info.getLocation()), /*UseLineDirectives=*/false);
      if (place.isValid()) {
        message.path = place.getFilename();
        message.line = place.getLine();
        message.column = place.getColumn();
      }
    }
    outcome_.messages.push_back(std::move(message));
  }

 private:
  Outcome& outcome_;
};

Message MessageOf(const llvm::SMDiagnostic& found) {
  Message message = {.kind = Message::Kind::kNote,
                     .text = found.getMessage().str()};
  if (found.getKind() == llvm::SourceMgr::DK_Error) {
    message.kind = Message::Kind::kError;
  } else if (found.getKind() == llvm::SourceMgr::DK_Warning) {
    message.kind = Message::Kind::kWarning;
  }
  if (found.getLineNo() > 0) {
    message.path = found.getFilename();
    message.line = found.getLineNo();
    message.column = found.getColumnNo() + 1;
  }
  return message;
}

/// Clang's own action for `-E` insists on writing a file.
class PreprocessAction : public clang::PreprocessorFrontendAction {
 protected:
  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    clang::DoPrintPreprocessedInput(compiler.getPreprocessor(),
                                    compiler.takeOutputStream().get(),
                                    compiler.getPreprocessorOutputOpts());
  }
};

class Compilation {
 public:
  Compilation(Outcome& outcome, FileSystemPtr files)
      : outcome_(outcome),
        files_(std::move(files)),
        collector_(outcome),
        engine_(clang::DiagnosticIDs::create(), engine_options_, &collector_,
                /*ShouldOwnClient=*/false) {}

  void Run(const char* source, llvm::ArrayRef<const char*> arguments);

 private:
  /// The arguments of the one job that does `step` to `source`. Gives none
  /// after an error.
  Words Plan(llvm::ArrayRef<const char*> step, const char* source);
  std::string RunFrontEnd(llvm::ArrayRef<const char*> job, bool preprocess);
  void RefuseOtherWork();

  Outcome& outcome_;
  FileSystemPtr files_;
  MessageCollector collector_;
  clang::DiagnosticOptions engine_options_;
  clang::DiagnosticsEngine engine_;
  llvm::BumpPtrAllocator allocator_;
  llvm::SmallVector<const char*> arguments_;
};

void Compilation::Run(const char* source,
                      llvm::ArrayRef<const char*> arguments) {
  arguments_.assign(arguments);
  if (auto error = clang::driver::expandResponseFiles(
          arguments_, /*ClangCLMode=*/false, allocator_, files_.get())) {
    return outcome_.AddError(toString(std::move(error)));
  }
  auto file = files_->getBufferForFile(source);
  if (!file) {
    return outcome_.AddError("cannot read `" + std::string(source) +
                             "`: " + file.getError().message());
  }
  llvm::StringRef name = source;
  if (name.ends_with(".c")) {
    outcome_.object = RunFrontEnd(Plan({"-c"}, source), /*preprocess=*/false);
    return;
  }

  // The flags are those of the C beside it too, so some mean nothing here.
  std::string text =
      name.ends_with(".S")
          ? RunFrontEnd(Plan({"-E", "-Qunused-arguments"}, source),
                        /*preprocess=*/true)
          : (*file)->getBuffer().str();
  Words job = Plan({"-c", "-Qunused-arguments", "-x", "assembler"}, source);
  if (outcome_.HasErrors()) return;
  if (llvm::StringRef(job.front()) != "-cc1as") return RefuseOtherWork();
  const Assembled result =
      Assemble(ParseAssemblerJob(llvm::ArrayRef(job).drop_front()),
               {text, name}, files_, [&](const llvm::SMDiagnostic& found) {
                 outcome_.messages.push_back(MessageOf(found));
               });
  if (!result.split_dwarf.empty()) return RefuseOtherWork();
  outcome_.object = result.object.str();
}

Words Compilation::Plan(llvm::ArrayRef<const char*> step, const char* source) {
  Words words = {"clang"};
  llvm::append_range(words, arguments_);
  llvm::append_range(words, step);
  words.push_back(source);

  clang::driver::Driver driver(
      "clang", "unknown", engine_, "refract",
      llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>());
  driver.setCheckInputsExist(false);
  std::unique_ptr<clang::driver::Compilation> plan(
      driver.BuildCompilation(words));
  if (outcome_.HasErrors()) return {};
  if (plan->getJobs().size() != 1) {
    RefuseOtherWork();
    return {};
  }
  Words job;
  for (llvm::StringRef word : plan->getJobs().begin()->getArguments()) {
    job.push_back(llvm::StringSaver(allocator_).save(word).data());
  }
  return job;
}

std::string Compilation::RunFrontEnd(llvm::ArrayRef<const char*> job,
                                     bool preprocess) {
  clang::CompilerInstance compiler;
  if (job.empty() || !clang::CompilerInvocation::CreateFromArgs(
                         compiler.getInvocation(), job.drop_front(), engine_)) {
    return "";
  }
  const clang::FrontendOptions& options = compiler.getFrontendOpts();
  std::unique_ptr<clang::FrontendAction> action;
  if (preprocess) {
    action = std::make_unique<PreprocessAction>();
  } else if (options.ProgramAction == clang::frontend::EmitObj) {
    action = std::make_unique<clang::EmitObjAction>();
  } else if (options.ProgramAction == clang::frontend::EmitBC) {
    action = std::make_unique<clang::EmitBCAction>();
  }
  if (action == nullptr || !options.Plugins.empty()) {
    RefuseOtherWork();
    return "";
  }
  if (!options.LLVMArgs.empty()) {
    Words words = {"-mllvm"};
    for (const std::string& word : options.LLVMArgs) {
      words.push_back(word.c_str());
    }
    llvm::cl::ParseCommandLineOptions(static_cast<int>(words.size()),
                                      words.data());
  }

  // `__DATE__` and its like give the start of 1970.
  compiler.getPreprocessorOpts().SourceDateEpoch = 0;
  // Otherwise Clang prints a count of its errors.
  compiler.getDiagnosticOpts().ShowCarets = false;
  compiler.createVirtualFileSystem(files_, &collector_);
  compiler.createDiagnostics(&collector_, /*ShouldOwnClient=*/false);
  llvm::SmallString<0> product;
  compiler.setOutputStream(
      std::make_unique<llvm::raw_svector_ostream>(product));
  compiler.ExecuteAction(*action);
  return product.str().str();
}

void Compilation::RefuseOtherWork() {
  outcome_.AddError(
      "the native flags ask Clang for something other than one object; they "
      "cannot name an input, an output, a plugin or another program");
}

}  // namespace

int ChildMain(llvm::ArrayRef<const char*> words) {
  if (words.size() < 3 || llvm::sys::fs::set_current_path(words.front())) {
    llvm::errs() << kChildCommand
                 << ": error: expected a folder, a source and an output\n";
    return 1;
  }
  clang::noteBottomOfStack();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();

  Outcome outcome;
  auto files = llvm::makeIntrusiveRefCnt<LoggingFileSystem>();
  Compilation(outcome, files).Run(words[1], words.drop_front(2).drop_back());
  outcome.inputs = files->log().all();
  std::error_code error;
  llvm::raw_fd_ostream out(words.back(), error);
  if (!error) out << Encode(outcome);
  return error ? 1 : 0;
}

}  // namespace refract::cc
