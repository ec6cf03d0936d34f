// Each method of the reader is the schema of one block.

#include "toolchain/project/manifest.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "packager/names.h"
#include "packager/semver.h"
#include "toolchain/project/block_reader.h"
#include "toolchain/project/codes.h"
#include "toolchain/project/constants.h"

namespace refract::project {
namespace {

/// Prismio's commands: those whose names a manifest may not use, and those that
/// merely win over the manifest's.
constexpr llvm::StringLiteral kReservedCommands[] = {
    "init",  "build",     "run", "test",     "clean",
    "check", "bootstrap", "aif", "dump-ast", "runtime-hash"};
constexpr llvm::StringLiteral kOtherPrismioCommands[] = {
    "fmt", "lsp", "dump-tokens", "library-source"};

Setting::Kind KindOfSetting(llvm::StringRef call) {
  using enum Setting::Kind;
  return llvm::StringSwitch<Setting::Kind>(call)
      .Case("source", kSource)
      .Case("include", kInclude)
      .Case("define", kDefine)
      .Case("responseFile", kResponseFile)
      .Case("library", kLibrary)
      .Case("search", kSearch)
      .Case("file", kFile)
      .Case("framework", kFramework)
      .Case("script", kScript)
      .Default(kWord);
}

/// The three numbers of `MAJOR.MINOR` or `MAJOR.MINOR.PATCH`, or none.
std::vector<uint64_t> ParsePrismioVersion(llvm::StringRef text) {
  std::vector<uint64_t> numbers;
  for (const llvm::StringRef part : llvm::split(text, '.')) {
    if (!llvm::to_integer(part, numbers.emplace_back(), 10)) return {};
  }
  if (numbers.size() == 2) numbers.push_back(0);
  if (numbers.size() != 3) return {};
  return numbers;
}

class ManifestReader {
 public:
  explicit ManifestReader(Diagnostics& diagnostics)
      : diagnostics_(diagnostics) {}

  Manifest Read(const Element& top_level);

 private:
  void ReadToolchain(BlockReader& block, const Element& top_level);
  void ReadProject(BlockReader& block);
  void ReadVersions(BlockReader& block);
  void ReadLicense(BlockReader& block);
  void ReadTargets(BlockReader& block);
  void ReadArtifact(BlockReader& block, Artifact& artifact);
  void ReadLibraryKinds(BlockReader& block, Artifact& library);
  void CheckPackage(const Artifact& library);
  std::vector<Setting> ReadSettings(BlockReader& block,
                                    llvm::ArrayRef<llvm::StringRef> names,
                                    Arity arity);
  void ReadDependencies(BlockReader& block);
  void ReadCommands(BlockReader& block);
  void ReadCommand(BlockReader& block, UserCommand& command);
  std::optional<Step> ReadStep(const Element& call);
  std::optional<Step::Kind> KindOfStep(llvm::StringRef call,
                                       const Located& subject);

  /// The first argument of `call`, which must be a name that is not in `taken`.
  std::optional<Located> ReadName(const Element& call, Arity arity,
                                  llvm::StringSet<>& taken);
  bool CheckName(const Located& name);

