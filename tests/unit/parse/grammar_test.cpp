// The tree that each rule of the grammar gives, as `--dump=ast` shows it.

#include <gtest/gtest.h>

#include <string>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/unit/parse/parsed.h"

namespace refract::parse {
namespace {

// The errors in `text`, or else its dump on one line less `before` and `after`.
std::string File(const std::string& text, llvm::StringRef before = "",
                 llvm::StringRef after = "") {
  const Parsed parsed(text);
  if (parsed.diagnostics.HasErrors()) return parsed.Errors();
  const std::string dump = parsed.Dumped();
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(dump, words);
  const std::string line = llvm::join(words, " ");
  llvm::StringRef inner = line;
  return inner.consume_front(before) && inner.consume_back(after) ? inner.str()
                                                                  : line;
}

std::string Expr(const std::string& text) {
  return File("let x = " + text, "(let x ", ")");
}

std::string Body(const std::string& text) {
  return File("fn f() { " + text + " }", "(fn f (block ", "))");
}

TEST(Expression, Precedence) {
  EXPECT_EQ(Expr("a or b and c == d < e ?? f | g ^ h & i << j + k * l"),
            "(or a (and b (== c (< d (?? e (| f (^ g (& h (<< i (+ j (* k "
            "l)))))))))))");
  EXPECT_EQ(Expr("a * b + c >> d & e ^ f | g ?? h >= i != j and k or l"),
            "(or (and (!= (>= (?? (| (^ (& (>> (+ (* a b) c) d) e) f) g) h) i) "
            "j) k) l)");
  EXPECT_EQ(Expr("a - b - c"), "(- (- a b) c)");
  EXPECT_EQ(Expr("a ?? b ?? c"), "(?? a (?? b c))");
  EXPECT_EQ(Expr("-n as U8 as Int"), "(as (as (- n) U8) Int)");
  EXPECT_EQ(Expr("a + b as I64"), "(+ a (as b I64))");
  EXPECT_EQ(Expr("not a == b"), "(== (not a) b)");
  EXPECT_EQ(Expr("a is not b is (c)"), "(== (!= a b) (paren c))");
  EXPECT_EQ(Expr("-7.abs()"), "(- (call (. 7 abs)))");
  EXPECT_EQ(Expr("--x"), "(- (- x))");
}

TEST(Expression, Suffixes) {
  EXPECT_EQ(Expr("a.b(c, ...d)[e]?.0.1"),
            "(. (. (try (index (call (. a b) c (... d)) e)) _0) _1)");
  EXPECT_EQ(Expr("a[1..2][b..<c]"), "(slice (slice a 1 .. 2) b ..< c)");
  EXPECT_EQ(Expr("Config.default()"), "(call (. Config default))");
}

TEST(Expression, Literals) {
  EXPECT_EQ(Expr("[0x1F, 0b1_0, 0644, 1.5e3, 'a', true, none, default,]"),
            "(array (base 16 1F) (base 2 10) 0644 1.5e3 (char 97) true none "
            "default)");
  EXPECT_EQ(Expr("\"a${x}${y}\""), "(interpolate \"a\" x y)");
  EXPECT_EQ(Expr("((a), b)"), "(tuple (paren a) b)");
  EXPECT_EQ(Expr("{ \"k\": 1, n: 2 }"), "(braces (\"k\" 1) (n 2))");
  EXPECT_EQ(Expr("a.B<T>.C { x: 1 }"), "(struct (. (. a B (<> T)) C) (x 1))");
}

TEST(Expression, TypeArguments) {
  EXPECT_EQ(Expr("f<Int, [T], (A, B?)>(x)"),
            "(call (<> f Int (view T) (tuple A (? B))) x)");
  EXPECT_EQ(Expr("f(a < b, c > (d))"), "(call f (call (<> a b c) d))");
  EXPECT_EQ(Expr("Vec<Vec<Int>>()"), "(call (<> Vec (<> Vec Int)))");
  EXPECT_EQ(Expr("Ptr<volatile mut T>.at(a)"),
            "(call (. (<> Ptr mut volatile T) at) a)");
  EXPECT_EQ(Expr("Array<U8, N * 2 >> 1>.f()"),
            "(call (. (<> Array U8 (value (>> (* N 2) 1))) f))");
  EXPECT_EQ(Expr("x.f<Int<8>>()"), "(call (. x f (<> (<> Int (value 8)))))");
}

TEST(Expression, Comparisons) {
  EXPECT_EQ(Expr("f(a < 3, b > (c))"), "(call f (< a 3) (> b (paren c)))");
  EXPECT_EQ(Expr("f(a < b, c > d)"), "(call f (< a b) (> c d))");
  EXPECT_EQ(Expr("f(a < (b), c > (d))"),
            "(call f (< a (paren b)) (> c (paren d)))");
  EXPECT_EQ(Expr("a < b >> (c)"), "(< a (>> b (paren c)))");
  EXPECT_EQ(Expr("n as Int < m"), "(< (as n Int) m)");
  EXPECT_EQ(Expr("f(n as U8 < a, b > c)"), "(call f (< (as n U8) a) (> b c))");
  EXPECT_EQ(Expr("n as Int<8> < m"), "(< (as n (<> Int (value 8))) m)");
}

TEST(Expression, OptionalCasts) {
  EXPECT_EQ(Expr("s as Int? ?? 0"), "(?? (as s (? Int)) 0)");
  EXPECT_EQ(Expr("s as Int ?? 0"), "(?? (as s Int) 0)");
}

TEST(Expression, Closures) {
  EXPECT_EQ(Expr("|| 1"), "(closure 1)");
  EXPECT_EQ(Expr("|a: Int, inout b: T| a | b"),
            "(closure (params (a Int) (inout b T)) (| a b))");
  EXPECT_EQ(Expr("|a: Int| { a }"), "(closure (params (a Int)) (block a))");
}

TEST(Expression, Branches) {
  EXPECT_EQ(Expr("if a { 1 } else if let b = c { 2 } else { 3 }"),
            "(if a 1 (if (let (bind b)) c 2 3))");
  EXPECT_EQ(Expr("match a { 1 => { b } _ => { k: v } }"),
            "(match a (=> 1 b) (=> _ (braces (k v))))");
}

TEST(Expression, Tasks) {
  EXPECT_EQ(Expr("join a + join b"), "(+ (join a) (join b))");
  EXPECT_EQ(Expr("join(a, b)"), "(call join a b)");
  EXPECT_EQ(Expr("await (a).b"), "(await (. (paren a) b))");
  EXPECT_EQ(Expr("await(a)"), "(call await a)");
  EXPECT_EQ(Expr("spawn { f() }"), "(spawn (block (call f)))");
}

TEST(Statement, Boundaries) {
  EXPECT_EQ(Body("f\n(a)\n[b]"), "f (paren a) (array b)");
  EXPECT_EQ(Body("a\n- b\n.c"), "(- a (. b c))");
  EXPECT_EQ(Body("f(e) return 1"), "(call f e) (return 1)");
  EXPECT_EQ(Body("return\nf()"), "(return) (call f)");
  EXPECT_EQ(Body("break\nouter@ loop { continue@outer }"),
            "(break) (loop (@ outer) (block (continue outer)))");
  EXPECT_EQ(Body("let a = b\n{ c }"), "(let a b) (block c)");
}

TEST(Statement, Heads) {
  EXPECT_EQ(Body("if (a) == b { c }"), "(if (== (paren a) b) (block c))");
  EXPECT_EQ(Body("if f(P { x: 1 }) { }"),
            "(if (call f (struct P (x 1))) (block))");
  EXPECT_EQ(Body("while i < N { }"), "(while (< i N) (block))");
  EXPECT_EQ(Body("if spawn { }"), "(if spawn (block))");
}

TEST(Statement, Bindings) {
  EXPECT_EQ(Body("let mut unique pin(T1) a: Int"), "(let mut a (: Int))");
  EXPECT_EQ(Body("let unique = pin"), "(let unique pin)");
  EXPECT_EQ(Body("const hot = const(4)"), "(const hot (call const 4))");
  EXPECT_EQ(Body("let mut P { a, b: (c, _), .. } = p"),
            "(let mut (struct P (a (bind a)) (b (tuple (bind c) _))) p)");
  EXPECT_EQ(Body("let A.B { c } = d"), "(let (struct A.B (c (bind c))) d)");
  EXPECT_EQ(Body("let A.B { c } = d else { }"),
            "(let-else (variant (. A B) (c (bind c))) d (block))");
  EXPECT_EQ(Body("let E<T>.V(E.W(a), -1, \"s\", _, E.X) = d else { }"),
            "(let-else (variant (. (<> E T) V) (variant (. E W) (bind a)) (- "
            "1) \"s\" _ (. E X)) d (block))");
  EXPECT_EQ(Body("let mut a = b else { }"),
            "(let-else (bind mut a) b (block))");
  EXPECT_EQ(Body("a[0] ^= 1"), "(^= (index a 0) 1)");
}

TEST(Statement, Loops) {
  EXPECT_EQ(Body("for step in 0..n step step { }"),
            "(for step in 0 (.. n) (step step) (block))");
  EXPECT_EQ(Body("for (a, b) in c { }"), "(for a b in c (block))");
  EXPECT_EQ(Body("for ((a, b) in c) { }"), "(for a b in c (block))");
  EXPECT_EQ(Body("for (a in 0..<n) { }"), "(for a in 0 (..< n) (block))");
  EXPECT_EQ(Body("x@ repeat(3) { }"), "(repeat (@ x) 3 (block))");
  EXPECT_EQ(Body("repeat(3)"), "(call repeat 3)");
  EXPECT_EQ(Body("while let mut a = b { }"),
            "(while (let (bind mut a)) b (block))");
}

TEST(Statement, Arms) {
  EXPECT_EQ(Body("match a { n => f(), n if g => , 1..<3 => { } E.V { x } => "
                 "return\n_ => }"),
            "(match a (=> n (block (call f))) (=> (bind n) (if g) (block)) (=> "
            "(..< 1 3) (block)) (=> (variant (. E V) (x (bind x))) (block "
            "(return))) (=> _ (block)))");
}

TEST(Statement, Blocks) {
  EXPECT_EQ(Body("region r pin(64) { a } scope { } linux { b }"),
            "(block a) (scope (block)) (linux (block b))");
  EXPECT_EQ(Body("inline fn g() { }"), "(fn inline g (block))");
}

TEST(Declaration, Imports) {
  EXPECT_EQ(File("import std.default as d"), "(import std.default (as d))");
  EXPECT_EQ(File("import a.* import * from b from c import *"),
            "(import a *) (import b *) (import c *)");
  EXPECT_EQ(File("import {b, c as q,} from a from a.z import {in}"),
            "(import a.b grouped) (import a.c grouped (as q)) (import a.z.in "
            "grouped)");
}

TEST(Declaration, Functions) {
  EXPECT_EQ(File("public inline(always) hot export section(\".t\") align(16) "
                 "fn f() {}"),
            "(fn public always-inline hot export (section \".t\") (align 16) f "
            "(block))");
  EXPECT_EQ(
      File("fn f<T: A + B<X, I = Y>>(sink unique a: dyn D, ...b: T) -> impl A "
           "where F: Fn(T) -> R {}"),
      "(fn f (generics (T A (<> B X (type I Y)))) (where (F (<> Fn T (-> R)))) "
      "(params (sink unique a (dyn D)) (... b T)) (-> (impl A)) (block))");
  EXPECT_EQ(File("prop p(r: R) -> Int { return\n1 }"),
            "(prop p (params (r R)) (-> Int) (block (return 1)))");
  EXPECT_EQ(File("extern fn f(a: S retain_in(1), out: S out, ...) -> S "
                 "produce(free) pure"),
            "(fn extern f (params (a S (retain_in 1)) (out S out)) ... (-> S) "
            "(produce free))");
}

TEST(Declaration, Globals) {
  EXPECT_EQ(File("unsafe module export align(8) let mut a = 1 const B: U8 = 2 "
                 "extern let mut c: Int"),
            "(unsafe module) (let export (align 8) mut a 1) (const B (: U8) 2) "
            "(let extern mut c (: Int))");
  EXPECT_EQ(File("windows { asm \"nop\" } workload w { setup { } measure { } "
                 "repeat 3 }"),
            "(windows (asm \"nop\"))");
}

TEST(Declaration, Types) {
  EXPECT_EQ(File("repr(C) packed struct S<T> { public: T, public a: struct { "
                 "b: Int } struct I { } }"),
            "(struct repr-c packed S (generics (T)) (struct a (field b Int)) "
            "(struct I) (field public T) (field public a a))");
  EXPECT_EQ(
      File("enum E<T>: U8 { A = 1, B(T), C { x: T }, }"),
      "(enum E (generics (T)) (: U8) (A (= 1)) (B (field T)) (C (field x T)))");
  EXPECT_EQ(
      File("codeset C { A, B = 2 } typelist S { A, B? } typelist Q(a: A, B)"),
      "(codeset C (A) (B (= 2))) (typelist S set (field A) (field (? B))) "
      "(typelist Q sequence (field a A) (field B))");
}

TEST(Declaration, Traits) {
  EXPECT_EQ(File("trait T<A>: B + C { type I let N: Int fn default() -> Self "
                 "fn g(inout self) { } }"),
            "(trait T (generics (A)) (: B C) (type I) (let N (: Int)) (fn "
            "default (-> Self)) (fn g (params (inout self)) (block)))");
  EXPECT_EQ(
      File("impl<T> A<T> for B<T>? where T: C { type I = T let N: Int = 1 "
           "public fn f(self) { } }"),
      "(impl (generics (T)) (where (T C)) (<> A T) for (? (<> B T)) (type I T) "
      "(let N (: Int) 1) (fn public f (params (self)) (block)))");
}

TEST(Dump, GivesEachStatementALine) {
  EXPECT_EQ(Parsed("fn f() { if a { b c } }").Dumped(),
            "(fn f (block\n  (if a (block\n    b\n    c))))\n");
}

TEST(Span, CoversTheTextOfItsNode) {
  const std::string text = "public let x = -a.b(1) >= c as U8 // note";
  const Parsed parsed(text);
  const auto text_of = [&](Span span) {
    return text.substr(span.begin, span.end - span.begin);
  };
  const auto* global = llvm::cast<ast::GlobalDecl>(parsed.file->decls[0]);
  const auto* binary = llvm::cast<ast::BinaryExpr>(global->value);
  EXPECT_EQ(text_of(global->span), "public let x = -a.b(1) >= c as U8");
  EXPECT_EQ(text_of(binary->left->span), "-a.b(1)");
  EXPECT_EQ(text_of(binary->op_span), ">=");
  EXPECT_EQ(text_of(binary->right->span), "c as U8");
}

}  // namespace
}  // namespace refract::parse
