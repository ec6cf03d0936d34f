// Runs a function on a small stack that has a guard below it, and other memory
// below that. After a fault it tells whether that memory was spared.

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { kOther = 2 << 20, kGuard = 8 << 10, kStack = 256 << 10, kMark = 0x55 };

static char* other;

static void Report(int signal) {
  (void)signal;
  const char* verdict = "stopped by the guard\n";
  for (int i = 0; i < kOther; ++i) {
    if (other[i] != kMark) verdict = "wrote past the guard\n";
  }
  _exit(write(STDOUT_FILENO, verdict, strlen(verdict)) < 0);
}

static void* Start(void* function) {
  static char spare[64 << 10];
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_handler = Report, .sa_flags = SA_ONSTACK},
            NULL);
  ((void (*)(void))function)();
  return NULL;
}

void on_guarded_stack(void* function) {
  other = mmap(NULL, kOther + kGuard + kStack, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (other == MAP_FAILED) abort();
  memset(other, kMark, kOther);
  pthread_attr_t attributes;
  pthread_t thread;
  if (mprotect(other + kOther, kGuard, PROT_NONE) ||
      pthread_attr_init(&attributes) ||
      pthread_attr_setstack(&attributes, other + kOther + kGuard, kStack) ||
      pthread_create(&thread, &attributes, Start, function) ||
      pthread_join(thread, NULL)) {
    abort();
  }
}

int last_byte(const unsigned char* bytes, int count) {
  return bytes[count - 1];
}
