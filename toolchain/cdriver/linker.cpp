// LLD as a user's own command: with its threads, and its messages as they come.

#include <cstdint>
#include <vector>

#include "lld/Common/Driver.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/cdriver/advice.h"
#include "toolchain/cdriver/steps.h"

LLD_HAS_DRIVER(elf)
LLD_HAS_DRIVER(macho)
LLD_HAS_DRIVER(mingw)
LLD_HAS_DRIVER(wasm)

namespace refract::cdriver {
namespace {

/// Standard error, with advice after each message that calls for it. LLD writes
/// a message's text in one piece.
class AdvisingStream : public llvm::raw_ostream {
 public:
  explicit AdvisingStream(const targets::Target& target)
      : raw_ostream(/*unbuffered=*/true), adviser_(target) {
    enable_colors(llvm::errs().has_colors());
  }

  bool has_colors() const override { return llvm::errs().has_colors(); }

 private:
  void write_impl(const char* bytes, size_t size) override {
    const llvm::StringRef text(bytes, size);
    llvm::errs() << text;
    message_ += text;
    if (!text.ends_with("\n")) return;
    if (llvm::StringRef(message_).contains("error: "))
      adviser_.Advise(llvm::StringRef(message_).rtrim(), llvm::errs());
    message_.clear();
  }
  uint64_t current_pos() const override { return llvm::errs().tell(); }

  Adviser adviser_;
  std::string message_;
};

struct Flavor {
  const char* name;
  lld::Driver link;
};

Flavor FlavorOf(const targets::Target& target) {
  switch (target.linker.flavor) {
    using enum targets::LinkerFlavor;
    case kElf:
      return {"ld.lld", lld::elf::link};
    case kMinGw:
      return {"ld.lld", lld::mingw::link};
    case kMachO:
      return {"ld64.lld", lld::macho::link};
    case kWasm:
      return {"wasm-ld", lld::wasm::link};
  }
}

}  // namespace

int RunLinker(const Toolchain& toolchain, llvm::ArrayRef<const char*> words) {
  const Flavor flavor = FlavorOf(toolchain.target());
  std::vector<const char*> command = {flavor.name};
  llvm::append_range(command, words);
  AdvisingStream errors(toolchain.target());
  const bool linked = flavor.link(command, llvm::outs(), errors,
                                  /*exitEarly=*/true, /*disableOutput=*/false);
  return linked ? 0 : 1;
}

}  // namespace refract::cdriver
