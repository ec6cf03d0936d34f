#include "toolchain/check/calls/inline_assembly.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "toolchain/check/calls/apply.h"

namespace refract::check {
namespace {

/// Takes what follows a `$` off `rest`, and gives false if LLVM could not
/// expand it.
bool TakePlaceholder(llvm::StringRef& rest, size_t operand_count) {
  for (llvm::StringRef plain :
       {"$", "(", "|", ")", "{:uid}", "{:comment}", "{:private}"}) {
    if (rest.consume_front(plain)) return true;
  }
  bool is_braced = rest.consume_front("{");
  size_t operand = 0;
  if (rest.consumeInteger(10, operand) || operand >= operand_count)
    return false;
  if (!is_braced) return true;
  if (rest.consume_front(":")) {
    if (rest.empty() || !llvm::isAlpha(rest.front())) return false;
    rest = rest.drop_front();
  }
  return rest.consume_front("}");
}

bool CheckTemplate(Body& body, const ast::Name& text, size_t operand_count) {
  llvm::StringRef rest = text.text;
  for (size_t at = 0; (at = rest.find('$')) != llvm::StringRef::npos;) {
    llvm::StringRef shown = rest.drop_front(at).take_until(
        [](char c) { return llvm::isSpace(c) || c == ','; });
    rest = rest.drop_front(at + 1);
    if (TakePlaceholder(rest, operand_count)) continue;
    body.context
        .Error(text.span,
               "`{0}` names no operand of this assembly, which has {1}", shown,
               operand_count)
        .Note({}, "operands count from `$0`, and a dollar sign is `$$`");
    return false;
  }
  return true;
}

bool CheckClobbers(Body& body, const ast::Name& clobbers) {
  for (llvm::StringRef name : llvm::split(clobbers.text, ',')) {
    if (llvm::all_of(name.trim(), [](char c) {
          return llvm::isAlnum(c) || c == '(' || c == ')';
        })) {
      continue;
    }
    body.context.Error(clobbers.span, "`{0}` is not the name of a register",
                       name.trim());
    return false;
  }
  return true;
}

/// A whole register's worth of `value`.
Expr* ToRegister(Body& body, Expr* value) {
  const Type* whole = body.types.Usize();
  if (value->type->IsError()) return value;
  return value->type->Is(TypeKind::kInt)
             ? body.make.Convert(value, whole)
             : body.make.CallBuiltin(Builtin::kAddress, whole, value,
                                     value->span);
}

}  // namespace

bool IsAssembly(const Function& function) {
  return function.module->path == "std.asm";
}

Expr* ExpandAssembly(Body& body, const Match& match, CallSite& site) {
  const Signature& signature = SignatureOf(body.context, *match.function);
  TypeList types = signature.fixed;
  llvm::append_range(types, match.instance_args.pack_types);
  // The text, and then the clobbers if the function takes them.
  llvm::SmallVector<ast::Name, 2> literals;
  Statements operands;
  for (auto [arg, type] : llvm::zip_equal(site.args, types)) {
    if (type != body.types.String()) {
      operands.push_back(
          ToRegister(body, Pass(body, arg, type, ast::ParamMode::kBorrow)));
    } else if (const auto* literal =
                   llvm::dyn_cast_if_present<ast::StringExpr>(arg.syntax)) {
      literals.push_back({literal->value, arg.span});
    } else {
      body.context
          .Error(arg.span, "`{0}` takes a string literal", match.function->name)
          .Note({}, "an operand with a modifier is written `{0}`", "\\${0:w}");
      return body.make.Error(site.span);
    }
  }
  literals.resize(2);

  bool has_output = !signature.result->Is(TypeKind::kVoid);
  if (!CheckTemplate(body, literals[0], operands.size() + has_output) ||
      !CheckClobbers(body, literals[1])) {
    return body.make.Error(site.span);
  }
  auto* node = body.make.New<AssemblyExpr>(
      has_output ? body.types.Usize() : signature.result, site.span);
  node->assembly = {.text = literals[0].text, .clobbers = literals[1].text};
  node->operands = body.make.Keep<Expr*>(operands);
  return has_output ? body.make.Convert(node, signature.result) : node;
}

}  // namespace refract::check
