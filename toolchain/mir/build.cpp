#include "toolchain/mir/build.h"

#include <optional>
#include <utility>

#include "toolchain/check/tree.h"
#include "toolchain/mir/body_builder.h"
#include "toolchain/mir/cycles.h"
#include "toolchain/mir/flow_check.h"
#include "toolchain/mir/hazards.h"
#include "toolchain/mir/inline_accessors.h"
#include "toolchain/mir/module_builder.h"
#include "toolchain/mir/place_counts.h"
#include "toolchain/mir/place_objects.h"
#include "toolchain/mir/verify.h"

namespace refract::mir {
namespace {

bool HasBody(const check::Instance& instance) {
  return instance.body && (instance.kind == check::InstanceKind::kDefined ||
                           instance.kind == check::InstanceKind::kLibrary);
}

/// Declares what code outside the module may use.
void AddRoots(const check::Program& program, ModuleBuilder& builder,
              Diagnostics& diagnostics) {
  for (const check::Instance& instance : program.instances) {
    if (!HasBody(instance)) continue;
    if (instance.kind == check::InstanceKind::kLibrary) {
      builder.FunctionFor(instance);
    }
    if (instance.markers.placement.is_export) builder.CallbackFor(instance);
  }
  for (const check::Global& global : program.globals) {
    bool is_in_library = global.module->code == check::Code::kLibrary &&
                         !global.syntax->is_extern;
    bool is_exported = global.module->code != check::Code::kPrebuilt &&
                       global.syntax->placement.is_export;
    if (!global.type || !(is_in_library || is_exported)) continue;
    // Every program would pay for computing it, whether it is used or not.
    if (global.module->is_library && global.value &&
        !builder.StaticValue(global.value)) {
      diagnostics.Error("P4001", global.span,
                        "the library's global `{0}` is not static data",
                        global.name);
    }
    builder.GlobalFor(global);
  }
}

/// A freestanding program may be entered anywhere, with nothing run before.
void RequireStaticGlobals(const check::Program& program,
                          Diagnostics& diagnostics) {
  Module scratch;
  Options options;
  ModuleBuilder builder(program, options, scratch);
  for (const check::Global& global : program.globals) {
    if (!global.value || builder.StaticValue(global.value)) continue;
    diagnostics
        .Error("P4001", global.span,
               "`{0}` is not static data, as a freestanding program's globals "
               "must be",
               global.name)
        .Note({}, "make it optional, and give it its value in a function");
  }
}

void BuildPending(ModuleBuilder& builder, FlowCheck& flow_check) {
  while (std::optional<ModuleBuilder::Pending> next = builder.TakePending()) {
    BodyBuilder body(builder, *next->function);
    if (next->instance) {
      body.BuildFunction(*next->instance);
      flow_check.Run(*next->instance, *next->function);
    } else {
      body.BuildInitialiser(*next->global);
    }
  }
}

/// Runs the flow check on the functions that `built` has not seen.
void CheckTheRest(const check::Program& program, const ModuleBuilder& built,
                  FlowCheck& flow_check) {
  Module scratch;
  Options options;
  ModuleBuilder builder(program, options, scratch);
  for (const check::Instance& instance : program.instances) {
    if (!HasBody(instance) || built.HasFunctionFor(instance)) continue;
    Function function = builder.FunctionFor(instance);
    BodyBuilder(builder, function).BuildFunction(instance);
    flow_check.Run(instance, function);
  }
}

void CountReferences(Module& module) {
  Hazards hazards(module);
  for (Function& function : module.functions) {
    if (!function.blocks.empty()) PlaceCounts(function, hazards);
    if (function.linkage != Linkage::kLibrary) continue;
    if (auto changed = hazards.List(function)) {
      function.drops = Drops::kListed;
      function.changed = std::move(*changed);
    }
  }
}

void PlaceObjects(Module& module, const CallGraph& graph, const Type& address,
                  std::vector<Site>* sites) {
  Escapes escapes(module, graph);
  PlaceInFrames(module, escapes);
  for (Function& function : module.functions) RecycleBlocks(function, address);
  if (sites != nullptr) *sites = FindSites(module, escapes);
}

bool UsesExtensions(const check::Program& program, const Module& module) {
  if (module.is_whole_program) {
    return llvm::any_of(module.functions, [](const Function& function) {
      return function.is_extension && function.linkage == Linkage::kImported;
    });
  }
  return llvm::any_of(program.modules, IsPrebuiltApart);
}

void AssertValid([[maybe_unused]] const Module& module) {
#ifndef NDEBUG
  for (const Function& function : module.functions) {
    if (!function.blocks.empty()) llvm::cantFail(Verify(function));
  }
#endif
}

}  // namespace

std::unique_ptr<Module> Build(const check::Program& program,
                              const Options& options, Diagnostics& diagnostics,
                              std::vector<Site>* sites) {
  auto module = std::make_unique<Module>();
  ModuleBuilder builder(program, options, *module);
  FlowCheck flow_check(diagnostics);
  const check::Instance* main = options.is_c_library ? nullptr : program.main;
  if (program.is_freestanding && !diagnostics.HasErrors())
    RequireStaticGlobals(program, diagnostics);
  if (!options.check_only && !diagnostics.HasErrors()) {
    if (main) builder.FunctionFor(*main);
    AddRoots(program, builder, diagnostics);
    BuildPending(builder, flow_check);
  }
  CheckTheRest(program, builder, flow_check);
  if (options.check_only || diagnostics.HasErrors()) return nullptr;

  if (program.entry) module->entry_file = program.entry->file->id;
  module->library_name = program.library_name;
  module->is_whole_program = program.entry && program.prebuilt_packages.empty();
  module->top_level_assembly = program.assembly;
  if (main) builder.DefineEntry(builder.FunctionFor(*main));
  if (options.is_c_library) builder.DefineStartOfCLibrary();
  if (!program.entry) builder.DefineStartAndFinish();
  module->uses_extensions = UsesExtensions(program, *module);
  // A kernel cannot have an assignment call its allocator.
  if (!program.is_freestanding) GroupCycles(*module);
  AssertValid(*module);
  // MIR cannot tell a debugger that code came from another function.
  if (options.optimize && !options.debug_info) {
    CallGraph graph(*module);
    InlineAccessors(*module, graph);
    CountReferences(*module);
    PlaceObjects(*module, graph, *builder.types().Pointer(), sites);
  } else {
    CountReferences(*module);
  }
  AssertValid(*module);
  return module;
}

}  // namespace refract::mir
