#include "toolchain/check/body/patterns.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "toolchain/check/body/aggregates.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/operators.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/members.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

using ast::BinaryOp;

std::optional<uint32_t> FindPayload(const Variant& variant,
                                    llvm::StringRef name) {
  for (auto [position, field] : llvm::enumerate(variant.fields)) {
    if (field.name == name) return position;
  }
  return std::nullopt;
}

class PatternChecker {
 public:
  explicit PatternChecker(Body& body) : body_(body) {}

  PatternTree Run(const ast::Pattern& syntax, Expr* subject) {
    Check(syntax, subject, /*is_inner=*/false);
    return std::move(tree_);
  }

  PatternTree RunOnOptional(const ast::BindingPattern& syntax, Expr* subject) {
    Expr* content = subject;
    if (subject->type->Is(TypeKind::kOptional)) {
      Require(body_.make.IsSome(subject));
      content = body_.make.Unwrap(subject);
    } else if (subject->type->IsError()) {
      Require(subject);
    } else {
      content = Fail(subject->span,
                     "a name binds the content of an optional, found `{0}`",
                     subject->type);
    }
    Variable* variable = Bind(syntax.name, content);
    variable->ownership = Ownership::kOwner;
    variable->is_mut = variable->is_changeable = syntax.is_mut;
    return std::move(tree_);
  }

 private:
  template <typename... Args>
  Expr* Fail(Span span, const char* format, const Args&... args) {
    Expr* error = body_.Fail(span, format, args...);
    Require(error);
    return error;
  }

  void Require(Expr* test) {
    tree_.has_error |= test->type->IsError();
    tree_.test = tree_.test ? body_.make.Binary(BinaryOp::kAnd, tree_.test,
                                                test, test->span)
                            : test;
  }

  Variable* Bind(const ast::Name& name, Expr* value) {
    if (!names_.insert(name.text).second) {
      Fail(name.span, "`{0}` is bound twice in this pattern", name.text);
    }
    Variable* variable = body_.NewVariable(name, value->type);
    variable->is_read_only = IsReadOnlySlice(value);
    variable->views_frame = ViewsFrame(value);
    tree_.bindings.push_back(body_.make.Let(variable, value, name.span));
    return variable;
  }

  void Check(const ast::Pattern& syntax, Expr* subject, bool is_inner) {
    if (llvm::isa<ast::WildcardPattern>(syntax)) return;
    if (const auto* binding = llvm::dyn_cast<ast::BindingPattern>(&syntax)) {
      Bind(binding->name, subject);
      return;
    }
    tree_.is_refined |= is_inner;
    if (const auto* value = llvm::dyn_cast<ast::ValuePattern>(&syntax)) {
      CheckValuePattern(*value, subject, is_inner);
    } else if (const auto* range = llvm::dyn_cast<ast::RangePattern>(&syntax)) {
      CheckRange(*range, subject);
    } else if (const auto* variant =
                   llvm::dyn_cast<ast::VariantPattern>(&syntax)) {
      CheckVariant(*variant, subject, is_inner);
    } else {
      Fail(syntax.span, "a struct or a tuple is taken apart by a plain `let`");
    }
  }

  void Compare(BinaryOp op, Expr* subject, const ast::Expr& other) {
    Require(ApplyBinary(body_, op, subject,
                        CheckAs(body_, other, subject->type), other.span));
  }

  void CheckValuePattern(const ast::ValuePattern& syntax, Expr* subject,
                         bool is_inner) {
    const Type* type = subject->type;
    if (const auto* member = llvm::dyn_cast<ast::MemberExpr>(syntax.value)) {
      std::optional<Path> path = ResolvePath(body_, *member->base);
      if (path && HasVariant(*path, member->name.text) &&
          !path->decl->IsCodeset()) {
        TestVariant(*path, member->name, subject, is_inner);
        return;
      }
    }
    bool is_comparable = type->Is(TypeKind::kFloat)
                             ? is_inner
                             : type->IsScalar() || type->Is(TypeKind::kString);
    if (is_comparable || type->IsError()) {
      tree_.is_refined |= type->Is(TypeKind::kString);
      Compare(BinaryOp::kEqual, subject, *syntax.value);
    } else if (CheckExpr(body_, *syntax.value)->type->IsError()) {
      Require(body_.make.Error(syntax.span));
    } else {
      Fail(syntax.span, "`{0}` cannot be matched with a value", type);
    }
  }

