"""The rules about the symbols of the runtime. Each yields its faults."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from product import Product

ENTRY = "extern fn touch() -> Int\n\nfn main() -> Int { return touch() }\n"
SYSTEM_MACROS = {
    "": "1",
    "linux": "__linux__",
    "macos": "__APPLE__",
    "windows": "_WIN32",
}
# Mach-O puts an underscore before every name.
SYMBOL = re.compile(r"^_?(refract_\w+) (\w)", re.MULTILINE)


def address_table(product: Product) -> str:
    externs = sorted({(each.name, each.system) for each in product.externs()})

    def lines(form: str) -> str:
        return "".join(
            f"#if {SYSTEM_MACROS[system]}\n{form.format(name)}\n#endif\n"
            for name, system in externs
        )

    declarations, addresses = lines("void {}();"), lines("{},")
    return (
        f"{declarations}void (*volatile all[])() = {{\n{addresses}}};\n"
        "int touch(void) { return all[0] == 0; }\n"
    )


def externs_resolve(product: Product) -> Iterator[str]:
    """Links a program that holds the address of each, for every hosted target."""
    targets = [
        each["name"]
        for each in product.targets()
        if each["installed"] and not each["name"].endswith("-none")
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.psm").write_text(ENTRY)
        Path(folder, "table.c").write_text(address_table(product))
        built = product.refract(
            *("build", f"{folder}/main.psm", "-O0", "--out-dir", folder),
            *(
                "--native",
                f"{folder}/table.c",
                "--native-flag=-w",
                "--native-flag=-fno-builtin",
            ),
            *("--target", ",".join(targets)),
        )
    if built.returncode != 0:
        yield built.stderr


def no_symbol_is_dead(product: Product) -> Iterator[str]:
    """One is alive if `std` calls it, the compiler names it or another file uses it."""
    archives = sorted(product.sdk.glob("lib/*/librefract*.a"))
    command: list[str | Path] = [
        "llvm-nm-22",
        "--extern-only",
        "--format=posix",
        *archives,
    ]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    symbols = SYMBOL.findall(listing)
    if not symbols:
        yield "the SDK has no runtime"

    used = {name for name, kind in symbols if kind == "U"}
    used |= {literal for _, literal in product.literals("toolchain")}
    for text in product.library().values():
        used.update(re.findall(r"(?<!extern fn )\b(refract_\w+)\(", text))
    for descriptor in (product.checkout / "targets").rglob("*.toml"):
        used.update(re.findall(r"refract_\w+", descriptor.read_text()))
    for name in sorted({name for name, _ in symbols} - used):
        yield f"nothing uses `{name}`"
