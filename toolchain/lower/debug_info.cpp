#include "toolchain/lower/debug_info.h"

#include <algorithm>

#include "llvm/BinaryFormat/Dwarf.h"

namespace refract::lower {
namespace {

/// The newest version that the tools of every target read.
constexpr uint32_t kDwarfVersion = 4;

}  // namespace

DebugInfo::DebugInfo(Unit& unit, const mir::Module& source)
    : unit_(unit), builder_(unit.module), types_(unit, builder_) {
  unit.module.addModuleFlag(llvm::Module::Max, "Dwarf Version", kDwarfVersion);
  unit.module.addModuleFlag(llvm::Module::Warning, "Debug Info Version",
                            llvm::DEBUG_METADATA_VERSION);
  compile_unit_ = builder_.createCompileUnit(
      llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C99),
      FileOf(source.entry_file), "Refract",
      /*isOptimized=*/unit.options.level != OptLevel::kO0, /*Flags=*/"",
      /*RV=*/0, /*SplitName=*/"", llvm::DICompileUnit::FullDebug, /*DWOId=*/0,
      /*SplitDebugInlining=*/false, /*DebugInfoForProfiling=*/false,
      llvm::DICompileUnit::DebugNameTableKind::None);
  for (const mir::Global& global : source.globals) {
    bool is_here = global.value != nullptr &&
                   !llvm::cast<llvm::GlobalValue>(unit.globals.at(&global))
                        ->isDeclaration();
    if (is_here && global.span.IsValid()) {
      Describe(global);
    }
  }
}

llvm::DIFile* DebugInfo::FileOf(FileId file) {
  llvm::DIFile*& found = files_[file];
  if (found == nullptr) {
    found = builder_.createFile(unit_.sources.StablePath(file), ".");
  }
  return found;
}

Position DebugInfo::Locate(Span span) const {
  return span.IsValid() ? unit_.sources.Locate(span) : Position();
}

void DebugInfo::Describe(const mir::Global& global) {
  llvm::cast<llvm::GlobalVariable>(unit_.globals.at(&global))
      ->addDebugInfo(builder_.createGlobalVariableExpression(
          compile_unit_, global.name, /*LinkageName=*/"",
          FileOf(global.span.file), Locate(global.span).line,
          types_.Of(*global.type), /*IsLocalToUnit=*/false));
}

DebugFunction::DebugFunction(DebugInfo& info, const mir::Function& source,
                             llvm::Function& function)
    : info_(info),
      source_(source),
      file_(info.FileOf(source.span.file)),
      scopes_(std::max<size_t>(source.scopes.size(), 1)) {
  llvm::SmallVector<llvm::Metadata*> signature = {
      source.result == nullptr ? nullptr : info.types_.Of(*source.result)};
  for (const mir::Param& param : source.params) {
    signature.push_back(info.types_.Of(*param.type));
  }
  llvm::DIBuilder& builder = info.builder_;
  unsigned line = info.Locate(source.span).line;
  // With no linkage name, a debugger shows and accepts the user's own.
  llvm::DISubprogram* subprogram = builder.createFunction(
      file_, source.name, /*LinkageName=*/"", file_, line,
      builder.createSubroutineType(builder.getOrCreateTypeArray(signature)),
      line, llvm::DINode::FlagPrototyped,
      llvm::DISubprogram::toSPFlags(/*IsLocalToUnit=*/false,
                                    /*IsDefinition=*/true,
                                    info.compile_unit_->isOptimized()));
  function.setSubprogram(subprogram);
  scopes_[0] = subprogram;
}

llvm::DILocation* DebugFunction::Locate(mir::ScopeId scope, Span span) {
  Position position =
      info_.Locate(span.file == source_.span.file ? span : Span());
  return llvm::DILocation::get(file_->getContext(), position.line,
                               position.column, ScopeOf(scope));
}

void DebugFunction::Declare(mir::LocalId id, llvm::Value* slot,
                            llvm::BasicBlock* block) {
  const mir::Local& local = source_.locals[id];
  llvm::DIBuilder& builder = info_.builder_;
  bool is_param = id < source_.params.size();
  llvm::DILocation* location = Locate(is_param ? 0 : local.scope, local.span);
  llvm::DIType* type = info_.types_.Of(*local.type);
  llvm::DILocalVariable* variable =
      is_param ? builder.createParameterVariable(
                     location->getScope(), local.name, id + 1, file_,
                     location->getLine(), type, /*AlwaysPreserve=*/true)
               : builder.createAutoVariable(location->getScope(), local.name,
                                            file_, location->getLine(), type,
                                            /*AlwaysPreserve=*/true);
  builder.insertDeclare(slot, variable, builder.createExpression(), location,
                        block);
}

llvm::DILocalScope* DebugFunction::ScopeOf(mir::ScopeId scope) {
  // A body may open a scope for each of its many statements, so no recursion.
  llvm::SmallVector<mir::ScopeId> missing;
  for (mir::ScopeId at = scope; scopes_[at] == nullptr;
       at = source_.scopes[at].parent) {
    missing.push_back(at);
  }
  for (mir::ScopeId at : llvm::reverse(missing)) {
    Position position = info_.Locate(source_.scopes[at].span);
    scopes_[at] = info_.builder_.createLexicalBlock(
        scopes_[source_.scopes[at].parent], file_, position.line,
        position.column);
  }
  return scopes_[scope];
}

}  // namespace refract::lower
