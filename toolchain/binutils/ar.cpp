// `ar` and `ranlib`.
//
// An archive may hold several members of one name, since objects from different
// folders lose their paths. So each name on the command line picks one member:
// the first that no earlier name has picked.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/paths.h"
#include "toolchain/binutils/ar_script.h"
#include "toolchain/binutils/archive.h"
#include "toolchain/binutils/command_line.h"
#include "toolchain/binutils/files.h"
#include "toolchain/binutils/tools.h"

namespace refract::binutils {
namespace {

namespace fs = llvm::sys::fs;

enum class Operation {
  kNone,
  kDelete,
  kMove,
  kPrint,
  kAppend,
  kReplace,
  kList,
  kExtract,
  kScript
};
enum class Placement { kUnchanged, kBefore, kAfter };

struct Request {
  Operation operation = Operation::kNone;
  ArchiveOptions options;
  Placement placement = Placement::kUnchanged;
  /// The member that `placement` is about.
  llvm::StringRef anchor;
  bool wants_index = false;
  bool has_instance = false;
  /// Which of the members with a name is meant, from 1.
  unsigned instance = 1;
  bool only_newer = false;
  bool flattens = false;
  bool keeps_dates = false;
  bool is_verbose = false;
  llvm::StringRef output_folder;
};

constexpr Choice<ArchiveKind> kKinds[] = {{"gnu", ArchiveKind::K_GNU},
                                          {"bsd", ArchiveKind::K_BSD},
                                          {"darwin", ArchiveKind::K_DARWIN},
                                          {"coff", ArchiveKind::K_COFF}};

struct Header {
  fs::perms mode = fs::no_perms;
  llvm::sys::TimePoint<std::chrono::seconds> modified;
  unsigned user = 0;
  unsigned group = 0;
  uint64_t size = 0;
};

llvm::Expected<Header> HeaderOf(const Member& member) {
  const llvm::object::Archive::Child& child = *member.child;
  Header header;
  if (auto error = child.getAccessMode().moveInto(header.mode)) return error;
  if (auto error = child.getLastModified().moveInto(header.modified)) {
    return error;
  }
  if (auto error = child.getUID().moveInto(header.user)) return error;
  if (auto error = child.getGID().moveInto(header.group)) return error;
  if (auto error = child.getSize().moveInto(header.size)) return error;
  return header;
}

void PrintHeader(const Header& header) {
  constexpr llvm::StringRef kLetters = "rwxrwxrwx";
  for (auto [i, letter] : llvm::enumerate(kLetters)) {
    llvm::outs() << (header.mode & (fs::owner_read >> i) ? letter : '-');
  }
  llvm::outs() << llvm::formatv(" {0}/{1} {2,6} {3:%b %e %H:%M %Y} ",
                                header.user, header.group, header.size,
                                llvm::sys::TimePoint<>(header.modified));
}

/// Carries out one operation on one archive.
class Editor {
 public:
  Editor(const Request& request, Archive& archive)
      : request_(request),
        archive_(archive),
        members_(archive.members()),
        is_picked_(members_.size()),
        is_removed_(members_.size()) {}

  /// Lists, prints or extracts the members with these names, or all.
  llvm::Error Read(Words names) {
    if (names.empty()) {
      for (const Member& member : members_) {
        if (auto error = ReadMember(member)) return error;
      }
    }
    for (llvm::StringRef name : names) {
      auto index = PickExisting(name);
      if (!index) return index.takeError();
      if (auto error = ReadMember(members_[*index])) return error;
    }
    return llvm::Error::success();
  }

