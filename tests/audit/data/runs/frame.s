    .intel_syntax noprefix
    .globl main
main:
    push rbp
    mov rbp, rsp
    sub rsp, 16
    mov DWORD PTR [rbp-4], 30
    mov DWORD PTR [rbp-8], 12
    mov eax, 0
    leave
    ret
