#include "toolchain/parse/dump.h"

#include <initializer_list>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace refract::parse {
namespace {

using llvm::cast;

/// A word that is written only if `is_set`.
struct Flag {
  bool is_set;
  const char* word;
};

/// Bytes to be written in quotes.
struct Quoted {
  llvm::StringRef text;
};

/// `(head items...)`, or nothing when there are no items.
template <typename Items>
struct Group {
  const char* head;
  Items items;
};

template <typename Items>
Group<Items> Optional(const char* head, Items items) {
  return {head, items};
}

/// Items that each start a line.
template <typename T>
struct Lines {
  ast::List<T> items;
};

template <typename T>
Lines<T> OnLines(ast::List<T> items) {
  return {items};
}

bool IsAbsent(const void* node) { return node == nullptr; }
bool IsAbsent(const ast::Name& name) { return name.text.empty(); }
bool IsAbsent(Quoted string) { return string.text.empty(); }
bool IsAbsent(uint32_t number) { return number == 0; }
template <typename T>
bool IsAbsent(ast::List<T> items) {
  return items.empty();
}

/// The name of `value`, from the names of its enum's values in order.
template <typename Enum>
const char* NameOf(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<size_t>(value)];
}

const char* RangeName(bool inclusive) { return inclusive ? ".." : "..<"; }

std::string Dotted(ast::List<ast::Name> path) {
  return llvm::join(
      llvm::map_range(path, [](const ast::Name& name) { return name.text; }),
      ".");
}

// `Write` has an overload for everything that a node can hold, and writes
// nothing for what is absent. So a node is one call of `List`.
class Dumper {
 public:
  explicit Dumper(llvm::raw_ostream& out) : out_(out) {}

  void WriteFile(const ast::File& file) {
    if (file.unsafe_marker.IsValid()) out_ << "(unsafe module)\n";
    for (const ast::Decl* decl : file.decls) {
      needs_space_ = false;
      Write(decl);
      out_ << '\n';
    }
  }

 private:
  template <typename... Items>
  void List(const Items&... items) {
    Write("(");
    needs_space_ = false;
    (Write(items), ...);
    out_ << ')';
    needs_space_ = true;
  }

  /// A name alone, or a list if it has arguments.
  template <typename T>
  void Applied(llvm::StringRef name, const T& node,
               ast::List<const ast::Type*> args) {
    if (args.empty()) return Write(name);
    List("<>", name, Flag{node.pointer_mut, "mut"},
         Flag{node.pointer_volatile, "volatile"}, args);
  }

  void Write(llvm::StringRef word) {
    if (word.empty()) return;
    if (needs_space_) out_ << ' ';
    out_ << word;
    needs_space_ = true;
  }
  void Write(const char* word) { Write(llvm::StringRef(word)); }
  void Write(uint32_t number) { Write(llvm::utostr(number)); }
  void Write(const ast::Name& name) { Write(name.text); }
  void Write(Flag flag) {
    if (flag.is_set) Write(flag.word);
  }
  void Write(Quoted string) {
    Write("\"");
    out_.write_escaped(string.text, /*UseHexEscapes=*/true) << '"';
  }
  template <typename Items>
  void Write(const Group<Items>& group) {
    if (!IsAbsent(group.items)) List(group.head, group.items);
  }
  template <typename T>
  void Write(ast::List<T> items) {
    for (const T& item : items) Write(item);
  }
  template <typename T>
  void Write(Lines<T> lines) {
    indentation_ += 2;
    for (const T& item : lines.items) {
      (out_ << '\n').indent(indentation_);
      needs_space_ = false;
      Write(item);
    }
    indentation_ -= 2;
  }

