// The text of `--dump=mir`.

#include <array>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "toolchain/mir/build.h"

namespace refract::mir {
namespace {

llvm::StringRef NameOf(Op op) {
  switch (op) {
    case Op::kConstant:
      return "constant";
    case Op::kCopy:
      return "copy";
    case Op::kAdd:
      return "add";
    case Op::kSubtract:
      return "subtract";
    case Op::kMultiply:
      return "multiply";
    case Op::kDivide:
      return "divide";
    case Op::kRemainder:
      return "remainder";
    case Op::kAnd:
      return "and";
    case Op::kOr:
      return "or";
    case Op::kXor:
      return "xor";
    case Op::kShiftLeft:
      return "shift_left";
    case Op::kShiftRight:
      return "shift_right";
    case Op::kCheckedAdd:
      return "checked_add";
    case Op::kCheckedSubtract:
      return "checked_subtract";
    case Op::kCheckedMultiply:
      return "checked_multiply";
    case Op::kExactAdd:
      return "exact_add";
    case Op::kNegate:
      return "negate";
    case Op::kNot:
      return "not";
    case Op::kEqual:
      return "equal";
    case Op::kNotEqual:
      return "not_equal";
    case Op::kLess:
      return "less";
    case Op::kLessEqual:
      return "less_equal";
    case Op::kConvert:
      return "convert";
    case Op::kCheck:
      return "check";
    case Op::kFail:
      return "fail";
    case Op::kSome:
      return "some";
    case Op::kIsSome:
      return "is_some";
    case Op::kUnwrap:
      return "unwrap";
    case Op::kMakeStruct:
      return "make_struct";
    case Op::kGetField:
      return "get_field";
    case Op::kSetField:
      return "set_field";
    case Op::kFieldView:
      return "field_view";
    case Op::kMakeVariant:
      return "make_variant";
    case Op::kGetTag:
      return "get_tag";
    case Op::kGetPayload:
      return "get_payload";
    case Op::kMakeArray:
      return "make_array";
    case Op::kLocalView:
      return "local_view";
    case Op::kGetElement:
      return "get_element";
    case Op::kSetElement:
      return "set_element";
    case Op::kElementView:
      return "element_view";
    case Op::kMakeSlice:
      return "make_slice";
    case Op::kGetGlobal:
      return "get_global";
    case Op::kSetGlobal:
      return "set_global";
    case Op::kGlobalView:
      return "global_view";
    case Op::kAccess:
      return "access";
    case Op::kAssembly:
      return "assembly";
    case Op::kCall:
      return "call";
    case Op::kBuiltin:
      return "builtin";
    case Op::kMakeDyn:
      return "make_dyn";
    case Op::kCallDyn:
      return "call_dyn";
    case Op::kDynValue:
      return "dyn_value";
    case Op::kRetain:
      return "retain";
    case Op::kRelease:
      return "release";
    case Op::kRecycle:
      return "recycle";
    case Op::kRelocate:
      return "relocate";
    case Op::kEmpty:
      return "empty";
    case Op::kKeepAlive:
      return "keep_alive";
    case Op::kMarkDeclared:
      return "mark_declared";
    case Op::kMarkAssigned:
      return "mark_assigned";
    case Op::kMarkRead:
      return "mark_read";
    case Op::kMarkMoved:
      return "mark_moved";
  }
  llvm_unreachable("unknown instruction");
}

llvm::StringRef NameOf(Failure failure) {
  switch (failure) {
    case Failure::kPanic:
      return "panic";
    case Failure::kEnteredUnreachable:
      return "entered_unreachable";
    case Failure::kAssertion:
      return "assertion";
    case Failure::kBareAssertion:
      return "bare_assertion";
    case Failure::kVecIndex:
      return "vec_index";
    case Failure::kArrayIndex:
      return "array_index";
    case Failure::kSliceIndex:
      return "slice_index";
    case Failure::kSliceRange:
      return "slice_range";
    case Failure::kStep:
      return "step";
    case Failure::kDivisionByZero:
      return "division_by_zero";
    case Failure::kExpectNone:
      return "expect_none";
    case Failure::kExit:
      return "exit";
  }
  llvm_unreachable("unknown failure");
}

llvm::StringRef NameOf(Linkage linkage) {
  switch (linkage) {
    case Linkage::kInternal:
      return "internal";
    case Linkage::kLibrary:
      return "library";
    case Linkage::kImported:
      return "imported";
    case Linkage::kExported:
      return "exported";
    case Linkage::kForeign:
      return "foreign";
  }
  llvm_unreachable("unknown linkage");
}

void Print(const Constant& constant, llvm::raw_ostream& out) {
  switch (constant.kind) {
    case ConstantKind::kZero:
      out << "zero";
      break;
    case ConstantKind::kBits:
      if (constant.type->kind == TypeKind::kFloat) {
        out << "0x" << llvm::toString(constant.bits, 16, /*Signed=*/false);
      } else {
        constant.bits.print(out, constant.type->is_signed);
      }
      break;
    case ConstantKind::kFunction:
      out << constant.function->symbol;
      break;
    case ConstantKind::kString:
    case ConstantKind::kCString:
      out << '"';
      out.write_escaped(constant.text) << '"';
      break;
    case ConstantKind::kSome:
      out << "some ";
      Print(*constant.parts[0], out);
      break;
    case ConstantKind::kParts:
      out << '[';
      llvm::interleaveComma(constant.parts, out,
                            [&](const Constant* part) { Print(*part, out); });
      out << ']';
      break;
  }
}

void Print(const check::Access& access, llvm::raw_ostream& out) {
  static constexpr auto kKinds = std::to_array<llvm::StringLiteral>(
      {"load", "store", "swap", "add", "subtract", "and", "or", "xor",
       "compare_exchange"});
  static constexpr auto kOrders = std::to_array<llvm::StringLiteral>(
      {" relaxed", " acquire", " release", " acquire_release", " sequential",
       ""});
  out << kKinds[static_cast<size_t>(access.kind)]
      << kOrders[static_cast<size_t>(access.order)]
      << (access.is_volatile ? " volatile" : "");
}

class FunctionPrinter {
 public:
  FunctionPrinter(const Function& function, llvm::raw_ostream& out)
      : function_(function), out_(out) {}

