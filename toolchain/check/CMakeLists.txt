refract_library(refract_check
  SOURCES aggregates.cpp apply.cpp arguments.cpp assignment.cpp
          body.cpp branches.cpp builtin.cpp calls.cpp casts.cpp check.cpp
          check_function.cpp coerce.cpp collections.cpp constants.cpp
          context.cpp declare.cpp evaluate.cpp exact.cpp explain_call.cpp
          expressions.cpp foreign.cpp globals.cpp indexing.cpp instances.cpp
          intrinsics.cpp literals.cpp load_modules.cpp lookup.cpp loops.cpp
          match_call.cpp members.cpp operators.cpp optionals.cpp overloads.cpp
          paths.cpp patterns.cpp places.cpp printing.cpp resolve_type.cpp
          returns.cpp source_tree.cpp statements.cpp strings.cpp traits.cpp
          tree_builder.cpp types.cpp validate.cpp validate_traits.cpp
  DEPS refract_base refract_parse refract_packager refract_targets)
