// A flat struct is laid out as in C on every target (plain_data.h), so the
// header only has to list its fields. A struct with a field that C cannot spell
// is left incomplete, and serves as a handle.

#include "toolchain/check/c_interface.h"

#include <bit>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "toolchain/check/c_text.h"
#include "toolchain/check/tree.h"

namespace refract::check {
namespace {

constexpr llvm::StringLiteral kCode = "P4001";

/// Whether every C compiler has this scalar or pointer, and passes it as
/// Refract does.
bool IsCWord(const Type* type) {
  switch (type->kind) {
    case TypeKind::kInt:
      return type->size >= 8 && type->size <= 64 &&
             std::has_single_bit(type->size);
    case TypeKind::kFloat:
      return type->float_kind == FloatKind::kF32 ||
             type->float_kind == FloatKind::kF64;
    case TypeKind::kEnum:
      return type->IsPlainEnum() && IsCWord(type->members.representation);
    default:
      return type->IsWord();
  }
}

/// Whether C can hold a value of `type` in place. It has nothing of no size.
bool IsCData(const Type* type) {
  if (type->Is(TypeKind::kArray)) {
    return type->size != 0 && IsCWord(type->element());
  }
  if (!type->Is(TypeKind::kStruct)) return IsCWord(type);
  const Members& members = type->members;
  return members.is_flat && !members.fields.empty() &&
         llvm::all_of(members.fields,
                      [](const Field& field) { return IsCData(field.type); });
}

bool IsPassedByAddress(const Type* type) {
  return type->WithoutOptional()->Is(TypeKind::kStruct);
}

/// What to write in place of a type that C cannot take.
const char* AdviceFor(const Type* type) {
  switch (type->kind) {
    case TypeKind::kString:
      return "text crosses as a pointer to its bytes; `std.mem` has "
             "`stringFromCString`";
    case TypeKind::kVec:
    case TypeKind::kSlice:
    case TypeKind::kView:
      return "elements cross as a pointer and a count";
    default:
      return "C takes integers of 8, 16, 32 and 64 bits, `F32`, `Float`, "
             "`Bool`, `Char`, pointers, fieldless enums, and structs by their "
             "address";
  }
}

/// `type` before `declarator`, as C's style spaces them.
std::string Join(llvm::StringRef type, llvm::StringRef declarator) {
  return (type + (type.ends_with("*") ? "" : " ") + declarator).str();
}

/// A qualifier goes after a pointer's star.
std::string Qualify(llvm::StringRef qualifier, llvm::StringRef type) {
  return type.ends_with("*") ? Join(type, qualifier) : Join(qualifier, type);
}

class Describer {
 public:
  Describer(llvm::StringRef library, const targets::Target& target,
            const SourceManager& sources, Diagnostics& diagnostics)
      : library_(library),
        target_(target),
        sources_(sources),
        diagnostics_(diagnostics) {}

  CInterface Run(const Program& program);

 private:
  /// Gives names to the types that C reaches through `type`.
  void Discover(const Type* type);

  /// The C for a word or a struct.
  std::string Spell(const Type* type) const;
  std::string SpellPointer(const Type* type) const;
  /// Declares `name` to hold C data in place.
  std::string Declare(const Type* type, llvm::StringRef name,
                      bool is_const = false) const;
  /// The C for a parameter or a result. It reports one that has none.
  std::string SpellPassed(const Type* type, Span span);
  std::string DeclareParameter(const Variable& param, llvm::StringRef name);
  void Refuse(const Type* type, Span span);

  void DefineEnum(const Type* type);
  /// Defines the structs that it holds first.
  void DefineStruct(const Type* type);
  void DeclareFunction(const Instance& instance);
  void DeclareVariable(const Global& global);
  /// What ends a declaration, and ties a changed name to its symbol.
  std::string Ending(llvm::StringRef symbol) const;
  /// The `///` lines above `span`, as a comment.
  std::string Documentation(Span span, llvm::StringRef indent = "") const;

  llvm::StringRef library_;
  const targets::Target& target_;
  const SourceManager& sources_;
  Diagnostics& diagnostics_;

