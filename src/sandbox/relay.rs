//! Carries what one program says to another, and writes it down.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};

use rustix::event::{PollFd, PollFlags};

use super::watch::read_ready;
use super::{Capture, Error};

/// With this much undelivered, the speaker has to wait.
const BACKLOG: usize = 1 << 20;
const KEPT_TRANSCRIPT: usize = 4 << 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Speaker {
    Judge,
    Program,
}

/// As in an ICPC `.interaction` file: the judge's lines start with `<`, the program's with `>`, and `---` ends a pass.
pub struct Transcript {
    kept: Capture,
    /// Whose line is unfinished.
    speaking: Option<Speaker>,
}

impl Default for Transcript {
    fn default() -> Self {
        Self { kept: Capture::new(KEPT_TRANSCRIPT), speaking: None }
    }
}

impl Transcript {
    pub fn add(&mut self, speaker: Speaker, said: &[u8]) {
        let mut marked = Vec::new();
        for line in said.split_inclusive(|byte| *byte == b'\n') {
            if self.speaking != Some(speaker) {
                marked.extend(self.speaking.map(|_| b'\n'));
                marked.extend(if speaker == Speaker::Judge { b"< " } else { b"> " });
            }
            marked.extend(line);
            self.speaking = (!line.ends_with(b"\n")).then_some(speaker);
        }
        self.kept.push(&marked);
    }

    pub fn end_pass(&mut self) {
        self.kept.push(if self.speaking.take().is_some() { b"\n---\n" } else { b"---\n" });
    }

    pub fn text(&self) -> String {
        self.kept.text()
    }
}

/// One direction. Neither pipe may block.
pub(super) struct Relay<'a> {
    speaker: Speaker,
    from: Option<&'a PipeReader>,
    to: Option<PipeWriter>,
    backlog: VecDeque<u8>,
    /// Bytes, so far.
    pub heard: u64,
    delivered: u64,
}

impl<'a> Relay<'a> {
    pub fn new(speaker: Speaker, from: &'a PipeReader, to: PipeWriter) -> Self {
        Self { speaker, from: Some(from), to: Some(to), backlog: VecDeque::new(), heard: 0, delivered: 0 }
    }

    /// What must be ready before it can go on.
    pub fn awaited(&self) -> impl Iterator<Item = PollFd<'_>> {
        let from = if self.backlog.len() < BACKLOG { self.from } else { None };
        let to = if self.backlog.is_empty() { None } else { self.to.as_ref() };
        from.map(|pipe| PollFd::new(pipe, PollFlags::IN))
            .into_iter()
            .chain(to.map(|pipe| PollFd::new(pipe, PollFlags::OUT)))
    }

    /// Reads once and writes once. Returns whether anything moved.
    pub fn pump(&mut self, buffer: &mut [u8], transcript: &mut Transcript) -> Result<bool, Error> {
        let before = self.heard + self.delivered;
        if self.backlog.len() < BACKLOG
            && let Some(from) = self.from
            && let Some(count) = read_ready(from, buffer)?
        {
            transcript.add(self.speaker, &buffer[..count]);
            self.backlog.extend(&buffer[..count]);
            self.heard += count as u64;
            self.from = (count > 0).then_some(from);
        }
        if !self.backlog.is_empty()
            && let Some(to) = &mut self.to
        {
            match to.write(self.backlog.as_slices().0) {
                Ok(count) => {
                    self.backlog.drain(..count);
                    self.delivered += count as u64;
                }
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.to = None,
                Err(_) => {}
            }
        }
        if self.to.is_none() {
            self.backlog.clear();
        }
        Ok(self.heard + self.delivered > before)
    }

    pub fn is_empty(&self) -> bool {
        self.backlog.is_empty()
    }

    /// Whether the speaker has closed its end.
    pub fn is_closed(&self) -> bool {
        self.from.is_none()
    }

    /// The listener meets the end of its input. The speaker can go on, and never meets a closed pipe.
    pub fn hang_up(&mut self) {
        self.to = None;
    }
}