  /// Deletes, moves, appends or replaces.
  llvm::Error Change(Words files) {
    size_t place = members_.size();
    if (request_.placement != Placement::kUnchanged) {
      if (auto error = PickExisting(request_.anchor).moveInto(place)) {
        return error;
      }
      is_picked_[place] = false;
      if (request_.placement == Placement::kAfter) ++place;
    }
    for (llvm::StringRef file : files) {
      if (auto error = ChangeOne(file)) return error;
    }

    std::vector<Member> result;
    for (size_t i = 0; i <= members_.size(); ++i) {
      if (i == place) llvm::append_range(result, inserted_);
      if (i < members_.size() && !is_removed_[i]) result.push_back(members_[i]);
    }
    members_ = std::move(result);
    return archive_.Save();
  }

 private:
  std::optional<size_t> Pick(llvm::StringRef name) {
    unsigned seen = 0;
    for (size_t i : llvm::seq(members_.size())) {
      if (is_picked_[i] || members_[i].name != name) continue;
      if (++seen < request_.instance) continue;
      is_picked_[i] = true;
      return i;
    }
    return std::nullopt;
  }

  /// `file` is a member's name as it is listed, or the path that it came by.
  llvm::Expected<std::optional<size_t>> PickFile(llvm::StringRef file) {
    if (!archive_.is_thin()) {
      if (std::optional<size_t> index = Pick(file)) return index;
    }
    auto name = archive_.NameOf(file);
    if (!name) return name.takeError();
    return Pick(*name);
  }

  llvm::Expected<size_t> PickExisting(llvm::StringRef file) {
    auto index = PickFile(file);
    if (!index) return index.takeError();
    if (!*index) return Failure("the archive has no member `" + file + "`");
    return **index;
  }

  void Report(char letter, llvm::StringRef name) const {
    if (request_.is_verbose) llvm::outs() << letter << " - " << name << '\n';
  }

  llvm::Error ReadMember(const Member& member) const {
    auto header = HeaderOf(member);
    if (!header) return Concerning(member.name, header.takeError());
    if (request_.operation == Operation::kList) {
      if (request_.is_verbose) PrintHeader(*header);
      llvm::outs() << archive_.ShownName(member) << '\n';
      return llvm::Error::success();
    }
    auto contents = ContentsOf(member);
    if (!contents) return Concerning(member.name, contents.takeError());
    if (request_.operation == Operation::kPrint) {
      if (request_.is_verbose) llvm::outs() << "\n<" << member.name << ">\n\n";
      llvm::outs() << contents->getBuffer();
      return llvm::Error::success();
    }
    // Whatever path a member claims, it lands in the output folder.
    llvm::StringRef name = llvm::sys::path::filename(member.name);
    Report('x', name);
    Attributes attributes = {.mode = header->mode};
    if (request_.keeps_dates) attributes.modified = header->modified;
    return WriteFile(PathFrom(request_.output_folder, name),
                     contents->getBuffer(), attributes);
  }

  llvm::Error ChangeOne(llvm::StringRef file) {
    if (request_.operation == Operation::kDelete) {
      auto index = PickFile(file);
      if (!index) return index.takeError();
      // Makefiles delete members that may not be there.
      if (!*index) return llvm::Error::success();
      is_removed_[**index] = true;
      Report('d', file);
    } else if (request_.operation == Operation::kMove) {
      auto index = PickExisting(file);
      if (!index) return index.takeError();
      is_removed_[*index] = true;
      inserted_.push_back(members_[*index]);
      Report('m', file);
    } else {
      auto added = archive_.MembersFrom(file, request_.flattens);
      if (!added) return added.takeError();
      for (Member& member : *added) {
        if (auto error = Add(std::move(member), file)) return error;
      }
    }
    return llvm::Error::success();
  }

