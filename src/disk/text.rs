//! Reads text whatever editor saved it.

use std::fs::{self, File};
use std::io::{self, BufRead, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::model::diagnostic::line_of;

#[derive(Debug, thiserror::Error)]
pub enum TextError {
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("it is not text, or it is UTF-16 without a byte-order mark; save it as UTF-8")]
    Binary,
    #[error("line {0} is not valid UTF-8; save the file as UTF-8")]
    NotUtf8(usize),
}

/// What to make of bytes that are not UTF-8.
#[derive(Clone, Copy)]
pub enum Legacy {
    /// For data, where a wrong guess would change an answer.
    Refuse,
    /// For source code, where such bytes are nearly always an accent in a comment.
    Windows1252,
}

pub fn read(path: &Path, limit: u64, legacy: Legacy) -> Result<String, TextError> {
    decode(&read_bytes(path, limit)?, legacy)
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, TextError> {
    // Checked before opening, because opening a named pipe would block.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(TextError::NotAFile);
    }
    if metadata.len() > limit {
        return Err(TextError::TooLarge(limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Honours a byte-order mark, and makes every line end in `\n`.
pub fn decode(bytes: &[u8], legacy: Legacy) -> Result<String, TextError> {
    let (text, _) = decode_exactly(bytes, legacy)?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// Streams a file too large to hold, without a byte-order mark or carriage returns.
pub fn stream(file: File) -> io::Result<impl BufRead> {
    struct Cleaned<R>(R);
    impl<R: Read> Read for Cleaned<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            loop {
                let count = self.0.read(buffer)?;
                if !buffer[..count].contains(&b'\r') {
                    return Ok(count);
                }
                let kept: Vec<u8> = buffer[..count].iter().copied().filter(|byte| *byte != b'\r').collect();
                if !kept.is_empty() {
                    buffer[..kept.len()].copy_from_slice(&kept);
                    return Ok(kept.len());
                }
            }
        }
    }
    let mut reader = io::BufReader::with_capacity(1 << 16, Cleaned(file));
    if reader.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
        reader.consume(3);
    }
    Ok(reader)
}

/// How a file was encoded, so that it can be written back alike.
#[derive(Clone, Copy)]
pub struct Saved {
    encoding: &'static Encoding,
    has_mark: bool,
}

/// Leaves the line ends as they are.
pub fn decode_exactly(bytes: &[u8], legacy: Legacy) -> Result<(String, Saved), TextError> {
    let (marked, mark_length) = Encoding::for_bom(bytes).unzip();
    let body = &bytes[mark_length.unwrap_or(0)..];
    let encoding = match (marked.filter(|encoding| *encoding != UTF_8), str::from_utf8(body), legacy) {
        (Some(utf16), ..) => utf16,
        _ if body.contains(&0) => return Err(TextError::Binary),
        (_, Ok(_), _) => UTF_8,
        (.., Legacy::Windows1252) => WINDOWS_1252,
        (_, Err(error), Legacy::Refuse) => {
            return Err(TextError::NotUtf8(line_of(&String::from_utf8_lossy(body), error.valid_up_to())));
        }
    };
    Ok((encoding.decode_without_bom_handling(body).0.into_owned(), Saved { encoding, has_mark: marked.is_some() }))
}

/// Text with the line ends of an earlier version, and its encoding if that was one of Unicode's.
pub fn saved_like(earlier: &[u8], text: &str) -> Vec<u8> {
    let text = if earlier.contains(&b'\r') { text.replace('\n', "\r\n") } else { text.to_owned() };
    decode_exactly(earlier, Legacy::Refuse).map_or_else(|_| text.clone().into(), |(_, saved)| saved.encode(&text))
}

impl Saved {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self.encoding {
            encoding if encoding == UTF_16LE => units().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => units().flat_map(u16::to_be_bytes).collect(),
            encoding => [if self.has_mark { "\u{feff}".as_bytes() } else { &[] }, &encoding.encode(text).0].concat(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_alike() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in ["é\nb".as_bytes(), "\u{feff}é\r\nb".as_bytes(), "é\rb".as_bytes(), b"\xe9\nb", &utf16] {
            assert_eq!(decode(saved, Legacy::Windows1252).unwrap(), "é\nb");
        }
    }

    #[test]
    fn data_is_never_guessed() {
        assert!(matches!(decode(b"a\n\xe9", Legacy::Refuse), Err(TextError::NotUtf8(2))));
        assert!(matches!(decode(b"a\0b\0", Legacy::Refuse), Err(TextError::Binary)));
    }
}
