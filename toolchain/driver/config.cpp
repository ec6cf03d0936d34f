#include "toolchain/driver/config.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "packager/names.h"
#include "toolchain/base/paths.h"
#include "toolchain/driver/adapt_target.h"
#include "toolchain/driver/codes.h"
#include "toolchain/project/build_module.h"
#include "toolchain/project/resolve.h"

namespace refract::driver {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using lower::OptLevel;

/// Whether code may grow to become faster.
bool FavorsSpeed(OptLevel level) {
  return level == OptLevel::kO1 || level == OptLevel::kO2 ||
         level == OptLevel::kO3;
}

Product ChooseProduct(const Request& request) {
  if (request.dump) return Product::kDump;
  if (request.command == Command::kCheck) return Product::kNothing;
  if (request.command == Command::kExplain) return Product::kExplanation;
  if (request.output && request.output->ends_with(".ll")) {
    return Product::kIrFile;
  }
  return Product::kProgram;
}

void CheckConflicts(const Request& request, size_t target_count,
                    Diagnostics& diagnostics) {
  auto error = [&](const char* message) -> Diagnostic& {
    return diagnostics.Error(kBadArgument, {}, message);
  };
  bool is_run = request.command == Command::kRun;
  if (request.output && request.out_dir) {
    error("`-o` and `--out-dir` cannot be used together");
  }
  if (request.dump && (request.output || request.out_dir)) {
    error(
        "`--dump` prints to standard output, and takes no `-o` or `--out-dir`");
  }
  if ((is_run || request.command == Command::kTest) &&
      ChooseProduct(request) == Product::kIrFile) {
    diagnostics.Error(
        kBadArgument, {},
        "`{0}` needs a program, but an output ending in `.ll` is LLVM IR",
        is_run ? "run" : "test");
  }
  if (request.archive && ChooseProduct(request) != Product::kProgram) {
    error("`--archive` needs programs, and this build makes none");
  }
  const LibraryKinds& library = request.library;
  if (library.any() && request.verify) {
    error("`--verify` reports as `main` returns, and a C library has none");
  }
  if (library.is_static && library.is_shared && request.output) {
    error("`-o` names one file, but `--library` asks for two")
        .Note({}, "`--out-dir DIR` gives them a folder");
  }
  if (library.any() && !library.is_shared && request.dump == Phase::kLink) {
    error("`--dump=link` has nothing to show: a static library is not linked");
  }
  if (target_count == 1) return;
  if (is_run) {
    error("`run` takes one target");
  } else if (request.command == Command::kExplain) {
    error("`explain` takes one target");
  } else if (request.dump) {
    error("`--dump` takes one target");
  } else if (request.output) {
    error("`-o` names one file, but there are several targets")
        .Note({}, "`--out-dir DIR` gives each target a folder");
  }
  if (request.sysroot) error("`--sysroot` takes one target");
}

/// Where outputs go that `-o` does not place.
std::string ChooseFolder(const Request& request, const targets::Target& target,
                         llvm::StringRef default_folder, bool is_one_of_many) {
  if (!request.out_dir && !is_one_of_many) return default_folder.str();
  return PathFrom(request.out_dir.value_or(kDistFolder.str()), target.name);
}

/// Turns the plan for a program into one for a C library in `folder`.
llvm::Error PlanCLibrary(const Request& request, llvm::StringRef folder,
                         TargetConfig& config) {
  CLibraryFiles& files = config.library;
  if (auto error =
          PlaceCLibrary(request, *config.target, folder, ProgramName(request))
              .moveInto(files)) {
    return error;
  }
  config.link.output = files.static_library;
  if (request.library.is_shared) {
    config.link.output = files.shared_library;
    config.link.shared = {.import_library = files.import_library};
  }
  return llvm::Error::success();
}

/// Refuses an output whose renaming into place would destroy something.
void CheckOutput(llvm::StringRef output, const Request& request,
                 Diagnostics& diagnostics) {
  auto refuse = [&](const char* format) {
    diagnostics.Error(kBadArgument, {}, format, output)
        .Note({}, "choose another name with `-o`");
  };
  auto is_output = [&](llvm::StringRef source) {
    return fs::equivalent(output, source);
  };
  // Every module is a `.psm` file, or the file that one links to.
  if (output.ends_with_insensitive(".psm") || is_output(request.input) ||
      llvm::any_of(request.native.sources, is_output) ||
      llvm::any_of(request.packages, is_output)) {
    refuse("the output `{0}` would overwrite a source file");
  } else if (fs::is_directory(output) || path::is_separator(output.back())) {
    refuse("the output `{0}` is a folder");
  }
}

/// What `--package WORD` asks for.
llvm::Expected<project::Requirement> RequirementOf(llvm::StringRef word) {
  project::Requirement requirement = {.requirer = "`--package`",
                                      .is_api = true};
  auto [name, version] = word.split('@');
  if (!word.ends_with(packager::kPackageSuffix) &&
      packager::IsValidName(name) && !fs::is_regular_file(word)) {
    requirement.name = name;
    requirement.constraint =
        (packager::SemVer::Parse(version) ? "=" : "") + version.str();
    return requirement;
  }
  auto file = packager::PackageReader::Open(word);
  if (!file) return file.takeError();
  requirement.name = file->manifest().name;
  requirement.path = word;
  return requirement;
}

std::string ResolveModule(const Request& request, Diagnostics& diagnostics) {
  if (!request.module) return "";
  if (llvm::any_of(llvm::split(*request.module, '.'), [](llvm::StringRef word) {
        return word.empty() || word.contains('/');
      })) {
    diagnostics
        .Error(kBadArgument, {}, "`{0}` is not the path of a module",
               *request.module)
        .Note({}, "write it as an import does, such as `shop.cart`");
  }
  return *request.module;
}

std::vector<check::Overlay> ReadOverlays(const Request& request,
                                         Diagnostics& diagnostics) {
  std::vector<check::Overlay> overlays;
  for (size_t at = 0; at < request.overlays.size(); at += 2) {
    const std::string& source = request.overlays[at + 1];
    if (auto text = check::ReadSourceFile(source)) {
      overlays.push_back({request.overlays[at], std::move(*text)});
    } else {
      diagnostics.Error(kUnreadableSource, {},
                        "cannot read the overlay `{0}`: {1}", source,
                        toString(text.takeError()));
    }
  }
  return overlays;
}

std::string ResolveSysroot(llvm::StringRef given, Diagnostics& diagnostics) {
  llvm::SmallString<256> absolute;
  if (fs::real_path(given, absolute) || !fs::is_directory(absolute)) {
    diagnostics.Error(kBadArgument, {}, "the sysroot `{0}` is not a folder",
                      given);
  }
  return absolute.str().str();
}

}  // namespace

