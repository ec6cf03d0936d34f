#include "toolchain/check/library_names.h"

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace refract::check {
namespace {

constexpr auto kPrelude = std::to_array<llvm::StringLiteral>(
    {"std.channel", "std.copy", "std.default", "std.display", "std.eq",
     "std.future", "std.iter", "std.key", "std.map", "std.number_text",
     "std.option", "std.ord", "std.pointer", "std.string", "std.tuple",
     "std.unicode", "std.vec"});

/// Modules written as several files: `std.vec_sort` is a part of `std.vec`.
constexpr auto kSplitModules = std::to_array<llvm::StringLiteral>(
    {"std.crypto", "std.fs", "std.http", "std.json", "std.map", "std.mem",
     "std.process", "std.raw", "std.simd", "std.string", "std.syscall",
     "std.time", "std.unicode", "std.vec"});

constexpr auto kHostedModules = std::to_array<llvm::StringLiteral>(
    {"std.channel", "std.fs", "std.future", "std.http", "std.input", "std.io",
     "std.log", "std.net", "std.poll", "std.process", "std.signal", "std.task",
     "std.term", "std.time"});

/// What Prismio's library lacks: whole modules, and parts of its own.
constexpr auto kExtensions = std::to_array<llvm::StringLiteral>(
    {"std.crypto",   "std.fs_file",    "std.fs_tree",
     "std.hash",     "std.http",       "std.json_convert",
     "std.log",      "std.mem_blocks", "std.mem_bytes",
     "std.net",      "std.queue",      "std.random",
     "std.reflect",  "std.signal",     "std.simd",
     "std.sockets",  "std.streams",    "std.string_scalars",
     "std.task",     "std.test",       "std.test_entry",
     "std.time_text"});

/// An import path without its "std.", and the modules that it gives. Printing
/// lives in `io`, and comes with every module that Prismio gives it with.
struct Alias {
  llvm::StringLiteral path;
  llvm::StringLiteral modules;
};

constexpr auto kAliases = std::to_array<Alias>({
    {"collections", "vec map"},
    {"collections.map", "map"},
    {"collections.vec", "vec"},
    {"core",
     "vec map option tuple copy eq ord default key iter display number_text "
     "io"},
    {"core.copy", "copy"},
    {"core.default", "default"},
    {"core.display", "display io"},
    {"core.eq", "eq"},
    {"core.iter", "iter"},
    {"core.key", "key"},
    {"core.map", "map"},
    {"core.number", "number_text io"},
    {"core.option", "option"},
    {"core.ord", "ord"},
    {"core.tuple", "tuple"},
    {"core.vec", "vec"},
    {"display", "display io"},
    {"encoding.json", "json"},
    {"fmt", "display number_text io"},
    {"fmt.display", "display io"},
    {"fmt.number", "number_text io"},
    {"io", "io input"},
    {"io.input", "input"},
    {"io.poll", "poll"},
    {"number_text", "number_text io"},
    {"sys", "raw asm port syscall errno"},
    {"sys.asm", "asm"},
    {"sys.errno", "errno"},
    {"sys.port", "port"},
    {"sys.raw", "raw"},
    {"sys.syscall", "syscall"},
    {"task", "task poll"},
    {"task.poll", "poll"},
});

/// Whether a program could mean a member of `impl` without loading its module.
bool IsForKnownType(const Context& context, const ast::ImplDecl& impl) {
  const auto* target = llvm::dyn_cast<ast::NamedType>(impl.target);
  if (!target) return true;
  llvm::StringRef name = target->path.back().text;
  // An inherent `impl<V: Bound> V` serves the types of its own module.
  if (llvm::any_of(impl.generics.params, [&](const auto& param) {
        return param.name.text == name;
      })) {
    return impl.trait != nullptr;
  }
  return context.types.FindBuiltin(name) ||
         llvm::any_of(
             Declarations(context.type_names, name),
             [](const TypeDecl* type) { return type->module->is_library; });
}

}  // namespace

llvm::ArrayRef<llvm::StringLiteral> PreludeModules() { return kPrelude; }

llvm::StringRef WholeOf(llvm::StringRef path) {
  llvm::StringRef stem = path.split('_').first;
  return llvm::is_contained(kSplitModules, stem) ? stem : path;
}

bool IsExtension(llvm::StringRef path) {
  return llvm::is_contained(kExtensions, path) ||
         llvm::is_contained(kExtensions, WholeOf(path));
}

bool NeedsOperatingSystem(llvm::StringRef path) {
  return llvm::is_contained(kHostedModules, WholeOf(path));
}

std::vector<std::string> LibraryModulesNamed(const Context& context,
                                             llvm::StringRef path) {
  llvm::StringRef rest = path;
  if (!rest.consume_front("std.")) return {};
  std::vector<std::string> names;
  for (const Alias& alias : kAliases) {
    if (alias.path != rest) continue;
    for (llvm::StringRef name : llvm::split(alias.modules, ' ')) {
      names.push_back("std." + name.str());
    }
  }
  if (names.empty() && context.tree.library().contains(path)) {
    names.push_back(path.str());
  }
  return names;
}

std::string FindInUnloadedLibrary(Context& context, llvm::StringRef name) {
  for (const auto& [path, text] : context.tree.library()) {
    if (context.modules.contains(path) || !llvm::StringRef(text).contains(name))
      continue;
    auto is_named = [&](const ast::Decl* decl) {
      return decl->name.text == name &&
             decl->visibility == ast::Visibility::kPublic;
    };
    for (const ast::Decl* decl :
         context.tree.LoadLibraryModule(path).syntax->decls) {
      const auto* impl = llvm::dyn_cast<ast::ImplDecl>(decl);
      if (is_named(decl) || (impl && IsForKnownType(context, *impl) &&
                             (llvm::any_of(impl->members.functions, is_named) ||
                              llvm::any_of(impl->members.constants,
                                           [&](const ast::Decl* constant) {
                                             return constant->name.text == name;
                                           })))) {
        return WholeOf(path).str();
      }
    }
  }
  return {};
}

}  // namespace refract::check
