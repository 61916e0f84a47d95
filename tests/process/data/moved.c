/* The stack pointer is moved into a buffer for one call, and back. */
static _Alignas(16) char room[512];

int triple(int n) {
    int result = 3 * n;
    return result;
}

int main(void) {
    int answer;
    __asm__ volatile("mov %%rsp, %%rbx\nmov %1, %%rsp\nmov $5, %%edi\ncall triple\nmov %%rbx, %%rsp"
                     : "=a"(answer)
                     : "S"(room + sizeof room)
                     : "rbx", "rdi", "rdx", "rcx", "memory");
    return answer;
}
