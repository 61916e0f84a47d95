# stackstep: --title 'RISC-V homework for RARS, with one mistake' --arch riscv32
#: This is written as for the RARS simulator, and should print 2! + 3! = 8. `fact` follows the calling
#: convention. `main` does not: it keeps a result in `t0` while it calls `fact` again.

        .text
main:   li   a0, 2
        jal  fact
        mv   t0, a0
        li   a0, 3
        jal  fact
        add  a0, a0, t0
        li   a7, 1              # print an integer
        ecall
        li   a7, 10             # exit
        ecall

fact:   li   t0, 1
        ble  a0, t0, done
        addi sp, sp, -8
        sw   ra, 4(sp)
        sw   s0, 0(sp)
        mv   s0, a0
        addi a0, a0, -1
        jal  fact
        mul  a0, a0, s0
        lw   s0, 0(sp)
        lw   ra, 4(sp)
        addi sp, sp, 8
done:   ret