  void Write(const ast::AssociatedBinding& binding) {
    List("type", binding.name, binding.type);
  }
  void Write(const ast::Bound* bound) {
    if (bound) Write(*bound);
  }
  void Write(const ast::Bound& bound) {
    if (bound.args.empty() && bound.bindings.empty() && !bound.result) {
      return Write(Dotted(bound.path));
    }
    List("<>", Dotted(bound.path), bound.args, bound.bindings,
         Optional("->", bound.result));
  }
  void Write(const ast::TypeParam& param) { List(param.name, param.bounds); }
  void Write(const ast::Generics& generics) {
    Write(Optional("generics", generics.params));
    Write(Optional("where", generics.where));
  }
  void Write(const ast::FieldPattern& field) {
    if (IsAbsent(field.field)) return Write(field.pattern);
    List(field.field, field.pattern);
  }
  void Write(const ast::FieldInit& field) { List(field.name, field.value); }
  void Write(const ast::BraceEntry& entry) { List(entry.key, entry.value); }
  void Write(const ast::Arm& arm) {
    List("=>", arm.pattern, Optional("if", arm.guard), arm.value, arm.body);
  }
  void Write(const ast::Contract& contract) {
    if (contract.kind == ast::ContractKind::kRetainIn) {
      List("retain_in", contract.holder);
    } else if (contract.kind == ast::ContractKind::kProduce) {
      List("produce", contract.deallocator);
    } else {
      Write(NameOf(contract.kind, {"", "borrow", "bytes", "retain", "",
                                   "consume", "out", "alias"}));
    }
  }
  void Write(const ast::Param& param) {
    List(NameOf(param.mode, {"", "inout", "sink"}),
         Flag{param.is_unique, "unique"}, Flag{param.is_pack, "..."},
         param.name, param.type, param.contract);
  }
  void Write(ast::Visibility visibility) {
    Write(NameOf(visibility, {"", "private", "internal", "public"}));
  }
  void Write(const ast::Placement& placement) {
    Write(Flag{placement.is_export, "export"});
    Write(Optional("section", Quoted{placement.section}));
    Write(Optional("align", placement.align));
  }
  void Write(const ast::Markers& markers) {
    Write(
        NameOf(markers.inlining, {"", "inline", "always-inline", "noinline"}));
    for (const Flag flag :
         {Flag{markers.is_tracked, "tracked"}, Flag{markers.is_cold, "cold"},
          Flag{markers.is_hot, "hot"}, Flag{markers.is_noreturn, "noreturn"},
          Flag{markers.is_const, "const"}, Flag{markers.is_async, "async"},
          Flag{markers.is_naked, "naked"}, Flag{markers.is_test, "test"},
          Flag{markers.must_panic, "panics"}}) {
      Write(flag);
    }
    Write(markers.placement);
  }
  void Write(const ast::Field& field) {
    List("field", field.visibility, field.name, field.type);
  }
  void Write(const ast::Variant& variant) {
    List(variant.name, variant.fields, Optional("=", variant.number));
  }
  void Write(const ast::Members& members) {
    Write(OnLines(members.types));
    Write(OnLines(members.constants));
    Write(OnLines(members.functions));
  }

  void Write(const ast::Type* type);
  void Write(const ast::Pattern* pattern);
  void Write(const ast::Expr* expr);
  void Write(const ast::Stmt* stmt);
  void Write(const ast::Decl* decl);

  llvm::raw_ostream& out_;
  unsigned indentation_ = 0;
  bool needs_space_ = false;
};

void Dumper::Write(const ast::Type* type) {
  if (!type) return;
  switch (type->kind) {
    case ast::TypeKind::kNamed: {
      const auto& node = *cast<ast::NamedType>(type);
      return Applied(Dotted(node.path), node, node.args);
    }
    case ast::TypeKind::kOptional:
      return List("?", cast<ast::OptionalType>(type)->value);
    case ast::TypeKind::kView:
      return List("view", cast<ast::ViewType>(type)->element);
    case ast::TypeKind::kTuple:
      return List("tuple", cast<ast::TupleType>(type)->elements);
    case ast::TypeKind::kDyn:
      return List("dyn", cast<ast::DynType>(type)->bound);
    case ast::TypeKind::kImpl:
      return List("impl", cast<ast::ImplType>(type)->bounds);
    case ast::TypeKind::kValue:
      return List("value", cast<ast::ValueType>(type)->value);
  }
}

