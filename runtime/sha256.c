#include "runtime/sha256.h"

#include <stddef.h>

/// Each step is four rounds.
enum { kBlockBytes = 64, kSteps = 16, kWindow = 4 };

#if __STDC_HOSTED__ && defined(__x86_64__)

#include <cpuid.h>
#include <immintrin.h>

static bool ask_processor(void) {
  unsigned words[4] = {0};
  return __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]) !=
             0 &&
         (words[1] & bit_SHA) != 0;
}

// The instructions want the words as ABEF and CDGH, with the first the highest.
__attribute__((target("sha,sse4.1"))) static void add_blocks(
    uint32_t* state, const uint32_t* constants, const uint8_t* blocks,
    int32_t count) {
  const __m128i big_endian =
      _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
  __m128i abef =
      _mm_set_epi32((int)state[0], (int)state[1], (int)state[4], (int)state[5]);
  __m128i cdgh =
      _mm_set_epi32((int)state[2], (int)state[3], (int)state[6], (int)state[7]);
  for (; count > 0; --count, blocks += kBlockBytes) {
    const __m128i abef_before = abef;
    const __m128i cdgh_before = cdgh;
    __m128i words[kWindow];
#pragma clang loop unroll(full)
    for (size_t step = 0; step < kSteps; ++step) {
      __m128i* next = &words[step % kWindow];
      if (step < kWindow) {
        *next = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i*)blocks + step),
                                 big_endian);
      } else {
        __m128i last = words[(step + 3) % kWindow];
        __m128i partial = _mm_add_epi32(
            _mm_sha256msg1_epu32(*next, words[(step + 1) % kWindow]),
            _mm_alignr_epi8(last, words[(step + 2) % kWindow], 4));
        *next = _mm_sha256msg2_epu32(partial, last);
      }
      __m128i sums = _mm_add_epi32(
          *next, _mm_loadu_si128((const __m128i*)constants + step));
      cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sums);
      abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_srli_si128(sums, 8));
    }
    abef = _mm_add_epi32(abef, abef_before);
    cdgh = _mm_add_epi32(cdgh, cdgh_before);
  }
  __m128i* result = (__m128i*)state;
  _mm_storeu_si128(result, _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef),
                                             _MM_SHUFFLE(0, 1, 2, 3)));
  _mm_storeu_si128(result + 1, _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef),
                                                 _MM_SHUFFLE(0, 1, 2, 3)));
}

#elif __STDC_HOSTED__ && defined(__aarch64__)

#include <arm_neon.h>

#ifdef __linux__
#include <asm/hwcap.h>
#include <sys/auxv.h>
static bool ask_processor(void) {
  return (getauxval(AT_HWCAP) & HWCAP_SHA2) != 0;
}
#elif defined(_WIN32)
#include <windows.h>
static bool ask_processor(void) {
  return IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE);
}
#else
// Every one of Apple's has them.
static bool ask_processor(void) { return true; }
#endif

__attribute__((target("sha2"))) static void add_blocks(
    uint32_t* state, const uint32_t* constants, const uint8_t* blocks,
    int32_t count) {
  uint32x4_t abcd = vld1q_u32(state);
  uint32x4_t efgh = vld1q_u32(state + 4);
  for (; count > 0; --count, blocks += kBlockBytes) {
    const uint32x4_t abcd_before = abcd;
    const uint32x4_t efgh_before = efgh;
    uint32x4_t words[kWindow];
#pragma clang loop unroll(full)
    for (size_t step = 0; step < kSteps; ++step) {
      uint32x4_t* next = &words[step % kWindow];
      *next =
          step < kWindow
              ? vreinterpretq_u32_u8(
                    vrev32q_u8(vld1q_u8(blocks + (step * sizeof *next))))
              : vsha256su1q_u32(
                    vsha256su0q_u32(*next, words[(step + 1) % kWindow]),
                    words[(step + 2) % kWindow], words[(step + 3) % kWindow]);
      uint32x4_t sums = vaddq_u32(*next, vld1q_u32(constants + (step * 4)));
      uint32x4_t old_abcd = abcd;
      abcd = vsha256hq_u32(abcd, efgh, sums);
      efgh = vsha256h2q_u32(efgh, old_abcd, sums);
    }
    abcd = vaddq_u32(abcd, abcd_before);
    efgh = vaddq_u32(efgh, efgh_before);
  }
  vst1q_u32(state, abcd);
  vst1q_u32(state + 4, efgh);
}

#else

static bool ask_processor(void) { return false; }
#define add_blocks(state, constants, blocks, count) \
  ((void)(state), (void)(constants), (void)(blocks), (void)(count))

#endif

// Asking can take a virtual machine longer than a short text takes to hash.
static bool has_instructions(void) {
  static enum { kUnknown, kNo, kYes } answer;
  if (__atomic_load_n(&answer, __ATOMIC_RELAXED) == kUnknown) {
    __atomic_store_n(&answer, ask_processor() ? kYes : kNo, __ATOMIC_RELAXED);
  }
  return __atomic_load_n(&answer, __ATOMIC_RELAXED) == kYes;
}

// NOLINTNEXTLINE(readability-non-const-parameter): only some processors write
// it.
bool refract_sha256_blocks(uint32_t* state, const uint32_t* constants,
                           const uint8_t* blocks, int32_t count) {
  if (!has_instructions()) {
    return false;
  }
  add_blocks(state, constants, blocks, count);
  return true;
}
