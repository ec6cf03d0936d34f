refract_library(refract_parse
  SOURCES cursor.cpp dump.cpp operators.cpp parse.cpp parse_data.cpp
          parse_expr.cpp parse_function.cpp parse_pattern.cpp parse_primary.cpp
          parse_stmt.cpp parse_type.cpp type_lookahead.cpp
  DEPS refract_lex)
