#include "toolchain/link/placeholders.h"

#include <gtest/gtest.h>

namespace refract::link {
namespace {

TEST(Placeholders, ReplacesEachKnownName) {
  EXPECT_EQ(ExpandPlaceholders("{a}/{b}{a}{c}", {{"{a}", "1"}, {"{b}", "22"}}),
            "1/221{c}");
}

TEST(Placeholders, LeavesANameInsideAValueAlone) {
  EXPECT_EQ(ExpandPlaceholders("{a}", {{"{a}", "{a}{b}"}, {"{b}", "2"}}),
            "{a}{b}");
}

}  // namespace
}  // namespace refract::link
