// Where an SDK keeps what C and C++ need for one target.

#pragma once

#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "targets/target.h"

namespace refract::cdriver {

class Toolchain {
 public:
  /// `root` is the SDK's folder. Both arguments must outlive the toolchain.
  Toolchain(llvm::StringRef root, const targets::Target& target)
      : root_(root), target_(&target) {}

  llvm::StringRef root() const { return root_; }
  const targets::Target& target() const { return *target_; }
  bool Makes(targets::ObjectFormat format) const {
    return target_->object_format == format;
  }

  /// The C library, in `include` and `lib`.
  std::string Sysroot() const {
    return root_.str() + "/sysroots/" + target_->sysroot;
  }
  /// The compiler's own libraries, libc++ among them, in `include` and `lib`.
  /// They serve with a user's sysroot too.
  std::string Runtimes() const { return Sysroot() + "/runtimes"; }
  /// What Clang calls its resource directory.
  std::string Resources() const { return root_.str() + "/lib/clang"; }
  /// The link to `refract` that runs `tool` for this target.
  std::string Launcher(llvm::StringRef tool) const {
    return (root_ + "/bin/" + target_->name + "-" + tool).str();
  }

 private:
  llvm::StringRef root_;
  const targets::Target* target_;
};

}  // namespace refract::cdriver
