//! A bot's standard input and output, with a time limit on every wait, so that a bot can never block a game.
//!
//! On Unix the game's own thread reads and writes. Handing each line to another thread, as other systems must, takes
//! several times as long as a quick bot's move.

pub use self::system::{Input, Output};

/// The result of a wait for output.
pub enum Arrival {
    /// Some bytes were appended.
    Bytes,
    Nothing,
    End,
}

const CHUNK_BYTES: usize = 4_096;

#[cfg(unix)]
mod system {
    use std::io::{self, ErrorKind, Read, Write};
    use std::os::fd::AsFd;
    use std::process::{ChildStdin, ChildStdout};
    use std::time::{Duration, Instant};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    use super::{Arrival, CHUNK_BYTES};

    /// How long to keep looking for output before sleeping. Waking a core can take longer than a quick bot's move.
    const SPIN: Duration = Duration::from_micros(100);

    pub struct Input(ChildStdin);

    pub struct Output(ChildStdout);

    fn wait_for(pipe: &impl AsFd, event: PollFlags, timeout: Duration) {
        // Whatever ends the wait, the caller then tries the pipe again.
        let _ = poll(&mut [PollFd::new(pipe, event)], Timespec::try_from(timeout).ok().as_ref());
    }

    fn is_not_ready(cause: &io::Error) -> bool {
        matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
    }

    impl Input {
        pub fn new(pipe: ChildStdin) -> io::Result<Self> {
            rustix::io::ioctl_fionbio(&pipe, true)?;
            Ok(Self(pipe))
        }

        /// Writes as many bytes as the pipe takes, and returns their number. If it takes none, waits up to `timeout`.
        pub fn write(&mut self, bytes: &[u8], timeout: Duration) -> io::Result<usize> {
            match self.0.write(bytes) {
                Err(cause) if is_not_ready(&cause) => {
                    wait_for(&self.0, PollFlags::OUT, timeout);
                    Ok(0)
                }
                written => written,
            }
        }
    }

    impl Output {
        pub fn new(pipe: ChildStdout) -> io::Result<Self> {
            rustix::io::ioctl_fionbio(&pipe, true)?;
            Ok(Self(pipe))
        }

        pub fn read(&mut self, bytes: &mut Vec<u8>, timeout: Duration) -> Arrival {
            let started = Instant::now();
            let mut chunk = [0; CHUNK_BYTES];
            loop {
                match self.0.read(&mut chunk) {
                    Ok(count @ 1..) => {
                        bytes.extend_from_slice(&chunk[..count]);
                        return Arrival::Bytes;
                    }
                    Err(cause) if is_not_ready(&cause) => {}
                    _ => return Arrival::End,
                }
                match started.elapsed() {
                    waited if waited >= timeout => return Arrival::Nothing,
                    waited if waited < SPIN => std::thread::yield_now(),
                    waited => wait_for(&self.0, PollFlags::IN, timeout - waited),
                }
            }
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::io::{self, Read, Write};
    use std::process::{ChildStdin, ChildStdout};
    use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
    use std::thread::Builder;
    use std::time::Duration;

    use super::{Arrival, CHUNK_BYTES};

    pub struct Input(Sender<Vec<u8>>);

    pub struct Output(Receiver<Vec<u8>>);

    impl Input {
        pub fn new(mut pipe: ChildStdin) -> io::Result<Self> {
            let (sender, chunks) = mpsc::channel::<Vec<u8>>();
            Builder::new().spawn(move || chunks.iter().try_for_each(|chunk| pipe.write_all(&chunk)))?;
            Ok(Self(sender))
        }

        pub fn write(&mut self, bytes: &[u8], _timeout: Duration) -> io::Result<usize> {
            self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
        }
    }

    impl Output {
        pub fn new(mut pipe: ChildStdout) -> io::Result<Self> {
            let (sender, chunks) = mpsc::sync_channel(4);
            Builder::new().spawn(move || {
                let mut chunk = [0; CHUNK_BYTES];
                while let Ok(count @ 1..) = pipe.read(&mut chunk)
                    && sender.send(chunk[..count].to_vec()).is_ok()
                {}
            })?;
            Ok(Self(chunks))
        }

        pub fn read(&mut self, bytes: &mut Vec<u8>, timeout: Duration) -> Arrival {
            match self.0.recv_timeout(timeout) {
                Ok(chunk) => {
                    bytes.extend(chunk);
                    Arrival::Bytes
                }
                Err(RecvTimeoutError::Timeout) => Arrival::Nothing,
                Err(RecvTimeoutError::Disconnected) => Arrival::End,
            }
        }
    }
}
