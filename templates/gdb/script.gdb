# Stops a real run of {{name}} at each step of its walkthrough. It needs gdb 12 or later, and the
# program that --keep-elf saved:
#
#     gdb -x SCRIPT PROGRAM
#
# For another architecture, run the program under qemu-user and connect first:
#
#     qemu-ARCH -L /usr/{{triple}} -E LD_LIBRARY_PATH=/usr/{{triple}}/lib -E LD_BIND_NOW=1 -g SOCKET PROGRAM < INPUT &
#     gdb-multiarch -ex 'target remote SOCKET' -x SCRIPT PROGRAM
#
# Then `next-step` goes to the next step of the page, and `goto-step N` goes forward to step N.
#
# The page starts the example on a stack at a fixed address, with cleared registers and a fixed
# canary, and so does this script. Addresses in the C library and the heap are this run's own.

set language c
set pagination off
set confirm off
set suppress-cli-notifications on
set logging file /dev/null
set logging redirect on
set environment LD_BIND_NOW=1
set logging enabled on
handle all nostop noprint pass
set logging enabled off

# Runs to an address, passing it $arg1 times first.
define stackstep-reach
  set logging enabled on
  tbreak *($arg0)
  ignore $bpnum $arg1
  set logging enabled off
  continue
end

define next-step
  if $ss_scene < {{count}}
    set $ss_scene = $ss_scene + 1
    eval "stackstep-scene-%d", $ss_scene
  else
    echo That was the last step.\n
  end
end

define goto-step
  while $ss_next && $ss_next <= $arg0
    set $ss_show = $ss_next == $arg0
    next-step
  end
  set $ss_show = 1
end
{{scenes}}
if $_thread == 0
  starti{{redirect}}
end

# The canary comes from the random bytes that the auxiliary vector points to.
set $ss_at = ({{word}} *)$sp + *({{word}} *)$sp + 2
while *$ss_at++
end
while $ss_at[0]
  if $ss_at[0] == 25
    set *({{word}} *)$ss_at[1] = {{canary}}
  end
  if $ss_at[0] == 9
    set $ss_moved = $ss_at[1] - {{entry}}
  end
  set $ss_at = $ss_at + 2
end

# The program maps the page's stack, with a system call instruction of its own.
set $ss_at = (char *)$pc
while *({{syscall_type}} *)$ss_at != {{syscall_code}}
  set $ss_at = $ss_at + {{alignment}}
end
{{map_stack}}
set $ss_scene = 0
set $ss_next = {{first}}
set $ss_show = 1
echo Type next-step, or goto-step and a number.\n
