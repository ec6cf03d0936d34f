#include "toolchain/check/body/body.h"

#include <utility>

#include "toolchain/check/body/places.h"
#include "toolchain/check/lookup.h"

namespace refract::check {

Body::Scope::~Scope() {
  while (body_.locals_.size() > count_) {
    const Local& last = body_.locals_.back();
    body_.by_name_[last.name] = last.shadowed;
    body_.locals_.pop_back();
  }
  body_.nested = nested_;
}

Body::Body(Context& context, Instance& instance, Body* outer)
    : context(context),
      types(context.types),
      make(context.program, instance.site),
      instance(instance),
      scope(instance.scope),
      outer_(outer),
      previous_(std::exchange(context.current, &instance)) {
  scope.body = this;
  if (outer) {
    nested = outer->nested;
  } else if (instance.function) {
    nested = instance.function->block;
  }
}

Body::~Body() { context.current = previous_; }

Variable* Body::NewVariable(const ast::Name& name, const Type* type) {
  RefuseReservedName(context, module(), name);
  return &context.program.variables.emplace_back(
      Variable{.name = name.text,
               .span = name.span,
               .type = type,
               .instance = &instance});
}

Expr* Body::Hold(Expr* value, Statements& statements) {
  if (llvm::isa<ConstantExpr, ErrorExpr>(value)) return value;
  Variable* variable = NewVariable({.span = value->span}, value->type);
  variable->is_changeable = IsChangeable(value);
  variable->is_read_only = IsReadOnlySlice(value);
  variable->views_frame = ViewsFrame(value);
  statements.push_back(make.Let(variable, value, value->span));
  return make.Local(variable, value->span);
}

std::string Body::NewInnerSymbol() {
  return instance.symbol + "." + std::to_string(++inner_count_);
}

void Body::Declare(Local local) {
  const Local*& entry = by_name_[local.name];
  local.shadowed = entry;
  entry = &locals_.emplace_back(local);
}

void Body::Declare(Variable* variable) {
  Declare({.name = variable->name, .variable = variable});
}

const Local* Body::Find(llvm::StringRef name) const {
  for (const Body* body = this; body; body = body->outer_) {
    if (const Local* local = body->by_name_.lookup(name)) return local;
  }
  return nullptr;
}

void Body::AddLocalNames(std::vector<llvm::StringRef>& names) const {
  for (const Body* body = this; body; body = body->outer_) {
    for (const Local& local : body->locals_) names.push_back(local.name);
  }
}

LocalExpr* Body::Read(Variable* variable, Span span) {
  if (variable->is_param && variable->instance->markers.is_naked) {
    context
        .Error(span, "a `naked` function cannot name its parameter `{0}`",
               variable->name)
        .Note({}, "its assembly finds it where C's convention puts it");
  }
  bool is_own = !outer_ || variable->instance == &instance;
  return make.Local(is_own ? variable : Capture(variable, span), span);
}

Variable* Body::Capture(Variable* variable, Span span) {
  if (Variable* known = captures_.lookup(variable)) return known;
  std::vector<Field>& fields = instance.params.front()->type->members.fields;
  Variable* capture = NewVariable({variable->name, span}, variable->type);
  capture->span = variable->span;
  capture->is_mut = variable->is_mut;
  capture->is_changeable = variable->is_changeable;
  capture->is_read_only = variable->is_read_only;
  capture->views_frame = variable->views_frame;
  capture->capture = fields.size();
  // To a `spawn { }`, it is a borrowed parameter.
  if (instance.markers.is_async) {
    capture->is_mut = capture->is_changeable = false;
    capture->ownership = Ownership::kBorrowed;
  }
  fields.push_back({variable->name, variable->type});
  captured_values_.push_back(Store(outer_->Read(variable, span)));
  return captures_[variable] = capture;
}

}  // namespace refract::check
