ENTRY(_start)

SECTIONS {
  . = load_address;
  .text : { *(.header) *(.text*) }
  .rodata : { *(.rodata*) }
  .data : { *(.data*) }
  .bss : {
    *(.bss*)
    . = ALIGN(16) + 64K;
    stack_top = .;
  }
  . = ALIGN(16);
  heap_start = .;
}
