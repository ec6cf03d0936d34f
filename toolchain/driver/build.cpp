#include "toolchain/driver/build.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/MemoryBuffer.h"
#include "packager/reader.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/check/library_calls.h"
#include "toolchain/check/source_tree.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/explain.h"
#include "toolchain/driver/workers.h"
#include "toolchain/lex/dump.h"
#include "toolchain/parse/dump.h"

namespace refract::driver {
namespace {

/// The work for one target. Faults of the program go to the log; faults of the
/// SDK or the machine are the methods' errors.
class TargetBuild {
 public:
  TargetBuild(const BuildConfig& config, const TargetConfig& target_config,
              const Sdk& sdk, const packager::PackageReader& standard,
              const Libraries& libraries, SourceManager& sources,
              check::SourceTree& tree, TargetLog& log)
      : config_(config),
        target_(*target_config.target),
        link_options_(target_config.link),
        cc_options_(target_config.cc),
        library_files_(target_config.library),
        sdk_(sdk),
        standard_(standard),
        libraries_(libraries),
        sources_(sources),
        tree_(tree),
        diagnostics_(log.diagnostics),
        timings_(log.timings) {}

  llvm::Error Run();

 private:
  void DumpSyntax();
  /// Null after an error, or if the product needs no more than checking.
  llvm::Expected<std::unique_ptr<mir::Module>> RunFrontEnd();
  llvm::Error RunBackEnd(const mir::Module& module);
  /// The bitcode that a C library takes its runtime from.
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadRuntime() const;
  /// One object, or one text, for each part of the program.
  llvm::Expected<std::vector<std::string>> Compile(
      const mir::Module& module, lower::LibraryBitcode bitcode,
      const lower::Options& options);
  llvm::Error Link(const mir::Module& module, llvm::ArrayRef<std::string> parts,
                   bool threads);
  /// With no other target to use the memory, freeing it would only cost time.
  void Discard(auto owner) const {
    if (config_.targets.size() == 1) llvm::BuryPointer(owner.release());
  }

