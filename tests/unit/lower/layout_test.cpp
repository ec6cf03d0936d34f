#include "toolchain/lower/layout.h"

#include "gmock/gmock.h"
#include "tests/unit/lower/fixture.h"

namespace refract::lower {
namespace {

using testing::ElementsAre;
using LayoutTest = LowerTest;

TEST_F(LayoutTest, FieldsLieAsInC) {
  const Record& record = UnitFor().layouts.Fields(
      *Struct(Kind::kFlat, {Int(8), Int(64), Plain(Kind::kBool), Int(16)}));
  EXPECT_THAT(record.offsets, ElementsAre(0, 8, 16, 18));
  EXPECT_EQ(record.size, 24U);
  EXPECT_EQ(record.BlockSize(), 32U);
}

TEST_F(LayoutTest, PackedFieldsHaveNoPadding) {
  mir::Type* packed = Struct(Kind::kFlat, {Int(8), Int(64), Int(16)});
  packed->is_packed = true;
  const Record& record = UnitFor().layouts.Fields(*packed);
  EXPECT_THAT(record.offsets, ElementsAre(0, 1, 9));
  EXPECT_EQ(record.size, 11U);
}

TEST_F(LayoutTest, WideFieldsKeepTheirAlignmentInABlock) {
  const Record& record =
      UnitFor().layouts.Fields(*Struct(Kind::kObject, {Int(128), Int(8)}));
  EXPECT_EQ(record.OffsetInBlock(), 16U);
  EXPECT_EQ(record.BlockSize(), 48U);
}

TEST_F(LayoutTest, FlatStructLiesInFieldsAndVectorsButNotInViews) {
  Layouts& layouts = UnitFor().layouts;
  const mir::Type* point = Struct(Kind::kFlat, {Int(32), Int(32), Int(32)});
  EXPECT_THAT(layouts.Fields(*Struct(Kind::kObject, {point, Int(32)})).offsets,
              ElementsAre(0, 12));
  EXPECT_EQ(layouts.Stride(*Of(Kind::kVec, point)), 12U);
  EXPECT_EQ(layouts.Stride(*Of(Kind::kView, point)), 16U);
}

TEST_F(LayoutTest, StringIsSixteenBytesOnEveryTarget) {
  const mir::Type* string = Plain(Kind::kString);
  for (const targets::Target& target : AllTargets().targets()) {
    Layouts& layouts = UnitFor(target.name).layouts;
    EXPECT_EQ(layouts.Of(*string).size, 16U) << target.name;
    EXPECT_EQ(layouts.Of(*Of(Kind::kOptional, string)).size, 16U);
  }
}

TEST_F(LayoutTest, ReferencesFollowThePointerWidth) {
  const mir::Type* view = Of(Kind::kView, Int(32));
  EXPECT_EQ(UnitFor().layouts.Of(*view).size, 24U);
  EXPECT_EQ(UnitFor("wasm32-wasi").layouts.Of(*view).size, 12U);
}

TEST_F(LayoutTest, OptionalNeedsAFlagOnlyWhereNullIsAValue) {
  Layouts& layouts = UnitFor().layouts;
  const mir::Type* object = Of(Kind::kOptional, Struct(Kind::kObject, {}));
  EXPECT_EQ(layouts.Of(*object).size, 8U);
  EXPECT_FALSE(layouts.Of(*object).parts[0].is_nonnull);
  EXPECT_EQ(layouts.Of(*Of(Kind::kOptional, object)).size, 16U);
  EXPECT_EQ(layouts.Of(*Of(Kind::kOptional, Int(16))).size, 4U);
  EXPECT_EQ(NoneFormOf(*Of(Kind::kOptional, Of(Kind::kView, Int(8)))),
            NoneForm::kFlag);
}

TEST_F(LayoutTest, InlineEnumStaysInMemoryPastFourWords) {
  Layouts& layouts = UnitFor().layouts;
  auto holding = [&](uint32_t words) -> const Layout& {
    return layouts.Of(
        *Enum(Kind::kInlineEnum, {Int(8), Of(Kind::kArray, Int(64), words)}));
  };
  EXPECT_EQ(holding(3).parts.size(), 4U);
  EXPECT_TRUE(holding(4).in_memory);
  EXPECT_EQ(holding(4).size, 40U);
}

TEST_F(LayoutTest, BoxedVariantsShareTheTagsPlaceButNotTheirSize) {
  const std::vector<Record>& records = UnitFor().layouts.Variants(
      *Enum(Kind::kBoxedEnum, {Int(8), Plain(Kind::kString)}));
  EXPECT_EQ(records[0].OffsetInBlock(), records[1].OffsetInBlock());
  EXPECT_EQ(records[0].BlockSize(), 16U);
  EXPECT_EQ(records[1].BlockSize(), 32U);
}

TEST_F(LayoutTest, NamesTheFirstTypeThatIsTooLarge) {
  Layouts& layouts = UnitFor().layouts;
  const mir::Type* row = Of(Kind::kArray, Int(64), 1 << 27);
  layouts.Of(*row);
  EXPECT_EQ(layouts.oversized(), nullptr);
  const mir::Type* table = Of(Kind::kArray, row, 1 << 30);
  layouts.Of(*Of(Kind::kArray, table, 1 << 30));
  EXPECT_EQ(layouts.oversized(), table);
}

}  // namespace
}  // namespace refract::lower
