#include "tests/cross/support.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "targets/target_set.h"

namespace refract::cross {

using targets::Target;

Command operator+(Command left, const Command& right) {
  llvm::append_range(left, right);
  return left;
}

std::string ReadFile(const Path& path) {
  auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (buffer) return (*buffer)->getBuffer().str();
  ADD_FAILURE() << path << ": " << buffer.getError().message();
  return "";
}

std::vector<std::string> Captures(const std::string& text,
                                  const std::string& pattern) {
  const llvm::Regex regex(pattern, llvm::Regex::Newline);
  EXPECT_EQ(regex.getNumMatches(), 1U) << pattern;
  std::vector<std::string> captures;
  llvm::SmallVector<llvm::StringRef, 2> groups;
  for (llvm::StringRef rest = text; regex.match(rest, &groups);
       rest = rest.drop_front(groups[0].end() - rest.begin())) {
    captures.push_back(groups[1].str());
  }
  return captures;
}

Path Checkout() { return REFRACT_SOURCE_DIR; }

Path Cache() { return REFRACT_CACHE_DIR; }

Path Sdk() { return REFRACT_SDK_DIR; }

Path Refract() { return Sdk() / "bin/refract"; }

Path Sysroot(const Target& target) {
  return Sdk() / "sysroots" / target.sysroot;
}

Path Program(const std::string& name) {
  return Checkout() / "tests/cross/programs" / name;
}

bool IsInSdk(const Target& target) {
  return llvm::is_contained(llvm::split(REFRACT_TARGETS, ','), target.name);
}

std::vector<const Target*> AllTargets() {
  static const targets::TargetSet kSet = llvm::ExitOnError()(
      targets::TargetSet::Load((Sdk() / "targets").c_str()));
  std::vector<const Target*> hosted;
  for (const Target& target : kSet.targets()) {
    if (!target.is_freestanding) hosted.push_back(&target);
  }
  return hosted;
}

std::vector<const Target*> TargetsNamed(const std::string& part) {
  std::vector<const Target*> found = AllTargets();
  std::erase_if(found, [&](const Target* target) {
    return !llvm::StringRef(target->name).contains(part);
  });
  return found;
}

std::vector<const Target*> RunnableTargets() {
  std::vector<const Target*> found = AllTargets();
  std::erase_if(found, [](const Target* target) {
    return target->runner.command.empty();
  });
  return found;
}

void ScratchTest::SetUp() {
  llvm::SmallString<128> path;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("refract-cross", path));
  scratch_ = std::string(path);
}

void ScratchTest::TearDown() {
  if (!scratch_.empty()) std::filesystem::remove_all(scratch_);
}

Outcome ScratchTest::Run(const Command& command) const {
  const Command words = Command{"/usr/bin/env", "--chdir", scratch_} + command;
  const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
  const std::string log = scratch_ / "output.txt";
  std::filesystem::remove(log);
  const int status = llvm::sys::ExecuteAndWait(
      words.front(), arguments, /*Env=*/std::nullopt, {"", log, log});
  return {.status = status, .output = ReadFile(log)};
}

std::string ScratchTest::Succeed(const Command& command) const {
  const Outcome outcome = Run(command);
  EXPECT_EQ(outcome.status, 0) << llvm::join(command, " ") << '\n'
                               << outcome.output;
  return outcome.output;
}

void TargetTest::SetUp() {
  if (!IsInSdk(target())) {
    GTEST_SKIP() << "The SDK was configured without " << target().name;
  }
  ScratchTest::SetUp();
}

Command TargetTest::Expand(const Command& words) {
  Command expanded = words;
  for (std::string& word : expanded) {
    llvm::StringRef rest = word;
    if (rest.consume_front("{sysroot}")) {
      word = Sysroot(target()).string() + rest.str();
    } else if (rest.consume_front("{sdk}")) {
      word = Sdk().string() + rest.str();
    }
  }
  return expanded;
}

Command TargetTest::Clang() {
  return {"clang-22", "--target=" + target().triple, "-nostdlibinc",
          "-isystem", Sysroot(target()) / "include", "-Wall",
          "-Werror"};
}

Path TargetTest::Build(const std::string& program) const {
  Path output = scratch() / ("app" + target().executable_suffix);
  Succeed({Refract(), "build", Program(program), "--target", target().name,
           "-o", output});
  return output;
}

std::string TargetTest::Inspect(const Path& file,
                                const Command& options) const {
  return Succeed(Command{"llvm-readobj-22", file} + options);
}

bool IsNamedArm64(const Target& target) {
  return target.name.starts_with("aarch64-");
}

}  // namespace refract::cross
