; stackstep: --title 'A frame built by hand'
;: No compiler and no C library: the kernel starts this program at `_start`, and it builds one
;: frame with the same few instructions that a compiler would use.

        global  _start
        section .text

_start:
        mov     edi, 20                 ; the argument
        call    twice_plus_two
        mov     edi, eax                ; the result becomes the exit status
        mov     eax, 60                 ; exit
        syscall

twice_plus_two:
        push    rbp                     ; keep the caller's frame pointer
        mov     rbp, rsp                ; start our own frame
        sub     rsp, 16                 ; room for two locals
        mov     dword [rbp-4], edi      ; slot: number
        add     edi, edi
        mov     dword [rbp-8], edi      ; slot: doubled
        mov     eax, dword [rbp-8]
        add     eax, 2                  ; the result
        mov     rsp, rbp                ; drop the locals
        pop     rbp
        ret
