#include "toolchain/lower/assembly.h"

#include <string>

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "toolchain/lower/unit.h"

namespace refract::lower {
namespace {

/// What Linux answers to a call that it does not have.
constexpr int kNoSuchCall = -38;

constexpr llvm::StringLiteral kPlaceKind = "srcloc";

/// Like a C compiler's, it takes memory and x86's flags for changed.
llvm::CallInst* Emit(Builder& ir, llvm::Type* result, llvm::StringRef text,
                     std::string constraints,
                     llvm::ArrayRef<llvm::Value*> inputs) {
  if (!constraints.empty()) constraints += ',';
  constraints += "~{memory}";
  if (ir.unit().module.getTargetTriple().isX86())
    constraints += ",~{dirflag},~{fpsr},~{flags}";
  auto types = llvm::map_to_vector(
      inputs, [](llvm::Value* input) { return input->getType(); });
  llvm::CallInst* call = ir.CreateCall(
      llvm::InlineAsm::get(
          llvm::FunctionType::get(result, types, /*isVarArg=*/false), text,
          constraints, /*hasSideEffects=*/true),
      inputs);
  call->setDoesNotThrow();
  return call;
}

llvm::SmallVector<llvm::Value*> WordsOf(llvm::ArrayRef<Operand> operands) {
  return llvm::map_to_vector(operands,
                             [](const Operand& each) { return each.word(); });
}

/// The letter that ends an x86 instruction on so many bits.
char WidthSuffix(unsigned bits) { return "bwl"[bits / 16]; }

llvm::StringSet<> RegisterNames(const llvm::TargetMachine& machine) {
  llvm::StringSet<> names = {"memory", "cc", "dirflag", "fpsr", "flags", "st"};
  const llvm::MCRegisterInfo& registers = *machine.getMCRegisterInfo();
  for (unsigned id = 1; id < registers.getNumRegs(); ++id) {
    std::string name = llvm::StringRef(registers.getName(id)).lower();
    // LLVM's own names for arm64's vectors and for the x87's stack differ.
    if (name.starts_with('q')) names.insert("v" + name.substr(1));
    if (name.starts_with("st")) names.insert("st(" + name.substr(2) + ")");
    names.insert(name);
  }
  return names;
}

/// Whether the back end takes `name` for a register, as RISC-V's does `a0`.
bool IsRegisterAlias(const llvm::TargetSubtargetInfo& processor,
                     llvm::StringRef name) {
  return processor.getTargetLowering()
             ->getRegForInlineAsmConstraint(processor.getRegisterInfo(),
                                            ("{" + name + "}").str(),
                                            llvm::MVT::Other)
             .first != 0;
}

}  // namespace

Value LowerAssembly(Builder& ir, const check::Assembly& assembly,
                    llvm::ArrayRef<Operand> inputs, const mir::Type* result,
                    Span span) {
  llvm::SmallVector<std::string> constraints;
  // The text may write its output before it has read every input.
  if (result != nullptr) constraints.emplace_back("=&r");
  constraints.append(inputs.size(), "r");
  for (llvm::StringRef clobber : llvm::split(assembly.clobbers, ',')) {
    std::string written = clobber.trim().lower();
    std::string name(targets::Renamed(ir.unit().target.registers, written));
    if (!name.empty()) constraints.push_back("~{" + name + "}");
  }
  llvm::CallInst* call =
      Emit(ir, result != nullptr ? ir.SizeType() : ir.getVoidTy(),
           assembly.text, llvm::join(constraints, ","), WordsOf(inputs));
  call->setMetadata(
      kPlaceKind,
      llvm::MDNode::get(ir.getContext(),
                        llvm::ConstantAsMetadata::get(ir.getInt64(
                            llvm::Make_64(span.file, span.begin)))));
  return result != nullptr ? Value{call} : Value();
}

llvm::Value* PortIn(Builder& ir, llvm::Value* port, unsigned bits) {
  return Emit(ir, ir.getIntNTy(bits),
              llvm::formatv("in{0} $1, $0", WidthSuffix(bits)).str(),
              "={ax},{dx}", port);
}

void PortOut(Builder& ir, llvm::Value* port, llvm::Value* value) {
  char suffix = WidthSuffix(value->getType()->getIntegerBitWidth());
  Emit(ir, ir.getVoidTy(), llvm::formatv("out{0} $0, $1", suffix).str(),
       "{ax},{dx}", {value, port});
}

llvm::Value* SystemCall(Builder& ir, llvm::ArrayRef<Operand> args) {
  const targets::SystemCall& call = ir.unit().target.system_call;
  if (call.text.empty())
    return llvm::ConstantInt::getSigned(ir.SizeType(), kNoSuchCall);
  return Emit(ir, ir.SizeType(), call.text, call.constraints, WordsOf(args));
}

llvm::Error CheckClobbers(const llvm::Module& module,
                          const llvm::TargetMachine& machine) {
  llvm::StringSet<> known;
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !call->isInlineAsm()) continue;
      const llvm::MDNode* place = call->getMetadata(kPlaceKind);
      if (place == nullptr) continue;
      if (known.empty()) known = RegisterNames(machine);
      for (llvm::StringRef name :
           llvm::split(llvm::cast<llvm::InlineAsm>(call->getCalledOperand())
                           ->getConstraintString(),
                       ',')) {
        if (!name.consume_front("~{") || known.contains(name.drop_back()) ||
            IsRegisterAlias(*machine.getSubtargetImpl(function),
                            name.drop_back()))
          continue;
        return llvm::make_error<SourceError>(
            PlaceOfAssembly(
                llvm::mdconst::extract<llvm::ConstantInt>(place->getOperand(0))
                    ->getZExtValue()),
            "`" + name.drop_back().str() +
                "` is not a register of this target");
      }
    }
  }
  return llvm::Error::success();
}

Span PlaceOfAssembly(uint64_t cookie) {
  return {.file = llvm::Hi_32(cookie),
          .begin = llvm::Lo_32(cookie),
          .end = llvm::Lo_32(cookie)};
}

}  // namespace refract::lower
