#include <gtest/gtest.h>

#include <string>

#include "toolchain/base/diagnostic_printer.h"
#include "toolchain/base/excerpt.h"
#include "toolchain/base/source.h"
#include "toolchain/base/suggest.h"

namespace refract {
namespace {

TEST(Source, CountsLinesFromOneAndColumnsInBytes) {
  SourceManager sources;
  const FileId file = sources.Add("a.psm", "a.psm", "one\r\né x\n");
  const Position position = sources.Locate({file, 8, 9});
  EXPECT_EQ(position.path, "a.psm");
  EXPECT_EQ(position.line, 2U);
  EXPECT_EQ(position.column, 4U);
  EXPECT_EQ(sources.LineText({file, 1, 2}), "one");
  EXPECT_EQ(sources.Locate({}).line, 0U);
}

TEST(Source, DropsAByteOrderMark) {
  SourceManager sources;
  EXPECT_EQ(sources.Text(sources.Add("a", "a", "\xEF\xBB\xBFlet")), "let");
}

TEST(Suggest, FindsANearName) {
  EXPECT_EQ(NearestName("totl", {"count", "total"}), "total");
  EXPECT_EQ(NearestName("lenght", {"length", "left"}), "length");
  EXPECT_EQ(NearestName("STRING", {"String"}), "String");
}

TEST(Suggest, OffersNeitherAFarNameNorTheSameOne) {
  EXPECT_EQ(NearestName("total", {"width", "total"}), "");
}

TEST(Suggest, IgnoresTheOrderOfCandidates) {
  EXPECT_EQ(NearestName("cart", {"card", "care"}), "card");
  EXPECT_EQ(NearestName("cart", {"care", "card"}), "card");
}

TEST(Excerpt, MarksTerminalColumns) {
  const Excerpt excerpt = MakeExcerpt("é数 数", 6, 3);
  EXPECT_EQ(excerpt.mark_column, 4U);
  EXPECT_EQ(excerpt.mark_width, 2U);
}

TEST(Excerpt, CutsALongLineRoundTheMark) {
  const std::string side(10'000, 'a');
  const Excerpt excerpt = MakeExcerpt(side + "X" + side, side.size(), 1);
  ASSERT_LT(excerpt.text.size(), 300U);
  EXPECT_EQ(excerpt.text.find('X'), excerpt.mark_column);
}

TEST(Excerpt, ShowsNothingThatATerminalWouldObey) {
  EXPECT_EQ(Printable("\x1b[2J\u202E\xFF"), "<U+001B>[2J<U+202E><FF>");
}

class Printer : public testing::Test {
 protected:
  Span At(uint32_t begin, uint32_t end) const { return {file_, begin, end}; }

  std::string Print(llvm::ArrayRef<const Diagnostics*> lists,
                    DiagnosticFormat format = DiagnosticFormat::kText) const {
    std::string text;
    llvm::raw_string_ostream out(text);
    PrintDiagnostics(sources_, lists, {.format = format}, out);
    return text;
  }

  SourceManager sources_;
  FileId file_ = sources_.Add("a.psm", "a.psm", "let a = 1\nreturn totl\n");
  Diagnostics list_;
};

TEST_F(Printer, WritesPositionExcerptAndCaret) {
  list_.Error("P4001", At(17, 21), "unknown `{0}`", "totl").Note({}, "why");
  EXPECT_EQ(Print({&list_}),
            "error[P4001]: unknown `totl`\n"
            " --> a.psm:2:8\n"
            "  |\n"
            "2 | return totl\n"
            "  |        ^^^^\n"
            "  note: why\n"
            "error: aborting due to 1 previous error\n");
}

TEST_F(Printer, WritesJsonWithASummary) {
  list_.Warning("P4003", At(4, 5), "say \"a\"");
  EXPECT_EQ(Print({&list_}, DiagnosticFormat::kJson),
            R"({"kind":"diagnostic","schemaVersion":1,"severity":"warning",)"
            R"("code":"P4003","file":"a.psm","line":1,"column":5,"length":1,)"
            R"("message":"say \"a\""})"
            "\n"
            R"({"kind":"summary","schemaVersion":1,"errors":0,"warnings":1})"
            "\n");
}

TEST_F(Printer, SortsByPositionAndOtherwiseKeepsTheOrder) {
  list_.Error("P4001", At(17, 21), "third");
  list_.Error("P4001", At(4, 5), "raised first");
  list_.Error("P4001", At(4, 5), "also there");
  const std::string text = Print({&list_});
  EXPECT_LT(text.find("raised first"), text.find("also there"));
  EXPECT_LT(text.find("also there"), text.find("third"));
}

TEST_F(Printer, PrintsOnceWhatEveryTargetFinds) {
  list_.Error("P4001", At(4, 5), "wrong");
  const Diagnostics other = list_;
  EXPECT_EQ(Print({&list_, &other}), Print({&list_}));
}

}  // namespace
}  // namespace refract
