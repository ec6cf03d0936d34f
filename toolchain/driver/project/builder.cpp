#include "toolchain/driver/project/builder.h"

#include <deque>
#include <memory>
#include <utility>

#include "installer/layout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "packager/names.h"
#include "packager/writer.h"
#include "toolchain/base/paths.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/driver/build.h"
#include "toolchain/driver/package_compiler.h"
#include "toolchain/project/build_module.h"
#include "toolchain/project/settings.h"

namespace refract::driver {

using project::Artifact;

/// The version of a package that was made from a folder with no manifest.
constexpr llvm::StringLiteral kNoVersion = "0.0.0";

Request ProjectBuilder::RequestFor(const Artifact& artifact) const {
  const Request& given = session_.request();
  Request request = {
      .command = given.command == Command::kProjectRun ? Command::kRun
                                                       : Command::kBuild,
      .input = artifact.entry.text,
      .targets = given.targets,
      .name = artifact.name.text,
      .library = {artifact.is_static, artifact.is_shared},
      .native = project::NativeCodeOf(workspace_.project(), artifact),
      .debug_info = workspace_.profile().debug_info,
      .overflow_checks = workspace_.profile().overflow_checks,
      .fast_float = workspace_.profile().fast_float,
      .verify = given.verify,
      .allow_unsafe_modules = given.allow_unsafe_modules};
  if (given.command == Command::kProjectCheck)
    request.command = Command::kCheck;
  if (artifact.triple) request.targets = {artifact.triple->text};
  request.machine = {.freestanding = artifact.freestanding,
                     .no_red_zone = artifact.no_red_zone};
  if (artifact.features) request.machine.features = artifact.features->text;
  if (artifact.code_model)
    request.machine.code_model = artifact.code_model->text;
  if (given.out_dir) {
    request.out_dir = workspace_.FromUser(*given.out_dir);
  } else if (!given.targets.empty()) {
    request.out_dir = workspace_.profile_folder();
  }
  return request;
}

std::optional<BuildConfig> ProjectBuilder::Configure(
    const Artifact& program, std::optional<std::string> folder) {
  // The errors of the project's other targets must not stop this one.
  Diagnostics diagnostics;
  std::optional<BuildConfig> config = ResolveConfig(
      RequestFor(program), sdk_,
      std::move(folder).value_or(workspace_.profile_folder()), diagnostics);
  session_.diagnostics().Append(diagnostics);
  if (!config) return std::nullopt;

  config->dependencies = workspace_.DependenciesOf(program);
  if (program.kind == Artifact::Kind::kLibrary)
    config->own_root = packager::ImportRoot(
        llvm::StringRef(program.name.text).split('+').first);
  config->build_module = [this] {
    return project::BuildModuleText(workspace_.manifest().project);
  };
  for (const project::Located& file : program.unsafe_modules)
    config->check.unsafe_files.push_back(file.text);
  for (TargetConfig& each : config->targets) {
    each.link.user_arguments =
        project::LinkArguments(program.link, *each.target);
    if (program.export_dynamic)
      each.link.user_arguments.emplace_back("-rdynamic");
    each.cc.cache_folder = ObjectCache();
  }
  return config;
}

std::optional<BuildConfig> ProjectBuilder::ConfigureTests(
    const Artifact& artifact) {
  if (artifact.kind == Artifact::Kind::kTest) return Configure(artifact);
  Artifact tests = artifact;
  tests.name.text += "+tests";
  tests.is_static = tests.is_shared = false;
  std::optional<BuildConfig> config = Configure(tests);
  if (config) config->check.require_main = false;
  return config;
}

std::vector<bool> ProjectBuilder::BuildProgram(const BuildConfig& config) {
  const std::optional<FileLock> lock = LockProfile();
  std::vector<bool> is_built(config.targets.size(), lock.has_value());
  if (!lock) return is_built;

  struct Step {
    size_t index;
    project::BuildRecord record;
    InputLog files;
  };
  std::deque<Step> steps;
  InputLog shared_files;
  BuildConfig stale = config;
  stale.targets.clear();
  stale.inputs = &shared_files;
  for (const auto& [index, each] : llvm::enumerate(config.targets)) {
    project::BuildRecord record =
        RecordFor(each.link.output, config.dependencies,
                  {config.entry, each.target->name,
                   std::to_string(config.check.is_test_build)});
    if (record.IsCurrent()) continue;
    InputLog& files = steps.emplace_back(index, std::move(record)).files;
    TargetConfig& target = stale.targets.emplace_back(each);
    target.link.inputs = target.cc.inputs = &files;
    target.link.is_only_link &= !std::exchange(has_linked_, true);
  }
  if (steps.empty()) return is_built;

  LogSdk(shared_files);
  const std::vector<bool> succeeded = Build(stale, sdk_, session_);
  for (auto [step, has_succeeded] : llvm::zip(steps, succeeded)) {
    is_built[step.index] = has_succeeded;
    if (!has_succeeded) continue;
    step.files.Merge(shared_files.all());
    session_.Raise(step.record.Save(step.files));
  }
  return is_built;
}

// A package's users cannot reach the folders that it depends on, so each of
// those becomes a package beside it.
std::vector<std::string> ProjectBuilder::BuildPackages(
    const Artifact& library) {
  const Request request = RequestFor(library);
  Diagnostics diagnostics;
  const std::vector<const targets::Target*> targets =
      ResolveTargets(request, sdk_, diagnostics);
  session_.diagnostics().Append(diagnostics);
  const std::optional<FileLock> lock = LockProfile();
  if (targets.empty() || !lock) return {};

  project::PackageGraph graph = workspace_.DependenciesOf(library).graph;
  std::vector<std::string> outputs;
  for (const project::Package* package :
       graph.Closure({{.name = library.name.text}})) {
    if (package->file) continue;
    outputs.push_back(
        PathFrom(request.out_dir.value_or(workspace_.profile_folder()),
                 package->name + packager::kPackageSuffix.str()));
    if (!MakePackage(*package, outputs.back(), targets, graph)) return {};
  }
  return outputs;
}

bool ProjectBuilder::MakePackage(const project::Package& package,
                                 const std::string& output,
                                 llvm::ArrayRef<const targets::Target*> targets,
                                 project::PackageGraph& graph) {
  InputLog files;
  const PackageConfig config = {
      .name = package.name,
      .version = package.version.empty() ? kNoVersion.str() : package.version,
      .folder = *package.folder,
      .dependencies = {graph, package.requirements},
      .targets = targets,
      .allow_unsafe_modules = session_.request().allow_unsafe_modules,
      .output = output,
      .cache_folder = ObjectCache(),
      .inputs = &files};
  std::vector<std::string> fields = {package.identity};
  for (const targets::Target* target : targets) fields.push_back(target->name);
  const project::BuildRecord record =
      RecordFor(output, config.dependencies, std::move(fields));

  auto make = [&](const packager::Package& compiled) -> llvm::Error {
    llvm::Expected<std::string> bytes = packager::WritePackage(compiled);
    if (!bytes) return bytes.takeError();
    if (auto error = WriteWhole(output, *bytes)) return error;
    files.Add(output);
    return record.Save(files);
  };
  if (!record.IsCurrent()) {
    LogSdk(files);
    const std::optional<packager::Package> compiled =
        CompilePackage(config, sdk_, session_);
    if (!compiled || !session_.Raise(make(*compiled))) return false;
  }

  auto file = packager::PackageReader::Open(output);
  if (!file) return session_.Raise(file.takeError());
  project::Package& made = graph.packages.at(config.name);
  made.identity = file->content_hash();
  made.file = std::make_shared<packager::PackageReader>(std::move(*file));
  made.folder.reset();
  return true;
}

bool ProjectBuilder::BuildArchives(const Archives& archives) {
  const std::optional<FileLock> lock = LockProfile();
  if (!lock) return false;
  const project::BuildRecord record =
      RecordFor(archives.Outputs().back(), {}, archives.Inputs());
  if (record.IsCurrent()) return true;
  InputLog files;
  for (const std::string& path : archives.Inputs()) files.Add(path);
  if (!session_.Raise(archives.Write())) return false;
  for (const std::string& path : archives.Outputs()) files.Add(path);
  return session_.Raise(record.Save(files));
}

void ProjectBuilder::Check(const Artifact& artifact) {
  if (artifact.IsLinked()) {
    const size_t earlier_errors = session_.diagnostics().error_count();
    if (const std::optional<BuildConfig> config = Configure(artifact))
      Build(*config, sdk_, session_);
    // The package would have the same ones.
    if (session_.diagnostics().error_count() != earlier_errors) return;
  }
  if (!artifact.is_package) return;
  Diagnostics diagnostics;
  const PackageConfig config = {
      .name = artifact.name.text,
      .folder = project::FolderOfLibrary(workspace_.project(), artifact),
      .dependencies = workspace_.DependenciesOf(artifact),
      .targets = ResolveTargets(RequestFor(artifact), sdk_, diagnostics),
      .check_only = true};
  session_.diagnostics().Append(diagnostics);
  if (!diagnostics.HasErrors()) CompilePackage(config, sdk_, session_);
}

project::BuildRecord ProjectBuilder::RecordFor(
    llvm::StringRef output, const Dependencies& dependencies,
    std::vector<std::string> fields) const {
  const Request& request = session_.request();
  fields.insert(fields.end(),
                {workspace_.root(), sdk_.root(),
                 session_.sources().Text(workspace_.project().file).str(),
                 std::to_string(request.verify),
                 std::to_string(request.allow_unsafe_modules)});
  for (const project::Package* package :
       dependencies.graph.Closure(dependencies.requirements)) {
    fields.insert(fields.end(), {package->name, package->identity});
  }
  return {workspace_.profile_folder() + "/.records/" + DigestOf({output.str()}),
          DigestOf(fields)};
}

// Clang and the linker log the headers and the libraries themselves.
void ProjectBuilder::LogSdk(InputLog& log) const {
  log.Add(sdk_.executable());
  log.Add(sdk_.LibraryPath());
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator
           at(sdk_.root() + "/targets", error),
       end;
       !error && at != end; at.increment(error)) {
    log.Add(at->path());
  }
}

std::string ProjectBuilder::ObjectCache() const {
  const std::optional<installer::Home> home = sdk_.FindHome();
  return home ? home->PathOf(installer::layout::kObjectCache) : "";
}

std::optional<FileLock> ProjectBuilder::LockProfile() {
  auto lock = FileLock::Acquire(workspace_.profile_folder() + "/.lock",
                                "another build of this project");
  if (lock) return std::move(*lock);
  session_.Raise(lock.takeError());
  return std::nullopt;
}

}  // namespace refract::driver
