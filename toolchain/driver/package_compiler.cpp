#include "toolchain/driver/package_compiler.h"

#include <memory>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "packager/names.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/config.h"

namespace refract::driver {
namespace {

using packager::NamedBytes;

/// Faults of the sources go to the session; the others are the methods' errors.
class PackageCompiler {
 public:
  /// `standard` is null if the package is `std`.
  PackageCompiler(const PackageConfig& config,
                  const packager::PackageReader* standard, const Sdk& sdk,
                  Session& session)
      : config_(config),
        standard_(standard),
        libraries_(standard, config.dependencies, config.inputs),
        sdk_(sdk),
        session_(session) {}
  PackageCompiler(const PackageCompiler&) = delete;
  PackageCompiler& operator=(const PackageCompiler&) = delete;
  // Freeing the syntax trees would take time, and the compiler's deep stack.
  ~PackageCompiler() { llvm::BuryPointer(std::move(tree_)); }

  llvm::Expected<packager::Package> Run();

 private:
  llvm::Error ReadInputs();
  llvm::Error CompileModules(TargetLog& log, NamedBytes& section);
  llvm::Error Lower(const mir::Module& module, llvm::ArrayRef<std::string> used,
                    bool threads, TargetLog& log, NamedBytes& section);
  void CompileNativeCode(TargetLog& log, NamedBytes& section);
  /// Adds what only parsing shows.
  void DescribeModules();

