// Functions that the linker finds before mingw-w64's own for x86-64, and that
// call the UCRT's, as mingw-w64 does on arm64.
//
// Its `sin` and `cos` are the x87's instructions, whose pi has 66 bits, so that
// `sin(1e22)` has no right digit. Its `pow` multiplies out a whole exponent,
// and can be hundreds of units off in the last place.

// The import library has only the UCRT's addresses for these, with no stubs.
extern double (*const kUcrtSin)(double) __asm__("__imp_sin");
extern double (*const kUcrtCos)(double) __asm__("__imp_cos");
extern double (*const kUcrtPow)(double, double) __asm__("__imp_pow");

double sin(double angle) { return kUcrtSin(angle); }

double cos(double angle) { return kUcrtCos(angle); }

/// LLVM calls this for the sine and the cosine of one angle.
void sincos(double angle, double* sine, double* cosine) {
  *sine = kUcrtSin(angle);
  *cosine = kUcrtCos(angle);
}

double pow(double base, double exponent) { return kUcrtPow(base, exponent); }