void Dumper::Write(const ast::Pattern* pattern) {
  if (!pattern) return;
  switch (pattern->kind) {
    case ast::PatternKind::kWildcard:
      return Write("_");
    case ast::PatternKind::kBinding: {
      const auto& node = *cast<ast::BindingPattern>(pattern);
      return List("bind", Flag{node.is_mut, "mut"}, node.name);
    }
    case ast::PatternKind::kValue:
      return Write(cast<ast::ValuePattern>(pattern)->value);
    case ast::PatternKind::kRange: {
      const auto& node = *cast<ast::RangePattern>(pattern);
      return List(RangeName(node.inclusive), node.low, node.high);
    }
    case ast::PatternKind::kVariant: {
      const auto& node = *cast<ast::VariantPattern>(pattern);
      return List("variant", node.path, node.fields);
    }
    case ast::PatternKind::kStruct: {
      const auto& node = *cast<ast::StructPattern>(pattern);
      return List("struct", node.type, node.fields);
    }
    case ast::PatternKind::kTuple:
      return List("tuple", cast<ast::TuplePattern>(pattern)->elements);
  }
}

void Dumper::Write(const ast::Expr* expr) {
  if (!expr) return;
  switch (expr->kind) {
    case ast::ExprKind::kInt: {
      const auto& node = *cast<ast::IntExpr>(expr);
      return node.radix == 10 ? Write(node.digits)
                              : List("base", uint32_t{node.radix}, node.digits);
    }
    case ast::ExprKind::kFloat:
      return Write(cast<ast::FloatExpr>(expr)->text);
    case ast::ExprKind::kChar:
      return List("char", uint32_t{cast<ast::CharExpr>(expr)->value});
    case ast::ExprKind::kString:
      return Write(Quoted{cast<ast::StringExpr>(expr)->value});
    case ast::ExprKind::kInterpolation:
      return List("interpolate", cast<ast::InterpolationExpr>(expr)->parts);
    case ast::ExprKind::kBool:
      return Write(cast<ast::BoolExpr>(expr)->value ? "true" : "false");
    case ast::ExprKind::kNone:
      return Write("none");
    case ast::ExprKind::kDefault:
      return Write("default");
    case ast::ExprKind::kName: {
      const auto& node = *cast<ast::NameExpr>(expr);
      return Applied(node.name, node, node.type_args);
    }
    case ast::ExprKind::kParen:
      return List("paren", cast<ast::ParenExpr>(expr)->inner);
    case ast::ExprKind::kUnary: {
      const auto& node = *cast<ast::UnaryExpr>(expr);
      return List(NameOf(node.op, {"-", "not", "~"}), node.operand);
    }
    case ast::ExprKind::kBinary: {
      const auto& node = *cast<ast::BinaryExpr>(expr);
      return List(ast::Spelling(node.op), node.left, node.right);
    }
    case ast::ExprKind::kCast: {
      const auto& node = *cast<ast::CastExpr>(expr);
      return List("as", node.operand, node.type);
    }
    case ast::ExprKind::kCall: {
      const auto& node = *cast<ast::CallExpr>(expr);
      return List("call", node.callee, node.args);
    }
    case ast::ExprKind::kSpread:
      return List("...", cast<ast::SpreadExpr>(expr)->pack);
    case ast::ExprKind::kIndex: {
      const auto& node = *cast<ast::IndexExpr>(expr);
      return List("index", node.base, node.index);
    }
    case ast::ExprKind::kSlice: {
      const auto& node = *cast<ast::SliceExpr>(expr);
      return List("slice", node.base, node.low, RangeName(node.inclusive),
                  node.high);
    }
    case ast::ExprKind::kMember: {
      const auto& node = *cast<ast::MemberExpr>(expr);
      return List(".", node.base, node.name, Optional("<>", node.type_args));
    }
    case ast::ExprKind::kTry:
      return List("try", cast<ast::TryExpr>(expr)->operand);
    case ast::ExprKind::kStruct: {
      const auto& node = *cast<ast::StructExpr>(expr);
      return List("struct", node.path, node.fields);
    }
    case ast::ExprKind::kBrace:
      return List("braces", cast<ast::BraceExpr>(expr)->entries);
    case ast::ExprKind::kArray:
      return List("array", cast<ast::ArrayExpr>(expr)->elements);
    case ast::ExprKind::kTuple:
      return List("tuple", cast<ast::TupleExpr>(expr)->elements);
    case ast::ExprKind::kClosure: {
      const auto& node = *cast<ast::ClosureExpr>(expr);
      return List("closure", Optional("params", node.params), node.value,
                  node.block);
    }
    case ast::ExprKind::kIf: {
      const auto& node = *cast<ast::IfExpr>(expr);
      return List("if", Optional("let", node.pattern), node.condition,
                  node.then_value, node.else_value);
    }
    case ast::ExprKind::kMatch: {
      const auto& node = *cast<ast::MatchExpr>(expr);
      return List("match", node.subject, OnLines(node.arms));
    }
    case ast::ExprKind::kTask: {
      const auto& node = *cast<ast::TaskExpr>(expr);
      return List(NameOf(node.op, {"spawn", "await", "join"}), node.operand,
                  node.block);
    }
  }
}

