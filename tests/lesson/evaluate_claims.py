"""Run inside gdb: evaluates C expressions at the addresses where stackstep says they hold.

Each line of claims.txt is an address, a tab, and an expression that must be true there.
"""

import gdb


def read_claims() -> dict[int, list[str]]:
    claims: dict[int, list[str]] = {}
    with open("claims.txt", encoding="utf-8") as lines:
        for line in lines:
            address, expression = line.rstrip("\n").split("\t")
            claims.setdefault(int(address, 16), []).append(expression)
    return claims


def verdict(expression: str) -> str:
    try:
        return "TRUE" if gdb.parse_and_eval(expression) else "FALSE"
    except gdb.error:
        return "UNDEFINED"


def main() -> None:
    claims = read_claims()
    gdb.execute("set breakpoint always-inserted on")
    gdb.execute("starti", to_string=True)
    for address in claims:
        gdb.Breakpoint(f"*{address}", internal=True, temporary=True)
    while claims:
        gdb.execute("continue", to_string=True)
        if not gdb.selected_inferior().threads():
            break
        address = int(gdb.parse_and_eval("$pc"))
        for expression in claims.pop(address, []):
            print(verdict(expression), hex(address), expression)


main()
