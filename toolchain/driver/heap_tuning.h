// A small build spends a third of its time on getting memory from the system.
// These make that cheaper with glibc, and do nothing elsewhere.

#pragma once

namespace refract::driver {

/// Call it first. Left to itself, glibc makes a system call for each page that
/// a thread's heap gains.
void GrowHeapsInLargeSteps();

/// Asks for huge pages for the start of the calling thread's heap, so that one
/// page fault does the work of 512.
void UseHugePages();

}  // namespace refract::driver