  CNames names_;
  llvm::StringMap<std::string> symbol_names_;
  llvm::MapVector<const Type*, std::string> type_names_;
  llvm::DenseSet<const Type*> defined_;
  std::string text_;
};

CInterface Describer::Run(const Program& program) {
  CInterface interface;
  std::vector<const Instance*> functions;
  for (const Instance& instance : program.instances) {
    if (!instance.markers.placement.is_export || !instance.body ||
        instance.function->module->origin) {
      continue;
    }
    functions.push_back(&instance);
  }
  // Instances are in the order of their first use.
  llvm::DenseMap<const Module*, size_t> module_order;
  for (const Module& module : program.modules)
    module_order.try_emplace(&module, module_order.size());
  std::ranges::sort(functions, {}, [&](const Instance* each) {
    return std::pair(module_order.at(each->function->module), each->span.begin);
  });
  for (const Instance* instance : functions)
    interface.functions.push_back(instance->function->name.str());
  std::vector<const Global*> variables;
  for (const Global& global : program.globals) {
    if (!global.syntax->placement.is_export || global.module->origin) continue;
    variables.push_back(&global);
    interface.variables.push_back(global.name.str());
  }
  if (functions.empty()) {
    diagnostics_
        .Error(kCode, {.file = program.entry->file->id},
               "this library has no `export fn`, so C could call nothing in it")
        .Note({}, "write `export` before each function that C is to see");
    return interface;
  }

  // The symbols that can keep their names have the first choice.
  auto symbols =
      llvm::concat<std::string>(interface.functions, interface.variables);
  for (bool is_first_round : {true, false}) {
    for (const std::string& symbol : symbols) {
      if (is_first_round ? names_.IsFree(symbol)
                         : !symbol_names_.contains(symbol)) {
        symbol_names_[symbol] = names_.Take(symbol);
      }
    }
  }
  std::string guard = names_.Take("PRISMIO_" + library_.str() + "_H");
  for (const Instance* instance : functions) {
    for (const Variable* param : instance->params) Discover(param->type);
    Discover(instance->result);
  }
  for (const Global* global : variables) Discover(global->type);

  for (const auto& [type, name] : type_names_) {
    if (type->Is(TypeKind::kEnum)) {
      DefineEnum(type);
    } else {
      text_ += llvm::formatv("\n{0}typedef struct {1} {1};\n",
                             Documentation(type->decl->span), name);
    }
  }
  for (const auto& [type, name] : type_names_) DefineStruct(type);
  for (const Global* global : variables) DeclareVariable(*global);
  for (const Instance* instance : functions) DeclareFunction(*instance);

  interface.header = llvm::formatv(R"(#ifndef {0}
#define {0}

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif
{1}
#ifdef __cplusplus
}
#endif

#endif
)",
                                   guard, text_);
  return interface;
}

void Describer::Discover(const Type* type) {
  if (!type->Is(TypeKind::kStruct) && !type->Is(TypeKind::kEnum)) {
    for (const Type* part : type->args) Discover(part);
    return;
  }
  if (type_names_.contains(type) ||
      (type->Is(TypeKind::kEnum) && !IsCWord(type))) {
    return;
  }
  type_names_[type] = names_.Take(
      (library_ + "_" + llvm::StringRef(NameOf(type)).rtrim(">)")).str());
  if (!IsCData(type)) return;
  for (const Field& field : type->members.fields) Discover(field.type);
}

std::string Describer::Spell(const Type* type) const {
  switch (type->kind) {
    case TypeKind::kBool:
      return "bool";
    case TypeKind::kChar:
      return "char";
    case TypeKind::kInt:
      if (type->is_pointer_sized) {
        return type->is_signed ? "ptrdiff_t" : "size_t";
      }
      return llvm::formatv("{0}int{1}_t", type->is_signed ? "" : "u",
                           type->size);
    case TypeKind::kFloat:
      return type->float_kind == FloatKind::kF32 ? "float" : "double";
    case TypeKind::kPtr:
    case TypeKind::kOptional:
      return SpellPointer(type->WithoutOptional());
    default:
      return type_names_.lookup(type);
  }
}

std::string Describer::SpellPointer(const Type* type) const {
  if (!type->IsTypedPointer()) return "void *";
  const Type* pointee = type->element();
  if (pointee->Is(TypeKind::kArray)) pointee = pointee->element();
  std::string text = IsCWord(pointee) || pointee->Is(TypeKind::kStruct)
                         ? Spell(pointee)
                         : "void";
  if (type->HasMode(kPointerVolatile)) text = Qualify("volatile", text);
  if (!type->HasMode(kPointerMut)) text = Qualify("const", text);
  return Join(text, "*");
}

std::string Describer::Declare(const Type* type, llvm::StringRef name,
                               bool is_const) const {
  if (type->Is(TypeKind::kArray)) {
    return Declare(type->element(),
                   llvm::formatv("{0}[{1}]", name, type->size).str(), is_const);
  }
  return Join(is_const ? Qualify("const", Spell(type)) : Spell(type), name);
}

std::string Describer::SpellPassed(const Type* type, Span span) {
  if (type->Is(TypeKind::kVoid)) return "void";
  if (IsCWord(type)) return Spell(type);
  if (IsPassedByAddress(type)) return Spell(type->WithoutOptional()) + " *";
  Refuse(type, span);
  return "";
}

