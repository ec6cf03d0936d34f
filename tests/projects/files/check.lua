-- The parts of Lua that lean on the C library: longjmp, formatting, mathematics,
-- files and time.

local ok, thrown = pcall(error, { code = 7 })
assert(not ok and thrown.code == 7)

local squares = coroutine.wrap(function()
  for i = 1, 3 do pcall(coroutine.yield, i * i) end
end)
assert(squares() + squares() + squares() == 14)

assert(string.format("%5.2f %x %g", math.pi, 255, 1e100) == " 3.14 ff 1e+100")
assert(math.maxinteger // 2 == 4611686018427387903 and tonumber("0x1p4") == 16.0)
assert(math.abs(math.sin(1) ^ 2 + math.cos(1) ^ 2 - 1) < 1e-15)

local file = assert(io.open("check.txt", "w+b"))
file:write(string.pack("<i4", -2), "line\n"):seek("set")
assert(string.unpack("<i4", file:read(4)) == -2 and file:read("l") == "line")
assert(file:close() and os.remove("check.txt"))
assert(os.date("!%Y-%m-%d", 86400) == "1970-01-02")

print("all passed")