void Dumper::Write(const ast::Stmt* stmt) {
  if (!stmt) return;
  switch (stmt->kind) {
    case ast::StmtKind::kBlock:
      return List("block", OnLines(cast<ast::Block>(stmt)->statements));
    case ast::StmtKind::kLet: {
      const auto& node = *cast<ast::LetStmt>(stmt);
      return List(node.is_const ? "const" : "let", Flag{node.is_mut, "mut"},
                  node.name, Optional(":", node.type), node.value);
    }
    case ast::StmtKind::kDestructure: {
      const auto& node = *cast<ast::DestructureStmt>(stmt);
      return List("let", Flag{node.is_mut, "mut"}, node.pattern, node.value);
    }
    case ast::StmtKind::kLetElse: {
      const auto& node = *cast<ast::LetElseStmt>(stmt);
      return List("let-else", node.pattern, node.value, node.otherwise);
    }
    case ast::StmtKind::kFunction:
      return Write(cast<ast::FunctionStmt>(stmt)->function);
    case ast::StmtKind::kIf: {
      const auto& node = *cast<ast::IfStmt>(stmt);
      return List("if", Optional("let", node.pattern), node.condition,
                  node.then, node.otherwise);
    }
    case ast::StmtKind::kMatch: {
      const auto& node = *cast<ast::MatchStmt>(stmt);
      return List("match", node.subject, OnLines(node.arms));
    }
    case ast::StmtKind::kWhile: {
      const auto& node = *cast<ast::WhileStmt>(stmt);
      return List("while", Optional("@", node.label),
                  Optional("let", node.pattern), node.condition, node.body);
    }
    case ast::StmtKind::kLoop: {
      const auto& node = *cast<ast::LoopStmt>(stmt);
      return List("loop", Optional("@", node.label), node.body);
    }
    case ast::StmtKind::kRepeat: {
      const auto& node = *cast<ast::RepeatStmt>(stmt);
      return List("repeat", Optional("@", node.label), node.count, node.body);
    }
    case ast::StmtKind::kFor: {
      const auto& node = *cast<ast::ForStmt>(stmt);
      return List("for", Optional("@", node.label), node.first, node.second,
                  "in", node.source,
                  Optional(RangeName(node.inclusive), node.end),
                  Optional("step", node.step), node.body);
    }
    case ast::StmtKind::kBreak:
      return List("break", cast<ast::BreakStmt>(stmt)->label);
    case ast::StmtKind::kContinue:
      return List("continue", cast<ast::ContinueStmt>(stmt)->label);
    case ast::StmtKind::kReturn:
      return List("return", cast<ast::ReturnStmt>(stmt)->value);
    case ast::StmtKind::kScope:
      return List("scope", cast<ast::ScopeStmt>(stmt)->body);
    case ast::StmtKind::kPlatform: {
      const auto& node = *cast<ast::PlatformStmt>(stmt);
      return List(node.system, node.body);
    }
    case ast::StmtKind::kAssign: {
      const auto& node = *cast<ast::AssignStmt>(stmt);
      return List(node.is_compound ? ast::Spelling(node.op).str() + "=" : "=",
                  node.target, node.value);
    }
    case ast::StmtKind::kExpr:
      return Write(cast<ast::ExprStmt>(stmt)->value);
  }
}

