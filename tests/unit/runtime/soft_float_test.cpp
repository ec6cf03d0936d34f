// The runtime's floats against LLVM's, on seeded operands.

#include <array>
#include <cstring>
#include <random>

#include "gtest/gtest.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"

extern "C" {
#include "runtime/soft_float.h"
}

namespace refract {
namespace {

using llvm::APFloat;
using llvm::APInt;
using Words = std::array<uint64_t, 4>;

constexpr int kRounds = 4000;
constexpr auto kNearest = APFloat::rmNearestTiesToEven;
constexpr std::array kFormats = {kRefractF16, kRefractBF16, kRefractF32,
                                 kRefractF64, kRefractF128};

const llvm::fltSemantics& SemanticsOf(RefractFloatFormat format) {
  return *std::array{&APFloat::IEEEhalf(), &APFloat::BFloat(),
                     &APFloat::IEEEsingle(), &APFloat::IEEEdouble(),
                     &APFloat::IEEEquad()}[format];
}

Words WordsOf(const APInt& bits) {
  Words words = {};
  std::memcpy(words.data(), bits.getRawData(),
              bits.getNumWords() * sizeof(uint64_t));
  return words;
}

Words WordsOf(const APFloat& value) {
  return WordsOf(
      (value.isNaN() ? APFloat::getQNaN(value.getSemantics()) : value)
          .bitcastToAPInt());
}

std::string Hex(const APFloat& value) {
  return llvm::toString(value.bitcastToAPInt(), 16, /*Signed=*/false);
}

class SoftFloatTest : public testing::TestWithParam<RefractFloatFormat> {
 protected:
  /// Long runs of equal bits reach the ties, the carries and the special
  /// exponents, which evenly random bits would miss.
  APInt RandomBits(unsigned width) {
    APInt bits(width, 0);
    for (uint64_t runs = random_() % 8; runs > 0; --runs) {
      bits ^= APInt::getLowBitsSet(width, random_() % (width + 1));
    }
    if (random_() % 2 == 0) {
      bits ^= APInt(width, Words{random_(), random_(), random_(), random_()})
                  .lshr(random_() % width);
    }
    return bits;
  }

  APFloat RandomFloat() {
    const llvm::fltSemantics& semantics = SemanticsOf(GetParam());
    APFloat value(semantics, RandomBits(APFloat::getSizeInBits(semantics)));
    if (value.isFiniteNonZero() && random_() % 2 == 0) {
      int exponent = static_cast<int>(random_() % 140) - 10;
      value = scalbn(value, exponent - ilogb(value), kNearest);
    }
    return value;
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937_64 random_{1};
};

TEST_P(SoftFloatTest, Arithmetic) {
  for (int round = 0; round < kRounds; ++round) {
    APFloat left = RandomFloat();
    APFloat right = RandomFloat();
    auto check = [&](RefractFloatOperation operation, const APFloat& expected) {
      Words result = {};
      refract_float_operate(operation, GetParam(), result.data(),
                            WordsOf(left).data(), WordsOf(right).data());
      ASSERT_EQ(result, WordsOf(expected))
          << Hex(left) << " op" << operation << " " << Hex(right);
    };
    check(kRefractFloatAdd, left + right);
    check(kRefractFloatSubtract, left - right);
    check(kRefractFloatMultiply, left * right);
    check(kRefractFloatDivide, left / right);
    // LLVM takes a step for each power of two between the operands.
    if (round % 10 == 0) {
      APFloat remainder = left;
      remainder.mod(right);
      check(kRefractFloatRemainder, remainder);
    }
    ASSERT_FALSE(HasFailure());
  }
}

TEST_P(SoftFloatTest, Comparison) {
  static_assert(APFloat::cmpLessThan == +kRefractFloatLess &&
                APFloat::cmpEqual == +kRefractFloatEqual &&
                APFloat::cmpGreaterThan == +kRefractFloatGreater);
  for (int round = 0; round < kRounds; ++round) {
    APFloat left = RandomFloat();
    APFloat right = RandomFloat();
    ASSERT_EQ(+refract_float_compare(GetParam(), WordsOf(left).data(),
                                     WordsOf(right).data()),
              +left.compare(right))
        << Hex(left) << " " << Hex(right);
  }
}

TEST_P(SoftFloatTest, ToEachFormat) {
  for (int round = 0; round < kRounds; ++round) {
    APFloat value = RandomFloat();
    for (RefractFloatFormat to : kFormats) {
      APFloat expected = value;
      bool loses = false;
      expected.convert(SemanticsOf(to), kNearest, &loses);
      Words result = {};
      refract_float_convert(to, result.data(), GetParam(),
                            WordsOf(value).data());
      ASSERT_EQ(result, WordsOf(expected)) << Hex(value) << " to " << to;
    }
  }
}

TEST_P(SoftFloatTest, FromInteger) {
  for (int round = 0; round < kRounds; ++round) {
    APInt number = RandomBits(256).ashr(random_() % 256);
    APFloat expected(SemanticsOf(GetParam()));
    expected.convertFromAPInt(number, /*IsSigned=*/true, kNearest);
    Words result = {};
    refract_float_from_integer(GetParam(), result.data(),
                               WordsOf(number).data(), 4);
    ASSERT_EQ(result, WordsOf(expected)) << llvm::toString(number, 16, true);
  }
}

TEST_P(SoftFloatTest, ToIntegerSaturates) {
  for (int round = 0; round < kRounds; ++round) {
    APFloat value = RandomFloat();
    int bits = 1 + static_cast<int>(random_() % 200);
    bool is_signed = random_() % 2 == 0;
    llvm::APSInt expected(bits, !is_signed);
    bool is_exact = false;
    value.convertToInteger(expected, APFloat::rmTowardZero, &is_exact);
    Words result = {};
    refract_float_to_integer(result.data(), bits, is_signed ? 1 : 0, GetParam(),
                             WordsOf(value).data());
    ASSERT_EQ(WordsOf(APInt(bits, result)), WordsOf(expected))
        << Hex(value) << " to " << bits << " bits, signed: " << is_signed;
  }
}

INSTANTIATE_TEST_SUITE_P(, SoftFloatTest, testing::ValuesIn(kFormats));

}  // namespace
}  // namespace refract
