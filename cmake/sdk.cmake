# The targets that go into the SDK.

set(REFRACT_TARGETS
    x86_64-linux-musl aarch64-linux-musl x86_64-linux-gnu aarch64-linux-gnu
    x86_64-linux-gnu.2.17 aarch64-linux-gnu.2.17 x86_64-windows-gnu
    aarch64-windows-gnu x86_64-macos aarch64-macos wasm32-wasi)
