// glibc's vector exp and log1p for AVX2, as an --impl file for PoCL on x86-64: see docs/inputs.md.
// PoCL refuses a call of a function that its own library lacks, so the call is written in assembly.

#define CALL(symbol) \
    __asm__ volatile("movq %%rsp, %%rbx; subq $128, %%rsp; andq $-64, %%rsp; call " symbol "@PLT; movq %%rbx, %%rsp" \
                     : "+Yz"(x) \
                     : \
                     : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc", "memory", "xmm1", "xmm2", \
                       "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", \
                       "xmm14", "xmm15")

__attribute__((noinline)) double4 impl_exp_double4(double4 x) {
    CALL("_ZGVdN4v_exp");
    return x;
}

__attribute__((noinline)) double4 impl_log1p_double4(double4 x) {
    CALL("_ZGVdN4v_log1p");
    return x;
}
