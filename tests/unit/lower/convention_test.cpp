#include "toolchain/lower/convention.h"

#include "tests/unit/lower/fixture.h"

namespace refract::lower {
namespace {

using llvm::Attribute;

class ConventionTest : public LowerTest {
 protected:
  /// Of a function that takes a `type` and gives one.
  static Signature Identity(Unit& unit, Convention convention,
                            const mir::Type* type, bool is_owned = false) {
    return SignatureOf(unit, convention, {{type, is_owned}}, type,
                       /*is_c_variadic=*/false);
  }

  /// The type with which `strlen` is declared, if a program gives it an `I64`
  /// result.
  std::string DeclareStrlen(llvm::StringRef target) {
    Unit& unit = UnitFor(target);
    Builder ir(unit,
               unit.DefineFunction(llvm::FunctionType::get(
                                       llvm::Type::getVoidTy(context_), false),
                                   llvm::Function::InternalLinkage, "caller"));
    Signature signature = SignatureOf(
        unit, Convention::kC, {{Plain(Kind::kPointer)}}, Int(64), false);
    llvm::Value* length = CallForeign(unit, ir, "strlen", signature, ir.Null());
    EXPECT_EQ(length->getType(), ir.getInt64Ty());
    return Text(*unit.module.getFunction("strlen")->getFunctionType());
  }
};

TEST_F(ConventionTest, EachPartIsAnArgument) {
  EXPECT_EQ(
      Text(*Identity(UnitFor(), Convention::kPrismio, Of(Kind::kView, Int(8)))
                .type),
      "{ ptr, i32, ptr } (ptr, i32, ptr)");
}

TEST_F(ConventionTest, ArrayTravelsByAddress) {
  EXPECT_EQ(Text(*Identity(UnitFor(), Convention::kPrismio,
                           Of(Kind::kArray, Int(8), 3))
                      .type),
            "void (ptr, ptr)");
}

TEST_F(ConventionTest, CSeesAStructAsOneAddress) {
  Unit& unit = UnitFor();
  const mir::Type* flat = Struct(Kind::kFlat, {Int(32)});
  EXPECT_EQ(Text(*Identity(unit, Convention::kPrismio, flat).type),
            "{ ptr, ptr } (ptr, ptr)");
  EXPECT_EQ(Text(*Identity(unit, Convention::kC, flat).type), "ptr (ptr)");
  EXPECT_EQ(
      Text(*Identity(unit, Convention::kC, Of(Kind::kOptional, flat)).type),
      "ptr (ptr)");
}

TEST_F(ConventionTest, NarrowIntegersAreExtendedBySign) {
  Unit& unit = UnitFor();
  llvm::AttributeList signed_byte =
      Identity(unit, Convention::kC, Int(8)).attributes;
  EXPECT_TRUE(signed_byte.hasParamAttr(0, Attribute::SExt));
  EXPECT_TRUE(signed_byte.hasRetAttr(Attribute::SExt));
  EXPECT_TRUE(Identity(unit, Convention::kC, Plain(Kind::kBool))
                  .attributes.hasParamAttr(0, Attribute::ZExt));
  EXPECT_TRUE(Identity(unit, Convention::kC, Int(32)).attributes.isEmpty());
}

TEST_F(ConventionTest, OnlyABorrowedBlockIsPromisedToOutliveTheCall) {
  Unit& unit = UnitFor();
  const mir::Type* vec = Of(Kind::kVec, Int(32));
  EXPECT_EQ(Identity(unit, Convention::kPrismio, vec)
                .attributes.getParamDereferenceableBytes(0),
            kVecSize);
  EXPECT_EQ(Identity(unit, Convention::kPrismio, vec, /*is_owned=*/true)
                .attributes.getParamDereferenceableBytes(0),
            0U);
}

TEST_F(ConventionTest, SoftFloatIsCsTypeWhereTheTargetHasOne) {
  const mir::Type* half = Float(mir::FloatKind::kF16);
  EXPECT_EQ(Text(*Identity(UnitFor(), Convention::kPrismio, half).type),
            "i16 (i16)");
  EXPECT_EQ(Text(*Identity(UnitFor(), Convention::kC, half).type),
            "half (half)");
  EXPECT_EQ(Text(*Identity(UnitFor("wasm32-wasi"), Convention::kC, half).type),
            "i16 (i16)");
}

TEST_F(ConventionTest, WebAssemblyCallsTheCLibraryByItsTrueTypes) {
  EXPECT_EQ(DeclareStrlen("x86_64-linux-musl"), "i64 (ptr)");
  EXPECT_EQ(DeclareStrlen("wasm32-wasi"), "i32 (ptr)");
}

}  // namespace
}  // namespace refract::lower