std::string Describer::DeclareParameter(const Variable& param,
                                        llvm::StringRef name) {
  const Type* type = param.type;
  if (type->Is(TypeKind::kArray) && IsCData(type)) {
    return Declare(type, name, /*is_const=*/true);
  }
  return Join(SpellPassed(type, param.span), name);
}

void Describer::Refuse(const Type* type, Span span) {
  diagnostics_
      .Error(kCode, span, "a C library cannot export the type `{0}`",
             NameOf(type))
      .Note({}, AdviceFor(type->WithoutOptional()));
}

// Before C23 an enum is an `int`, so the type is its representation instead.
void Describer::DefineEnum(const Type* type) {
  const std::string& name = type_names_[type];
  const Type* representation = type->members.representation;
  text_ +=
      llvm::formatv("\n{0}typedef {1} {2};\n", Documentation(type->decl->span),
                    Spell(representation), name);
  for (auto [variant, syntax] :
       llvm::zip(type->members.variants, type->decl->enum_syntax->variants)) {
    bool is_signed = representation->is_signed;
    // The least number has no literal, since `-` is an operator.
    bool is_least = is_signed && variant.number.isMinSignedValue();
    text_ += llvm::formatv(
        "{0}#define {1} (({2}){3})\n", Documentation(syntax.name.span),
        names_.Take(name + "_" + variant.name.str()), name,
        is_least ? llvm::formatv("INT{0}_MIN", representation->size).str()
                 : llvm::toString(variant.number, 10, is_signed) +
                       (is_signed ? "" : "u"));
  }
}

void Describer::DefineStruct(const Type* type) {
  if (!type->Is(TypeKind::kStruct) || !IsCData(type) ||
      !defined_.insert(type).second) {
    return;
  }
  for (const Field& field : type->members.fields) DefineStruct(field.type);
  const ast::StructDecl& syntax = *type->decl->struct_syntax;
  text_ += syntax.is_packed ? "\n#pragma pack(push, 1)\n" : "\n";
  text_ += "struct " + Spell(type) + " {\n";
  CNames scope = names_;
  for (auto [field, written] : llvm::zip(type->members.fields, syntax.fields)) {
    text_ += Documentation(written.name.span, "  ") + "  " +
             Declare(field.type, scope.Take(field.name)) + ";\n";
  }
  text_ += syntax.is_packed ? "};\n#pragma pack(pop)\n" : "};\n";
}

void Describer::DeclareFunction(const Instance& instance) {
  CNames scope = names_;
  std::vector<std::string> params;
  params.reserve(instance.params.size());
  for (const Variable* param : instance.params) {
    params.push_back(DeclareParameter(*param, scope.Take(param->name)));
  }
  const Function& function = *instance.function;
  const ast::Type* written = function.syntax->result;
  text_ += llvm::formatv(
      "\n{0}{1}({2}){3}", Documentation(function.span),
      Join(
          SpellPassed(instance.result, written ? written->span : function.span),
          symbol_names_.at(function.name)),
      params.empty() ? "void" : llvm::join(params, ", "),
      Ending(function.name));
}

void Describer::DeclareVariable(const Global& global) {
  if (!IsCData(global.type)) return Refuse(global.type, global.span);
  // A struct's fields can be assigned without `mut`.
  bool is_const = !global.syntax->is_mut && !global.type->Is(TypeKind::kStruct);
  text_ += llvm::formatv(
      "\n{0}extern {1}{2}", Documentation(global.span),
      Declare(global.type, symbol_names_.at(global.name), is_const),
      Ending(global.name));
}

std::string Describer::Ending(llvm::StringRef symbol) const {
  if (symbol_names_.at(symbol) == symbol) return ";\n";
  return llvm::formatv(
      " __asm__(\"{0}{1}\");\n",
      target_.object_format == targets::ObjectFormat::kMachO ? "_" : "",
      symbol);
}

std::string Describer::Documentation(Span span, llvm::StringRef indent) const {
  if (!span.IsValid()) return "";
  llvm::StringRef above = sources_.Text(span.file).take_front(span.begin);
  std::vector<std::string> lines;
  // A comment is about the first thing on the line below it.
  bool is_first = above.substr(above.rfind('\n') + 1).find_first_of("{,") ==
                  llvm::StringRef::npos;
  while (is_first && above.contains('\n')) {
    above = above.rsplit('\n').first;
    llvm::StringRef line = above.substr(above.rfind('\n') + 1).trim();
    if (!line.consume_front("///")) break;
    line.consume_front(" ");
    lines.insert(lines.begin(), line.str());
  }
  return CComment(lines, indent);
}

}  // namespace

CInterface DescribeForC(const Program& program, llvm::StringRef name,
                        const targets::Target& target,
                        const SourceManager& sources,
                        Diagnostics& diagnostics) {
  return Describer(name, target, sources, diagnostics).Run(program);
}

}  // namespace refract::check
