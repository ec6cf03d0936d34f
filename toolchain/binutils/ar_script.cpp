#include "toolchain/binutils/ar_script.h"

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace refract::binutils {
namespace {

enum class Command {
  kCreate,
  kCreateThin,
  kOpen,
  kAddModule,
  kAddLibrary,
  kDelete,
  kSave,
  kEnd
};

constexpr Choice<Command> kCommands[] = {
    {"CREATE", Command::kCreate},     {"CREATETHIN", Command::kCreateThin},
    {"OPEN", Command::kOpen},         {"ADDMOD", Command::kAddModule},
    {"ADDLIB", Command::kAddLibrary}, {"DELETE", Command::kDelete},
    {"SAVE", Command::kSave},         {"END", Command::kEnd}};

/// GNU's ar takes a list here, and LLVM's one name that may hold spaces.
llvm::SmallVector<llvm::StringRef> FilesIn(llvm::StringRef text) {
  if (llvm::sys::fs::exists(text)) return {text};
  llvm::SmallVector<llvm::StringRef> files;
  llvm::SplitString(text, files, ", \t");
  return files;
}

llvm::Error Edit(Archive& archive, Command command, llvm::StringRef file) {
  if (command == Command::kDelete) {
    auto name = archive.NameOf(file);
    if (!name) return name.takeError();
    llvm::erase_if(archive.members(),
                   [&](const Member& member) { return member.name == *name; });
    return llvm::Error::success();
  }
  auto added = archive.MembersFrom(file, command == Command::kAddLibrary);
  if (!added) return added.takeError();
  llvm::append_range(archive.members(), *added);
  return llvm::Error::success();
}

llvm::Error Execute(Command command, llvm::StringRef operand,
                    ArchiveOptions options, std::optional<Archive>& archive) {
  if (command != Command::kSave && operand.empty()) {
    return Failure("a file's name must follow");
  }
  if (command == Command::kCreate || command == Command::kCreateThin ||
      command == Command::kOpen) {
    options.is_thin |= command == Command::kCreateThin;
    archive.emplace(operand, options);
    return command == Command::kOpen ? archive->Load() : llvm::Error::success();
  }
  if (!archive) return Failure("CREATE or OPEN must come first");
  if (command == Command::kSave) return archive->Save();
  for (llvm::StringRef file : FilesIn(operand)) {
    if (auto error = Edit(*archive, command, file)) return error;
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Error RunArScript(llvm::StringRef script, const ArchiveOptions& options) {
  std::optional<Archive> archive;
  for (llvm::StringRef line : llvm::split(script, '\n')) {
    line = line.split(';').first.trim();
    if (line.empty() || line.starts_with("*")) continue;
    auto [word, operand] = llvm::getToken(line);
    Command command = Command::kEnd;
    if (auto error = Choose(word.upper(), kCommands, command)) {
      return Concerning(line, std::move(error));
    }
    if (command == Command::kEnd) break;
    if (auto error =
            Execute(command, operand.trim().trim('"'), options, archive)) {
      return Concerning(line, std::move(error));
    }
  }
  return llvm::Error::success();
}

}  // namespace refract::binutils
