//! Keeps the start and the end of a stream, in bounded memory.

#[derive(Debug, Default)]
pub struct Capture {
    head: Vec<u8>,
    tail: Vec<u8>,
    kept: usize,
    total: u64,
    lines: u64,
}

impl Capture {
    /// Keeps `kept` bytes at each end.
    pub(super) fn new(kept: usize) -> Self {
        Self { kept, ..Self::default() }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        self.lines += bytes.iter().filter(|byte| **byte == b'\n').count() as u64;
        let (first, rest) = bytes.split_at(bytes.len().min(self.kept - self.head.len()));
        self.head.extend_from_slice(first);
        self.tail.extend_from_slice(rest);
        self.tail.drain(..self.tail.len().saturating_sub(self.kept));
    }

    pub(super) fn total(&self) -> u64 {
        self.total
    }

    pub(super) fn lines(&self) -> u64 {
        self.lines
    }

    pub fn text(&self) -> String {
        let gap = match self.total - (self.head.len() + self.tail.len()) as u64 {
            0 => String::new(),
            left_out => format!("\n[{left_out} bytes left out]\n"),
        };
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), &self.tail].concat()).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_both_ends() {
        let mut capture = Capture::new(3);
        capture.push(b"abcde");
        assert_eq!(capture.text(), "abcde");
        capture.push(b"fgh\xff");
        assert_eq!(capture.text(), "abc\n[3 bytes left out]\ngh\u{fffd}");
    }
}
