//! How the `samedist` command reads files. It is a library so that it can be fuzzed and timed on
//! its own, and it promises no stable API.

pub mod table;
