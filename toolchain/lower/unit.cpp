// Declares a module's functions, globals and method tables, and then has each
// body lowered.

#include "toolchain/lower/unit.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "llvm/MC/MCSectionMachO.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "toolchain/lower/convention.h"
#include "toolchain/lower/debug_info.h"
#include "toolchain/lower/function.h"
#include "toolchain/lower/runtime_functions.h"

namespace refract::lower {
namespace {

using llvm::Attribute;
using llvm::GlobalValue;
using mir::Linkage;
using targets::ObjectFormat;

template <typename... Args>
llvm::Error Refuse(const char* format, Args&&... args) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Args>(args)...).str());
}

llvm::Error CheckSection(const Unit& unit, llvm::StringRef section) {
  if (section.empty() || unit.target.object_format != ObjectFormat::kMachO) {
    return llvm::Error::success();
  }
  llvm::StringRef segment;
  llvm::StringRef name;
  unsigned attributes = 0;
  bool has_attributes = false;
  unsigned stub_size = 0;
  if (llvm::Error error = llvm::MCSectionMachO::ParseSectionSpecifier(
          section, segment, name, attributes, has_attributes, stub_size)) {
    return Refuse("`{0}` cannot name a section: {1}", section,
                  toString(std::move(error)));
  }
  return llvm::Error::success();
}

llvm::Error CheckSymbol(const Unit& unit, llvm::StringRef symbol,
                        const ast::Placement& placement) {
  if (IsRuntimeSymbol(symbol)) {
    return Refuse("the symbol `{0}` belongs to the runtime; use another name",
                  symbol);
  }
  return CheckSection(unit, placement.section);
}

/// Refuses what LLVM could only answer with a crash.
llvm::Error CheckDeclarations(const Unit& unit, const mir::Module& source) {
  for (const mir::Function& function : source.functions) {
    if (auto error =
            CheckSymbol(unit, function.symbol, function.markers.placement)) {
      return error;
    }
  }
  for (const mir::Global& global : source.globals) {
    if (auto error = CheckSymbol(unit, global.symbol, global.placement)) {
      return error;
    }
  }
  return llvm::Error::success();
}

/// Everything but foreign code ends up in one executable.
void SetLinkage(GlobalValue& value, Linkage linkage) {
  value.setLinkage(linkage == Linkage::kInternal
                       ? GlobalValue::InternalLinkage
                       : GlobalValue::ExternalLinkage);
  value.setDSOLocal(linkage != Linkage::kForeign);
}

/// Lets the other parts of the program reach what is internal to it.
void Share(GlobalValue& value, size_t number) {
  value.setName(value.getName() + ".part." + llvm::Twine(number));
  value.setLinkage(GlobalValue::ExternalLinkage);
  value.setVisibility(GlobalValue::HiddenVisibility);
}

void ApplyPlacement(const ast::Placement& placement,
                    llvm::GlobalVariable& variable) {
  variable.setSection(placement.section);
  variable.setAlignment(std::max(variable.getAlign().valueOrOne(),
                                 llvm::assumeAligned(placement.align)));
}

void ApplyMarkers(const Unit& unit, const ast::Markers& markers,
                  llvm::Function& function) {
  if (markers.is_naked) {
    function.addFnAttr(Attribute::Naked);
  }
  if (markers.is_cold || markers.is_naked ||
      markers.inlining == ast::Inlining::kNever) {
    function.addFnAttr(Attribute::NoInline);
  } else if (markers.inlining == ast::Inlining::kAlways &&
             !unit.options.debug_info) {
    function.addFnAttr(Attribute::AlwaysInline);
  } else if (markers.inlining != ast::Inlining::kDefault) {
    function.addFnAttr(Attribute::InlineHint);
  }
  if (markers.is_cold) {
    function.addFnAttr(Attribute::Cold);
  }
  if (markers.is_hot) {
    function.addFnAttr(Attribute::Hot);
  }
  if (markers.is_noreturn) {
    function.setDoesNotReturn();
  }
  function.setSection(markers.placement.section);
  function.setAlignment(llvm::MaybeAlign(markers.placement.align));
}

