refract_library(refract_lex
  SOURCES brackets.cpp dump.cpp lex.cpp lex_number.cpp lex_string.cpp token.cpp
          unicode.cpp
  DEPS refract_base)
