#include "toolchain/project/build_record.h"

#include "llvm/Support/MemoryBuffer.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/base/wire.h"

namespace refract::project {

bool BuildRecord::IsCurrent() const {
  auto file = llvm::MemoryBuffer::getFile(path_);
  if (!file) return false;
  std::optional<WireReader> in = WireReader::Open((*file)->getBuffer());
  return in && in->String() == key_ && AreUnchanged(in->Inputs());
}

llvm::Error BuildRecord::Save(const InputLog& files) const {
  WireWriter out;
  out.String(key_);
  out.Inputs(files.all());
  return WriteWhole(path_, out.Finish());
}

}  // namespace refract::project