llvm::Function* DeclareFunction(Unit& unit, const mir::Function& source) {
  Signature signature = SignatureOf(unit, source);
  llvm::Function* function = unit.DefineFunction(
      signature.type, GlobalValue::ExternalLinkage, source.symbol);
  function->setAttributes(signature.attributes.addFnAttributes(
      function->getContext(),
      {function->getContext(), function->getAttributes().getFnAttrs()}));
  // A function extends its own narrow parameters. Told that the caller has,
  // AArch64's FastISel takes all 64 bits for extended, though only 32 are.
  for (llvm::Argument& argument : function->args()) {
    argument.removeAttr(Attribute::SExt);
    argument.removeAttr(Attribute::ZExt);
  }
  SetLinkage(*function, source.linkage);
  ApplyMarkers(unit, source.markers, *function);
  return function;
}

/// The symbol by which Prismio code reaches a global. Of an exported one that
/// refers to storage, that storage has the plain symbol.
std::string SymbolOfReference(const mir::Global& source) {
  bool is_taken = source.placement.is_export && RefersToStorage(*source.type);
  return is_taken ? source.symbol + ".reference" : source.symbol;
}

/// A variable with that symbol, which is a declaration if `bytes` is
/// null.
llvm::GlobalVariable* NewVariable(Unit& unit, const mir::Global& source,
                                  llvm::Constant* bytes) {
  const Layout& layout = unit.layouts.Of(*source.type);
  llvm::Type* type =
      bytes != nullptr
          ? bytes->getType()
          : llvm::ArrayType::get(
                llvm::Type::getInt8Ty(unit.module.getContext()), layout.size);
  auto* variable = new llvm::GlobalVariable(
      unit.module, type,
      source.is_constant && source.linkage != Linkage::kForeign,
      GlobalValue::ExternalLinkage, bytes, SymbolOfReference(source));
  variable->setAlignment(layout.align);
  SetLinkage(*variable, source.linkage);
  return variable;
}

/// Defines a global, and returns the variable that its placement applies to.
/// For a flat struct or a view that is the contents, which are what C sees.
llvm::GlobalVariable* DefineGlobal(Unit& unit, const mir::Global& source) {
  llvm::Constant*& address = unit.globals[&source];
  if (!RefersToStorage(*source.type)) {
    llvm::GlobalVariable* variable =
        NewVariable(unit, source, unit.data.BytesOf(*source.value));
    address = variable;
    return variable;
  }
  llvm::GlobalVariable* storage = unit.data.NewStorage(*source.value);
  llvm::GlobalVariable* reference =
      NewVariable(unit, source, unit.data.ReferenceTo(*source.value, storage));
  address = reference;
  if (source.linkage == Linkage::kExported) {
    storage->setName(source.symbol);
    SetLinkage(*storage, Linkage::kExported);
  }
  return storage;
}

void DeclareMethodTables(Unit& unit, const mir::Module& source) {
  auto* pointer = llvm::PointerType::getUnqual(unit.module.getContext());
  for (const mir::MethodTable& table : source.method_tables) {
    llvm::SmallVector<llvm::Constant*> methods;
    for (const mir::Function* method : table) {
      methods.push_back(unit.functions.at(method));
    }
    unit.method_tables.push_back(unit.data.NewConstant(
        llvm::ConstantArray::get(llvm::ArrayType::get(pointer, methods.size()),
                                 methods),
        unit.module.getDataLayout().getABITypeAlign(pointer), "methods"));
  }
}

void DeclareFunctions(Unit& unit, const mir::Module& source,
                      const mir::Part& part) {
  for (const mir::Function* function :
       llvm::concat<const mir::Function* const>(part.defined, part.declared)) {
    if (function->linkage == Linkage::kForeign) continue;
    unit.functions[function] = DeclareFunction(unit, *function);
    if (auto number = part.shared.find(function); number != part.shared.end()) {
      Share(*unit.functions[function], number->second);
    }
  }
  for (const mir::Constant& constant : source.constants) {
    if (const mir::Function* function = constant.function;
        function != nullptr && function->linkage == Linkage::kForeign) {
      unit.functions[function] =
          DeclareForeign(unit, function->symbol, SignatureOf(unit, *function));
    }
  }
}

