// `-cc1as`: the assembler of toolchain/cc, between files.

#include <cstdlib>
#include <string>

#include "clang/Options/Options.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/WithColor.h"
#include "toolchain/cc/assemble.h"
#include "toolchain/cdriver/steps.h"

namespace refract::cdriver {
namespace {

namespace options = clang::options;

llvm::Error Write(llvm::StringRef path, llvm::StringRef bytes) {
  return llvm::writeToOutput(path, [&](llvm::raw_ostream& out) {
    out << bytes;
    return llvm::Error::success();
  });
}

/// Errors in the source are printed, and give false.
llvm::Expected<bool> AssembleFile(const llvm::opt::InputArgList& job) {
  const llvm::StringRef input = job.getLastArgValue(options::OPT_INPUT, "-");
  auto source = llvm::MemoryBuffer::getFileOrSTDIN(input, /*IsText=*/true);
  if (!source) return llvm::createFileError(input, source.getError());

  bool succeeded = true;
  const llvm::StringRef split_path =
      job.getLastArgValue(options::OPT_split_dwarf_output);
  const cc::Assembled result = cc::Assemble(
      job, **source, llvm::vfs::getRealFileSystem(),
      [&](const llvm::SMDiagnostic& message) {
        message.print(/*ProgName=*/nullptr, llvm::errs());
        succeeded &= message.getKind() != llvm::SourceMgr::DK_Error;
      });
  if (!succeeded) return false;
  if (!split_path.empty()) {
    if (auto error = Write(split_path, result.split_dwarf)) return error;
  }
  if (auto error =
          Write(job.getLastArgValue(options::OPT_o, "-"), result.object))
    return error;
  return true;
}

}  // namespace

int RunAssembler(const Toolchain& /*toolchain*/,
                 llvm::ArrayRef<const char*> words) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmParsers();
  llvm::Expected<bool> succeeded =
      AssembleFile(cc::ParseAssemblerJob(words.drop_front()));
  if (succeeded) return *succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
  llvm::WithColor::error() << toString(succeeded.takeError()) << '\n';
  return EXIT_FAILURE;
}

}  // namespace refract::cdriver
