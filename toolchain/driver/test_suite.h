// Builds programs for their tests, and then runs each test in a process of its
// own.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "toolchain/driver/build.h"
#include "toolchain/driver/signals.h"

namespace refract::driver {

class TestSuite {
 public:
  /// It takes only the `test fn`s whose names hold one of the `filters`, or all
  /// if there are none.
  TestSuite(const Sdk& sdk, Session& session, std::vector<std::string> filters)
      : sdk_(sdk), session_(session), filters_(std::move(filters)) {}

  struct Program {
    /// For messages, and empty if it is the only one.
    std::string name;
    /// Whether its `main` is a test, if it has no `test fn`.
    bool is_test = false;
  };
  /// Says for each target whether its program is there now.
  using Builder = llvm::function_ref<std::vector<bool>(const BuildConfig&)>;

  /// Builds the program if it has a test to run.
  void Add(const Program& program, BuildConfig config, Builder build);
  void AddFailure(std::string label) {
    tests_.push_back({.label = std::move(label)});
  }

  /// The filters that no test has met.
  std::vector<std::string> UnusedFilters() const;
  bool empty() const { return tests_.empty(); }

  /// Flushes the session, runs the tests and prints their results.
  Ending Run();

 private:
  struct Test {
    std::string label;
    /// Empty if it did not build, or has no runner here.
    std::vector<std::string> command;
    /// Whether it was built for a target that no runner serves.
    bool is_skipped = false;
    /// The number of a `test fn`. Without one, the test is the program's
    /// `main`.
    std::optional<size_t> index;
    bool must_panic = false;
  };

  struct Verdict {
    Ending ending = {1};
    bool has_passed = false;
    /// Why it failed, and what it wrote.
    std::string details;
  };

  bool Wants(llvm::StringRef name) const;
  Test Prepare(const TargetConfig& config, bool is_built, bool is_one_of_many);
  Verdict Judge(const Test& test);
  llvm::Expected<Verdict> JudgeFunction(const Test& test, size_t index) const;

  const Sdk& sdk_;
  Session& session_;
  std::vector<std::string> filters_;
  std::vector<std::string> names_;
  std::vector<Test> tests_;
};

}  // namespace refract::driver
