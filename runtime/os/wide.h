// Windows's own text, UTF-16. Each result is the caller's to `free`.

#pragma once

#include <stdint.h>
#include <windows.h>

/// Text that is not UTF-8 gives an empty result, which names no file, rather
/// than the name of some other file.
wchar_t* refract_widen(const char* text);
/// The same for a path, which may be of any length.
wchar_t* refract_widen_path(const char* path);
/// Null gives null.
char* refract_narrow(const wchar_t* text);
/// The same, and frees `text`.
char* refract_narrow_own(wchar_t* text);

/// A call that, like many of the system's, returns the length that it wrote, or
/// else the room that it needs, or zero with an error.
typedef DWORD RefractTextQuery(const void* subject, wchar_t* text, DWORD room);
/// Returns its answer, or null after a failure.
wchar_t* refract_query_text(RefractTextQuery* query, const void* subject);

/// In nanoseconds since 1970.
int64_t refract_time_of(FILETIME time);
