// Uses each part of a sysroot: start files, the C library, its mathematics, the
// compiler's builtins and the stack. With an argument, it overflows the stack.

#include <math.h>
#include <stdio.h>

// No processor divides these by itself.
#ifdef __SIZEOF_INT128__
typedef __int128 Widest;
#else
typedef long long Widest;
#endif

enum { kFrameBytes = 1 << 20 };

// Takes a megabyte of stack for each level, and returns how many there were.
__attribute__((noinline)) static int Descend(int levels) {
  volatile char frame[kFrameBytes];
  frame[0] = 1;
  frame[levels] = 1;
  return levels == 0 ? 0 : Descend(levels - 1) + frame[0];
}

int main(int argc, char** argv) {
  (void)argv;
  volatile double two = 2;
  volatile Widest large = (Widest)1 << (sizeof(Widest) * 8 - 4);
  volatile Widest small = large >> 5;
  printf("%.3f %d %d", pow(two, two / 3), (int)(large / small),
         Descend(argc > 1 ? 9 : 6));
  return 3;
}
