#include "packager/semver.h"

#include <gtest/gtest.h>

namespace refract::packager {
namespace {

TEST(SemVer, TakesOnlyWholeVersions) {
  for (const char* text : {"0.0.0", "1.20.3-rc.1+b-5.007", "1.0.0-0a.-"}) {
    EXPECT_EQ(SemVer::Parse(text).value_or(SemVer{.build = "none"}).ToString(),
              text);
  }
  for (const char* text : {"", "1.0", "1.0.0.0", "01.0.0", "1.0.0-01", "1.0.0-",
                           "1.0.0+", "1.0.0-a..b", "1.0.x", "v1.0.0", "1.0.0 ",
                           "1.0.0-a/b", "99999999999999999999.0.0"}) {
    EXPECT_FALSE(SemVer::Parse(text)) << text;
  }
}

TEST(SemVer, OrdersByPrecedence) {
  const char* rising[] = {"1.0.0-2",   "1.0.0-10", "1.0.0-a", "1.0.0-a.1",
                          "1.0.0-a.b", "1.0.0-b",  "1.0.0",   "1.0.9",
                          "1.0.10",    "2.0.0"};
  for (size_t i = 1; i < std::size(rising); ++i) {
    EXPECT_TRUE(*SemVer::Parse(rising[i - 1]) < *SemVer::Parse(rising[i]))
        << rising[i];
  }
  EXPECT_TRUE(*SemVer::Parse("1.0.0+a") == *SemVer::Parse("1.0.0+b"));
}

TEST(Constraint, HasTheDocumentedBounds) {
  struct Case {
    const char *text, *below, *first, *last, *above;
  };
  const Case cases[] = {
      {"1.2.3", "1.2.2", "1.2.3", "1.99.0", "2.0.0"},
      {"^0.2.3", "0.2.2", "0.2.3", "0.2.99", "0.3.0"},
      {"^0.0.3", "0.0.2", "0.0.3", "0.0.3", "0.0.4"},
      {"~1.2.3", "1.2.2", "1.2.3", "1.2.99", "1.3.0"},
      {"=1.2.3", "1.2.2", "1.2.3", "1.2.3+build", "1.2.4"},
      {"1.2.x", "1.1.9", "1.2.0", "1.2.99", "1.3.0"},
      {">1.2, <=2", "1.2.99", "1.3.0", "2.99.0", "3.0.0"},
      {">= 1.2 < 2", "1.1.0", "1.2.0", "1.99.0", "2.0.0-rc.1"},
      {"^1.0.0-rc.2", "1.0.0-rc.1", "1.0.0-rc.2", "1.5.0", "1.5.0-rc.3"},
  };
  for (const Case& each : cases) {
    const Constraint constraint = *Constraint::Parse(each.text);
    auto matches = [&](const char* version) {
      return constraint.Matches(*SemVer::Parse(version));
    };
    EXPECT_TRUE(matches(each.first) && matches(each.last)) << each.text;
    EXPECT_FALSE(matches(each.below) || matches(each.above)) << each.text;
  }
  for (const char* text : {"", "latest", "1 || 2", "=>1", "^*", "1,"}) {
    EXPECT_FALSE(Constraint::Parse(text)) << text;
  }
}

}  // namespace
}  // namespace refract::packager