std::vector<const targets::Target*> ResolveTargets(const Request& request,
                                                   const Sdk& sdk,
                                                   Diagnostics& diagnostics) {
  std::vector<std::string> names = request.targets;
  if (names.empty()) names.push_back(Sdk::DefaultTarget().str());

  llvm::SetVector<const targets::Target*> chosen;
  for (const std::string& name : names) {
    if (name == "all") {
      for (const targets::Target& target : sdk.targets().targets()) {
        if (target.in_all) chosen.insert(&target);
      }
    } else if (auto target = sdk.targets().Find(name)) {
      chosen.insert(&*target);
    } else {
      Report(kUnknownTarget, target.takeError(), diagnostics);
    }
  }
  if (diagnostics.HasErrors()) return {};
  if (chosen.empty()) {
    diagnostics.Error(kUnknownTarget, {}, "this SDK has no target for `all`");
  }
  return {chosen.begin(), chosen.end()};
}

cc::Options NativeOptions(const Sdk& sdk, const targets::Target& target,
                          std::string output) {
  return {.executable = sdk.executable(),
          .sdk_root = sdk.root(),
          .sysroot = sdk.Sysroot(target),
          .output = std::move(output)};
}

std::string ProgramName(const Request& request) {
  llvm::StringRef stem = path::filename(request.input).rsplit('.').first;
  return request.name.value_or(stem.ltrim('.').empty() ? "program"
                                                       : stem.str());
}

