// `refract test`, on a source file or on a project.

#include <memory>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/project/builder.h"
#include "toolchain/driver/test_suite.h"

namespace refract::driver {

using project::Artifact;

Ending TestCommand(const Sdk& sdk, Session& session) {
  Diagnostics& diagnostics = session.diagnostics();
  std::unique_ptr<ScratchFolder> folder;
  if (!session.Raise(ScratchFolder::CreateTemporary().moveInto(folder)))
    return {session.Flush()};
  Request request = session.request();
  if (!request.output) request.out_dir = std::string(folder->path());
  std::optional<BuildConfig> config =
      ResolveConfig(request, sdk, "", diagnostics);
  if (!config) return {session.Flush()};
  config->check.require_main = false;
  config->dependencies =
      ResolvePackages(request, sdk, session.sources(), diagnostics);
  if (diagnostics.HasErrors()) return {session.Flush()};

  TestSuite suite(sdk, session,
                  {request.operands.begin() + 1, request.operands.end()});
  suite.Add({}, std::move(*config),
            [&](const BuildConfig& each) { return Build(each, sdk, session); });
  if (diagnostics.HasErrors()) return {session.Flush()};
  const std::vector<std::string> unused = suite.UnusedFilters();
  if (!unused.empty()) {
    diagnostics.Error(kBadArgument, {}, "no test has `{0}` in its name",
                      unused.front());
  } else if (suite.empty()) {
    diagnostics.Error(kBadArgument, {}, "`{0}` has no `test fn`",
                      request.input);
  }
  return diagnostics.HasErrors() ? Ending{session.Flush()} : suite.Run();
}

Ending ProjectTestCommand(const Sdk& sdk, Session& session) {
  std::unique_ptr<Workspace> workspace = Workspace::Open(sdk, session);
  if (workspace == nullptr) return {session.Flush()};
  Diagnostics& diagnostics = session.diagnostics();
  ResolveTargets(session.request(), sdk, diagnostics);
  if (diagnostics.HasErrors()) return {session.Flush()};

  const std::vector<std::string>& words = session.request().operands;
  std::vector<std::string> filters = words;
  std::erase_if(filters, [&](const std::string& word) {
    return workspace->manifest().FindArtifact(word) != nullptr;
  });
  TestSuite suite(sdk, session, filters);
  ProjectBuilder builder(*workspace);
  for (const Artifact& artifact : workspace->manifest().artifacts) {
    const std::string& name = artifact.name.text;
    const bool is_named = llvm::is_contained(words, name);
    const bool is_test = artifact.kind == Artifact::Kind::kTest;
    if ((!is_named && filters.size() < words.size()) ||
        (!is_test && artifact.freestanding)) {
      continue;
    }
    if (std::optional<BuildConfig> config = builder.ConfigureTests(artifact)) {
      suite.Add(
          {name, is_test}, std::move(*config),
          [&](const BuildConfig& each) { return builder.BuildProgram(each); });
    } else {
      suite.AddFailure(name);
    }
  }
  if (!diagnostics.HasErrors()) {
    for (const std::string& word : suite.UnusedFilters()) {
      diagnostics.Error(
          kUnknownArtifact, {},
          "the project has no target `{0}`, and no test with that in its name",
          word);
    }
    if (suite.empty() && !words.empty() && !diagnostics.HasErrors()) {
      diagnostics.Error(kUnknownArtifact, {},
                        "the target `{0}` has no `test fn`", words.front());
    }
    if (diagnostics.HasErrors()) return {session.Flush()};
  }
  return suite.Run();
}

}  // namespace refract::driver
