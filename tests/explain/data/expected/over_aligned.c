// with: --cc gcc | --arch arm64 | --arch arm64 --cc clang
// says: Call `f(1, s, 3)`
// says: , 9)`
// says: Call `w(1, 2, 3, 4, 5, 6, 7)`
// with: --cc clang
// never: Call `w(1, 2, 3, 4, 5, 0,
struct a16 {long a,b;} __attribute__((aligned(16)));
struct a32 {long a,b,c,d;} __attribute__((aligned(32)));
__attribute__((noinline)) long f(int x, struct a16 s, int y){return x+s.b+y;}
__attribute__((noinline)) long g(int a,int b,int c,int d,int e,int f,int h, struct a32 s, int y){return h+s.b+y;}
#ifdef __LP64__
__attribute__((noinline)) long w(int a,int b,int c,int d,int e, __int128 s, int y){return s+y;}
#else
#define w(...) 0
#endif
int main(void){ struct a16 s={1,2}; struct a32 t={1,2,3,4}; return f(1,s,3)+g(1,2,3,4,5,6,7,t,9)+w(1,2,3,4,5,6,7);}
