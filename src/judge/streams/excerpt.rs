//! The part of a long text that a report holds.

use std::io::{self, BufRead, Read};

use crate::sandbox::Run;

const LINES_AROUND: usize = 3;
const LONGEST_LINE: u64 = 2000;

pub fn around(line: usize, reader: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let skipped = line.saturating_sub(LINES_AROUND + 1);
    (0..skipped).try_for_each(|_| reader.skip_until(b'\n').map(drop))?;
    bytes.extend(if skipped > 0 { format!("[{skipped} lines left out]\n") } else { String::new() }.bytes());
    for _ in skipped..line + LINES_AROUND {
        if reader.take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
            bytes.extend("…\n".bytes());
        }
    }
    bytes.extend(if reader.fill_buf()?.is_empty() { "" } else { "[the rest left out]\n" }.bytes());
    Ok(bytes)
}

/// The end of what one of the problem's own programs printed, on lines of its own.
pub fn last_words(run: &Run) -> String {
    const LINES: usize = 6;
    let printed = run.printed.text();
    let lines: Vec<_> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
    lines[lines.len().saturating_sub(LINES)..].iter().map(|line| format!("\n  {line:.200}")).collect()
}