  void CheckRange(const ast::RangePattern& syntax, Expr* subject) {
    const Type* type = subject->type;
    tree_.is_refined = true;
    if (!type->Is(TypeKind::kInt) && !type->Is(TypeKind::kChar) &&
        !type->IsError()) {
      Fail(syntax.span, "a range matches an integer or a `Char`, not `{0}`",
           type);
      return;
    }
    Compare(BinaryOp::kGreaterEqual, subject, *syntax.low);
    Compare(syntax.inclusive ? BinaryOp::kLessEqual : BinaryOp::kLess, subject,
            *syntax.high);
  }

  /// Tests for the variant `name`, which `path` has, and gives its position.
  std::optional<uint32_t> TestVariant(const Path& path, const ast::Name& name,
                                      Expr* subject, bool is_inner) {
    const Type* type = subject->type;
    if (type->IsError()) {
      Require(subject);
      return std::nullopt;
    }
    if (path.decl != type->decl || (path.type && path.type != type)) {
      Fail(name.span, "this pattern matches `{0}`, but the value is `{1}`",
           path.Name(), type);
      return std::nullopt;
    }
    std::optional<uint32_t> variant =
        FindVariant(body_.context, type, name.text);
    if (!variant) {
      Fail(name.span, "`{0}` is used in its own declaration", type);
      return std::nullopt;
    }
    Require(IsVariant(body_, subject, *variant, name.span));
    if (!is_inner) tree_.variant = variant;
    return variant;
  }

  std::optional<uint32_t> TestPath(const ast::Expr& syntax, Expr* subject,
                                   bool is_inner) {
    const auto* member = llvm::dyn_cast<ast::MemberExpr>(&syntax);
    std::optional<Path> path =
        member ? ResolvePath(body_, *member->base) : std::nullopt;
    if (path && HasVariant(*path, member->name.text)) {
      return TestVariant(*path, member->name, subject, is_inner);
    }
    if (path) {
      Require(path->IsError() ? body_.make.Error(syntax.span)
                              : ReportNoMember(body_, *path, member->name));
    } else {
      Fail(syntax.span, "expected a variant, written `Enum.Variant`");
    }
    return std::nullopt;
  }

  void CheckVariant(const ast::VariantPattern& syntax, Expr* subject,
                    bool is_inner) {
    std::optional<uint32_t> variant = TestPath(*syntax.path, subject, is_inner);
    const Variant* declared =
        variant ? &subject->type->members.variants[*variant] : nullptr;
    if (declared && declared->fields.size() != syntax.fields.size()) {
      Fail(syntax.span, "`{0}` holds {1} value{2}, and the pattern has {3}",
           declared->name, declared->fields.size(),
           declared->fields.size() == 1 ? "" : "s", syntax.fields.size());
      declared = nullptr;
    }
    for (auto [position, field] : llvm::enumerate(syntax.fields)) {
      Expr* payload = body_.make.Error(syntax.span);
      if (declared) {
        std::optional<uint32_t> index =
            syntax.braced ? FindPayload(*declared, field.field.text) : position;
        payload = index
                      ? PayloadOf(body_, subject, *variant, *index, syntax.span)
                      : Fail(field.field.span, "`{0}` has no field `{1}`",
                             declared->name, field.field.text);
      }
      Check(*field.pattern, payload, /*is_inner=*/true);
    }
  }

  Body& body_;
  PatternTree tree_;
  llvm::StringSet<> names_;
};

class Destructurer {
 public:
  Destructurer(Body& body, const ast::DestructureStmt& syntax,
               Statements& statements)
      : body_(body), syntax_(syntax), statements_(statements) {}

  void Run() {
    const ast::Expr* root = syntax_.value;
    while (const auto* member = llvm::dyn_cast<ast::MemberExpr>(root)) {
      root = member->base;
    }
    if (const auto* name = llvm::dyn_cast<ast::NameExpr>(root)) {
      source_ = name->name;
    }
    Expr* value = CheckValue(body_, *syntax_.value);
    const auto* named = llvm::dyn_cast<ast::StructPattern>(syntax_.pattern);
    if (named && source_.empty() && !value->type->IsError()) {
      value = RequireType(*named, value);
    }
    Take(*syntax_.pattern, body_.Hold(value, statements_));
  }