Dependencies ResolvePackages(const Request& request, const Sdk& sdk,
                             SourceManager& sources, Diagnostics& diagnostics) {
  Dependencies dependencies;
  for (const std::string& word : request.packages) {
    if (auto error = RequirementOf(word).moveInto(
            dependencies.requirements.emplace_back())) {
      Report(kBadArgument, std::move(error), diagnostics);
    }
  }
  if (request.packages.empty() || diagnostics.HasErrors()) return {};
  dependencies.graph =
      project::Resolve(dependencies.requirements, sdk.InstalledPackages(),
                       /*locked=*/{}, sources, diagnostics);
  return dependencies;
}

std::optional<BuildConfig> ResolveConfig(const Request& request, const Sdk& sdk,
                                         llvm::StringRef default_folder,
                                         Diagnostics& diagnostics) {
  std::vector<const targets::Target*> targets =
      ResolveTargets(request, sdk, diagnostics);
  if (targets.empty()) return std::nullopt;
  CheckConflicts(request, targets.size(), diagnostics);
  if (diagnostics.HasErrors()) return std::nullopt;

  Product product = ChooseProduct(request);
  bool is_library = request.library.any();
  bool wants_ir = product == Product::kIrFile || request.dump == Phase::kLlvm;
  OptLevel level = request.level.value_or(request.debug_info ? OptLevel::kO0
                                                             : OptLevel::kO3);
  BuildConfig config = {
      .entry = request.input,
      .entry_module = ResolveModule(request, diagnostics),
      .overlays = ReadOverlays(request, diagnostics),
      .product = product,
      .dump = request.dump,
      .native = request.native,
      .build_module =
          [folder = path::parent_path(request.input).str()] {
            return project::FindBuildModule(folder);
          },
      .check = {.allow_unsafe_modules = request.allow_unsafe_modules,
                .require_main = (product == Product::kProgram && !is_library) ||
                                product == Product::kExplanation,
                .partial = request.partial},
      .mir = {.overflow_checks = request.overflow_checks,
              .fast_float = request.fast_float,
              .debug_info = request.debug_info,
              .check_only = product == Product::kNothing,
              .optimize = FavorsSpeed(level),
              .is_c_library = is_library},
      .lower = {.level = level,
                .output = wants_ir ? lower::OutputKind::kIrText
                                   : lower::OutputKind::kObject,
                .debug_info = request.debug_info,
                .verify = request.verify,
                .cpu = request.cpu.value_or("")}};

  bool several = targets.size() > 1;
  for (const targets::Target* described : targets) {
    auto target = std::make_shared<targets::Target>();
    if (auto error =
            AdaptTarget(*described, request, sdk.targets()).moveInto(*target)) {
      Report(kBadArgument, std::move(error), diagnostics);
      continue;
    }
    std::string folder =
        ChooseFolder(request, *target, default_folder, several);
    link::Options link = {
        .name = ProgramName(request),
        .output = request.output.value_or(
            PathFrom(folder, ProgramName(request) + target->executable_suffix)),
        .sysroot = sdk.Sysroot(*target),
        .runtime_archive = sdk.RuntimeArchive(
            *target, request.verify ? Runtime::kVerify : Runtime::kPlain),
        .user_sysroot = request.sysroot
                            ? ResolveSysroot(*request.sysroot, diagnostics)
                            : "",
        .debug_info = request.debug_info,
        .child_executable = sdk.executable(),
        .is_only_link = !several,
        .user_arguments = request.link_arguments};
    cc::Options cc = NativeOptions(sdk, *target, link.output);
    cc.user_sysroot = link.user_sysroot;
    cc.cpu = config.lower.cpu;
    cc.debug_info = request.debug_info;
    TargetConfig& each =
        config.targets.emplace_back(target, std::move(link), std::move(cc));
    if (is_library && product != Product::kIrFile) {
      if (auto error = PlanCLibrary(request, folder, each)) {
        Report(kBadArgument, std::move(error), diagnostics);
        continue;
      }
    }
    if (product == Product::kIrFile || product == Product::kProgram) {
      for (const std::string& output : each.Outputs())
        CheckOutput(output, request, diagnostics);
    }
  }
  if (diagnostics.HasErrors()) return std::nullopt;
  return config;
}

}  // namespace refract::driver
