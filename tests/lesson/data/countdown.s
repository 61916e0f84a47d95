# down(2) calls itself twice. The steps are numbered here so that tests can name them.
        .intel_syntax noprefix
        .text
        .globl main
main:   push rbp                        # 1
        mov rbp, rsp                    # 2
        mov edi, 2                      # 3
        mov esi, 9                      # 4
        call down                       # 5
        pop rbp                         # 41
        ret                             # 42

        .type down, @function
down:   push rbp                        # 6, 16, 26
        mov rbp, rsp                    # 7, 17, 27
        sub rsp, 16                     # 8, 18, 28
        mov DWORD PTR [rbp-4], edi      # 9, 19, 29
        mov DWORD PTR [rbp-8], esi      # 10, 20, 30
        mov edi, DWORD PTR [rbp-4]      # 11, 21, 31
        mov eax, DWORD PTR [rbp-8]      # 12, 22, 32
        sub edi, 1                      # 13, 23, 33
        js 1f                           # 14, 24, 34 #@test
        call down                       # 15, 25
1:      leave                           # 35, 37, 39
        ret                             # 36, 38, 40

        .type unused, @function
unused: ret
        .section .note.GNU-stack, "", @progbits
