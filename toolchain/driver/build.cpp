#include "toolchain/driver/build.h"

#include <memory>
#include <string>
#include <utility>

#include "llvm/Support/BuryPointer.h"
#include "packager/reader.h"
#include "toolchain/check/source_tree.h"
#include "toolchain/driver/codes.h"
#include "toolchain/lex/dump.h"
#include "toolchain/link/scratch_folder.h"
#include "toolchain/parse/dump.h"

namespace refract::driver {
namespace {

/// The work for one target. Faults of the program go to the log; faults of the
/// SDK or the machine are the methods' errors.
class TargetBuild {
 public:
  TargetBuild(const BuildConfig& config, const TargetConfig& target_config,
              const Sdk& sdk, const packager::PackageReader& library,
              SourceManager& sources, check::SourceTree& tree, TargetLog& log)
      : config_(config),
        target_(*target_config.target),
        link_options_(target_config.link),
        cc_options_(target_config.cc),
        sdk_(sdk),
        library_(library),
        sources_(sources),
        tree_(tree),
        diagnostics_(log.diagnostics),
        timings_(log.timings) {}

  llvm::Error Run();

 private:
  void DumpSyntax();
  /// Null after an error, or if the product needs no more than checking.
  std::unique_ptr<mir::Module> RunFrontEnd();
  llvm::Error RunBackEnd(const mir::Module& module);
  llvm::Error Link(const mir::Module& module, llvm::StringRef object);

  const BuildConfig& config_;
  const targets::Target& target_;
  const link::Options& link_options_;
  const cc::Options& cc_options_;
  const Sdk& sdk_;
  const packager::PackageReader& library_;
  SourceManager& sources_;
  check::SourceTree& tree_;
  Diagnostics& diagnostics_;
  Timings& timings_;
};

llvm::Error TargetBuild::Run() {
  if (config_.dump == Phase::kTokens || config_.dump == Phase::kAst) {
    DumpSyntax();
    return llvm::Error::success();
  }
  if (config_.dump == Phase::kLink) {
    return link::Dump(target_, link_options_, llvm::outs());
  }
  if (config_.product == Product::kProgram) {
    if (auto error = sdk_.RequireInstalled(target_, library_)) {
      return error;
    }
  }

  std::unique_ptr<mir::Module> module = RunFrontEnd();
  if (module == nullptr) return llvm::Error::success();
  if (config_.dump == Phase::kMir) {
    mir::Dump(*module, llvm::outs());
    return llvm::Error::success();
  }
  llvm::Error error = RunBackEnd(*module);
  // With no other target to use the memory, freeing it would only cost time.
  if (config_.targets.size() == 1) llvm::BuryPointer(std::move(module));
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
    for (const Diagnostic& found : entry->diagnostics.all()) {
      diagnostics_.Add(found);
    }
    if (!diagnostics_.HasErrors()) parse::Dump(*entry->syntax, llvm::outs());
  }
}

std::unique_ptr<mir::Module> TargetBuild::RunFrontEnd() {
  check::ProgramPtr program =
      check::Check(tree_, target_, config_.check, diagnostics_);
  timings_.EndPhase("check");
  if (program == nullptr) return nullptr;
  if (config_.dump == Phase::kTypes) {
    if (!diagnostics_.HasErrors()) check::Dump(*program, llvm::outs());
    return nullptr;
  }
  std::unique_ptr<mir::Module> module =
      mir::Build(*program, config_.mir, diagnostics_);
  program.reset();
  timings_.EndPhase("mir");
  return module;
}

llvm::Error TargetBuild::RunBackEnd(const mir::Module& module) {
  std::string bitcode;
  if (config_.lower.level != lower::OptLevel::kO0) {
    if (auto error = library_.ReadPart(target_.name, packager::kBitcodePart)
                         .moveInto(bitcode)) {
      return error;
    }
  }
  auto compiled = lower::CompileProgram(module, tree_.sources(), target_,
                                        bitcode, config_.lower);
  if (!compiled) return compiled.takeError();
  timings_.EndBackEnd(compiled->times);

  if (config_.product == Product::kProgram) {
    return Link(module, compiled->bytes);
  }
  if (config_.product == Product::kIrFile) {
    return link::WriteWhole(link_options_.output, compiled->bytes);
  }
  llvm::outs() << compiled->bytes;
  return llvm::Error::success();
}

llvm::Error TargetBuild::Link(const mir::Module& module,
                              llvm::StringRef object) {
  auto library_object = library_.ReadPart(target_.name, packager::kObjectPart);
  if (!library_object) return library_object.takeError();
  std::vector<std::string> natives =
      cc::Compile(config_.native, target_, cc_options_, sources_, diagnostics_);
  if (!natives.empty()) timings_.EndPhase("native");
  if (diagnostics_.HasErrors()) return llvm::Error::success();
  link::Link(module,
             {.program = object,
              .library = *library_object,
              .natives = {natives.begin(), natives.end()}},
             target_, link_options_, diagnostics_);
  timings_.EndPhase("link");
  return llvm::Error::success();
}

llvm::Error BuildTargets(const BuildConfig& config, const Sdk& sdk,
                         Session& session) {
  auto library = sdk.OpenLibrary();
  if (!library) return library.takeError();
  auto library_sources = library->ReadSources();
  if (!library_sources) return library_sources.takeError();
  auto tree = std::make_unique<check::SourceTree>(
      session.sources(), config.entry,
      check::LibrarySources(library_sources->begin(), library_sources->end()));
  session.timings().EndPhase("start");

  std::vector<const targets::Target*> targets;
  targets.reserve(config.targets.size());
  for (const TargetConfig& each : config.targets) {
    targets.push_back(each.target);
  }
  session.ForEachTarget(targets, [&](size_t index, TargetLog& log) {
    TargetBuild build(config, config.targets[index], sdk, *library,
                      session.sources(), *tree, log);
    if (auto error = build.Run()) {
      Report(kBuildFailed, std::move(error), log.diagnostics);
    }
  });
  // Freeing the syntax trees would take time, and the compiler's deep stack.
  llvm::BuryPointer(std::move(tree));
  return llvm::Error::success();
}

}  // namespace

void Build(const BuildConfig& config, const Sdk& sdk, Session& session) {
  if (auto error = BuildTargets(config, sdk, session)) {
    Report(kBuildFailed, std::move(error), session.diagnostics())
        .Note({}, "this SDK is damaged; install or build it again");
  }
}

}  // namespace refract::driver
