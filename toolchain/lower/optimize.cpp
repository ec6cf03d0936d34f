#include "toolchain/lower/optimize.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/ErrorHandling.h"
#include "toolchain/lower/heap_passes.h"

namespace refract::lower {
namespace {

using llvm::OptimizationLevel;

OptimizationLevel PipelineLevel(OptLevel level) {
  switch (level) {
    case OptLevel::kO0:
      return OptimizationLevel::O0;
    case OptLevel::kO1:
      return OptimizationLevel::O1;
    case OptLevel::kO2:
      return OptimizationLevel::O2;
    case OptLevel::kO3:
      return OptimizationLevel::O3;
    case OptLevel::kOs:
      return OptimizationLevel::Os;
    case OptLevel::kOz:
      return OptimizationLevel::Oz;
  }
  llvm_unreachable("unknown level");
}

/// As Clang sets them.
llvm::PipelineTuningOptions TuningFor(OptimizationLevel level) {
  bool is_for_speed = level.getSpeedupLevel() > 1;
  llvm::PipelineTuningOptions tuning;
  tuning.LoopUnrolling = is_for_speed;
  tuning.LoopInterleaving = is_for_speed;
  tuning.LoopVectorization = is_for_speed && level != OptimizationLevel::Oz;
  tuning.SLPVectorization = is_for_speed;
  return tuning;
}

void AddOwnPasses(llvm::PassBuilder& builder) {
  builder.registerPeepholeEPCallback(
      [](llvm::FunctionPassManager& passes, OptimizationLevel) {
        passes.addPass(FoldShapes());
      });
}

}  // namespace

void Optimize(llvm::Module& module, llvm::TargetMachine& machine,
              OptLevel level) {
  OptimizationLevel pipeline_level = PipelineLevel(level);
  llvm::PassBuilder builder(&machine, TuningFor(pipeline_level));
  AddOwnPasses(builder);

  // They are destroyed in the reverse of this order, as LLVM requires.
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);
  builder.buildPerModuleDefaultPipeline(pipeline_level).run(module, modules);
}

}  // namespace refract::lower
