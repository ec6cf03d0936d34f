#include "toolchain/check/check.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/check_function.h"
#include "toolchain/check/calls/inline_assembly.h"
#include "toolchain/check/calls/queries.h"
#include "toolchain/check/context.h"
#include "toolchain/check/declare.h"
#include "toolchain/check/instances.h"
#include "toolchain/check/load_modules.h"
#include "toolchain/check/members.h"
#include "toolchain/check/pin_buffers.h"
#include "toolchain/check/plain_data.h"
#include "toolchain/check/test_entry.h"
#include "toolchain/check/validate.h"

namespace refract::check {
namespace {

void FindMain(Context& context) {
  Program& program = context.program;
  const Function* main = nullptr;
  for (const Function* function :
       Declarations(context.function_names, "main")) {
    if (function->module == program.entry && !function->impl &&
        !function->syntax->is_extern &&
        (!main || function->syntax->params.empty())) {
      main = function;
    }
  }
  if (!main) {
    if (context.options.require_main && !program.is_freestanding) {
      context.Error({.file = program.entry->file->id},
                    "this program has no `main` function");
    }
    return;
  }
  const Type* result = SignatureOf(context, *main).result;
  if (!main->syntax->params.empty() || IsTemplate(context, *main)) {
    context.Error(main->span, "`main` takes no parameters");
  } else if (result != context.types.Int() && !result->Is(TypeKind::kVoid) &&
             !result->IsError()) {
    context.Error(main->span, "`main` returns `Int` or nothing");
  } else {
    program.main = Instantiate(context, *main, {}, main->span);
  }
}

/// Starts from every function that needs no type arguments.
void InstantiatePlainFunctions(Context& context) {
  const std::deque<Function>& functions = context.program.functions;
  for (size_t i = 0, count = functions.size(); i < count; ++i) {
    const Function& function = functions[i];
    if (IsUnderCheck(context, *function.module) && !function.block &&
        !IsQuery(function) && !IsAssembly(function) &&
        !IsTemplate(context, function)) {
      Instantiate(context, function, {}, function.span);
    }
  }
}

/// Checks bodies and completes types until neither asks for more.
void CheckAllInstances(Context& context) {
  std::deque<Instance>& instances = context.program.instances;
  const std::deque<Type>& types = context.types.all();
  size_t next_instance = 0;
  size_t next_type = 0;
  while (next_instance < instances.size() || next_type < types.size()) {
    if (next_instance < instances.size()) {
      Instance& instance = instances[next_instance++];
      if (instance.kind == InstanceKind::kDefined ||
          instance.kind == InstanceKind::kLibrary) {
        CheckFunctionBody(context, instance);
      }
    } else if (const Type& type = types[next_type++]; !type.is_pattern) {
      MembersOf(context, &type);
    }
  }
}

}  // namespace

void ProgramDeleter::operator()(Program* program) const {
  std::default_delete<Program>()(program);
}

ProgramPtr Check(SourceTree& tree, const targets::Target& target,
                 const Options& options, Diagnostics& diagnostics) {
  ProgramPtr program(std::make_unique<Program>(target.pointer_bits).release());
  program->is_freestanding = target.is_freestanding;
  Context context(tree, target, options, diagnostics, *program);
  if (!LoadModules(context) && !options.partial) return nullptr;
  DeclareAll(context);
  ValidateDeclarations(context);
  InstantiatePlainFunctions(context);
  if (options.is_test_build) {
    program->main = DefineTestEntry(context);
  } else if (program->entry) {
    FindMain(context);
  }
  CheckAllInstances(context);
  for (auto [pointee, span] : context.field_pointees) {
    CheckPlainData(context, pointee, span);
  }
  // A dropped statement may be the one that moves or assigns a variable.
  if (!context.gaps.empty()) return nullptr;
  PinBuffers(context);
  return program;
}

std::optional<std::vector<TestCase>> ListTests(SourceTree& tree,
                                               const targets::Target& target,
                                               const Options& options) {
  Program program(target.pointer_bits);
  Diagnostics unreported;
  Context context(tree, target, options, unreported, program);
  if (!LoadModules(context)) return std::nullopt;
  DeclareAll(context);
  std::vector<TestCase> tests;
  for (const Function* test : TestsOf(program)) {
    tests.push_back({NameOfTest(*test), test->syntax->markers.must_panic});
  }
  return tests;
}

std::vector<std::string> PackagesOf(const Program& program) {
  return program.packages;
}

void Dump(const Program& program, llvm::raw_ostream& out) {
  llvm::DenseMap<const Instance*, std::vector<const Variable*>> locals;
  for (const Variable& variable : program.variables) {
    if (!variable.is_param && !variable.name.empty()) {
      locals[variable.instance].push_back(&variable);
    }
  }
  for (const Instance& instance : program.instances) {
    const Module& module = *instance.scope.module;
    if (!instance.body || module.is_library || module.origin) {
      continue;
    }
    out << "fn " << instance.name << "(";
    llvm::interleaveComma(instance.params, out, [&](const Variable* param) {
      out << (param->name.empty() ? "self" : param->name) << ": "
          << NameOf(param->type);
    });
    out << ")";
    if (!instance.result->Is(TypeKind::kVoid)) {
      out << " -> " << NameOf(instance.result);
    }
    out << "\n";
    for (const Variable* local : locals.lookup(&instance)) {
      out << (local->capture ? "  captures " : "  let ")
          << (local->is_mut ? "mut " : "") << local->name << ": "
          << NameOf(local->type) << "\n";
    }
  }
}

}  // namespace refract::check
