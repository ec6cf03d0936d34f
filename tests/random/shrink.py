"""Takes statements out of a failing program for as long as it goes on failing."""

from collections.abc import Callable

from twins import Block


def shrink_block(block: Block, still_fails: Callable[[], bool]) -> bool:
    """Tries ever shorter runs, from the end, where nothing refers to them."""
    has_shrunk = False
    size = max(len(block) // 2, 1)
    while size:
        for end in range(len(block), 0, -size):
            start = max(end - size, 0)
            removed = block[start:end]
            del block[start:end]
            if still_fails():
                has_shrunk = True
            else:
                block[start:start] = removed
        size //= 2
    for statement in reversed(block):
        for piece in statement:
            if isinstance(piece, list):
                has_shrunk |= shrink_block(piece, still_fails)
    return has_shrunk


def shrink(program: Block, still_fails: Callable[[], bool]) -> None:
    """Changes `program`, which `still_fails` judges as it then stands."""
    while shrink_block(program, still_fails):
        pass
