//! Runs a show on the terminal, and gives the terminal back however the show ends.
//!
//! The show has a thread of its own, so that the screen resizes and quits even while a script thinks.

use std::io;
use std::io::IsTerminal;
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TryRecvError};

use plotwright_core::{Error, ErrorKind, Result, cancel, threads};
use ratatui::crossterm::event;
use ratatui::crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

use super::screen;
use super::screen::Scene;
use crate::live::{Metronome, Paced, Speed};

/// Something that changes with time and keys.
pub trait Show: Paced {
    fn scene(&mut self) -> Scene;
    fn press(&mut self, key: KeyCode);
}

/// The keys that every show has.
pub fn change_speed(speed: &mut Speed, key: KeyCode) {
    match key {
        KeyCode::Char(' ' | 'p') => speed.is_paused = !speed.is_paused,
        KeyCode::Char('+' | '=') => speed.set_doublings(speed.doublings() + 1),
        KeyCode::Char('-' | '_') => speed.set_doublings(speed.doublings() - 1),
        _ => {}
    }
}

/// Whether there is a screen to draw on.
pub fn is_available() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// How many lines the screen has.
pub fn height() -> usize {
    ratatui::crossterm::terminal::size().map_or(24, |(_, rows)| usize::from(rows))
}

/// Returns when the viewer quits, or the process is interrupted.
pub fn run(show: impl Show + Send + 'static) -> Result<()> {
    let failed = |cause: io::Error| Error::new(ErrorKind::Io, format!("cannot use the terminal: {cause}"));
    let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let _restorer = Restorer;
    let mut terminal = ratatui::try_init().map_err(failed)?;
    plotwright_language::silence_caught_panics();
    let (keys, key_inbox) = mpsc::channel();
    let (scene_outbox, scenes) = mpsc::sync_channel(2);
    threads::spawn(move || perform(show, &key_inbox, &scene_outbox))?;

    let mut scene = Scene::default();
    let mut is_stale = true;
    while !cancel::is_cancelled() {
        match scenes.try_recv() {
            Ok(next) => {
                scene = scenes.try_iter().last().unwrap_or(next);
                is_stale = true;
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return Err(failed(io::Error::other("the game stopped"))),
        }
        if std::mem::take(&mut is_stale) {
            terminal.draw(|frame| screen::draw(&scene, has_colour, frame.buffer_mut())).map_err(failed)?;
        }
        match event::poll(Metronome::FRAME / 2)
            .and_then(|is_ready| is_ready.then(event::read).transpose())
            .map_err(failed)?
        {
            Some(Event::Key(key)) if key.kind != KeyEventKind::Release => match key.code {
                KeyCode::Char('q' | 'Q') | KeyCode::Esc if !scene.is_typing => break,
                KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => break,
                code => {
                    let _ = keys.send(code);
                }
            },
            Some(Event::Resize(..)) => is_stale = true,
            _ => {}
        }
    }
    Ok(())
}

/// Panics are covered too: `try_init` installs a hook that restores the screen before the message prints.
struct Restorer;

impl Drop for Restorer {
    fn drop(&mut self) {
        // A terminal that has been closed cannot be restored, and there is nobody left to tell.
        let _ = ratatui::try_restore();
    }
}

/// Steps the show on time, and sends at most one scene a frame however fast it goes.
fn perform(mut show: impl Show, keys: &Receiver<KeyCode>, scenes: &SyncSender<Scene>) {
    let mut metronome = Metronome::start();
    while scenes.send(show.scene()).is_ok() {
        match keys.recv_timeout(metronome.time_to_wait(&show)) {
            Ok(key) => show.press(key),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        metronome.catch_up(&mut show);
    }
}
