//! Signals to a stream: to end it once every row that has been read is dealt with, or to accept it.

use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::thread;

/// What one read gave. Nothing is the end of the input.
type Chunk = io::Result<Vec<u8>>;

/// SIGUSR1, which asks for the present state to be taken as normal.
pub struct Acceptance(Arc<AtomicBool>);

impl Acceptance {
    pub fn listen() -> io::Result<Self> {
        let asked = Arc::default();
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGUSR1, Arc::clone(&asked))?;
        Ok(Self(asked))
    }

    /// Whether the signal came since the last call.
    pub fn is_asked(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

/// The signal that asked the program to stop, once one has.
#[derive(Clone, Default)]
pub struct Stop(Arc<OnceLock<i32>>);

impl Stop {
    /// The same input, which fails after SIGINT, SIGTERM or SIGHUP. It does not just end, since half
    /// a line would then pass for a row. A thread reads it, as a read may wait for ever.
    pub fn on_signal(&self, mut input: Box<dyn Read + Send>) -> io::Result<Box<dyn Read + Send>> {
        let (sender, chunks) = sync_channel(0);
        self.listen(sender.clone())?;
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while sender.send(input.read(&mut buffer).map(|count| buffer[..count].into())).is_ok() {
            }
        });
        Ok(Box::new(Received { chunks, chunk: Cursor::default() }))
    }

    /// Ends the program as the signal would have, if one came.
    pub fn obey(&self) {
        #[cfg(unix)]
        self.0.get().map(|&signal| signal_hook::low_level::emulate_default_handler(signal));
    }

    #[cfg(not(unix))]
    fn listen(&self, _: SyncSender<Chunk>) -> io::Result<()> {
        Ok(())
    }

    #[cfg(unix)]
    fn listen(&self, sender: SyncSender<Chunk>) -> io::Result<()> {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        // Under nohup, the stream must outlive its terminal.
        let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        let mut signals =
            signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
        let stop = self.clone();
        thread::spawn(move || {
            for signal in signals.forever() {
                stop.0.get_or_init(|| signal);
                _ = sender.send(Err(io::Error::other("stopped by a signal")));
            }
        });
        Ok(())
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

struct Received {
    chunks: Receiver<Chunk>,
    chunk: Cursor<Vec<u8>>,
}

impl Read for Received {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            self.chunk = Cursor::new(self.chunks.recv().map_err(io::Error::other)??);
        }
        self.chunk.read(buffer)
    }
}
