#include "toolchain/driver/test_suite.h"

#include <cstdlib>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/driver/runner.h"

namespace refract::driver {
namespace {

constexpr int kPanicStatus = 101;
constexpr std::chrono::seconds kDefaultLimit(60);

std::string Indented(llvm::StringRef text) {
  std::string lines;
  while (!text.empty()) {
    auto [line, rest] = text.split('\n');
    lines += "        " + line.str() + '\n';
    text = rest;
  }
  return lines;
}

std::string Describe(Ending ending, bool must_panic) {
  if (ending.signal != 0)
    return llvm::formatv("it was ended by signal {0}", ending.signal);
  return llvm::formatv("it ended with status {0}{1}", ending.status,
                       must_panic ? ", and should have panicked" : "");
}

}  // namespace

void TestSuite::Add(const Program& program, BuildConfig config, Builder build) {
  const std::vector<TestList> lists = ListTests(config, sdk_);
  // One with no list has an error, which building it will report.
  bool is_wanted =
      llvm::any_of(lists, [](const TestList& list) { return !list; });
  for (const TestList& list : lists) {
    if (!list) continue;
    for (const check::TestCase& each : *list) {
      config.check.is_test_build = true;
      is_wanted |= Wants(each.name);
      names_.push_back(each.name);
    }
  }
  if (!config.check.is_test_build)
    is_wanted |= program.is_test && filters_.empty();
  if (!is_wanted) return;

  const std::vector<bool> built = build(config);
  const bool is_one_of_many = config.targets.size() > 1;
  for (const auto& [each, is_built, list] :
       llvm::zip(config.targets, built, lists)) {
    Test test = Prepare(each, is_built, is_one_of_many);
    const std::string target =
        is_one_of_many ? " (" + each.target->name + ")" : "";
    if (!config.check.is_test_build || test.command.empty() || !list) {
      test.label =
          (program.name.empty() ? config.entry : program.name) + target;
      tests_.push_back(std::move(test));
      continue;
    }
    for (const auto& [index, function] : llvm::enumerate(*list)) {
      if (!Wants(function.name)) continue;
      test.label = (program.name.empty() ? "" : program.name + ": ") +
                   function.name + target;
      test.index = index;
      test.must_panic = function.must_panic;
      tests_.push_back(test);
    }
  }
}

std::vector<std::string> TestSuite::UnusedFilters() const {
  std::vector<std::string> unused = filters_;
  std::erase_if(unused, [&](const std::string& filter) {
    return llvm::any_of(
        names_, [&](llvm::StringRef name) { return name.contains(filter); });
  });
  return unused;
}

Ending TestSuite::Run() {
  const bool has_built_all = session_.Flush() == EXIT_SUCCESS;
  llvm::raw_fd_ostream& out = llvm::outs();
  out << "running " << tests_.size() << " test(s)\n";
  size_t passed = 0;
  size_t skipped = 0;
  for (const Test& test : tests_) {
    if (test.is_skipped) {
      out << "  skip  " << test.label
          << ": built, but this machine cannot run it\n";
      ++skipped;
      continue;
    }
    out.flush();
    const Verdict verdict = Judge(test);
    if (WasAskedToStop(verdict.ending)) return verdict.ending;
    out << (verdict.has_passed ? "  ok    " : "  FAIL  ") << test.label << '\n'
        << Indented(verdict.details);
    passed += verdict.has_passed ? 1 : 0;
  }
  const size_t failed = tests_.size() - passed - skipped;
  out << passed << " passed, " << failed << " failed";
  if (skipped != 0) out << ", " << skipped << " skipped";
  out << '\n';
  out.flush();
  if (session_.diagnostics().HasErrors() || out.has_error()) session_.Flush();
  const bool is_success =
      has_built_all && failed == 0 && (skipped == 0 || passed != 0);
  return {is_success ? EXIT_SUCCESS : EXIT_FAILURE};
}

bool TestSuite::Wants(llvm::StringRef name) const {
  return filters_.empty() ||
         llvm::any_of(filters_, [&](const std::string& filter) {
           return name.contains(filter);
         });
}

TestSuite::Test TestSuite::Prepare(const TargetConfig& config, bool is_built,
                                   bool is_one_of_many) {
  Test test = {.is_skipped =
                   is_built && is_one_of_many && !CanRun(*config.target)};
  if (!is_built || test.is_skipped) return test;
  Diagnostics diagnostics;
  test.command = RunningCommand(config, sdk_, diagnostics);
  if (diagnostics.HasErrors()) test.command.clear();
  session_.diagnostics().Append(diagnostics);
  return test;
}

TestSuite::Verdict TestSuite::Judge(const Test& test) {
  Verdict verdict;
  if (test.index) {
    session_.Raise(JudgeFunction(test, *test.index).moveInto(verdict));
  } else if (!test.command.empty()) {
    session_.Raise(RunInForeground(test.command).moveInto(verdict.ending));
    verdict.has_passed =
        verdict.ending.status == EXIT_SUCCESS && verdict.ending.signal == 0;
  }
  return verdict;
}

llvm::Expected<TestSuite::Verdict> TestSuite::JudgeFunction(
    const Test& test, size_t index) const {
  auto folder = ScratchFolder::CreateTemporary();
  if (!folder) return folder.takeError();
  const Capture capture = {
      .output = ((*folder)->path() + llvm::Twine("/output")).str(),
      .variable = "REFRACT_TEST_INDEX=" + std::to_string(index),
      .limit = session_.request().time_limit.value_or(kDefaultLimit)};
  std::optional<Ending> ending;
  if (auto error = RunCaptured(test.command, capture).moveInto(ending))
    return error;
  auto file = llvm::MemoryBuffer::getFile(capture.output);
  if (!file) return llvm::createFileError(capture.output, file.getError());
  const llvm::StringRef output = (*file)->getBuffer();

  Verdict verdict = {.ending = ending.value_or(Ending{EXIT_FAILURE})};
  std::string reason;
  if (!ending) {
    reason = llvm::formatv("it was stopped after {0} s", capture.limit.count());
  } else if (ending->signal != 0 ||
             ending->status !=
                 (test.must_panic ? kPanicStatus : EXIT_SUCCESS)) {
    reason = Describe(*ending, test.must_panic);
  } else if (session_.request().verify &&
             output.contains("aif-verify: FAILED")) {
    // The ledger leaves the status alone, and a test that passes is not shown.
    reason = "the ledger found a fault";
  }
  verdict.has_passed = reason.empty();
  if (!verdict.has_passed) verdict.details = reason + '\n' + output.str();
  return verdict;
}

}  // namespace refract::driver