void Dumper::Write(const ast::Decl* decl) {
  if (!decl) return;
  switch (decl->kind) {
    case ast::DeclKind::kImport: {
      const auto& node = *cast<ast::ImportDecl>(decl);
      return List("import", Dotted(node.path), Flag{node.is_wildcard, "*"},
                  Flag{node.from_group, "grouped"}, Optional("as", node.alias));
    }
    case ast::DeclKind::kFunction: {
      const auto& node = *cast<ast::FunctionDecl>(decl);
      return List(node.is_property ? "prop" : "fn", node.visibility,
                  Flag{node.is_extern, "extern"}, node.markers, node.name,
                  node.generics, Optional("params", node.params),
                  Flag{node.is_c_variadic, "..."}, Optional("->", node.result),
                  node.result_contract, node.body);
    }
    case ast::DeclKind::kGlobal: {
      const auto& node = *cast<ast::GlobalDecl>(decl);
      return List(node.is_const ? "const" : "let", node.visibility,
                  Flag{node.is_extern, "extern"}, node.placement,
                  Flag{node.is_mut, "mut"}, node.name, Optional(":", node.type),
                  node.value);
    }
    case ast::DeclKind::kStruct: {
      const auto& node = *cast<ast::StructDecl>(decl);
      return List("struct", node.visibility, Flag{node.is_repr_c, "repr-c"},
                  Flag{node.is_packed, "packed"}, node.name, node.generics,
                  OnLines(node.nested), OnLines(node.fields));
    }
    case ast::DeclKind::kEnum: {
      const auto& node = *cast<ast::EnumDecl>(decl);
      return List(node.is_codeset ? "codeset" : "enum", node.visibility,
                  node.name, node.generics, Optional(":", node.representation),
                  OnLines(node.variants));
    }
    case ast::DeclKind::kTypelist: {
      const auto& node = *cast<ast::TypelistDecl>(decl);
      return List("typelist", node.visibility, node.name,
                  node.is_sequence ? "sequence" : "set", node.entries);
    }
    case ast::DeclKind::kTrait: {
      const auto& node = *cast<ast::TraitDecl>(decl);
      return List("trait", node.name, node.generics,
                  Optional(":", node.supertraits), node.members);
    }
    case ast::DeclKind::kImpl: {
      const auto& node = *cast<ast::ImplDecl>(decl);
      return List("impl", node.generics, node.trait,
                  Flag{node.trait != nullptr, "for"}, node.target,
                  node.members);
    }
    case ast::DeclKind::kPlatform: {
      const auto& node = *cast<ast::PlatformDecl>(decl);
      return List(node.system, OnLines(node.decls));
    }
    case ast::DeclKind::kAsm:
      return List("asm", Quoted{cast<ast::AsmDecl>(decl)->text});
  }
}

}  // namespace

void Dump(const ast::File& file, llvm::raw_ostream& out) {
  Dumper(out).WriteFile(file);
}

}  // namespace refract::parse
