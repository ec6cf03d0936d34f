// Reads any bytes as a package. The hashes would turn nearly all away, so the
// bytes are also sealed as a forger would: first as a table, and then as the
// one frame of a table that is otherwise sound.

#include <cstdlib>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "packager/reader.h"

namespace refract::packager {
namespace {

void Read(const std::string& bytes) {
  auto reader = PackageReader::Open(
      llvm::MemoryBuffer::getMemBufferCopy(bytes, "fuzz.plib"));
  if (!reader) {
    if (!toString(reader.takeError()).starts_with("the package `fuzz.plib` "))
      std::abort();
    return;
  }
  const bool is_verified = !llvm::errorToBool(reader->Verify());
  bool is_readable = !llvm::errorToBool(reader->ReadSources().takeError());
  for (const std::string& target : reader->Targets()) {
    is_readable &=
        !llvm::errorToBool(reader->ReadNativeParts(target).takeError());
  }
  if (is_verified && !is_readable) std::abort();
}

std::string Seal(const std::string& table, const std::string& frames) {
  Header header;
  llvm::copy(kMagic, header.magic);
  header.format_version = kFormatVersion;
  header.table_size = table.size();
  header.frames_size = frames.size();
  llvm::copy(llvm::fromHex(Hash(table)), header.table_hash);
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) +
         table + frames;
}

void ReadEveryWay(const std::string& bytes) {
  constexpr uint64_t kContentBytes = 100;
  Read(bytes);
  Read(Seal(bytes, "frames"));
  const Table table = {
      .manifest = {.name = "p", .version = "1.0.0"},
      .sources = {{"p.m", {0, bytes.size(), kContentBytes, Hash(bytes)}}}};
  Read(Seal(EncodeTable(table), bytes));
}

}  // namespace
}  // namespace refract::packager

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  refract::packager::ReadEveryWay(std::string(data, data + size));
  return 0;
}