 private:
  Expr* RequireType(const ast::StructPattern& pattern, Expr* value) {
    const TypeDecl* decl = value->type->decl;
    if (decl && !decl->params.empty() && pattern.type->args.empty() &&
        pattern.type->path.back().text == decl->name) {
      return value;
    }
    const Type* type = ResolveType(body_.context, body_.scope, *pattern.type);
    if (type == value->type || type->IsError()) return value;
    return body_.Fail(value->span, "expected `{0}`, found `{1}`", type,
                      value->type);
  }

  Expr* FieldOf(Expr* object, const ast::Name& name) {
    const Type* type = object->type;
    if (type->IsError()) return object;
    if (auto index = FindField(body_.context, type, name.text)) {
      return ReadField(body_, object, *index, name.span);
    }
    return body_.Fail(name.span, "`{0}` has no field `{1}`", type, name.text);
  }

  void Take(const ast::Pattern& pattern, Expr* value) {
    if (const auto* binding = llvm::dyn_cast<ast::BindingPattern>(&pattern)) {
      Bind(binding->name, value);
    } else if (const auto* named =
                   llvm::dyn_cast<ast::StructPattern>(&pattern)) {
      for (const ast::FieldPattern& field : named->fields) {
        Take(*field.pattern, FieldOf(value, field.field));
      }
    } else if (const auto* tuple =
                   llvm::dyn_cast<ast::TuplePattern>(&pattern)) {
      for (auto [position, element] : llvm::enumerate(tuple->elements)) {
        std::string field = "_" + std::to_string(position);
        Take(*element, FieldOf(value, {field, element->span}));
      }
    }
  }

  void Bind(const ast::Name& name, Expr* value) {
    if (name.text == source_) {
      body_.context.Error(name.span,
                          "`{0}` is being taken apart, so it cannot be bound",
                          name.text);
    }
    Variable* variable = body_.NewVariable(name, value->type);
    variable->ownership = Ownership::kBorrowed;
    variable->is_mut = variable->is_changeable = syntax_.is_mut;
    statements_.push_back(body_.make.Let(variable, value, name.span));
    body_.Declare(variable);
  }

  Body& body_;
  const ast::DestructureStmt& syntax_;
  Statements& statements_;
  /// The variable that is read in place, if the value is a path from one.
  llvm::StringRef source_;
};

}  // namespace

PatternTree CheckArmPattern(Body& body, const ast::Pattern& syntax,
                            Expr* subject) {
  return PatternChecker(body).Run(syntax, subject);
}

PatternTree CheckLetPattern(Body& body, const ast::Pattern& syntax,
                            Expr* subject) {
  if (const auto* binding = llvm::dyn_cast<ast::BindingPattern>(&syntax);
      binding && binding->name.text != "_") {
    return PatternChecker(body).RunOnOptional(*binding, subject);
  }
  PatternTree tree = PatternChecker(body).Run(syntax, subject);
  if (!tree.variant && !tree.has_error) {
    tree.test = body.Fail(syntax.span, "expected a name or a variant here");
  }
  return tree;
}

void DeclareBindings(Body& body, const PatternTree& pattern) {
  for (Expr* binding : pattern.bindings) {
    body.Declare(llvm::cast<LetExpr>(binding)->variable);
  }
}

void Destructure(Body& body, const ast::DestructureStmt& syntax,
                 Statements& statements) {
  Destructurer(body, syntax, statements).Run();
}

Expr* IsVariant(Body& body, Expr* subject, uint32_t variant, Span span) {
  const Members& members = MembersOf(body.context, subject->type);
  if (!subject->type->IsPlainEnum()) {
    subject =
        body.make.Op(Operation::kTag, members.representation, subject, span);
  }
  return body.make.Binary(
      BinaryOp::kEqual, subject,
      body.make.Scalar(subject->type, members.variants[variant].number, span),
      span);
}

Expr* PayloadOf(Body& body, Expr* subject, uint32_t variant, uint32_t field,
                Span span) {
  const Members& members = MembersOf(body.context, subject->type);
  OperationExpr* payload = body.make.Op(
      Operation::kPayload, members.variants[variant].fields[field].type,
      subject, span, variant);
  payload->field = field;
  return payload;
}

}  // namespace refract::check
