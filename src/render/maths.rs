//! LaTeX's maths as a line of plain text. A command that has no plain form stays as it was written.

/// Deeper braces stay as they were written.
const MAX_DEPTH: usize = 30;

pub fn plain(maths: &str) -> String {
    convert(maths, 0)
}

fn convert(mut rest: &str, depth: usize) -> String {
    if depth > MAX_DEPTH {
        return rest.into();
    }
    let mut text = String::new();
    while !rest.is_empty() {
        text += &piece(&mut rest, depth);
    }
    text
}

fn piece(rest: &mut &str, depth: usize) -> String {
    let argument = |rest: &mut &str| {
        *rest = rest.trim_start();
        if depth > MAX_DEPTH { String::new() } else { piece(rest, depth + 1) }
    };
    match token(rest) {
        "{" => convert(group(rest), depth + 1),
        "^" => match argument(rest) {
            suffix if ["st", "nd", "rd", "th"].contains(&suffix.as_str()) => format!("-{suffix}"),
            mark if ["∘", "′"].contains(&mark.as_str()) => mark.replace('∘', "°"),
            power => format!("^{}", bracketed(&power)),
        },
        "_" => format!("_{}", bracketed(&argument(rest))),
        "~" | "&" => " ".into(),
        "\\frac" | "\\dfrac" | "\\tfrac" => format!("{}/{}", factor(&argument(rest)), factor(&argument(rest))),
        "\\binom" => format!("C({}, {})", argument(rest), argument(rest)),
        "\\sqrt" if !rest.starts_with('[') => format!("√{}", factor(&argument(rest))),
        "\\not" => match argument(rest).as_str() {
            "=" => "≠".into(),
            "∈" => "∉".into(),
            // A combining stroke.
            relation => format!("{relation}\u{338}"),
        },
        "\\overline" | "\\bar" => argument(rest).chars().flat_map(|letter| [letter, '\u{305}']).collect(),
        "\\pmod" => format!("(mod {})", argument(rest)),
        "\\begin" | "\\end" => {
            argument(rest);
            String::new()
        }
        other => match other.strip_prefix('\\') {
            Some(font) if FONTS.split(' ').any(|known| known == font) => argument(rest),
            Some(command) if let Some(symbol) = symbol(command) => symbol.into(),
            Some(_) if rest.starts_with('{') => format!("{other}{{{}}}", argument(rest)),
            _ => other.into(),
        },
    }
}

/// A command, or one character.
fn token<'a>(rest: &mut &'a str) -> &'a str {
    let length = match rest.strip_prefix('\\') {
        Some(name) => 1 + name.bytes().take_while(u8::is_ascii_alphabetic).count().max(1),
        None => 1,
    };
    let token;
    (token, *rest) = rest.split_at(rest.ceil_char_boundary(length));
    token
}

/// Up to the brace that closes the open one.
fn group<'a>(rest: &mut &'a str) -> &'a str {
    let (start, mut open) = (*rest, 1);
    while !rest.is_empty() {
        match token(rest) {
            "{" => open += 1,
            "}" if open == 1 => return &start[..start.len() - rest.len() - 1],
            "}" => open -= 1,
            _ => {}
        }
    }
    start
}

fn bracketed(text: &str) -> String {
    let is_word = text.trim_start_matches('-').chars().all(char::is_alphanumeric);
    if is_word { text.into() } else { format!("({text})") }
}

/// `1/2n` would read as a half of n.
fn factor(text: &str) -> String {
    let is_one = text.chars().count() == 1 || text.chars().all(|letter| letter.is_ascii_digit() || letter == '.');
    if is_one { text.into() } else { format!("({text})") }
}

const FONTS: &str = "text textrm texttt textit textbf textsf textsc textnormal emph mbox mathrm mathtt mathit mathbf \
    mathsf mathcal mathbb boldsymbol operatorname";
const WORDS: &str = "log ln lg exp min max gcd lcm sin cos tan deg det lim mod { } % $ & # _";
const GREEK: &str = "alpha α beta β gamma γ delta δ epsilon ε varepsilon ε theta θ lambda λ mu μ pi π rho ρ sigma σ \
    tau τ phi φ varphi φ omega ω Gamma Γ Delta Δ Theta Θ Sigma Σ Pi Π Phi Φ Omega Ω";

fn symbol(command: &str) -> Option<&str> {
    Some(match command {
        "left" | "right" | "!" | "big" | "Big" | "bigl" | "bigr" | "displaystyle" | "limits" | "tt" | "rm" | "bf" => "",
        "," | ";" | ":" | " " | "quad" | "qquad" => " ",
        "\\" => "; ",
        "le" | "leq" | "leqslant" => "≤",
        "ge" | "geq" | "geqslant" => "≥",
        "ne" | "neq" => "≠",
        "lt" => "<",
        "gt" => ">",
        "approx" => "≈",
        "equiv" => "≡",
        "times" => "×",
        "cdot" => "·",
        "div" => "÷",
        "pm" => "±",
        "oplus" => "⊕",
        "circ" => "∘",
        "prime" => "′",
        "dots" | "ldots" | "cdots" | "dotsc" => "…",
        "to" | "rightarrow" => "→",
        "gets" | "leftarrow" => "←",
        "Rightarrow" | "implies" => "⇒",
        "in" => "∈",
        "notin" => "∉",
        "subseteq" => "⊆",
        "cup" => "∪",
        "cap" => "∩",
        "emptyset" => "∅",
        "land" | "wedge" => "∧",
        "lor" | "vee" => "∨",
        "neg" | "lnot" => "¬",
        "sum" => "∑",
        "prod" => "∏",
        "infty" => "∞",
        "ell" => "ℓ",
        "lfloor" => "⌊",
        "rfloor" => "⌋",
        "lceil" => "⌈",
        "rceil" => "⌉",
        "langle" => "⟨",
        "rangle" => "⟩",
        "mid" | "vert" | "lvert" | "rvert" => "|",
        "bmod" => "mod",
        _ if WORDS.split(' ').any(|word| word == command) => command,
        _ => return GREEK.split(' ').skip_while(|name| *name != command).nth(1).filter(|_| command.is_ascii()),
    })
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn maths_reads_as_text() {
        for (maths, text) in [
            (r"n \leq 200\,000, a_1 \cdots \hookleftarrow \é\", r"n ≤ 200 000, a_1 … \hookleftarrow \é\"),
            (r"i^\textrm{th} 10^{15} 10^{-6} 2^{n-1} a_{i+1} 90^\circ", "i-th 10^15 10^-6 2^(n-1) a_(i+1) 90°"),
            (r"\frac{n(n+1)}{2} \frac12 \frac{1}{2n} \sqrt{x}", "(n(n+1))/2 1/2 1/(2n) √x"),
            (r"c \in \{\texttt{A}, \texttt{\#}\}, 1{,}000 \pi \hat{x} {", r"c ∈ {A, #}, 1,000 π \hat{x} "),
            (r"a \not= b \not\in \overline{AB}", "a ≠ b ∉ A\u{305}B\u{305}"),
        ] {
            assert_eq!(plain(maths), text);
        }
        for deep in ["{", "^", r"\frac"] {
            assert!(plain(&(deep.repeat(3000) + "x")).contains('x'));
        }
    }
}
