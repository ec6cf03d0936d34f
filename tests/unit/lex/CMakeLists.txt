refract_unit_test(refract_lex_test
  SOURCES lex_test.cpp
  DEPS refract_lex)

# The tables that are checked in must be those that the generator makes from
# Debian's unicode-data.
add_test(NAME unit/lex/unicode_tables
         COMMAND "${Python3_EXECUTABLE}"
                 "${PROJECT_SOURCE_DIR}/tools/unicode/identifier_tables.py"
                 --check)
