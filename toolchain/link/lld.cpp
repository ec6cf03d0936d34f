#include "toolchain/link/lld.h"

#include <unistd.h>

#include <csignal>
#include <optional>
#include <vector>

#include "lld/Common/Driver.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"

LLD_HAS_DRIVER(coff)
LLD_HAS_DRIVER(elf)
LLD_HAS_DRIVER(macho)
LLD_HAS_DRIVER(mingw)
LLD_HAS_DRIVER(wasm)

namespace refract::link {

LldResult RunLld(llvm::ArrayRef<std::string> command) {
  std::vector<const char*> arguments;
  arguments.reserve(command.size());
  for (const std::string& word : command) arguments.push_back(word.c_str());

  // LLD takes options, search paths and the time from variables such as LINK,
  // LIB, LLD_REPRODUCE, ZERO_AR_DATE and SOURCE_DATE_EPOCH.
  char* no_variables[] = {nullptr};
  llvm::SaveAndRestore<char**> hide_environment(environ, no_variables);

  // On a fatal error LLD exits, unless it is on the thread that crash recovery
  // watches. Links of this size gain nothing from more threads.
  llvm::parallel::strategy = llvm::hardware_concurrency(1);
  llvm::CrashRecoveryContext::Enable();
  LldResult result;
  llvm::raw_string_ostream log(result.log);
  int status = lld::lldMain(arguments, log, log, LLD_ALL_DRIVERS).retCode;
  llvm::CrashRecoveryContext::Disable();
  result.succeeded = status == 0;

  // LLD maps its output into memory, so a full disk comes as a signal, which
  // crash recovery reports as a shell would.
  constexpr int kBusErrorStatus = 128 + SIGBUS;
  if (status == kBusErrorStatus) {
    log << "lld: error: cannot write the program; the disk is probably full\n";
  }
  return result;
}

llvm::Expected<LldResult> RunLldInChild(llvm::StringRef executable,
                                        llvm::ArrayRef<std::string> command,
                                        llvm::StringRef folder,
                                        llvm::StringRef log_path) {
  std::vector<llvm::StringRef> arguments = {executable, kChildCommand, folder};
  arguments.insert(arguments.end(), command.begin(), command.end());
  std::string problem;
  int status = llvm::sys::ExecuteAndWait(
      executable, arguments, /*Env=*/std::nullopt,
      /*Redirects=*/{std::nullopt, std::nullopt, log_path},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &problem);
  if (status < 0) {
    return llvm::createStringError("the linker's process failed: " + problem);
  }
  auto log = llvm::MemoryBuffer::getFile(log_path);
  if (!log) return llvm::createFileError(log_path, log.getError());
  return LldResult{.succeeded = status == 0, .log = (*log)->getBuffer().str()};
}

int ChildMain(llvm::ArrayRef<const char*> words) {
  if (words.size() < 2 || llvm::sys::fs::set_current_path(words.front())) {
    llvm::errs() << kChildCommand
                 << ": error: expected a folder and a command\n";
    return 1;
  }
  LldResult result =
      RunLld(std::vector<std::string>(words.begin() + 1, words.end()));
  llvm::errs() << result.log;
  return result.succeeded ? 0 : 1;
}

}  // namespace refract::link
