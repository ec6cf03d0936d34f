#include "toolchain/lower/optimize.h"

#include <utility>

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InductiveRangeCheckElimination.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "toolchain/lower/heap_passes.h"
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

/// Splits a loop over indices so that its main part has no index checks and can
/// be vectorised. LLVM's pipeline leaves that pass out, and offers no place for
/// it between the hoisting that it needs and the rewriting of loop counters
/// that defeats it. So this runs first, and does its own hoisting.
llvm::FunctionPassManager IndexCheckPasses() {
  llvm::FunctionPassManager passes;
  passes.addPass(llvm::SROAPass(llvm::SROAOptions::ModifyCFG));
  passes.addPass(llvm::EarlyCSEPass(/*UseMemorySSA=*/true));
  passes.addPass(llvm::InstCombinePass());
  passes.addPass(llvm::SimplifyCFGPass());
  llvm::LoopPassManager hoisting;
  hoisting.addPass(llvm::LICMPass(llvm::LICMOptions()));
  hoisting.addPass(llvm::LoopRotatePass());
  hoisting.addPass(llvm::LICMPass(llvm::LICMOptions()));
  hoisting.addPass(llvm::SimpleLoopUnswitchPass(/*NonTrivial=*/true));
  hoisting.addPass(llvm::LICMPass(llvm::LICMOptions()));
  passes.addPass(llvm::createFunctionToLoopPassAdaptor(std::move(hoisting),
                                                       /*UseMemorySSA=*/true));
  passes.addPass(llvm::IRCEPass());
  return passes;
}

void AddOwnPasses(llvm::PassBuilder& builder) {
  builder.registerCGSCCOptimizerLateEPCallback(
      [](llvm::CGSCCPassManager& passes, OptimizationLevel level) {
        if (level == OptimizationLevel::O3) {
          passes.addPass(
              llvm::createCGSCCToFunctionPassAdaptor(IndexCheckPasses()));
        }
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
