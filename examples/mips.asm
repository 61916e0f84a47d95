# stackstep: --title 'MIPS homework for MARS, with one mistake' --arch mips
#: This is written as for the MARS or SPIM simulator, and should print 3² + 4² = 25. `square` is a leaf,
#: so it saves nothing. `sum_sq` saves `$ra`, as it must, but it also uses `$s0` without saving it.

        .text
main:   li    $s0, 7            # a value that main counts on keeping
        li    $a0, 3
        li    $a1, 4
        jal   sum_sq
        move  $a0, $v0
        li    $v0, 1            # print an integer
        syscall
        li    $v0, 10           # exit
        syscall

sum_sq: addi  $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $a1, 0($sp)
        jal   square
        move  $s0, $v0
        lw    $a0, 0($sp)
        jal   square
        add   $v0, $v0, $s0
        lw    $ra, 4($sp)
        addi  $sp, $sp, 8
        jr    $ra

square: mul   $v0, $a0, $a0
        jr    $ra
