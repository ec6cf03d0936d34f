#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "packager/format.h"
#include "packager/reader.h"
#include "packager/writer.h"
#include "tests/unit/folder_test.h"
#include "toolchain/base/scratch_folder.h"

namespace refract::packager {
namespace {

Package Shapes() {
  return {.manifest = {.name = "shapes",
                       .version = "1.2.0",
                       .abi_version = 7,
                       .dependencies = {{"std", "0.1.0", "00ff", "^0.1", true}},
                       .unsafe_modules = {"shapes.none"},
                       .libraries = {"stdc++"}},
          .sources = {{"shapes.circle", "fn área() {}\n"}, {"shapes.none", ""}},
          .sections = {{"arm",
                        {{"bitcode", std::string("BC\0\xff", 4)},
                         {"object", std::string(5000, 'a')},
                         {"summaries", "a further part"}}},
                       {"wasm", {{"bitcode", "wasm bitcode"}}}}};
}

std::string ShapesFile() { return llvm::cantFail(WritePackage(Shapes())); }

llvm::Expected<PackageReader> Open(llvm::StringRef bytes) {
  return PackageReader::Open(
      llvm::MemoryBuffer::getMemBufferCopy(bytes, "s.plib"));
}

template <typename T>
std::string ErrorOf(llvm::Expected<T> result) {
  return toString(result.takeError());
}

/// The first error in reading all that `Shapes` holds, or "".
std::string FirstError(llvm::StringRef bytes) {
  llvm::Expected<PackageReader> reader = Open(bytes);
  if (!reader) return toString(reader.takeError());
  std::string error = ErrorOf(reader->ReadSources());
  for (const auto& [target, parts] : Shapes().sections) {
    for (const std::string& part : llvm::make_first_range(parts)) {
      if (error.empty()) error = ErrorOf(reader->ReadPart(target, part));
    }
  }
  return error;
}

std::string VerifyError(llvm::StringRef bytes) {
  llvm::Expected<PackageReader> reader = Open(bytes);
  return toString(reader ? reader->Verify() : reader.takeError());
}

/// `ShapesFile` with its table rewritten by `edit` and hashed again.
std::string WithTableText(const std::function<void(std::string&)>& edit) {
  std::string bytes = ShapesFile();
  auto& header = *reinterpret_cast<Header*>(bytes.data());
  size_t old_size = header.table_size;
  std::string json = bytes.substr(sizeof(Header), old_size);
  edit(json);
  header.table_size = static_cast<uint32_t>(json.size());
  llvm::copy(llvm::fromHex(Hash(json)), header.table_hash);
  return bytes.replace(sizeof(Header), old_size, json);
}

std::string WithObjectFrame(const std::function<void(Frame&)>& edit) {
  return WithTableText([&](std::string& json) {
    Table table = llvm::cantFail(DecodeTable(json));
    edit(table.sections["arm"]["object"]);
    json = EncodeTable(table);
  });
}

TEST(Package, ReadsBackAllThatWasWritten) {
  Package package = Shapes();
  PackageReader reader = llvm::cantFail(Open(ShapesFile()));
  EXPECT_EQ(reader.manifest(), package.manifest);
  EXPECT_EQ(llvm::cantFail(reader.ReadSources()), package.sources);
  EXPECT_EQ(reader.Targets(), (std::vector<std::string>{"arm", "wasm"}));
  for (const auto& [target, parts] : package.sections) {
    for (const auto& [part, content] : parts) {
      EXPECT_EQ(llvm::cantFail(reader.ReadPart(target, part)), content);
    }
  }
}

TEST(Package, EmptyPackageHasTheDocumentedBytes) {
  std::string table =
      R"({"manifest":{"abiVersion":2,"dependencies":[],"frameworks":[],)"
      R"("libraries":[],"name":"n","unsafeModules":[],"version":"1.0.0"},)"
      R"("sectionFiles":{},"sections":{},"sources":{}})";
  std::string expected = llvm::fromHex(
                             "89504c49420d0a1a"
                             "01000000"
                             "ab000000"
                             "0000000000000000" +
                             Hash(table)) +
                         table;
  EXPECT_EQ(
      llvm::cantFail(WritePackage(
          {.manifest = {.name = "n", .version = "1.0.0", .abi_version = 2}})),
      expected);
}

TEST(Package, HashIsBlake3) {
  EXPECT_EQ(Hash(""),
            "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262");
}

TEST(Package, ContentHashFollowsEveryPart) {
  Package changed = Shapes();
  changed.sections["wasm"]["bitcode"] = "wasm bitcodf";
  auto hash = [](const Package& package) {
    return llvm::cantFail(Open(llvm::cantFail(WritePackage(package))))
        .content_hash();
  };
  EXPECT_EQ(hash(Shapes()), hash(Shapes()));
  EXPECT_NE(hash(Shapes()), hash(changed));
}

TEST(Package, MissingTargetListsTheOthers) {
  PackageReader reader = llvm::cantFail(Open(ShapesFile()));
  EXPECT_FALSE(reader.HasTarget("x86"));
  EXPECT_EQ(ErrorOf(reader.ReadPart("x86", kObjectPart)),
            "the package `s.plib` has no code for `x86`; it has code for arm, "
            "wasm");
  EXPECT_EQ(ErrorOf(reader.ReadPart("wasm", kObjectPart)),
            "the package `s.plib` has no object for `wasm`");
}

TEST(Package, DamageToOneSectionSparesTheOthers) {
  std::string bytes = ShapesFile();
  bytes.back() ^= 1;
  PackageReader reader = llvm::cantFail(Open(bytes));
  EXPECT_EQ(ErrorOf(reader.ReadPart("arm", kBitcodePart)), "");
  EXPECT_EQ(ErrorOf(reader.ReadPart("wasm", kBitcodePart)),
            "the package `s.plib` is damaged: the bitcode for `wasm` does not "
            "match its hash");
}

TEST(Package, EveryChangedByteIsNoticed) {
  const std::string bytes = ShapesFile();
  ASSERT_EQ(FirstError(bytes), "");
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string damaged = bytes;
    damaged[i] ^= 0x10;
    EXPECT_TRUE(FirstError(damaged).starts_with("the package `s.plib` ")) << i;
    EXPECT_TRUE(VerifyError(damaged).starts_with("the package `s.plib` ")) << i;
  }
}

TEST(Package, VerifyRefusesBytesThatNoFrameCovers) {
  EXPECT_EQ(VerifyError(ShapesFile()), "");
  std::string bytes = ShapesFile() + "x";
  reinterpret_cast<Header*>(bytes.data())->frames_size += 1;
  EXPECT_EQ(VerifyError(bytes),
            "the package `s.plib` is damaged: its frames do not fill the bytes "
            "that hold them");
}

TEST(Package, RefusesNamesThatCouldBePathsOrOptions) {
  const std::pair<const char*, const char*> edits[] = {
      {"shapes", "../s"},
      {"1.2.0", "1/2"},
      {"std", "-x"},
      {"stdc++", "-o"},
      {"shapes.circle", "std.io"},
      {"shapes.circle", "shapes..x"},
      {"arm", "a/b"}};
  for (const auto& [from, to] : edits) {
    const std::string quoted = '"' + std::string(from) + '"';
    EXPECT_EQ(
        FirstError(WithTableText([&](std::string& json) {
          json.replace(json.find(quoted) + 1, quoted.size() - 2, to);
        })),
        "the package `s.plib` is damaged: its table has the invalid name `" +
            std::string(to) + "`");
  }
}

TEST(Package, RefusesATableThatWouldOverflowTheStack) {
  EXPECT_EQ(
      FirstError(WithTableText(
          [](std::string& json) { json.assign(1'000'000, '['); })),
      "the package `s.plib` is damaged: its JSON nests more than 64 deep");
}

using SplitPackage = FolderTest;

TEST_F(SplitPackage, HasTheTargetsWhoseFilesAreThere) {
  NamedBytes files;
  llvm::cantFail(WriteWhole(
      PathOf("s.plib"), llvm::cantFail(WriteSplitPackage(Shapes(), files))));
  const std::string& section = files.at("wasm/shapes.section");
  llvm::cantFail(WriteWhole(PathOf("wasm/shapes.section"), section));
  PackageReader reader = llvm::cantFail(PackageReader::Open(PathOf("s.plib")));
  EXPECT_EQ(reader.Targets(), std::vector<std::string>{"wasm"});
  EXPECT_EQ(llvm::cantFail(reader.ReadPart("wasm", kBitcodePart)),
            "wasm bitcode");
  EXPECT_EQ(toString(reader.Verify()), "");

  llvm::cantFail(WriteWhole(PathOf("wasm/shapes.section"), section + "x"));
  EXPECT_NE(toString(reader.Verify()), "");
}

TEST(Package, EveryTruncationIsNoticedOnOpening) {
  const std::string bytes = ShapesFile();
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_TRUE(ErrorOf(Open(bytes.substr(0, size)))
                    .starts_with("the package `s.plib` is truncated"))
        << size;
  }
}