  llvm::Error Add(Member member, llvm::StringRef file) {
    std::optional<size_t> old;
    if (request_.operation == Operation::kReplace) old = Pick(member.name);
    if (old && request_.only_newer) {
      auto header = HeaderOf(members_[*old]);
      if (!header) return Concerning(member.name, header.takeError());
      // A date of zero is none, and says nothing of the member's age.
      fs::file_status status;
      if (llvm::sys::toTimeT(header->modified) != 0 &&
          !fs::status(file, status) &&
          status.getLastModificationTime() <= header->modified) {
        return llvm::Error::success();
      }
    }
    Report(old ? 'r' : 'a', file);
    if (old && request_.placement == Placement::kUnchanged) {
      members_[*old] = std::move(member);
    } else {
      if (old) is_removed_[*old] = true;
      inserted_.push_back(std::move(member));
    }
    return llvm::Error::success();
  }

  const Request& request_;
  Archive& archive_;
  std::vector<Member>& members_;
  std::vector<bool> is_picked_;
  std::vector<bool> is_removed_;
  /// What goes at the end, or beside the anchor.
  std::vector<Member> inserted_;
};

llvm::Error WriteIndex(llvm::StringRef path, const ArchiveOptions& options) {
  Archive archive(path, options);
  if (auto error = archive.Load()) return error;
  return archive.Save();
}

llvm::Error CheckModifiers(const Request& request) {
  using enum Operation;
  struct Rule {
    bool is_given;
    llvm::StringRef modifier;
    std::vector<Operation> operations;
    llvm::StringRef letters;
  };
  const Rule rules[] = {
      {request.placement == Placement::kAfter,
       "a",
       {kMove, kReplace},
       "m or r"},
      {request.placement == Placement::kBefore,
       "b",
       {kMove, kReplace},
       "m or r"},
      {request.has_instance, "N", {kDelete, kExtract}, "d or x"},
      {request.flattens, "L", {kAppend, kReplace}, "q or r"},
      {request.keeps_dates, "o", {kExtract}, "x"},
      {!request.output_folder.empty(), "--output", {kExtract}, "x"}};
  for (const Rule& rule : rules) {
    if (rule.is_given &&
        !llvm::is_contained(rule.operations, request.operation)) {
      return Failure("`" + rule.modifier + "` needs the operation " +
                     rule.letters);
    }
  }
  return llvm::Error::success();
}

llvm::Error RunAr(Request& request, Words operands) {
  using enum Operation;
  if (auto error = CheckModifiers(request)) return error;
  if (request.operation == kNone && !request.wants_index) {
    return Failure("one of the operations d, m, p, q, r, s, t and x is needed");
  }
  if (request.operation == kScript) {
    if (!operands.empty()) return Failure("`-M` reads the standard input only");
    auto script = llvm::errorOrToExpected(llvm::MemoryBuffer::getSTDIN());
    if (!script) return script.takeError();
    return RunArScript((*script)->getBuffer(), request.options);
  }

  if (request.placement != Placement::kUnchanged && !operands.empty()) {
    request.anchor = operands.consume_front();
  }
  if (request.has_instance && !operands.empty()) {
    if (auto error = ReadNumber(operands.consume_front(), request.instance)) {
      return Concerning("N", std::move(error));
    }
    if (request.instance == 0) return Failure("`N` counts from 1");
  }
  if (operands.empty()) return Failure("an archive must be named");
  llvm::StringRef path = operands.consume_front();
  if (request.operation == kNone) {
    if (!operands.empty()) return Failure("`s` takes one archive, no members");
    return WriteIndex(path, request.options);
  }

  Archive archive(path, request.options);
  bool adds = request.operation == kAppend || request.operation == kReplace;
  if (!adds || fs::exists(path)) {
    if (auto error = archive.Load()) return error;
  }
  if (request.operation == kExtract && archive.is_thin()) {
    return Failure("`" + path + "` is thin: its members are files already");
  }
  Editor editor(request, archive);
  if (adds || request.operation == kDelete || request.operation == kMove) {
    return editor.Change(operands);
  }
  if (auto error = editor.Read(operands)) return error;
  return request.wants_index ? archive.Save() : llvm::Error::success();
}

}  // namespace

int Ar(const Invocation& invocation) {
  // Meson looks in the help for `[D]`, `[T]` and `@<`.
  CommandLine line({.name = "ar",
                    .usage = "[-]{dmpqrstx}[abciLNoPsSuv][D][T][U] [MEMBER] "
                             "[COUNT] ARCHIVE [FILE | @<list>]...\n"
                             "       refract ar -M <SCRIPT"});
  Request request;
  line.ReadBareLettersWhile([&] {
    return request.operation == Operation::kNone && !request.wants_index;
  });
  auto add_operation = [&](llvm::StringRef letter, llvm::StringRef help,
                           Operation operation) {
    line.Add(letter, help, [&request, operation](Words) -> llvm::Error {
      if (request.operation != Operation::kNone &&
          request.operation != operation) {
        return Failure("only one operation may be given");
      }
      request.operation = operation;
      return llvm::Error::success();
    });
  };
  add_operation("-d", "Delete members", Operation::kDelete);
  add_operation("-m", "Move members", Operation::kMove);
  add_operation("-p", "Print members' contents", Operation::kPrint);
  add_operation("-q", "Append files", Operation::kAppend);
  add_operation("-r", "Replace members, or append", Operation::kReplace);
  add_operation("-t", "List members", Operation::kList);
  add_operation("-x", "Extract members", Operation::kExtract);
  add_operation("-M", "Run the MRI script on the standard input",
                Operation::kScript);
  line.Add("-s", "Write the symbol index, as every change does", [&](Words) {
    request.wants_index = request.options.has_index = true;
    return llvm::Error::success();
  });
  line.Set("-S", "Write no symbol index", request.options.has_index, false);
  line.Set("-a", "Put them after MEMBER", request.placement, Placement::kAfter);
  line.Set("-b -i", "Put them before MEMBER", request.placement,
           Placement::kBefore);
  line.Accept("-c", "Create the archive silently (the default)");
  line.Set("-L", "Add an archive's members, not the archive", request.flattens,
           true);
  line.Set("-N", "Take the COUNTth member of a name", request.has_instance,
           true);
  line.Set("-o", "Extract with the recorded dates", request.keeps_dates, true);
  line.Set("-P", "Name members by their whole paths",
           request.options.keeps_paths, true);
  line.Set("-T --thin", "Refer to the files, and hold no copies",
           request.options.is_thin, true);
  line.Set("-u", "Replace only members with an earlier date, or none",
           request.only_newer, true);
  line.Set("-v", "Say what is done; list in full", request.is_verbose, true);
  AddDeterminismOptions(line, request.options.is_deterministic);
  line.Add("--format KIND",
           "gnu, bsd, darwin or coff; else as the objects need",
           [&](Words values) {
             return Choose(values[0], kKinds, request.options.kind);
           });
  line.Store("--output DIR", "Extract into this folder", request.output_folder);
  line.Accept("--plugin FILE", "Not loaded: bitcode is read without one");
  return line.Run(invocation.words,
                  [&](Words operands) { return RunAr(request, operands); });
}

int Ranlib(const Invocation& invocation) {
  CommandLine line({.name = "ranlib", .usage = "[OPTION]... ARCHIVE..."});
  ArchiveOptions options;
  AddDeterminismOptions(line, options.is_deterministic);
  line.Accept("-t", "Renew the index (the default)");
  line.Accept("-c", "Index common symbols too (the default)");
  line.Accept("-no_warning_for_no_symbols", "Be silent (the default)");
  line.Accept("--plugin FILE", "Not loaded: bitcode is read without one");
  return line.Run(invocation.words, [&](Words paths) -> llvm::Error {
    if (paths.empty()) return Failure("an archive must be named");
    llvm::Error errors = llvm::Error::success();
    for (llvm::StringRef path : paths) {
      errors = llvm::joinErrors(std::move(errors), WriteIndex(path, options));
    }
    return errors;
  });
}

}  // namespace refract::binutils
