// `refract test`: builds every test, and then runs those that it can.

#include <cstdlib>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/project/builder.h"
#include "toolchain/driver/runner.h"

namespace refract::driver {
namespace {

using project::Artifact;

struct Test {
  std::string label;
  /// Empty if it did not build, or has no runner here.
  std::vector<std::string> command;
  /// Whether it was built for a target that no runner serves.
  bool is_skipped = false;
};

std::vector<Test> BuildTests(const Workspace& workspace,
                             llvm::ArrayRef<const Artifact*> artifacts) {
  Session& session = workspace.session();
  ProjectBuilder builder(workspace);
  std::vector<Test> tests;
  for (const Artifact* artifact : artifacts) {
    const std::optional<BuildConfig> config = builder.Configure(*artifact);
    if (!config) {
      tests.push_back({.label = artifact->name.text});
      continue;
    }
    const std::vector<bool> built = builder.BuildProgram(*config);
    const bool is_one_of_many = config->targets.size() > 1;
    for (const auto& [each, is_built] : llvm::zip(config->targets, built)) {
      Test& test = tests.emplace_back(artifact->name.text);
      if (is_one_of_many) test.label += " (" + each.target->name + ")";
      test.is_skipped = is_built && is_one_of_many && !CanRun(*each.target);
      if (!is_built || test.is_skipped) continue;
      Diagnostics diagnostics;
      test.command = RunningCommand(each, workspace.sdk(), diagnostics);
      if (diagnostics.HasErrors()) test.command.clear();
      session.diagnostics().Append(diagnostics);
    }
  }
  return tests;
}

Ending RunTests(llvm::ArrayRef<Test> tests, Session& session) {
  llvm::raw_fd_ostream& out = llvm::outs();
  out << "running " << tests.size() << " test(s)\n";
  size_t passed = 0;
  size_t skipped = 0;
  for (const Test& test : tests) {
    if (test.is_skipped) {
      out << "  skip  " << test.label
          << ": built, but this machine cannot run it\n";
      ++skipped;
      continue;
    }
    Ending ending = {EXIT_FAILURE};
    out.flush();
    if (!test.command.empty())
      session.Raise(RunInForeground(test.command).moveInto(ending));
    if (WasAskedToStop(ending)) return ending;
    const bool has_passed = ending.status == EXIT_SUCCESS && ending.signal == 0;
    out << (has_passed ? "  ok    " : "  FAIL  ") << test.label << '\n';
    passed += has_passed ? 1 : 0;
  }
  const size_t failed = tests.size() - passed - skipped;
  out << passed << " passed, " << failed << " failed";
  if (skipped != 0) out << ", " << skipped << " skipped";
  out << '\n';
  out.flush();
  if (session.diagnostics().HasErrors() || out.has_error()) session.Flush();
  return {failed != 0 || (skipped != 0 && passed == 0) ? EXIT_FAILURE
                                                       : EXIT_SUCCESS};
}

}  // namespace

Ending TestCommand(const Sdk& sdk, Session& session) {
  std::unique_ptr<Workspace> workspace = Workspace::Open(sdk, session);
  if (workspace == nullptr) return {session.Flush()};
  const auto artifacts =
      workspace->Select(Artifact::Kind::kTest, Artifact::Kind::kTest);
  ResolveTargets(session.request(), sdk, session.diagnostics());
  if (session.diagnostics().HasErrors()) return {session.Flush()};

  const std::vector<Test> tests = BuildTests(*workspace, artifacts);
  const int build_status = session.Flush();
  const Ending ending = RunTests(tests, session);
  return ending.status != 0 || ending.signal != 0 ? ending
                                                  : Ending{build_status};
}

}  // namespace refract::driver
