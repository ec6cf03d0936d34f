#include "toolchain/project/settings.h"

#include "toolchain/base/paths.h"

namespace refract::project {
namespace {

/// `path`, spelt so that it passes for neither an option nor a response file.
std::string AsOperand(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? PathFrom(".", path)
                                                        : path;
}

}  // namespace

cc::NativeCode NativeCodeOf(const Project& project, const Artifact& artifact) {
  using enum Setting::Kind;
  cc::NativeCode code = {.folder = project.root};
  for (const auto& [kind, value] : artifact.native) {
    if (kind == kSource) {
      code.sources.push_back(value.text);
    } else if (kind == kInclude) {
      code.flags.push_back("-I" + AsOperand(value.text));
    } else {
      code.flags.push_back((kind == kDefine         ? "-D"
                            : kind == kResponseFile ? "@"
                                                    : "") +
                           value.text);
    }
  }
  return code;
}

std::vector<std::string> LinkArguments(llvm::ArrayRef<Setting> settings,
                                       const targets::Target& target) {
  using enum Setting::Kind;
  std::vector<std::string> words;
  for (const auto& [kind, value] : settings) {
    const std::string& text = value.text;
    switch (kind) {
      case kLibrary:
        words.push_back("-l" + text);
        break;
      case kSearch:
        words.push_back("-L" + text);
        break;
      case kFile:
        words.push_back(AsOperand(text));
        break;
      case kFramework:
        if (target.object_format == targets::ObjectFormat::kMachO) {
          words.insert(words.end(), {"-framework", text});
        }
        break;
      case kResponseFile:
        words.push_back("@" + text);
        break;
      case kScript:
        words.insert(words.end(), {"-T", AsOperand(text)});
        break;
      default:
        words.push_back(text);
    }
  }
  return words;
}

}  // namespace refract::project
