// Go calls C, and learns the layout of a C struct from the compiler's DWARF.
package main

/*
#cgo linux LDFLAGS: -lm
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct Side { char name; double length; };
static double hypotenuse(struct Side a, struct Side b) { return hypot(a.length, b.length); }
*/
import "C"

import (
	"fmt"
	"unsafe"
)

func main() {
	text := C.CString("twelve bytes")
	defer C.free(unsafe.Pointer(text))
	fmt.Println(C.hypotenuse(C.struct_Side{length: 3}, C.struct_Side{length: 4}), C.strlen(text))
}
