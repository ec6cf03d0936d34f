#include "toolchain/check/body/tree_builder.h"

#include <algorithm>

#include "llvm/ADT/APFloat.h"
#include "toolchain/check/exact.h"

namespace refract::check {
namespace {

unsigned WidthOf(const Type* scalar) {
  if (scalar->Is(TypeKind::kEnum)) return scalar->members.representation->size;
  return scalar->size;
}

}  // namespace

Expr* TreeBuilder::Error(Span span) {
  return New<ErrorExpr>(types_.Error(), span);
}

Expr* TreeBuilder::Scalar(const Type* type, const llvm::APInt& exact,
                          Span span) {
  auto* constant = New<ConstantExpr>(type, span);
  constant->bits =
      &program_.numbers.emplace_back(exact.sextOrTrunc(WidthOf(type)));
  return constant;
}

Expr* TreeBuilder::Int(int64_t value, Span span) {
  return Scalar(types_.Int(), exact::Of(value), span);
}

Expr* TreeBuilder::Bool(bool value, Span span) {
  return Scalar(types_.Bool(), exact::Of(value ? 1 : 0), span);
}

Expr* TreeBuilder::Text(llvm::StringRef text, Span span) {
  auto* constant = New<ConstantExpr>(types_.String(), span);
  constant->text = text.copy(program_.arena);
  return constant;
}

Expr* TreeBuilder::Zero(const Type* type, Span span) {
  if (type->IsScalar() && !type->Is(TypeKind::kPtr)) {
    return Scalar(type, exact::Of(0), span);
  }
  return New<ConstantExpr>(type, span);
}

LocalExpr* TreeBuilder::Local(Variable* variable, Span span) {
  auto* local = New<LocalExpr>(variable->type, span);
  local->variable = variable;
  return local;
}

OperationExpr* TreeBuilder::Op(Operation operation, const Type* type,
                               List operands, Span span, uint32_t index) {
  auto* node = New<OperationExpr>(type, span);
  node->operation = operation;
  node->operands = Keep(operands);
  node->index = index;
  return node;
}

Expr* TreeBuilder::Stop(Operation operation, List operands, Span span) {
  Expr* node = Op(operation, types_.Void(), operands, span);
  node->flow = Flow::kLeaves;
  return node;
}

Expr* TreeBuilder::Binary(ast::BinaryOp op, Expr* left, Expr* right,
                          Span span) {
  OperationExpr* node =
      Op(Operation::kBinary, IsComparison(op) ? types_.Bool() : left->type,
         {left, right}, span);
  node->binary = op;
  return node;
}

Expr* TreeBuilder::Not(Expr* operand) {
  return Op(Operation::kNot, operand->type, operand, operand->span);
}

Expr* TreeBuilder::Convert(Expr* operand, const Type* type) {
  if (operand->type == type) return operand;
  return Op(Operation::kConvert, type, operand, operand->span);
}

Expr* TreeBuilder::Some(Expr* value) {
  return Op(Operation::kSome, types_.Optional(value->type), value, value->span);
}

Expr* TreeBuilder::IsSome(Expr* optional) {
  return Op(Operation::kIsSome, types_.Bool(), optional, optional->span);
}

Expr* TreeBuilder::Unwrap(Expr* optional) {
  return Op(Operation::kUnwrap, optional->type->element(), optional,
            optional->span);
}

Expr* TreeBuilder::Field(Expr* object, uint32_t index, Span span) {
  return Op(Operation::kField, object->type->members.fields[index].type, object,
            span, index);
}

Expr* TreeBuilder::Struct(const Type* type, llvm::ArrayRef<uint32_t> fields,
                          List values, Span span) {
  auto* node = New<StructExpr>(type, span);
  node->fields = Keep(fields);
  node->values = Keep(values);
  return node;
}

CallExpr* TreeBuilder::Call(Instance& callee, List args, Span span) {
  auto* call = New<CallExpr>(callee.result, span);
  call->callee = &callee;
  call->args = Keep(args);
  if (callee.markers.is_noreturn) call->flow = Flow::kLeaves;
  return call;
}

Expr* TreeBuilder::CallBuiltin(Builtin builtin, const Type* type, List args,
                               Span span) {
  auto* call = New<BuiltinExpr>(type, span);
  call->builtin = builtin;
  call->args = Keep(args);
  return call;
}

BlockExpr* TreeBuilder::Block(List statements, Expr* value, Span span) {
  auto* block = New<BlockExpr>(value ? value->type : types_.Void(), span);
  block->statements = Keep(statements);
  block->value = value;
  if (value) block->flow = value->flow;
  for (const Expr* statement : statements) {
    block->flow = std::max(block->flow, statement->flow);
  }
  return block;
}

Expr* TreeBuilder::After(List statements, Expr* value) {
  if (statements.empty() || value->type->IsError()) return value;
  return Block(statements, value, value->span);
}

Expr* TreeBuilder::Let(Variable* variable, Expr* value, Span span) {
  auto* let = New<LetExpr>(types_.Void(), span);
  let->variable = variable;
  let->value = value;
  return let;
}

IfExpr* TreeBuilder::If(Expr* condition, Expr* then, Expr* otherwise,
                        Span span) {
  return IfValue(types_.Void(), condition, then, otherwise, span);
}

IfExpr* TreeBuilder::IfValue(const Type* type, Expr* condition, Expr* then,
                             Expr* otherwise, Span span) {
  auto* node = New<IfExpr>(type, span);
  node->condition = condition;
  node->then = then;
  node->otherwise = otherwise;
  if (otherwise) node->flow = std::min(then->flow, otherwise->flow);
  return node;
}

Expr* TreeBuilder::Jump(const LoopExpr* loop, bool is_break, Span span) {
  auto* jump = New<JumpExpr>(types_.Void(), span);
  jump->loop = loop;
  jump->is_break = is_break;
  jump->flow = Flow::kLeaves;
  return jump;
}

ReturnExpr* TreeBuilder::Return(Expr* value, Span span) {
  auto* node = New<ReturnExpr>(types_.Void(), span);
  node->value = value;
  node->flow = Flow::kLeaves;
  return node;
}

bool IsComparison(ast::BinaryOp op) {
  return op >= ast::BinaryOp::kEqual && op <= ast::BinaryOp::kGreaterEqual;
}

bool IsShift(ast::BinaryOp op) {
  return op == ast::BinaryOp::kShiftLeft || op == ast::BinaryOp::kShiftRight;
}

}  // namespace refract::check