  Diagnostics& diagnostics_;
  Manifest manifest_;
  llvm::StringMap<Artifact::Kind> artifact_kinds_;
};

void ReadProfile(BlockReader& profiles, Profile& profile) {
  profiles.Block(profile.name, [&](BlockReader& block) {
    profile.debug_info =
        block.Boolean("debugInfo").value_or(profile.debug_info);
    profile.overflow_checks =
        block.Boolean("overflowChecks").value_or(profile.overflow_checks);
    profile.fast_float = block.Boolean("fastFloat").value_or(false);
    if (block.Boolean("strictFloat").value_or(false))
      profile.fast_float = false;
  });
}

void ReadBareMetalKeys(BlockReader& block, Artifact& artifact) {
  artifact.freestanding = block.Boolean("freestanding").value_or(false);
  artifact.no_red_zone = block.Boolean("noRedZone").value_or(false);
  artifact.features = block.String("features");
  artifact.code_model =
      block.Choice("codeModel", {"small", "kernel", "medium", "large"});
}

Manifest ManifestReader::Read(const Element& top_level) {
  BlockReader::Read(top_level, diagnostics_, [&](BlockReader& top) {
    top.Block("toolchain",
              [&](BlockReader& block) { ReadToolchain(block, top_level); });
    top.Block(
        "project", [&](BlockReader& block) { ReadProject(block); },
        Presence::kRequired);
    top.Block("profiles", [&](BlockReader& block) {
      ReadProfile(block, manifest_.debug);
      ReadProfile(block, manifest_.release);
    });
    top.Block(
        "targets", [&](BlockReader& block) { ReadTargets(block); },
        Presence::kRequired);
    top.Block("dependencies",
              [&](BlockReader& block) { ReadDependencies(block); });
    top.Block("commands", [&](BlockReader& block) { ReadCommands(block); });
  });
  return std::move(manifest_);
}

/// The block names a compiler for Prismio to hand over to. Refract never runs
/// it.
void ManifestReader::ReadToolchain(BlockReader& block,
                                   const Element& top_level) {
  if (&block.owner() != &top_level.block->front()) {
    diagnostics_.Error(kBadValue, block.owner().name.span,
                       "`toolchain` must be the first block");
  }
  const std::optional<Located> host = block.String("host", Presence::kRequired);
  if (host && block.Find("host")->values.front().is_expanded) {
    diagnostics_.Error(kBadValue, host->span,
                       "`host` must be written out, with no constant in it");
  }
}

void ManifestReader::ReadProject(BlockReader& block) {
  Metadata& project = manifest_.project;
  const std::optional<Located> name = block.String("name", Presence::kRequired);
  if (name && CheckName(*name)) project.name = name->text;
  ReadVersions(block);
  project.description = block.String("description").value_or(Located()).text;
  ReadLicense(block);
  for (Located& author : block.Strings("authors")) {
    project.authors.push_back(std::move(author.text));
  }
}

void ManifestReader::ReadVersions(BlockReader& block) {
  if (const auto version = block.String("version", Presence::kRequired)) {
    if (packager::SemVer::Parse(version->text)) {
      manifest_.project.version = version->text;
    } else {
      diagnostics_.Error(kBadValue, version->span,
                         "`{0}` is not a SemVer version: {1}", version->text,
                         packager::kVersionRule);
    }
  }
  const auto prismio = block.String("prismio", Presence::kRequired);
  if (!prismio) return;
  manifest_.project.prismio = prismio->text;
  const std::vector<uint64_t> least = ParsePrismioVersion(prismio->text);
  if (least.empty()) {
    diagnostics_.Error(kBadValue, prismio->span,
                       "`prismio` is MAJOR.MINOR or MAJOR.MINOR.PATCH, such as "
                       "\"{0}\"",
                       kPrismioVersion);
  } else if (least > ParsePrismioVersion(kPrismioVersion)) {
    diagnostics_.Error(kNewerPrismio, prismio->span,
                       "the project needs Prismio {0} or later, and this "
                       "compiler implements {1}",
                       prismio->text, kPrismioVersion);
  }
}

void ManifestReader::ReadLicense(BlockReader& block) {
  const std::optional<Located> license = block.String("license");
  if (license) {
    manifest_.project.license = license->text;
    if (!llvm::all_of(license->text, [](char c) {
          return llvm::isAlnum(c) || llvm::StringRef(" -.+:()").contains(c);
        })) {
      diagnostics_.Error(
          kBadValue, license->span,
          "`license` holds only letters, digits, spaces and `- . + : ( )`");
    }
  }
  const std::optional<Located> file = block.String("licenseFile");
  if (!file) return;
  if (license) {
    diagnostics_.Error(kBadValue, file->span,
                       "give `license` or `licenseFile`, not both");
  } else if (llvm::sys::path::is_absolute(file->text)) {
    diagnostics_.Error(kBadValue, file->span,
                       "`licenseFile` must be relative to the manifest");
  } else {
    manifest_.project.license_file = *file;
  }
}

void ManifestReader::ReadTargets(BlockReader& block) {
  const std::vector<const Element*> calls =
      block.Calls({"executable", "test", "library"});
  if (calls.empty()) {
    diagnostics_.Error(
        kMissingElement, block.owner().name.span,
        "`targets` needs an `executable`, a `test` or a `library`");
  }
  llvm::StringSet<> names;
  for (const Element* call : calls) {
    Artifact& artifact = manifest_.artifacts.emplace_back();
    artifact.kind = llvm::StringSwitch<Artifact::Kind>(call->name.text)
                        .Case("test", Artifact::Kind::kTest)
                        .Case("library", Artifact::Kind::kLibrary)
                        .Default(Artifact::Kind::kExecutable);
    artifact.name = ReadName(*call, {}, names).value_or(Located());
    artifact_kinds_.try_emplace(artifact.name.text, artifact.kind);
    BlockReader::Read(*call, diagnostics_,
                      [&](BlockReader& body) { ReadArtifact(body, artifact); });
  }
}

void ManifestReader::ReadArtifact(BlockReader& block, Artifact& artifact) {
  artifact.entry =
      block.String("entry", Presence::kRequired).value_or(Located());
  artifact.triple = block.String("triple");
  artifact.unsafe_modules = block.Strings("unsafeModules");
  if (artifact.kind == Artifact::Kind::kLibrary) {
    ReadLibraryKinds(block, artifact);
  } else {
    // Only what a program lacks is taken from the runtime, whatever this says.
    block.Choice("runtime", {"installed", "none"});
    artifact.export_dynamic = block.Boolean("exportDynamic").value_or(false);
  }
  ReadBareMetalKeys(block, artifact);
  block.Block("native", [&](BlockReader& native) {
    artifact.native = ReadSettings(
        native, {"source", "include", "define", "flag", "responseFile"},
        kOneOrMore);
  });
  block.Block("link", [&](BlockReader& link) {
    artifact.link = ReadSettings(link,
                                 {"library", "search", "file", "framework",
                                  "responseFile", "script", "arg"},
                                 {});
  });
  if (artifact.is_package) CheckPackage(artifact);
}

void ManifestReader::ReadLibraryKinds(BlockReader& block, Artifact& library) {
  const std::vector<Located> kinds = block.Strings("kinds");
  library.is_package = kinds.empty();
  for (const auto& [kind, span] : kinds) {
    if (kind == "package") {
      library.is_package = true;
    } else if (kind == "static") {
      library.is_static = true;
    } else if (kind == "shared") {
      library.is_shared = true;
    } else {
      diagnostics_.Error(
          kBadValue, span,
          "`kinds` cannot hold `{0}`; the choices are package, static, shared",
          kind);
    }
  }
}

/// What a package links with must mean the same on its users' machines.
void ManifestReader::CheckPackage(const Artifact& library) {
  const Located& name = library.name;
  if (!name.text.empty() && !packager::IsImportable(name.text)) {
    diagnostics_.Error(kBadValue, name.span,
                       "no import could name a library called `{0}`",
                       name.text);
  }
  using enum Setting::Kind;
  for (const auto& [kind, value] : library.link) {
    const bool is_name = kind == kLibrary || kind == kFramework;
    if (kind == kFile || (is_name && packager::IsLibraryName(value.text)))
      continue;
    diagnostics_.Error(
        kBadValue, value.span,
        "`{0}` cannot travel in a package; a library links with a `library` or "
        "a `framework` by its plain name, or holds a `file`",
        value.text);
  }
}

std::vector<Setting> ManifestReader::ReadSettings(
    BlockReader& block, llvm::ArrayRef<llvm::StringRef> names, Arity arity) {
  std::vector<Setting> settings;
  for (const Element* call : block.Calls(names)) {
    ExpectNoBlock(*call, diagnostics_);
    ExpectArity(*call, arity, diagnostics_);
    const Setting::Kind kind = KindOfSetting(call->name.text);
    for (const Value& value : call->values) {
      std::optional<Located> text = ExpectText(*call, value, diagnostics_);
      if (!text) continue;
      if (kind == Setting::Kind::kSource &&
          !llvm::is_contained({".c", ".s", ".S"},
                              llvm::sys::path::extension(text->text))) {
        diagnostics_.Error(kBadValue, text->span,
                           "`source` takes C (`.c`) or assembly (`.s`, `.S`), "
                           "and `{0}` is neither",
                           text->text);
        continue;
      }
      settings.push_back({kind, std::move(*text)});
    }
  }
  return settings;
}

void ManifestReader::ReadDependencies(BlockReader& block) {
  constexpr Arity kArity = {2, 3, "a name, a constraint and perhaps a path"};
  llvm::StringMap<llvm::StringSet<>> names_by_scope;
  for (const Element* call :
       block.Calls({"implementation", "api", "testImplementation"})) {
    ExpectNoBlock(*call, diagnostics_);
    const std::string& scope = call->name.text;
    const auto name = ReadName(*call, kArity, names_by_scope[scope]);
    std::vector<Located> rest;
    for (size_t i = 1; i < call->values.size(); ++i) {
      if (auto text = ExpectText(*call, call->values[i], diagnostics_)) {
        rest.push_back(std::move(*text));
      }
    }
    if (!name || rest.size() + 1 < call->values.size()) continue;
    Dependency dependency = {scope, *name, rest.front(), std::nullopt};
    if (rest.size() > 1) dependency.path = rest.back();
    manifest_.dependencies.push_back(std::move(dependency));
  }
}

void ManifestReader::ReadCommands(BlockReader& block) {
  llvm::StringSet<> names;
  for (const Element* call : block.Calls({"command"})) {
    const Located name = ReadName(*call, {}, names).value_or(Located());
    if (llvm::is_contained(kReservedCommands, name.text)) {
      diagnostics_.Error(kReservedCommand, name.span,
                         "`{0}` is a built-in command; choose another name",
                         name.text);
    } else if (name.text.ends_with(".psm")) {
      diagnostics_.Error(kBadValue, name.span,
                         "a command's name cannot end in `.psm`, as that of a "
                         "source file does");
    }
    UserCommand& command = manifest_.commands.emplace_back();
    command.name = name.text;
    BlockReader::Read(*call, diagnostics_,
                      [&](BlockReader& body) { ReadCommand(body, command); });
  }
}

void ManifestReader::ReadCommand(BlockReader& block, UserCommand& command) {
  const Element* key = block.Key("description");
  if (key != nullptr && ExpectString(*key, key->values.front(), diagnostics_)) {
    command.description = key->values.front().text;
  }
  const std::vector<const Element*> calls =
      block.Calls({"build", "run", "shell"});
  if (calls.empty()) {
    diagnostics_.Error(kMissingElement, block.owner().name.span,
                       "a command needs a step: `build`, `run` or `shell`");
  }
  for (const Element* call : calls) {
    if (auto step = ReadStep(*call)) command.steps.push_back(std::move(*step));
  }
}

std::optional<Step> ManifestReader::ReadStep(const Element& call) {
  ExpectNoBlock(call, diagnostics_);
  const Arity arity = call.name.text == "build" ? Arity() : kOneOrMore;
  if (!ExpectArity(call, arity, diagnostics_)) return std::nullopt;
  std::vector<std::optional<std::string>> arguments;
  for (const Value& value : llvm::drop_begin(call.values)) {
    if (value.kind == Value::Kind::kName) {
      arguments.emplace_back();
    } else if (ExpectString(call, value, diagnostics_)) {
      arguments.emplace_back(value.text);
    }
  }
  const auto subject = ExpectText(call, call.values.front(), diagnostics_);
  if (!subject) return std::nullopt;
  const std::optional<Step::Kind> kind = KindOfStep(call.name.text, *subject);
  if (!kind) return std::nullopt;
  return Step{*kind, *subject, std::move(arguments)};
}

std::optional<Step::Kind> ManifestReader::KindOfStep(llvm::StringRef call,
                                                     const Located& subject) {
  if (call == "shell") return Step::Kind::kShell;
  const auto artifact = artifact_kinds_.find(subject.text);
  const bool is_declared = artifact != artifact_kinds_.end();
  if (call == "build") {
    if (is_declared) return Step::Kind::kBuild;
    diagnostics_.Error(kBadValue, subject.span, "there is no target `{0}`",
                       subject.text);
    return std::nullopt;
  }
  if (is_declared && artifact->second == Artifact::Kind::kExecutable) {
    return Step::Kind::kRunArtifact;
  }
  if (subject.text.ends_with(".py")) return Step::Kind::kRunPython;
  if (subject.text.ends_with(".psm")) return Step::Kind::kRunSource;
  diagnostics_.Error(kBadValue, subject.span,
                     "`{0}` is not an executable target, a `.py` file or a "
                     "`.psm` file; `shell` starts any other program",
                     subject.text);
  return std::nullopt;
}

std::optional<Located> ManifestReader::ReadName(const Element& call,
                                                Arity arity,
                                                llvm::StringSet<>& taken) {
  if (!ExpectArity(call, arity, diagnostics_)) return std::nullopt;
  std::optional<Located> name =
      ExpectText(call, call.values.front(), diagnostics_);
  if (!name || !CheckName(*name)) return std::nullopt;
  if (taken.insert(name->text).second) return name;
  diagnostics_.Error(kRepeatedElement, name->span, "`{0}` is declared twice",
                     name->text);
  return std::nullopt;
}

bool ManifestReader::CheckName(const Located& name) {
  if (packager::IsValidName(name.text)) return true;
  diagnostics_.Error(kBadValue, name.span, "`{0}` is not a valid name: {1}",
                     name.text, packager::kNameRule);
  return false;
}

}  // namespace

std::vector<const Artifact*> Manifest::ArtifactsOf(Artifact::Kind kind) const {
  std::vector<const Artifact*> found;
  for (const Artifact& artifact : artifacts) {
    if (artifact.kind == kind) found.push_back(&artifact);
  }
  return found;
}

std::vector<const Artifact*> Manifest::Packages() const {
  std::vector<const Artifact*> libraries =
      ArtifactsOf(Artifact::Kind::kLibrary);
  std::erase_if(libraries,
                [](const Artifact* each) { return !each->is_package; });
  return libraries;
}

const Artifact* Manifest::FindArtifact(llvm::StringRef name) const {
  const auto found = llvm::find_if(
      artifacts, [&](const Artifact& each) { return each.name.text == name; });
  return found == artifacts.end() ? nullptr : &*found;
}

const UserCommand* Manifest::FindCommand(llvm::StringRef name) const {
  const auto found = llvm::find_if(
      commands, [&](const UserCommand& each) { return each.name == name; });
  return found == commands.end() ? nullptr : &*found;
}

Manifest ParseManifest(const SourceManager& sources, FileId file,
                       Diagnostics& diagnostics) {
  std::optional<Document> document = ParseDocument(sources, file, diagnostics);
  if (!document) return {};
  ExpandConstants(*document, diagnostics);
  return ManifestReader(diagnostics)
      .Read({.kind = Element::Kind::kBlock,
             .name = {.span = {.file = file}},
             .block = std::move(document->elements)});
}

bool IsPrismioCommand(llvm::StringRef name) {
  return llvm::is_contained(kReservedCommands, name) ||
         llvm::is_contained(kOtherPrismioCommands, name);
}

}  // namespace refract::project
