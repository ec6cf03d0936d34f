// Inspects macOS executables, which nothing here can run.
//
// The layout of a code signature is from llvm/BinaryFormat/MachO.h: a table of
// blobs, one of which is a directory with a hash of each page of the file up to
// the signature itself. Its numbers are big-endian.

#include "llvm/BinaryFormat/MachO.h"

#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SHA256.h"
#include "tests/cross/support.h"

namespace refract::cross {
namespace {

namespace macho = llvm::MachO;

using llvm::StringRef;
using macho::CS_CodeDirectory;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class MachO : public TargetTest {
 protected:
  std::string LoadCommands(const Path& file) const {
    return Succeed({"llvm-objdump-22", "--macho", "--private-headers", file});
  }
};

TEST_P(MachO, IsForTheNamedCpuAndMacOs11) {
  const std::string report =
      Inspect(Build("survey.psm"), {"-h", "--macho-version-min"});
  EXPECT_THAT(Captures(report, "CpuType: ([^ ]+)"),
              ElementsAre(IsNamedArm64(target()) ? "Arm64" : "X86-64"));
  EXPECT_THAT(Captures(report, "Platform: (.*)"), ElementsAre("macos"));
  EXPECT_THAT(Captures(report, "^ *Version: (.*)"), ElementsAre("11.0"));
  EXPECT_THAT(report, HasSubstr("MH_PIE"));
}

TEST_P(MachO, LoadsOnlyLibSystem) {
  const std::string commands = LoadCommands(Build("survey.psm"));
  EXPECT_THAT(Captures(commands, "^ +name ([^ ]+)"),
              ElementsAre("/usr/lib/dyld", "/usr/lib/libSystem.B.dylib"));
  EXPECT_THAT(Captures(commands, "(LC_RPATH)"), IsEmpty());
}

// `codesign` adds a load command, which must fit before the first section.
TEST_P(MachO, HasRoomForASignature) {
  const Path file = Build("survey.psm");
  const std::string report = Inspect(file, {"-h", "-S"});
  const size_t commands_end =
      sizeof(macho::mach_header_64) +
      std::stoul(Captures(report, "SizeOfLoadCommands: (.*)").at(0));
  EXPECT_GE(std::stoul(Captures(report, "^ *Offset: (.*)").at(0)),
            commands_end + sizeof(macho::linkedit_data_command));
}

REFRACT_FOR_TARGETS(MachO, TargetsNamed("macos"));

template <typename Number = uint32_t>
Number NumberAt(StringRef bytes, size_t offset) {
  if (offset + sizeof(Number) > bytes.size()) {
    ADD_FAILURE() << "The signature is cut short at " << offset;
    return 0;
  }
  return llvm::support::endian::read<Number, llvm::endianness::big>(
      bytes.drop_front(offset).begin());
}

#define FIELD(bytes, Struct, field) \
  NumberAt<decltype(Struct::field)>(bytes, offsetof(Struct, field))

StringRef FindDirectory(StringRef signature) {
  EXPECT_EQ(FIELD(signature, macho::CS_SuperBlob, magic),
            macho::CSMAGIC_EMBEDDED_SIGNATURE);
  const StringRef first = signature.substr(sizeof(macho::CS_SuperBlob));
  EXPECT_EQ(FIELD(first, macho::CS_BlobIndex, type),
            macho::CSSLOT_CODEDIRECTORY);
  return signature.substr(FIELD(first, macho::CS_BlobIndex, offset));
}

// The numbers of the pages of `code` whose hash is not the recorded one.
std::vector<size_t> WrongPages(StringRef code, StringRef directory) {
  const size_t page_size = size_t{1}
                           << FIELD(directory, CS_CodeDirectory, pageSize);
  const size_t pages = llvm::divideCeil(code.size(), page_size);
  EXPECT_EQ(FIELD(directory, CS_CodeDirectory, nCodeSlots), pages);

  const StringRef hashes =
      directory.substr(FIELD(directory, CS_CodeDirectory, hashOffset));
  std::vector<size_t> wrong;
  for (size_t page = 0; page < pages; ++page) {
    const auto hash = llvm::SHA256::hash(
        llvm::arrayRefFromStringRef(code.substr(page * page_size, page_size)));
    if (hashes.substr(page * hash.size(), hash.size()) !=
        llvm::toStringRef(hash)) {
      wrong.push_back(page);
    }
  }
  return wrong;
}

using Signature = MachO;

TEST_P(Signature, IsAdHocAndHashesEveryPage) {
  const Path file = Build("survey.psm");
  const std::string bytes = ReadFile(file);
  const auto offsets =
      Captures(LoadCommands(file), "LC_CODE_SIGNATURE\n.*\n +dataoff ([0-9]+)");
  ASSERT_EQ(offsets.size(), 1U);
  std::string code = bytes.substr(0, std::stoul(offsets.front()));
  const StringRef directory =
      FindDirectory(StringRef(bytes).substr(code.size()));

  ASSERT_EQ(FIELD(directory, CS_CodeDirectory, magic),
            macho::CSMAGIC_CODEDIRECTORY);
  EXPECT_NE(FIELD(directory, CS_CodeDirectory, flags) & macho::CS_ADHOC, 0U);
  EXPECT_EQ(FIELD(directory, CS_CodeDirectory, hashType),
            macho::CS_HASHTYPE_SHA256);
  EXPECT_EQ(FIELD(directory, CS_CodeDirectory, codeLimit), code.size());
  EXPECT_THAT(WrongPages(code, directory), IsEmpty());

  code.front() ^= 1;
  EXPECT_THAT(WrongPages(code, directory), ElementsAre(0));
}

REFRACT_FOR_TARGETS(Signature, TargetsNamed("aarch64-macos"));

}  // namespace
}  // namespace refract::cross