  void Print() {
    out_ << NameOf(function_.linkage) << " fn " << function_.symbol << " (";
    llvm::interleaveComma(llvm::enumerate(function_.params), out_,
                          [&](const auto& param) {
                            if (param.value().is_owned) out_ << "sink ";
                            if (!function_.blocks.empty())
                              out_ << LocalName(param.index()) << ": ";
                            out_ << param.value().type->name;
                          });
    out_ << ')';
    if (function_.result->kind != TypeKind::kVoid) {
      out_ << " -> " << function_.result->name;
    }
    if (function_.fills_result) out_ << " in place";
    out_ << '\n';
    for (auto [id, block] : llvm::enumerate(function_.blocks)) {
      out_ << 'b' << id << ":\n";
      for (const Instr& instr : block.instrs) Print(instr);
      Print(block.exit);
    }
  }

 private:
  std::string LocalName(LocalId id) const {
    llvm::StringRef name = function_.locals[id].name;
    return "%" + (name.empty() ? "" : name.str() + ".") + std::to_string(id);
  }

  void Print(const Instr& instr) {
    out_ << "  ";
    if (instr.result != kNoLocal) {
      out_ << LocalName(instr.result) << ": "
           << function_.locals[instr.result].type->name << " = ";
    }
    out_ << NameOf(instr.op);
    PrintDetail(instr);
    for (LocalId operand : instr.operands) out_ << ' ' << LocalName(operand);
    if (instr.storage == Storage::kFrame) out_ << " in frame";
    if (instr.storage == Storage::kRecycled) out_ << " recycled";
    if (instr.is_relaxed) out_ << " relaxed";
    out_ << '\n';
  }

  void PrintDetail(const Instr& instr) {
    switch (instr.op) {
      case Op::kConstant:
        mir::Print(*instr.constant, out_ << ' ');
        break;
      case Op::kCheck:
      case Op::kFail:
        out_ << ' ' << NameOf(instr.failure);
        break;
      case Op::kGetField:
      case Op::kSetField:
      case Op::kFieldView:
        out_ << ' '
             << function_.locals[instr.operands[0]]
                    .type->fields[instr.index]
                    .name;
        break;
      case Op::kMakeVariant:
      case Op::kMakeDyn:
      case Op::kCallDyn:
        out_ << ' ' << instr.index;
        break;
      case Op::kGetPayload:
        out_ << ' ' << instr.index << '.' << instr.field;
        break;
      case Op::kGetGlobal:
      case Op::kSetGlobal:
      case Op::kGlobalView:
        out_ << ' ' << instr.global->symbol;
        break;
      case Op::kAccess:
        mir::Print(instr.access, out_ << ' ');
        break;
      case Op::kAssembly:
        (out_ << " \"").write_escaped(instr.assembly->text) << '"';
        break;
      case Op::kCall:
        out_ << ' ' << instr.callee->symbol;
        break;
      case Op::kBuiltin:
        out_ << ' ' << check::NameOf(instr.builtin);
        break;
      default:
        break;
    }
  }

  void Print(const Exit& exit) {
    switch (exit.kind) {
      case ExitKind::kUnreachable:
        out_ << "  unreachable";
        break;
      case ExitKind::kJump:
        out_ << "  jump";
        break;
      case ExitKind::kBranch:
        out_ << "  branch";
        break;
      case ExitKind::kReturn:
        out_ << "  return";
        break;
    }
    if (exit.value != kNoLocal) out_ << ' ' << LocalName(exit.value);
    for (BlockId target : exit.targets) out_ << " b" << target;
    out_ << '\n';
  }

  const Function& function_;
  llvm::raw_ostream& out_;
};

}  // namespace

void Dump(const Module& module, llvm::raw_ostream& out) {
  for (const Global& global : module.globals) {
    out << NameOf(global.linkage) << " global " << global.symbol << ": "
        << global.type->name;
    if (global.value) Print(*global.value, out << " = ");
    out << "\n\n";
  }
  for (auto [index, table] : llvm::enumerate(module.method_tables)) {
    out << "table " << index << '\n';
    for (const Function* method : table) out << "  " << method->symbol << '\n';
    out << '\n';
  }
  for (const Function& function : module.functions) {
    FunctionPrinter(function, out).Print();
    out << '\n';
  }
}

}  // namespace refract::mir
