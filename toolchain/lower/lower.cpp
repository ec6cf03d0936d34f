#include "toolchain/lower/lower.h"

#include <memory>
#include <utility>

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/lower/allocation_trace.h"
#include "toolchain/lower/c_library.h"
#include "toolchain/lower/heap_passes.h"
#include "toolchain/lower/library_bitcode.h"
#include "toolchain/lower/long_functions.h"
#include "toolchain/lower/machine.h"
#include "toolchain/lower/optimize.h"
#include "toolchain/lower/stack_probes.h"
#include "toolchain/lower/unit.h"

namespace refract::lower {
namespace {

/// One module on its way through the back end.
class Job {
 public:
  Job(const targets::Target& target, Options options)
      : target_(target), options_(std::move(options)) {
    context_.setDiscardValueNames(options_.output == OutputKind::kObject);
  }

  llvm::Error Lower(const mir::Module& source, const mir::Part& part,
                    const SourceManager& sources, LibraryBitcode libraries) {
    if (auto error = NewMachine(target_, options_).moveInto(machine_)) {
      return error;
    }
    module_ = NewModule(context_, *machine_);
    Unit unit{sources, target_, options_, *machine_, *module_};
    if (auto error = LowerPart(unit, source, part)) return error;
    if (!options_.debug_info) CutLongFunctions(*module_);
    assert(!llvm::verifyModule(*module_, &llvm::errs()));
    if (options_.level == OptLevel::kO0) return llvm::Error::success();
    for (llvm::StringRef bitcode : libraries) {
      if (auto error = ImportBitcode(*module_, bitcode)) return error;
    }
    return llvm::Error::success();
  }

  void Optimize() { lower::Optimize(*module_, *machine_, options_.level); }

  llvm::Error Emit(std::string& bytes) {
    if (target_.stack_probe == targets::StackProbe::kEntry) {
      ProbeLargeFrames(*module_);
    }
    assert(!llvm::verifyModule(*module_, &llvm::errs()));
    if (options_.output == OutputKind::kObject) {
      return EmitObject(*module_, *machine_).moveInto(bytes);
    }
    llvm::raw_string_ostream(bytes) << *module_;
    return llvm::Error::success();
  }

  /// The time since the last call, or since the start.
  std::chrono::nanoseconds Lap() {
    auto before = std::exchange(lap_start_, std::chrono::steady_clock::now());
    return lap_start_ - before;
  }

  llvm::Module& module() { return *module_; }

 private:
  const targets::Target& target_;
  Options options_;
  std::chrono::steady_clock::time_point lap_start_ =
      std::chrono::steady_clock::now();
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace

llvm::Expected<CompiledProgram> CompileProgram(const mir::Module& module,
                                               const mir::Part& part,
                                               const SourceManager& sources,
                                               const targets::Target& target,
                                               LibraryBitcode libraries,
                                               const Options& options) {
  CompiledProgram compiled;
  Job job(target, options);
  if (auto error = job.Lower(module, part, sources, libraries)) {
    return error;
  }
  compiled.times.lower = job.Lap();

  job.Optimize();
  if (options.trace != nullptr) {
    options.trace->Collect(job.module());
    return compiled;
  }
  if (options.level != OptLevel::kO0 && !options.verify && !options.threads &&
      !target.is_freestanding) {
    InlineFreeLists(job.module());
  }
  if (options.c_library != nullptr) {
    if (auto error =
            FinishCLibrary(job.module(), module, target, *options.c_library)) {
      return error;
    }
  }
  compiled.times.optimize = job.Lap();

  if (auto error = job.Emit(compiled.bytes)) {
    return error;
  }
  compiled.times.emit = job.Lap();
  return compiled;
}

llvm::Expected<CompiledLibrary> CompileLibrary(const mir::Module& module,
                                               const mir::Part& part,
                                               const SourceManager& sources,
                                               const targets::Target& target,
                                               LibraryBitcode libraries,
                                               OptLevel level, bool threads) {
  CompiledLibrary compiled;
  Job job(target, {.level = level, .threads = threads});
  if (auto error = job.Lower(module, part, sources, libraries)) {
    return error;
  }
  compiled.times.lower = job.Lap();

  job.Optimize();
  compiled.times.optimize = job.Lap();

  compiled.bitcode = ExportBitcode(
      job.module(), module.library_name + (part.is_first ? "" : "/more"));
  if (auto error = job.Emit(compiled.object)) {
    return error;
  }
  compiled.times.emit = job.Lap();
  return compiled;
}

}  // namespace refract::lower
