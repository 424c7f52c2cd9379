//! Commands that stand for a character, or that Markdown has no use for.

/// Longest first, where one starts another.
pub const LIGATURES: [(&str, &str); 8] =
    [("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("<<", "«"), (">>", "»"), ("`", "‘"), ("~", "\u{a0}")];

pub fn symbol(command: &str) -> Option<&str> {
    Some(match command {
        "%" | "&" | "$" | "#" | "_" | "{" | "}" => command,
        " " | "\n" | ";" | ":" | "quad" | "qquad" | "enspace" | "space" => " ",
        "," | "thinspace" => "\u{a0}",
        "ldots" | "dots" | "textellipsis" => "…",
        "textbackslash" => "\\",
        "textasciitilde" => "~",
        "textasciicircum" => "^",
        "textunderscore" => "_",
        "textbar" => "|",
        "textless" => "<",
        "textgreater" => ">",
        "textquotedbl" => "\"",
        "textquotesingle" => "'",
        "textendash" => "–",
        "textemdash" => "—",
        "textdegree" => "°",
        "copyright" | "textcopyright" => "©",
        "pounds" => "£",
        "euro" => "€",
        "ss" => "ß",
        "aa" => "å",
        "AA" => "Å",
        "ae" => "æ",
        "AE" => "Æ",
        "o" => "ø",
        "O" => "Ø",
        "l" => "ł",
        "L" => "Ł",
        "i" => "i",
        "LaTeX" | "TeX" => command,
        _ => return None,
    })
}

/// The combining mark that goes after the command's argument.
pub fn accent(command: &str) -> Option<char> {
    Some(match command {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30a}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "c" => '\u{327}',
        _ => return None,
    })
}

/// For a command that only affects the look: how many arguments go with it. Any further one is ordinary text.
pub fn layout_arguments(command: &str) -> Option<usize> {
    const WITH_NONE: &str = "noindent indent centering raggedright raggedleft hfill vfill smallskip medskip bigskip \
        newpage clearpage pagebreak nopagebreak hline toprule midrule bottomrule tiny scriptsize footnotesize small \
        normalsize large Large LARGE huge Huge rm sf sc normalfont textrm textsf textsc textnormal text mbox fbox \
        underline footnotemark nextsample remainingsamples protect relax xspace - / @ !";
    match command {
        "vspace" | "hspace" | "label" | "cline" | "color" | "textcolor" | "scalebox" | "parbox" => Some(1),
        "setlength" | "addtolength" | "setcounter" | "multirow" | "resizebox" => Some(2),
        _ => WITH_NONE.split_whitespace().any(|known| known == command).then_some(0),
    }
}
