#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "packager/format.h"
#include "packager/reader.h"
#include "packager/writer.h"

namespace refract::packager {
namespace {

Package Shapes() {
  return {.manifest = {.name = "shapes",
                       .version = "1.2.0",
                       .abi_version = 7,
                       .dependencies = {{"std", "0.1.0", "00ff"}}},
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
      R"({"manifest":{"abiVersion":2,"dependencies":[],"name":"n",)"
      R"("version":"1"},"sections":{},"sources":{}})";
  std::string expected = llvm::fromHex(
                             "89504c49420d0a1a"
                             "01000000"
                             "63000000"
                             "0000000000000000" +
                             Hash(table)) +
                         table;
  EXPECT_EQ(llvm::cantFail(WritePackage({{"n", "1", 2, {}}, {}, {}})),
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
  }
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
