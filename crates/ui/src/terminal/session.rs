//! Runs a full-screen app on the terminal, and restores the terminal however the app ends.
//!
//! The app runs on its own thread, so that resizing and quitting work even during a long search.

use std::io;
use std::io::IsTerminal;
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TryRecvError};

use plotwright_core::{Error, ErrorKind, Result, cancel, threads};
use ratatui::crossterm::event;
use ratatui::crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

use super::screen;
use super::screen::Screen;
use crate::live::{Paced, Speed, StepTimer};

/// A full-screen app (`Watch` or `Replay`), driven by a timer and by key presses.
pub trait App: Paced {
    fn screen(&mut self) -> Screen;
    fn press(&mut self, key: KeyCode);
}

/// Handles the keys for pausing and changing speed, which all apps share.
pub fn change_speed(speed: &mut Speed, key: KeyCode) {
    match key {
        KeyCode::Char(' ' | 'p') => speed.is_paused = !speed.is_paused,
        KeyCode::Char('+' | '=') => speed.set_doublings(speed.doublings() + 1),
        KeyCode::Char('-' | '_') => speed.set_doublings(speed.doublings() - 1),
        _ => {}
    }
}

/// Whether stdout is a terminal that supports full-screen drawing.
pub fn is_available() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// The terminal's height in rows, or 24 if that is unknown.
pub fn height() -> usize {
    ratatui::crossterm::terminal::size().map_or(24, |(_, rows)| usize::from(rows))
}

/// Runs the app until the user quits or the process is interrupted.
pub fn run(app: impl App + Send + 'static) -> Result<()> {
    let failed = |cause: io::Error| Error::new(ErrorKind::Io, format!("cannot use the terminal: {cause}"));
    let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let _restorer = RestoreOnDrop;
    let mut terminal = ratatui::try_init().map_err(failed)?;
    plotwright_language::silence_caught_panics();
    let (keys, key_inbox) = mpsc::channel();
    let (screen_outbox, screens) = mpsc::sync_channel(2);
    threads::spawn(move || app_loop(app, &key_inbox, &screen_outbox))?;

    let mut screen = Screen::default();
    let mut is_stale = true;
    while !cancel::is_cancelled() {
        match screens.try_recv() {
            Ok(next) => {
                screen = screens.try_iter().last().unwrap_or(next);
                is_stale = true;
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return Err(failed(io::Error::other("the game stopped"))),
        }
        if std::mem::take(&mut is_stale) {
            terminal.draw(|frame| screen::draw(&screen, has_colour, frame.buffer_mut())).map_err(failed)?;
        }
        let is_ready = event::poll(StepTimer::FRAME / 2).map_err(failed)?;
        match is_ready.then(event::read).transpose().map_err(failed)? {
            Some(Event::Key(key)) if key.kind != KeyEventKind::Release => match key.code {
                KeyCode::Char('q' | 'Q') | KeyCode::Esc if !screen.is_typing => break,
                KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => break,
                code => _ = keys.send(code),
            },
            Some(Event::Resize(..)) => is_stale = true,
            _ => {}
        }
    }
    Ok(())
}

/// Restores the terminal when dropped. On a panic, the hook from `try_init` restores it before the message prints.
struct RestoreOnDrop;

impl Drop for RestoreOnDrop {
    fn drop(&mut self) {
        // A terminal that has been closed cannot be restored, and there is nobody left to tell.
        let _ = ratatui::try_restore();
    }
}

/// The loop of the app's thread. It handles keys, runs the steps that are due, and sends the screens to be drawn.
fn app_loop(mut app: impl App, keys: &Receiver<KeyCode>, screens: &SyncSender<Screen>) {
    let mut timer = StepTimer::start();
    while screens.send(app.screen()).is_ok() {
        match keys.recv_timeout(timer.time_to_wait(&app)) {
            Ok(key) => app.press(key),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        timer.catch_up(&mut app);
    }
}
