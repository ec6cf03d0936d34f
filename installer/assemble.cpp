#include "installer/assemble.h"

#include <map>

#include "installer/download.h"
#include "installer/layout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace refract::installer {
namespace {

using packager::Component;

bool CanReuse(const Generation* old, const Component& component) {
  if (old == nullptr || !old->components.contains(component.name)) return false;
  const std::optional<ComponentRecord>& record =
      old->components.at(component.name);
  const std::vector<std::string> faults = old->FindDamageIn(component.name);
  if (!faults.empty())
    llvm::errs() << "Repairing " << component.name << ": " << faults.front()
                 << '\n';
  return faults.empty() && record->sha256 == component.archive.sha256;
}

llvm::Expected<ComponentRecord> UnpackComponent(const Component& component,
                                                const std::string& archive,
                                                const std::string& folder) {
  const std::string& name = component.archive.name;
  auto files = packager::Unpack(archive, name, folder, component.unpacked_size);
  if (!files) return files.takeError();
  auto refuse = [&](const llvm::Twine& reason) {
    return llvm::createStringError("the archive `" + name +
                                   "` is refused: " + reason);
  };
  if (files->contains(layout::kRecords))
    return refuse("it holds the installer's own folder");
  for (const char* program : {layout::kCompiler, layout::kLauncherCopy}) {
    const auto found = files->find(program);
    if (component.name == packager::kHostComponent &&
        (found == files->end() ||
         found->second.kind != packager::FileState::Kind::kProgram)) {
      return refuse(llvm::Twine("it lacks the program `") + program + "`");
    }
  }
  return ComponentRecord{component.archive.sha256, std::move(*files)};
}

}  // namespace

llvm::Expected<Generation> Assemble(const Plan& plan, const Generation* old,
                                    const Transaction& transaction) {
  std::vector<std::string> reused;
  std::map<std::string, std::string> archives;
  for (const std::string& name : plan.components) {
    const Component& component = *plan.release.Find(name);
    if (CanReuse(old, component)) {
      reused.push_back(name);
      continue;
    }
    auto source = Source::Parse(plan.source);
    if (!source) return source.takeError();
    if (auto error = Download(component.archive, *source, transaction)
                         .moveInto(archives[name]))
      return error;
  }
  if (old != nullptr && archives.empty() &&
      reused.size() == old->components.size() && old->release == plan.release &&
      old->source == plan.source && old->FindOtherDamage().empty()) {
    return *old;
  }

  Generation made = {.release = plan.release, .source = plan.source};
  if (auto error =
          transaction.NewGeneration(plan.release.version).moveInto(made.path))
    return error;
  // These come first, since only unpacking checks what is in its way.
  for (const std::string& name : reused) {
    if (auto error = old->LinkInto(name, made.path)) return error;
    made.components[name] = old->components.at(name);
  }
  for (const auto& [name, archive] : archives) {
    if (auto error =
            UnpackComponent(*plan.release.Find(name), archive, made.path)
                .moveInto(made.components[name]))
      return error;
  }
  if (auto error = made.WriteRecords()) return error;
  return made;
}

}  // namespace refract::installer