  const PackageConfig& config_;
  const std::string root_ = packager::ImportRoot(config_.name);
  const packager::PackageReader* standard_;
  const Libraries libraries_;
  const Sdk& sdk_;
  Session& session_;
  std::unique_ptr<check::SourceTree> tree_;
  cc::NativeCode native_code_;
  std::vector<std::string> linked_files_;
  packager::Package package_;
};

llvm::Expected<packager::Package> PackageCompiler::Run() {
  package_.manifest = {.name = config_.name,
                       .version = config_.version,
                       .abi_version = kAbiVersion,
                       .dependencies = libraries_.Record(),
                       .libraries = config_.folder.libraries,
                       .frameworks = config_.folder.frameworks};
  if (auto error = ReadInputs()) return error;
  for (const targets::Target* target : config_.targets)
    package_.sections[target->name];
  const std::vector<bool> succeeded = session_.ForEachTarget(
      config_.targets, [&](size_t /*index*/, TargetLog& log) {
        NamedBytes& section = package_.sections.at(log.target->name);
        if (auto error = CompileModules(log, section))
          Report(kBuildFailed, std::move(error), log.diagnostics);
        if (!config_.check_only && !log.diagnostics.HasErrors())
          CompileNativeCode(log, section);
      });
  if (standard_ != nullptr && !llvm::is_contained(succeeded, false))
    DescribeModules();
  return std::move(package_);
}

llvm::Error PackageCompiler::ReadInputs() {
  const project::PackageFolder& folder = config_.folder;
  check::SourceRoots roots = {.library_name = root_};
  if (auto error = libraries_.ReadSources(roots, session_.diagnostics()))
    return error;
  auto own = project::ReadModules(folder, config_.name, config_.inputs,
                                  session_.diagnostics());
  if (!own) return own.takeError();
  if (own->modules.empty()) {
    return llvm::createStringError("`" + folder.path +
                                   "` has no `.psm` file to make a package of");
  }
  package_.sources = own->modules;
  if (standard_ == nullptr) {
    roots.standard_library = std::move(own->modules);
  } else {
    own->imports = roots.imports;
    for (const auto& [root, sources] : roots.packages)
      own->dependencies.insert(root);
    if (!roots.packages.try_emplace(root_, std::move(*own)).second) {
      return llvm::createStringError(
          "the package `" + config_.name +
          "` cannot depend on one that is imported by the same name");
    }
  }
  tree_ =
      std::make_unique<check::SourceTree>(session_.sources(), std::move(roots));
  if (auto error = project::FindNativeCode(folder, config_.inputs)
                       .moveInto(native_code_))
    return error;
  return ReadLinkedFiles(folder, config_.inputs).moveInto(linked_files_);
}

llvm::Error PackageCompiler::CompileModules(TargetLog& log,
                                            NamedBytes& section) {
  const targets::Target& target = *log.target;
  if (standard_ != nullptr && !config_.check_only) {
    if (auto error = sdk_.RequireInstalled(target, *standard_)) return error;
    if (auto error = libraries_.RequireTarget(target)) return error;
  }
  check::ProgramPtr program =
      check::Check(*tree_, target,
                   {.allow_unsafe_modules = config_.allow_unsafe_modules,
                    .require_main = false},
                   log.diagnostics);
  log.timings.EndPhase("check");
  if (program == nullptr) return llvm::Error::success();

  const std::vector<std::string> used = check::PackagesOf(*program);
  // A freestanding program compiles the sources by its own options.
  mir::Options options = {
      .check_only = config_.check_only || target.is_freestanding,
      .optimize = true};
  if (auto error =
          libraries_.ReadSummaries(target, used).moveInto(options.summaries))
    return error;
  std::unique_ptr<mir::Module> module =
      mir::Build(*program, options, log.diagnostics);
  log.timings.EndPhase("mir");
  if (module == nullptr) return llvm::Error::success();

  section[packager::kSummariesPart.str()] = mir::WriteSummaries(*module);
  if (!libraries_.NeedsThreads(*module, target, used)) {
    if (auto error = Lower(*module, used, /*threads=*/false, log, section))
      return error;
  }
  if (!target.Has(targets::kThreads)) return llvm::Error::success();
  return Lower(*module, used, /*threads=*/true, log, section);
}

llvm::Error PackageCompiler::Lower(const mir::Module& module,
                                   llvm::ArrayRef<std::string> used,
                                   bool threads, TargetLog& log,
                                   NamedBytes& section) {
  auto bitcode = libraries_.ReadBitcode(*log.target, used,
                                        {threads, module.uses_extensions});
  if (!bitcode) return bitcode.takeError();
  auto lower = [&](const mir::Part& part,
                   lower::OptLevel level) -> llvm::Error {
    auto compiled = lower::CompileLibrary(
        module, part, tree_->sources(), *log.target, *bitcode, level, threads);
    if (!compiled) return compiled.takeError();
    log.timings.EndBackEnd(compiled->times);
    const CodeForm form = {threads, !part.is_first};
    bitcode->push_back(compiled->bitcode);
    section[form.BitcodePart()] = std::move(compiled->bitcode);
    section[form.ObjectPart()] = std::move(compiled->object);
    return llvm::Error::success();
  };
  if (standard_ != nullptr)
    return lower(mir::WholeOf(module), lower::OptLevel::kO3);
  // Every program carries some of `std`, so its size matters too.
  for (bool extensions : {false, true}) {
    if (auto error = lower(mir::PartOfStandard(module, extensions),
                           lower::OptLevel::kO2))
      return error;
  }
  return llvm::Error::success();
}

void PackageCompiler::CompileNativeCode(TargetLog& log, NamedBytes& section) {
  cc::Options options = NativeOptions(sdk_, *log.target, config_.output);
  options.cache_folder = config_.cache_folder;
  options.inputs = config_.inputs;
  cc::NativeCode code = native_code_;
  AskForPositionIndependence(code, *log.target);
  std::vector<std::string> objects = cc::Compile(
      code, *log.target, options, session_.sources(), log.diagnostics);
  if (!objects.empty()) log.timings.EndPhase("native");
  llvm::append_range(objects, linked_files_);
  for (auto [index, object] : llvm::enumerate(objects)) {
    section[llvm::formatv("{0}{1,0+6}", packager::kNativePartPrefix, index)
                .str()] = std::move(object);
  }
}

void PackageCompiler::DescribeModules() {
  const check::PackageSources& own = tree_->roots().packages.at(root_);
  for (const auto& [path, text] : own.modules) {
    if (tree_->LoadPackageModule(own, path).syntax->unsafe_marker.IsValid()) {
      package_.manifest.unsafe_modules.push_back(path);
    }
  }
  if (tree_->UsesBuild(own))
    package_.sources[packager::kBuildSource.str()] = own.build_module;
}

llvm::Expected<packager::Package> Compile(const PackageConfig& config,
                                          const Sdk& sdk, Session& session) {
  if (config.name == check::kStandardRoot)
    return PackageCompiler(config, nullptr, sdk, session).Run();
  auto standard = sdk.OpenLibrary();
  if (!standard) return standard.takeError();
  return PackageCompiler(config, &*standard, sdk, session).Run();
}

}  // namespace

std::optional<packager::Package> CompilePackage(const PackageConfig& config,
                                                const Sdk& sdk,
                                                Session& session) {
  const size_t earlier_errors = session.diagnostics().error_count();
  packager::Package package;
  session.Raise(Compile(config, sdk, session).moveInto(package));
  if (session.diagnostics().error_count() > earlier_errors) return std::nullopt;
  return package;
}

}  // namespace refract::driver
