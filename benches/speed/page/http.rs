//! Just enough HTTP to talk to a server on this machine. The functional tests use it too.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

/// Only a hang takes this long, however loaded the machine is.
pub const PATIENCE: Duration = Duration::from_secs(180);

pub struct Response {
    pub status: u16,
    head: String,
    rest: BufReader<TcpStream>,
    is_over: bool,
}

/// `request` is a method and a path. `Host` is added unless it is among the headers.
pub fn send(port: u16, request: &str, headers: &[(&str, &str)], body: &str) -> io::Result<Response> {
    let mut text = format!("{request} HTTP/1.1\r\nContent-Type: application/json\r\n");
    if !headers.iter().any(|(name, _)| *name == "Host") {
        text += &format!("Host: 127.0.0.1:{port}\r\n");
    }
    text.extend(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
    text += &format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    let _a_refusal_may_come_first = stream.write_all(text.as_bytes());

    let (mut rest, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") && rest.read_line(&mut head)? > 0 {}
    let status = head.split(' ').nth(1).and_then(|status| status.parse().ok());
    let status = status.ok_or_else(|| io::Error::other(format!("not a response: {head:?}")))?;
    Ok(Response { status, head, rest, is_over: false })
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(':'));
        headers.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    /// The next chunk of a streamed body, or the whole of any other. It is empty at the end.
    pub fn piece(&mut self) -> io::Result<String> {
        if self.is_over {
            return Ok(String::new());
        }
        let whole = self.header("Content-Length").map(str::parse);
        let is_whole = whole.is_some();
        let mut line = String::new();
        while !is_whole && line.trim().is_empty() && self.rest.read_line(&mut line)? > 0 {}
        let length = whole.unwrap_or_else(|| u64::from_str_radix(line.trim(), 16)).map_err(io::Error::other)?;
        self.is_over = is_whole || length == 0;
        io::read_to_string(self.rest.by_ref().take(length))
    }

    pub fn text(mut self) -> io::Result<String> {
        let mut text = String::new();
        while !self.is_over {
            text += &self.piece()?;
        }
        Ok(text)
    }
}
