"""Run inside gdb: the baseline, a stepi loop that reads the registers and the stack."""

import time

import gdb

STEPS = 5000
REGISTERS = ["rip", "rsp", "rbp", "rax", "rdi", "rsi", "rdx"]

gdb.execute("break main", to_string=True)
gdb.execute("run", to_string=True)
start = time.perf_counter()
for _ in range(STEPS):
    gdb.execute("stepi", to_string=True)
    frame = gdb.selected_frame()
    values = {name: int(frame.read_register(name)) for name in REGISTERS}
    gdb.selected_inferior().read_memory(values["rsp"], 128)
print("steps-per-second", STEPS / (time.perf_counter() - start))
