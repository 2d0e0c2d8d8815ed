//! What Rust needs of a C program that has no operating system.

unsafe extern "C" {
    /// With the cargo feature `c-runtime`, this is called on a fault in the library, or if a small
    /// allocation fails, and should not return. On Arm and RISC-V, firmware that does not define it
    /// gets one that runs an undefined instruction.
    pub fn samedist_hook_panic();

    /// With `c-runtime` and `alloc`, firmware that calls a test defines this. It returns `size`
    /// bytes at a multiple of `alignment`, which is at most 64, or NULL.
    #[cfg(feature = "alloc")]
    pub fn samedist_hook_allocate(size: usize, alignment: usize) -> *mut core::ffi::c_void;

    /// Takes back what `samedist_hook_allocate` gave for that `size`.
    #[cfg(feature = "alloc")]
    pub fn samedist_hook_free(pointer: *mut core::ffi::c_void, size: usize);
}

// The hook for firmware that has none. It is in assembly, as stable Rust has no weak symbols.
#[cfg(any(target_arch = "arm", target_arch = "riscv32", target_arch = "riscv64"))]
core::arch::global_asm!(
    ".pushsection .text.samedist_hook_panic, \"ax\", %progbits",
    ".balign 4",
    ".weak samedist_hook_panic",
    ".type samedist_hook_panic, %function",
    "samedist_hook_panic:",
    #[cfg(target_arch = "arm")]
    "udf #0",
    #[cfg(not(target_arch = "arm"))]
    "unimp",
    ".popsection",
);

/// The message is dropped, so that its formatting stays out of flash.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        // SAFETY: the firmware defines it, and it takes nothing.
        unsafe { samedist_hook_panic() };
    }
}

#[cfg(feature = "alloc")]
struct Hooks;

#[cfg(feature = "alloc")]
#[global_allocator]
static ALLOCATOR: Hooks = Hooks;

// SAFETY: the hooks' contract is that of an allocator.
#[cfg(feature = "alloc")]
unsafe impl core::alloc::GlobalAlloc for Hooks {
    unsafe fn alloc(&self, layout: core::alloc::Layout) -> *mut u8 {
        // SAFETY: any size and alignment may be asked for.
        unsafe { samedist_hook_allocate(layout.size(), layout.align()).cast() }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: core::alloc::Layout) {
        // SAFETY: the pointer came from `alloc`, with this layout.
        unsafe { samedist_hook_free(pointer.cast(), layout.size()) }
    }
}
