; A fork, a wait and two exits, with no C library.
global _start
section .text
_start:
    mov eax, 57
    syscall
    test eax, eax
    jz child
    mov edi, -1
    xor esi, esi
    xor edx, edx
    xor r10d, r10d
    mov eax, 61
    syscall
    xor edi, edi
    mov eax, 60
    syscall
child:
    push 7
    pop rdi
    mov eax, 60
    syscall
