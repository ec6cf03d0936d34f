#include "toolchain/check/test_entry.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/instances.h"
#include "toolchain/check/lookup.h"

namespace refract::check {

std::vector<const Function*> TestsOf(const Program& program) {
  std::vector<const Function*> tests;
  for (const Function& function : program.functions) {
    const Module& module = *function.module;
    if (function.syntax->markers.is_test && !module.is_library &&
        !module.origin) {
      tests.push_back(&function);
    }
  }
  return tests;
}

std::string NameOfTest(const Function& test) {
  return test.module->path + "." + test.name.str();
}

const Instance* DefineTestEntry(Context& context) {
  if (context.fault_count() != 0) return nullptr;
  const Module& home = *context.program.entry;
  const Span span = {.file = home.file->id};
  Instance& entry = context.program.instances.emplace_back(
      Instance{.function = &LibraryEntity(context.function_names, "chooseTest"),
               .name = "tests",
               .symbol = home.path + "/tests",
               .span = span,
               .scope = {.module = &home},
               .result = context.types.Void(),
               .progress = Progress::kDone});
  Body body(context, entry);
  TreeBuilder& make = body.make;

  const std::vector<const Function*> tests = TestsOf(context.program);
  std::string listing;
  for (auto [index, test] : llvm::enumerate(tests)) {
    listing += llvm::formatv("{0} {1}\n", index, NameOfTest(*test));
  }
  auto number = [&](size_t n) {
    return make.Int(static_cast<int64_t>(n), span);
  };
  Expr* text =
      make.Text(llvm::StringRef(listing).copy(context.program.arena), span);
  Statements statements;
  Expr* chosen = body.Hold(
      CallLibrary(body, "chooseTest", {number(tests.size()), text}, span),
      statements);
  for (auto [index, test] : llvm::enumerate(tests)) {
    statements.push_back(
        make.If(make.Binary(ast::BinaryOp::kEqual, chosen, number(index), span),
                make.Call(*Instantiate(context, *test, {}, span), {}, span),
                nullptr, span));
  }
  entry.body = make.Block(statements, nullptr, span);
  return &entry;
}

}  // namespace refract::check