  const BuildConfig& config_;
  const targets::Target& target_;
  const link::Options& link_options_;
  const cc::Options& cc_options_;
  const CLibraryFiles& library_files_;
  const Sdk& sdk_;
  const packager::PackageReader& standard_;
  const Libraries& libraries_;
  SourceManager& sources_;
  check::SourceTree& tree_;
  Diagnostics& diagnostics_;
  Timings& timings_;
  /// The roots of the packages that the program imports.
  std::vector<std::string> used_;
  /// Of a C library.
  check::CInterface interface_;
  /// For an explanation.
  std::vector<mir::Site> sites_;
};

llvm::Error TargetBuild::Run() {
  if (config_.dump == Phase::kTokens || config_.dump == Phase::kAst) {
    DumpSyntax();
    return llvm::Error::success();
  }
  if (config_.dump == Phase::kLink) {
    return link::Dump(target_, link_options_, llvm::outs());
  }
  if (config_.product == Product::kProgram ||
      config_.product == Product::kExplanation) {
    if (auto error = sdk_.RequireInstalled(target_, standard_)) {
      return error;
    }
  }
  if (config_.product != Product::kNothing) {
    if (auto error = libraries_.RequireTarget(target_)) return error;
  }

  std::unique_ptr<mir::Module> module;
  if (auto error = RunFrontEnd().moveInto(module)) return error;
  if (module == nullptr) return llvm::Error::success();
  if (config_.dump == Phase::kMir) {
    mir::Dump(*module, llvm::outs());
    return llvm::Error::success();
  }
  llvm::Error error = RunBackEnd(*module);
  Discard(std::move(module));
  return error;
}

void TargetBuild::DumpSyntax() {
  auto entry = tree_.LoadFile(tree_.EntryName());
  if (!entry) {
    diagnostics_.Error(kUnreadableSource, {}, "cannot read `{0}`: {1}",
                       config_.entry, toString(entry.takeError()));
  } else if (config_.dump == Phase::kTokens) {
    lex::Dump(tree_.sources(), entry->syntax->id, diagnostics_, llvm::outs());
  } else {
    diagnostics_.Append(entry->diagnostics);
    if (!diagnostics_.HasErrors()) parse::Dump(*entry->syntax, llvm::outs());
  }
}

llvm::Expected<std::unique_ptr<mir::Module>> TargetBuild::RunFrontEnd() {
  check::ProgramPtr program =
      check::Check(tree_, target_, config_.check, diagnostics_);
  timings_.EndPhase("check");
  if (program == nullptr) return nullptr;
  if (config_.dump == Phase::kTypes) {
    if (diagnostics_.HasErrors()) return nullptr;
    check::Dump(*program, llvm::outs());
    check::DumpLibraryCalls(*program, sources_, llvm::outs());
    return nullptr;
  }
  if (config_.mir.is_c_library && !diagnostics_.HasErrors()) {
    interface_ = check::DescribeForC(*program, library_files_.name, target_,
                                     sources_, diagnostics_);
  }
  used_ = check::PackagesOf(*program);
  mir::Options options = config_.mir;
  if (!options.check_only) {
    if (auto error = libraries_.ReadSummaries(target_, used_)
                         .moveInto(options.summaries))
      return error;
  }
  bool is_explained = config_.product == Product::kExplanation;
  std::unique_ptr<mir::Module> module = mir::Build(
      *program, options, diagnostics_, is_explained ? &sites_ : nullptr);
  Discard(std::move(program));
  timings_.EndPhase("mir");
  return module;
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> TargetBuild::ReadRuntime()
    const {
  std::string path = sdk_.RuntimeArchive(target_, Runtime::kLibrary);
  if (link_options_.inputs != nullptr) link_options_.inputs->Add(path);
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return llvm::createFileError(path, file.getError());
  return std::move(*file);
}

llvm::Error TargetBuild::RunBackEnd(const mir::Module& module) {
  lower::Options options = config_.lower;
  options.threads = libraries_.NeedsThreads(module, target_, used_);
  std::unique_ptr<llvm::MemoryBuffer> runtime;
  lower::CLibrary library;
  if (config_.mir.is_c_library) {
    if (auto error = ReadRuntime().moveInto(runtime)) return error;
    library = {interface_.functions, *runtime};
    llvm::append_range(library.exports, interface_.variables);
    options.c_library = &library;
    options.threads = target_.Has(targets::kThreads);
  }
  std::vector<std::string> bitcode;
  if (config_.lower.level != lower::OptLevel::kO0) {
    if (auto error = libraries_
                         .ReadBitcode(target_, used_,
                                      {options.threads, module.uses_extensions})
                         .moveInto(bitcode)) {
      return error;
    }
  }
  lower::AllocationTrace trace;
  if (config_.product == Product::kExplanation) options.trace = &trace;
  auto parts = Compile(module, bitcode, options);
  if (!parts) return parts.takeError();

  switch (config_.product) {
    case Product::kProgram:
      return Link(module, *parts, options.threads);
    case Product::kIrFile:
      return WriteWhole(link_options_.output, parts->front());
    case Product::kExplanation:
      Explain(sites_, trace, sources_, llvm::outs());
      return llvm::Error::success();
    default:
      llvm::outs() << parts->front();
      return llvm::Error::success();
  }
}

llvm::Expected<std::vector<std::string>> TargetBuild::Compile(
    const mir::Module& module, lower::LibraryBitcode bitcode,
    const lower::Options& options) {
  // A C library hides its symbols in one object, and a kernel's linker script
  // may depend on the order of its code.
  bool may_split = config_.product == Product::kProgram &&
                   !config_.mir.is_c_library && !target_.is_freestanding;
  std::vector<mir::Part> parts =
      may_split ? mir::Partition(module, config_.mir.optimize)
                : std::vector{mir::WholeOf(module)};
  std::vector<std::optional<llvm::Expected<lower::CompiledProgram>>> results(
      parts.size());
  auto compile = [&](size_t index) {
    results[index] = lower::CompileProgram(
        module, parts[index], tree_.sources(), target_, bitcode, options);
  };
  if (parts.size() == 1) {
    compile(0);
  } else if (auto error = RunOnWorkers(parts.size(), compile)) {
    return error;
  }

  std::vector<std::string> outputs;
  lower::Times times;
  llvm::Error first_error = llvm::Error::success();
  for (auto& result : results) {
    if (*result) {
      outputs.push_back(std::move((*result)->bytes));
      times += (*result)->times;
    } else if (first_error) {
      llvm::consumeError(result->takeError());
    } else {
      first_error = result->takeError();
    }
  }
  if (first_error) return first_error;
  timings_.EndBackEnd(times);
  return outputs;
}

llvm::Error TargetBuild::Link(const mir::Module& module,
                              llvm::ArrayRef<std::string> parts, bool threads) {
  auto linked =
      libraries_.ReadForLink(target_, used_, {threads, module.uses_extensions});
  if (!linked) return linked.takeError();
  linked->native_code.insert(linked->native_code.begin(), config_.native);
  std::vector<std::string> natives;
  for (cc::NativeCode& code : linked->native_code) {
    if (config_.mir.is_c_library) AskForPositionIndependence(code, target_);
    llvm::append_range(natives, cc::Compile(code, target_, cc_options_,
                                            sources_, diagnostics_));
  }
  if (!natives.empty()) timings_.EndPhase("native");
  if (diagnostics_.HasErrors()) return llvm::Error::success();

  link::Options options = link_options_;
  // The ledger serves any number of threads.
  if (threads && !config_.lower.verify)
    options.runtime_archive = sdk_.RuntimeArchive(target_, Runtime::kThreads);
  llvm::append_range(options.user_arguments, linked->link_arguments);
  link::Objects objects = {
      .program = parts.front(),
      .others = {parts.begin() + 1, parts.end()},
      .packaged = {linked->objects.begin(), linked->objects.end()}};
  objects.others.insert(objects.others.end(), natives.begin(), natives.end());
  if (!config_.mir.is_c_library) {
    link::Link(module, objects, target_, options, diagnostics_);
  } else if (auto error =
                 WriteCLibrary(library_files_, interface_, module, objects,
                               target_, options, diagnostics_)) {
    return error;
  }
  timings_.EndPhase("link");
  return llvm::Error::success();
}

llvm::Expected<std::unique_ptr<check::SourceTree>> OpenSources(
    const BuildConfig& config, const Libraries& libraries,
    SourceManager& sources, Diagnostics& diagnostics) {
  check::SourceRoots roots = {.entry_path = config.entry,
                              .entry_module = config.entry_module,
                              .own_root = config.own_root,
                              .build_module = config.build_module,
                              .inputs = config.inputs,
                              .overlays = config.overlays};
  if (auto error = libraries.ReadSources(roots, diagnostics)) return error;
  auto tree = std::make_unique<check::SourceTree>(sources, std::move(roots));
  if (llvm::StringRef(config.entry_module).split('.').first ==
      check::kStandardRoot) {
    if (auto error = tree->PutEntryInLibrary()) return error;
  }
  return tree;
}

llvm::Expected<std::vector<bool>> BuildTargets(const BuildConfig& config,
                                               const Sdk& sdk,
                                               Session& session) {
  auto standard = sdk.OpenLibrary();
  if (!standard) return standard.takeError();
  // An IR file is not linked here, so it must hold all the code that it uses.
  // So must the object of a C library, which shows none of it to others.
  const Libraries libraries(
      &*standard, config.dependencies, config.inputs,
      /*use_prebuilt=*/config.product != Product::kIrFile &&
          !config.mir.is_c_library);
  std::unique_ptr<check::SourceTree> tree;
  if (auto error = OpenSources(config, libraries, session.sources(),
                               session.diagnostics())
                       .moveInto(tree))
    return error;
  session.timings().EndPhase("start");

  std::vector<const targets::Target*> targets;
  targets.reserve(config.targets.size());
  for (const TargetConfig& each : config.targets) {
    targets.push_back(each.target.get());
  }
  std::vector<bool> succeeded =
      session.ForEachTarget(targets, [&](size_t index, TargetLog& log) {
        TargetBuild build(config, config.targets[index], sdk, *standard,
                          libraries, session.sources(), *tree, log);
        if (auto error = build.Run()) {
          Report(kBuildFailed, std::move(error), log.diagnostics);
        }
      });
  for (const std::string& path : tree->UnusedOverlays()) {
    session.diagnostics().Warning(
        kUnusedOverlay, {},
        "the program does not read `{0}`, so its overlay was not checked",
        path);
  }
  // Freeing the syntax trees would take time, and the compiler's deep stack.
  llvm::BuryPointer(std::move(tree));
  return succeeded;
}

}  // namespace

std::vector<bool> Build(const BuildConfig& config, const Sdk& sdk,
                        Session& session) {
  std::vector<bool> succeeded(config.targets.size());
  session.Raise(BuildTargets(config, sdk, session).moveInto(succeeded));
  return succeeded;
}

std::vector<TestList> ListTests(const BuildConfig& config, const Sdk& sdk) {
  std::vector<TestList> lists(config.targets.size());
  auto standard = llvm::expectedToOptional(sdk.OpenLibrary());
  if (!standard) return lists;
  SourceManager sources;
  Diagnostics unreported;
  auto tree = llvm::expectedToOptional(OpenSources(
      config, {&*standard, config.dependencies, nullptr}, sources, unreported));
  if (!tree) return lists;
  llvm::consumeError(RunOnWorkers(lists.size(), [&](size_t index) {
    lists[index] =
        check::ListTests(**tree, *config.targets[index].target, config.check);
  }));
  llvm::BuryPointer(std::move(*tree));
  return lists;
}

}  // namespace refract::driver
