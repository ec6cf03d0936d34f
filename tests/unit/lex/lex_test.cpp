#include "toolchain/lex/lex.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/base/limits.h"
#include "toolchain/lex/dump.h"

namespace refract::lex {
namespace {

using testing::HasSubstr;

struct Lexed {
  explicit Lexed(std::string text)
      : file(sources.Add("a.psm", "a.psm", std::move(text))),
        list(Lex(sources, file, arena, diagnostics)) {}

  SourceManager sources;
  Diagnostics diagnostics;
  llvm::BumpPtrAllocator arena;
  FileId file;
  TokenList list;
};

// The values of the tokens with `|` between them, or else the first error.
std::string Values(std::string text) {
  const Lexed lexed(std::move(text));
  if (lexed.diagnostics.HasErrors()) return lexed.diagnostics.all()[0].message;
  std::string values;
  for (const Token& token : lexed.list.tokens) {
    if (token.kind == TokenKind::kEnd) break;
    if (token.begin != lexed.list.tokens[0].begin) values += '|';
    values += IsOpeningBracket(token.kind) ? lexed.list.Text(token)
                                           : lexed.list.Value(token);
  }
  return values;
}

// `text` with a `!` before each bracket that has no partner.
std::string MarkUnpaired(std::string text) {
  const Lexed lexed(text);
  for (const Token& token : llvm::reverse(lexed.list.tokens)) {
    if (token.unpaired) text.insert(token.begin, "!");
  }
  return text;
}

TEST(Lex, DumpsKindsAndPositions) {
  SourceManager sources;
  Diagnostics diagnostics;
  std::string text;
  llvm::raw_string_ostream out(text);
  Dump(sources, sources.Add("a", "a", "let x\n = (\"\\n\")"), diagnostics, out);
  EXPECT_EQ(text,
            "1:1 Keyword let\n1:5 Name x\n2:2 Punctuation =\n"
            "2:4 Punctuation (\n2:5 String \"\\n\"\n2:9 Punctuation )\n"
            "2:10 End\n");
}

TEST(Lex, TakesTheLongestPunctuation) {
  EXPECT_EQ(Values("...<..<..->=>\?\?\?<<<=--"),
            "...|<|..<|..|->|=>|??|?|<<|<=|-|-");
}

TEST(Lex, LeavesEachGreaterSignToTheParser) {
  EXPECT_EQ(Values(">>="), ">|>|=");
}

TEST(Lex, KnowsEveryWord) {
#define REFRACT_KEYWORD(name, spelling) \
  EXPECT_EQ(ClassifyWord(spelling).kind, TokenKind::k##name);
#define REFRACT_WORD(name, spelling) \
  EXPECT_EQ(ClassifyWord(spelling).word, Word::k##name);
#include "toolchain/lex/tokens.def"
  EXPECT_EQ(ClassifyWord("lat").kind, TokenKind::kName);
  EXPECT_EQ(ClassifyWord("stop").word, Word::kOrdinary);
}

TEST(Lex, GivesADotToANumberOnlyBeforeADigit) {
  EXPECT_EQ(Values("3..9"), "3|..|9");
  EXPECT_EQ(Values("2.5.round"), "2.5|.|round");
  EXPECT_EQ(Values("t.1.0"), "t|.|1|.|0");
  EXPECT_EQ(Values("1_0.2_5e-1_0 0xF_f 0xe-1"), "10.25e-10|0xFf|0xe|-|1");
}

TEST(Lex, ResolvesEscapes) {
  EXPECT_EQ(Values(R"("\n\t\r\e\\\"\'\$\x41\u{E9}\u{1F600}$")"),
            "\n\t\r\x1b\\\"'$Aé\U0001F600$");
  EXPECT_EQ(Values(R"('\0')"), std::string(1, '\0'));
  EXPECT_EQ(Values(R"('\xFF')"), "\xFF");
}

TEST(Lex, FindsTheEndOfAHoleByLexingIt) {
  EXPECT_EQ(Values(R"("a${ {"}": "${x}"} }b")"), "a|{|}|:||x||}|b");
}

TEST(Lex, KeepsATripleStringAsItIsButForLineEndings) {
  EXPECT_EQ(Values("\"\"\"\r\n \\n\"\" ${x}\"\"\""), "\n \\n\"\" |x|");
}

TEST(Lex, NestsComments) {
  EXPECT_EQ(Values("a /* /* // */ \" */ b // /*\nc"), "a|b|c");
}

TEST(Lex, RecordsLinesAndTouching) {
  const Lexed lexed("a(/*\n*/b c");
  const auto& tokens = lexed.list.tokens;
  EXPECT_TRUE(tokens[1].touches && !tokens[1].starts_line);
  EXPECT_TRUE(!tokens[2].touches && tokens[2].starts_line);
  EXPECT_TRUE(!tokens[3].touches && !tokens[3].starts_line);
}

TEST(Lex, NormalisesNames) {
  EXPECT_EQ(Values("e\u0301"), "\u00E9");
  EXPECT_EQ(Values("\u212B"), "\u00C5");
  EXPECT_EQ(Values("\u1112\u1161\u11AB"), "\uD55C");
  // Marks are sorted by class first, and those of one class keep their order.
  EXPECT_EQ(Values("s\u0307\u0323"), "\u1E69");
  EXPECT_EQ(Values("x\u0301\u0300"), "x\u0301\u0300");
  // Unicode excludes this character from composition.
  EXPECT_EQ(Values("\u0958"), "\u0915\u093C");
}

TEST(Lex, RefusesInvisibleCharacters) {
  EXPECT_THAT(Values("a\u200Db"), HasSubstr("joiner U+200D"));
  EXPECT_THAT(Values("// \u202E"), HasSubstr("U+202E"));
  EXPECT_THAT(Values("\"\u2066\""), HasSubstr("U+2066"));
  EXPECT_THAT(Values("a\u00A0b"), HasSubstr("no-break space"));
  EXPECT_THAT(Values(std::string("a\0", 2)), HasSubstr("U+0000"));
  EXPECT_EQ(Values(R"("\u{202E}")"), "\u202E");
}

TEST(Lex, NamesABadEncoding) {
  EXPECT_THAT(Values("// caf\xE9\n"), HasSubstr("0xE9 is not valid UTF-8"));
  EXPECT_THAT(Values("\"\xED\xA0\x80\""), HasSubstr("not valid UTF-8"));
  EXPECT_THAT(Values("\xFF\xFE"), HasSubstr("UTF-16"));
  EXPECT_THAT(Values(std::string("f\0n\0", 4)), HasSubstr("UTF-16"));
}

TEST(Lex, GivesUpAfterTooManyErrors) {
  const Lexed lexed(std::string(100'000, '$'));
  ASSERT_EQ(lexed.diagnostics.error_count(), limits::kSyntaxErrors + 1);
  EXPECT_THAT(lexed.diagnostics.all().back().message, HasSubstr("too many"));
}

TEST(Lex, RefusesAFileOverTheLimit) {
  EXPECT_THAT(Values(std::string(limits::kFileBytes + 1, ' ')),
              HasSubstr("limit of 64 MiB"));
}

TEST(Brackets, BlamesTheInnerBracket) {
  EXPECT_EQ(MarkUnpaired("f(a[1)"), "f(a![1)");
  EXPECT_EQ(MarkUnpaired("{ f(a } g)"), "{ f!(a } g!)");
}

TEST(Brackets, UsesIndentationOnlyWhenBracesAreUneven) {
  EXPECT_EQ(MarkUnpaired("a {\n  b {\n  c\n}\n"), "a {\n  b !{\n  c\n}\n");
  EXPECT_EQ(MarkUnpaired("a {\n  }\n}\n"), "a {\n  !}\n}\n");
  EXPECT_EQ(MarkUnpaired("a {\n  b {\n}\n  }\n"), "a {\n  b {\n}\n  }\n");
}

}  // namespace
}  // namespace refract::lex
