// The runtime's C headers, for C++.

#pragma once

extern "C" {
#include "runtime/buffer.h"
#include "runtime/destroy.h"
#include "runtime/heap.h"
}