void DeclareAll(Unit& unit, const mir::Module& source, const mir::Part& part) {
  DeclareFunctions(unit, source, part);
  llvm::SmallVector<GlobalValue*> exported;
  for (const mir::Function* function : part.defined) {
    if (function->linkage == Linkage::kExported) {
      exported.push_back(unit.functions[function]);
    }
  }
  // Definitions go first, since a foreign global may name an exported one.
  for (auto [number, global] : llvm::enumerate(source.globals)) {
    if (global.value == nullptr) continue;
    if (part.is_first) {
      llvm::GlobalVariable* placed = DefineGlobal(unit, global);
      ApplyPlacement(global.placement, *placed);
      if (global.linkage == Linkage::kExported) exported.push_back(placed);
    } else {
      unit.globals[&global] = NewVariable(unit, global, nullptr);
    }
    auto& variable = llvm::cast<GlobalValue>(*unit.globals[&global]);
    if (!part.is_only && variable.hasLocalLinkage()) Share(variable, number);
  }
  for (const mir::Global& global : source.globals) {
    if (global.value == nullptr) {
      GlobalValue* known = unit.module.getNamedValue(SymbolOfReference(global));
      unit.globals[&global] =
          known != nullptr ? known : NewVariable(unit, global, nullptr);
    }
  }
  DeclareMethodTables(unit, source);
  llvm::appendToUsed(unit.module, exported);
}

}  // namespace

llvm::Function* Unit::DefineFunction(llvm::FunctionType* type,
                                     GlobalValue::LinkageTypes linkage,
                                     const llvm::Twine& symbol) {
  llvm::Function* function =
      llvm::Function::Create(type, linkage, symbol, module);
  function->setDoesNotThrow();
  if (target.stack_probe == targets::StackProbe::kInline) {
    function->addFnAttr("probe-stack", "inline-asm");
  }
  if (target.tuning.no_red_zone) {
    function->addFnAttr(Attribute::NoRedZone);
  }
  // No name means the C library's function, and no loop becomes a call of one.
  if (target.is_freestanding) {
    function->addFnAttr("no-builtins");
  }
  // Nothing unwinds, but Windows requires the tables and Apple the chain of
  // frames, and a debugger is helped by both.
  if (target.object_format == ObjectFormat::kCoff) {
    function->setUWTableKind(llvm::UWTableKind::Default);
  } else if (target.object_format == ObjectFormat::kMachO ||
             (options.debug_info && options.level == OptLevel::kO0)) {
    function->addFnAttr("frame-pointer", "non-leaf");
  }
  if (options.level == OptLevel::kOs || options.level == OptLevel::kOz) {
    function->addFnAttr(Attribute::OptimizeForSize);
  }
  if (options.level == OptLevel::kOz) {
    function->addFnAttr(Attribute::MinSize);
  }
  return function;
}

llvm::Error LowerPart(Unit& unit, const mir::Module& source,
                      const mir::Part& part) {
  if (llvm::Error error = CheckDeclarations(unit, source)) {
    return error;
  }
  if (unit.target.is_freestanding) {
    ExposeAllocator(unit.module);
  }
  DeclareAll(unit, source, part);
  for (llvm::StringRef text : source.top_level_assembly) {
    unit.module.appendModuleInlineAsm(text);
  }

  std::optional<DebugInfo> debug_info;
  if (unit.options.debug_info) {
    debug_info.emplace(unit, source);
  }
  for (const mir::Function* function : part.defined) {
    LowerBody(unit, *function, debug_info ? &*debug_info : nullptr);
  }
  if (debug_info) {
    debug_info->Finish();
  }

  if (const mir::Type* type = unit.layouts.oversized()) {
    return Refuse("`{0}` is too large: a value may take at most {1} bytes",
                  type->name, kMaxTypeSize);
  }
  return llvm::Error::success();
}

}  // namespace refract::lower