TEST(Package, RefusesWhatIsNotThisFormat) {
  EXPECT_EQ(ErrorOf(Open("!<arch>\n")),
            "the package `s.plib` is not a Refract .plib file");
  EXPECT_EQ(ErrorOf(Open(ShapesFile() + "xyz")),
            "the package `s.plib` is damaged: 3 bytes follow its end");
  std::string newer = ShapesFile();
  reinterpret_cast<Header*>(newer.data())->format_version = 2;
  EXPECT_EQ(ErrorOf(Open(newer)),
            "the package `s.plib` has format version 2, and this SDK reads "
            "version 1");
  EXPECT_EQ(ErrorOf(PackageReader::Open("no such.plib")),
            "cannot read the package `no such.plib`: No such file or "
            "directory");
}

TEST(Package, IgnoresUnknownKeysButNeedsTheKnownOnes) {
  EXPECT_EQ(FirstError(WithTableText(
                [](std::string& json) { json.insert(1, R"("later":[1],)"); })),
            "");
  EXPECT_EQ(FirstError(WithTableText([](std::string& json) { json = "{}"; })),
            "the package `s.plib` is damaged: missing value at table.manifest");
}

TEST(Package, RefusesAFrameThatTheTableMisdescribes) {
  const std::string prefix =
      "the package `s.plib` is damaged: the object for `arm` ";
  EXPECT_EQ(FirstError(WithObjectFrame([](Frame& f) { f.offset = ~0ULL; })),
            prefix + "lies outside the file");
  EXPECT_EQ(
      FirstError(WithObjectFrame([](Frame& f) { f.content_size <<= 40; })),
      prefix + "is over the size limit");
  EXPECT_EQ(FirstError(WithObjectFrame([](Frame& f) { ++f.content_size; })),
            prefix + "is shorter than its table says");
  EXPECT_TRUE(FirstError(WithObjectFrame([](Frame& f) {
                --f.content_size;
              })).starts_with(prefix + "cannot be decompressed"));
}

}  // namespace
}  // namespace refract::packager
