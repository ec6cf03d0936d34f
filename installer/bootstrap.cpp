// The program that `install.sh` fetches and checks, and which does the rest:
//
//   refract-bootstrap VERSION PUBLIC_KEY SOURCE HOME TARGET,... FOLDER
//
// FOLDER is the script's own, which holds this file. It is deleted first.

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "installer/operations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/excerpt.h"

namespace refract::installer {
namespace {

enum Argument : uint8_t {
  kVersion = 1,
  kKey,
  kSource,
  kHome,
  kTargets,
  kFolder,
  kCount
};

llvm::Error Bootstrap(llvm::ArrayRef<char*> words) {
  namespace stdfs = std::filesystem;
  std::error_code code;
  if (words.size() != kCount ||
      !stdfs::equivalent(stdfs::path(words[0]).parent_path(), words[kFolder],
                         code)) {
    return llvm::createStringError("this program is for `install.sh` to run");
  }
  stdfs::remove_all(words[kFolder], code);

  InstallRequest request = {
      .version = words[kVersion], .from = words[kSource], .make_default = true};
  if (auto error = packager::PublicKey::Parse(words[kKey], "install.sh")
                       .moveInto(request.key))
    return error;
  for (llvm::StringRef target : llvm::split(words[kTargets], ',')) {
    if (!target.empty()) request.targets.push_back(target.str());
  }
  const Home home(stdfs::absolute(words[kHome], code));
  if (auto error = Install(request, home)) return error;
  llvm::outs() << "To use it, put " << home.PathOf("bin") << " on PATH\n";
  return llvm::Error::success();
}

}  // namespace
}  // namespace refract::installer

int main(int argc, char** argv) {
  // Past a limit on file sizes, a write should fail as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  llvm::Error error = refract::installer::Bootstrap({argv, argv + argc});
  llvm::outs().flush();
  llvm::outs().clear_error();
  if (!error) return EXIT_SUCCESS;
  llvm::errs() << "error: " << refract::Printable(toString(std::move(error)))
               << '\n';
  return EXIT_FAILURE;
}
