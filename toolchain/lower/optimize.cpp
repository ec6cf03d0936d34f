#include "toolchain/lower/optimize.h"

#include <utility>

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopIdiomRecognize.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "toolchain/lower/heap_passes.h"
#include "toolchain/lower/index_checks.h"
#include "toolchain/lower/long_functions.h"
#include "toolchain/lower/reorder_sums.h"
#include "toolchain/lower/split_results.h"
#include "toolchain/lower/unbox_pass.h"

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

/// A loop that has lost its checks has one exit, so the loop passes can now do
/// what they could not before.
llvm::FunctionPassManager AfterIndexChecks() {
  llvm::FunctionPassManager passes;
  passes.addPass(llvm::SimplifyCFGPass());
  passes.addPass(llvm::EarlyCSEPass(/*UseMemorySSA=*/true));
  llvm::LoopPassManager hoisting;
  hoisting.addPass(llvm::LoopRotatePass());
  hoisting.addPass(llvm::LICMPass(llvm::LICMOptions()));
  passes.addPass(llvm::createFunctionToLoopPassAdaptor(std::move(hoisting),
                                                       /*UseMemorySSA=*/true));
  llvm::LoopPassManager counting;
  counting.addPass(llvm::IndVarSimplifyPass());
  counting.addPass(llvm::LoopIdiomRecognizePass());
  passes.addPass(llvm::createFunctionToLoopPassAdaptor(std::move(counting)));
  passes.addPass(llvm::InstCombinePass());
  return passes;
}

void AddOwnPasses(llvm::PassBuilder& builder) {
  builder.registerCGSCCOptimizerLateEPCallback(
      [](llvm::CGSCCPassManager& passes, OptimizationLevel level) {
        if (level == OptimizationLevel::O0) return;
        passes.addPass(llvm::createCGSCCToFunctionPassAdaptor(SplitResults()));
      });
  builder.registerVectorizerStartEPCallback(
      [](llvm::FunctionPassManager& passes, OptimizationLevel level) {
        if (level.getSpeedupLevel() < 2) return;
        passes.addPass(llvm::LoopSimplifyPass());
        passes.addPass(llvm::LCSSAPass());
        passes.addPass(HoistIndexChecks{.cleanup = AfterIndexChecks()});
        passes.addPass(ReorderSums());
      });
  builder.registerPeepholeEPCallback(
      [](llvm::FunctionPassManager& passes, OptimizationLevel) {
        passes.addPass(FoldShapes());
      });
  builder.registerScalarOptimizerLateEPCallback(
      [](llvm::FunctionPassManager& passes, OptimizationLevel level) {
        if (level != OptimizationLevel::O0) {
          passes.addPass(UnboxStructs());
          passes.addPass(llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
          passes.addPass(LimitGrowth());
        }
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
