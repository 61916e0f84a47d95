/* Every operator and conversion of C on every arithmetic type, so that the compilers show which
 * instructions they use for them; then what people write by hand. It is compiled, never run. */
#define CONVERT(T, N, U, M) U N##_to_##M(T a) { return (U)a; }
#define ARITHMETIC(T, N)                                                                           \
    T N##_mix(T a, T b, T *p) { *p += a; p[1] -= b; p[2]++; return a * b + *p / b - -a; }          \
    int N##_order(T a, T b) { return (a < b) + (a <= b) + (a == b) + (a != 3) + (a > -2) + !b; }   \
    T N##_choose(T a, T b, int c) { return c ? (a < b ? a : b) : c > 3 ? -a : a + 1; }             \
    void N##_loop(T *restrict a, T *restrict b) { for (int i = 0; i < 64; i++) a[i] += b[i] * 3; } \
    T N##_sum(T *a) { T s = 0; for (int i = 0; i < 64; i++) s += a[i] > 0 ? a[i] : 1; return s; }  \
    CONVERT(T, N, signed char, i8) CONVERT(T, N, unsigned short, u16) CONVERT(T, N, int, i32)      \
    CONVERT(T, N, unsigned, u32) CONVERT(T, N, long long, i64) CONVERT(T, N, float, f32)           \
    CONVERT(T, N, unsigned long long, u64) CONVERT(T, N, double, f64) CONVERT(T, N, long double, fl)
#define INTEGER(T, N)                                                                              \
    ARITHMETIC(T, N)                                                                               \
    T N##_bits(T a, T b, T *p) { *p <<= b; p[1] >>= 1; return (a & ~b | a >> b) ^ a << 3 ^ ~*p; }  \
    T N##_divide(T a, T b) { return a % b + a / 7 + a % 8; }

INTEGER(signed char, i8) INTEGER(unsigned char, u8) INTEGER(short, i16) INTEGER(unsigned short, u16)
INTEGER(int, i32) INTEGER(unsigned, u32) INTEGER(long long, i64) INTEGER(unsigned long long, u64)
ARITHMETIC(float, f32) ARITHMETIC(double, f64) ARITHMETIC(long double, fl)
#ifdef __SIZEOF_INT128__
INTEGER(__int128, i128)
#endif

struct fields { int a : 3; unsigned b : 9; long long c : 33; };
struct large { long words[80]; };

void fields(struct fields *f, int n) { f->a = f->b; f->b = n; f->c = f->a; }
struct large copy(struct large *from) { struct large zero = {0}; *from = zero; return from[1]; }
long long constant(void) { return 0x123456789abcdef0; }
int builtins(unsigned a) { return __builtin_ctz(a) + __builtin_clz(a) + __builtin_bswap32(a); }

void by_hand(void) {
#if defined __x86_64__ || defined __i386__
    __asm__("enter $16, $0; leave; 1: loop 1b; jecxz 1b; pushf; push $-1; ret $8; cbtw; cwtd\n"
            "lodsb; stosw; movsl; rep movsb; rep stosl; lahf; sahf; cmc; stc; xchg %ah, %bl\n"
            "mulb %cl; divb %cl; imulw %cx; rcl %eax; btc $3, %eax; shld %cl, %eax, %edx\n"
            "fsub %st, %st(2); fsubr %st, %st(2); fdivp; fdivrp; fcompp; fsincos; fstp %st(0)\n"
            "movhlps %xmm1, %xmm2; movss %xmm1, %xmm2; pcmpeqd %xmm3, %xmm3; sbb %eax, %eax");
#endif
#ifdef __i386__
    __asm__("pusha; popa");
#endif
#ifdef __aarch64__
    __asm__("str x30, [sp, -16]!; ldr x30, [sp], 16; 1: adr x0, 1b; ldr w1, 1b; ldr d1, 1b\n"
            "ldpsw x0, x1, [x2]; ret x3; mneg w0, w1, w2; ngc x0, x1; mrs x0, nzcv; mov w0, -5\n"
            "mov v0.b[10], w1; ld1 {v0.s}[1], [x0]; ld1r {v0.4s}, [x0], 4; st1 {v0.2d, v1.2d}, [x0], x1");
#endif
}
