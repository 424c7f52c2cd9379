//! A cursor over text, shared by the parsers of signatures, ranges and values.

const MAX_DEPTH: usize = 32;

pub struct Scanner<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, depth: 0 }
    }

    /// What is left, after any white space.
    pub fn rest(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        self.rest
    }

    pub fn at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    pub fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub fn expect_end(&mut self) -> Result<(), String> {
        if self.at_end() { Ok(()) } else { Err(self.unexpected("nothing more")) }
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest().split_at(bytes);
        self.rest = rest;
        taken
    }

    pub fn peek_word(&mut self) -> &'a str {
        let rest = self.rest();
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        if rest.starts_with(|c: char| c.is_ascii_digit()) { "" } else { &rest[..end] }
    }

    pub fn word(&mut self, what: &str) -> Result<&'a str, String> {
        match self.peek_word().len() {
            0 => Err(self.unexpected(what)),
            length => Ok(self.take(length)),
        }
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    /// An unsigned decimal literal without its underscores, if one comes next. It stops before `..`.
    pub fn number(&mut self) -> Option<String> {
        let bytes = self.rest().as_bytes();
        let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
        let mut end = 0;
        loop {
            end += match bytes.get(end) {
                Some(b'0'..=b'9') => 1,
                Some(b'_') if end > 0 => 1,
                Some(b'.') if is_digit(end + 1) => 1,
                Some(b'e' | b'E') if end > 0 && is_digit(end + 1) => 1,
                Some(b'e' | b'E') if end > 0 && is_digit(end + 2) && b"+-".contains(&bytes[end + 1]) => 2,
                _ => break,
            };
        }
        (end > 0).then(|| self.take(end).replace('_', ""))
    }

    /// Runs `parse` one level deeper, so that no input can overflow the stack.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T, String>) -> Result<T, String> {
        if self.depth == MAX_DEPTH {
            return Err(format!("it nests deeper than the limit of {MAX_DEPTH} levels"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Items separated by commas, up to and including `close`. A trailing comma is allowed.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.nested(&mut item)?);
            if !self.eat(",") && !self.rest().starts_with(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    pub fn unexpected(&mut self, wanted: &str) -> String {
        match self.rest().lines().next() {
            None => format!("expected {wanted}, but the text ends"),
            Some(line) => format!("expected {wanted} at `{}`", line.chars().take(20).collect::<String>()),
        }
    }
}
