// The commands that a manifest declares. No shell is involved in any step.

#include <cstdlib>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "packager/names.h"
#include "toolchain/base/excerpt.h"
#include "toolchain/base/paths.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/command_table.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/project/builder.h"
#include "toolchain/driver/runner.h"

namespace refract::driver {
namespace {

using project::Artifact;
using project::Step;

/// The nearest manifest, as far as it can be read.
project::Manifest Peek(Diagnostics& diagnostics) {
  const std::optional<std::string> path = project::FindManifest("");
  if (!path) return {};
  SourceManager sources;
  return project::LoadProject(*path, sources, diagnostics).manifest;
}

class StepRunner {
 public:
  StepRunner(Workspace& workspace, llvm::ArrayRef<const char*> arguments)
      : workspace_(workspace),
        session_(workspace.session()),
        builder_(workspace),
        arguments_(arguments) {}

  Ending Run(const Step& step);

 private:
  /// Each gives the start of a command, which is of no use after an error.
  std::vector<std::string> Prepare(const Step& step);
  std::vector<std::string> BuildToRun(const Artifact& program,
                                      const std::string& folder);
  std::vector<std::string> FindProgram(const std::string& name);
  void BuildOnly(const Artifact& artifact);

  Workspace& workspace_;
  Session& session_;
  ProjectBuilder builder_;
  llvm::ArrayRef<const char*> arguments_;
};

Ending StepRunner::Run(const Step& step) {
  // An earlier step may have fetched or changed them.
  const bool builds =
      step.kind != Step::Kind::kShell && step.kind != Step::Kind::kRunPython;
  if (builds && !workspace_.ChoosePackages()) return {session_.Flush()};
  if (step.kind == Step::Kind::kBuild) {
    BuildOnly(*workspace_.manifest().FindArtifact(step.subject.text));
    return {session_.Flush()};
  }
  std::vector<std::string> command = Prepare(step);
  for (const std::optional<std::string>& argument : step.arguments) {
    if (argument) {
      command.push_back(*argument);
    } else {
      llvm::append_range(command, arguments_);
    }
  }
  return FlushAndRun(command, session_);
}

std::vector<std::string> StepRunner::Prepare(const Step& step) {
  const std::string& subject = step.subject.text;
  if (step.kind == Step::Kind::kRunArtifact) {
    return BuildToRun(*workspace_.manifest().FindArtifact(subject),
                      workspace_.profile_folder());
  }
  if (step.kind == Step::Kind::kRunSource) {
    const Artifact tool = {.name = {.text = ProgramName({.input = subject})},
                           .entry = step.subject};
    return BuildToRun(tool, workspace_.profile_folder() + "/tools");
  }
  if (step.kind == Step::Kind::kShell) return FindProgram(subject);
  std::vector<std::string> command = FindProgram("python3");
  command.push_back(PathFrom(".", subject));
  return command;
}

std::vector<std::string> StepRunner::BuildToRun(const Artifact& program,
                                                const std::string& folder) {
  const std::optional<BuildConfig> config = builder_.Configure(program, folder);
  if (!config) return {};
  builder_.BuildProgram(*config);
  return RunningCommand(config->targets.front(), workspace_.sdk(),
                        session_.diagnostics());
}

std::vector<std::string> StepRunner::FindProgram(const std::string& name) {
  // A name with a separator comes back as it is.
  if (auto path = llvm::sys::findProgramByName(name)) return {*path};
  session_.diagnostics().Error(kStepFailed, {},
                               "there is no program `{0}` on PATH", name);
  return {};
}

void StepRunner::BuildOnly(const Artifact& artifact) {
  std::vector<std::string> outputs;
  if (artifact.is_package) {
    outputs = builder_.BuildPackages(artifact);
    if (outputs.empty()) return;
  }
  if (artifact.IsLinked()) {
    if (const auto config = builder_.Configure(artifact);
        config && builder_.BuildProgram(*config).front()) {
      llvm::append_range(outputs, config->targets.front().Outputs());
    }
  }
  for (const std::string& output : outputs) Announce(workspace_.ToUser(output));
}

}  // namespace

bool IsManifestCommand(llvm::StringRef word) {
  if (!packager::IsValidName(word) || IsSourceFile(word) ||
      project::IsPrismioCommand(word))
    return false;
  Diagnostics diagnostics;
  return Peek(diagnostics).FindCommand(word) != nullptr ||
         (diagnostics.HasErrors() && !IsCommand(word));
}

Ending ManifestCommand(llvm::ArrayRef<const char*> words, const Sdk& sdk,
                       Session& session) {
  const std::unique_ptr<Workspace> workspace = Workspace::Enter(sdk, session);
  if (workspace == nullptr) return {session.Flush()};
  const project::UserCommand* command =
      workspace->manifest().FindCommand(words.front());
  if (command == nullptr) {
    session.diagnostics().Error(kUnknownCommand, {}, "unknown command `{0}`",
                                words.front());
    return {session.Flush()};
  }
  StepRunner runner(*workspace, words.drop_front());
  for (const auto& [index, step] : llvm::enumerate(command->steps)) {
    const Ending ending = runner.Run(step);
    if (ending.status == EXIT_SUCCESS && ending.signal == 0) continue;
    session.diagnostics().Error(
        kStepFailed, step.subject.span,
        "step {0} of the command `{1}` ended with {2} {3}", index + 1,
        command->name, ending.signal != 0 ? "signal" : "status",
        ending.signal != 0 ? ending.signal : ending.status);
    session.Flush();
    return ending;
  }
  return {};
}

void PrintManifestCommands(llvm::raw_ostream& out) {
  Diagnostics ignored;
  const project::Manifest manifest = Peek(ignored);
  if (!manifest.commands.empty()) out << "\nThis project's commands:\n";
  for (const project::UserCommand& command : manifest.commands) {
    const std::string line = llvm::formatv("  {0,-23} {1}", command.name,
                                           Printable(command.description));
    out << llvm::StringRef(line).rtrim() << '\n';
  }
}

}  // namespace refract::driver
