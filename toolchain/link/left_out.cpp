// Empty stand-ins for the parts of LLVM that LLD names but Refract never uses.
// This object is linked ahead of LLVM's archives, so the real parts stay out of
// the executable, and their static constructors out of its start-up.

#include <memory>

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/WindowsManifest/WindowsManifestMerger.h"

// LLD registers every back end, for link-time optimisation. Those that remain
// are AArch64, ARM, RISCV, WebAssembly and X86.
#define REFRACT_LEAVE_OUT(Name)                         \
  extern "C" void LLVMInitialize##Name##TargetInfo() {} \
  extern "C" void LLVMInitialize##Name##Target() {}     \
  extern "C" void LLVMInitialize##Name##TargetMC() {}   \
  extern "C" void LLVMInitialize##Name##AsmPrinter() {} \
  extern "C" void LLVMInitialize##Name##AsmParser() {}

REFRACT_LEAVE_OUT(AMDGPU)
REFRACT_LEAVE_OUT(AVR)
REFRACT_LEAVE_OUT(BPF)
REFRACT_LEAVE_OUT(Hexagon)
REFRACT_LEAVE_OUT(Lanai)
REFRACT_LEAVE_OUT(LoongArch)
REFRACT_LEAVE_OUT(M68k)
REFRACT_LEAVE_OUT(Mips)
REFRACT_LEAVE_OUT(MSP430)
REFRACT_LEAVE_OUT(NVPTX)
REFRACT_LEAVE_OUT(PowerPC)
REFRACT_LEAVE_OUT(Sparc)
REFRACT_LEAVE_OUT(SPIRV)
REFRACT_LEAVE_OUT(SystemZ)
REFRACT_LEAVE_OUT(VE)
REFRACT_LEAVE_OUT(XCore)
REFRACT_LEAVE_OUT(Xtensa)

// The merger serves `/manifestinput:`, and would bring libxml2 and ICU's data.
namespace llvm::windows_manifest {

// NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
bool isAvailable() { return false; }

class WindowsManifestMerger::WindowsManifestMergerImpl {};

WindowsManifestMerger::WindowsManifestMerger() = default;
WindowsManifestMerger::~WindowsManifestMerger() = default;

Error WindowsManifestMerger::merge(MemoryBufferRef /*manifest*/) {
  return createStringError("this linker cannot merge manifests");
}

std::unique_ptr<MemoryBuffer> WindowsManifestMerger::getMergedManifest() {
  return nullptr;
}

}  // namespace llvm::windows_manifest
