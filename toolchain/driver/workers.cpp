// LLVM's threads can be given a stack size too, but they abort when it cannot
// be had, as under a low `ulimit -v`.

#include "toolchain/driver/workers.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <vector>

#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"
#include "toolchain/base/limits.h"
#include "toolchain/driver/crash.h"
#include "toolchain/driver/heap_tuning.h"

namespace refract::driver {
namespace {

struct Queue {
  size_t count;
  llvm::function_ref<void(size_t)> work;
  std::atomic<size_t> next = 0;
};

void* WorkUntilDone(void* argument) {
  auto& queue = *static_cast<Queue*>(argument);
  CrashStack crash_stack;
  UseHugePages();
  for (size_t i = queue.next++; i < queue.count; i = queue.next++) {
    queue.work(i);
  }
  return nullptr;
}

}  // namespace

llvm::Error RunOnWorkers(size_t count, llvm::function_ref<void(size_t)> work) {
  Queue queue = {.count = count, .work = work};
  size_t wanted = std::min<size_t>(
      count, llvm::hardware_concurrency().compute_thread_count());

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, limits::kCompilerStackBytes);
  std::vector<pthread_t> threads;
  int error = 0;
  while (error == 0 && threads.size() < wanted) {
    pthread_t thread;
    error = pthread_create(&thread, &attributes, WorkUntilDone, &queue);
    if (error == 0) threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);

  if (error == 0 || !threads.empty()) return llvm::Error::success();
  return llvm::createStringError(llvm::formatv(
      "cannot start a thread with {0} MiB of address space for its stack: {1}; "
      "is `ulimit -v` too low?",
      limits::kCompilerStackBytes >> 20, llvm::sys::StrError(error)));
}

}  // namespace refract::driver
