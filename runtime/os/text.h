// Memory that the caller gives to `free`. Running out of it stops the program.

#pragma once

#include <stddef.h>

void* refract_malloc(size_t size);
char* refract_copy_text(const char* text);
char* refract_join_texts(const char* left, const char* right);
