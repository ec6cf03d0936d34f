refract_library(refract_cc
  SOURCES arguments.cpp assemble.cpp child.cpp compile.cpp messages.cpp
          object_cache.cpp outcome.cpp
  DEPS refract_base refract_targets
  LLVM clangAnalysis clangAnalysisLifetimeSafety clangAPINotes clangAST
       clangASTMatchers clangBasic clangCodeGen clangDriver clangEdit
       clangFrontend clangLex clangOptions clangParse clangSema
       clangSerialization clangSupport
       all-targets coverage frontenddriver frontendhlsl frontendopenmp lto
       option plugins windowsdriver)

# Clang's own headers, less those for processors and languages that no target
# has.
file(COPY "${REFRACT_LLVM_LIB_DIR}/clang/22/include"
     DESTINATION "${REFRACT_SDK_DIR}/lib/clang" FILES_MATCHING PATTERN "*.h"
     REGEX "_wrappers$|/(fuzzer|orc|profile|sanitizer|xray)$" EXCLUDE
     REGEX "/(__clang_|altivec|hexagon|hvx|opencl)" EXCLUDE
     REGEX "/(l[a]?sx|omp|vecintrin|velintrin)[^/]*$" EXCLUDE)
