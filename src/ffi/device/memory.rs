//! Copying and clearing memory on Arm with no operating system. The compiler calls these by the
//! names of Arm's run-time ABI, and Rust's own take 1,600 bytes more flash. Sealing keeps them private.
//!
//! # Safety
//! Each pointer is valid for `count` bytes, and a copy's two ranges do not overlap. The accesses are
//! volatile, or the compiler would turn each loop back into a call of the function that holds it.

use core::mem::MaybeUninit;

const WORD: usize = size_of::<u32>();

/// Copies the bytes from `*done` on in pieces of type `T`, while whole ones are left.
unsafe fn copy<T>(to: *mut u8, from: *const u8, count: usize, done: &mut usize) {
    while count - *done >= size_of::<T>() {
        // SAFETY: the module's contract, and the caller has checked the alignment. Padding may be copied.
        unsafe {
            let piece = from.add(*done).cast::<MaybeUninit<T>>().read_volatile();
            to.add(*done).cast::<MaybeUninit<T>>().write_volatile(piece);
        }
        *done += size_of::<T>();
    }
}

/// The same, writing zeros.
unsafe fn clear<T: Default>(to: *mut u8, count: usize, done: &mut usize) {
    while count - *done >= size_of::<T>() {
        // SAFETY: the module's contract, and the caller has checked the alignment.
        unsafe { to.add(*done).cast::<T>().write_volatile(T::default()) };
        *done += size_of::<T>();
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __aeabi_memcpy(to: *mut u8, from: *const u8, count: usize) {
    let done = &mut 0;
    // SAFETY: the module's contract. Words are copied only between aligned addresses.
    unsafe {
        if (to.addr() | from.addr()).is_multiple_of(WORD) {
            copy::<u32>(to, from, count, done);
        }
        copy::<u8>(to, from, count, done);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __aeabi_memclr(to: *mut u8, count: usize) {
    let done = &mut 0;
    // SAFETY: the module's contract. Words are written only at aligned addresses.
    unsafe {
        if to.addr().is_multiple_of(WORD) {
            clear::<u32>(to, count, done);
        }
        clear::<u8>(to, count, done);
    }
}

/// The ABI's forms for addresses that are known to be multiples of 4 or of 8.
macro_rules! aligned {
    ($($copy:ident, $clear:ident;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $copy(to: *mut u8, from: *const u8, count: usize) {
            // SAFETY: the module's contract.
            unsafe { __aeabi_memcpy(to, from, count) }
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $clear(to: *mut u8, count: usize) {
            // SAFETY: the module's contract.
            unsafe { __aeabi_memclr(to, count) }
        }
    )*};
}

aligned! {
    __aeabi_memcpy4, __aeabi_memclr4;
    __aeabi_memcpy8, __aeabi_memclr8;
}
