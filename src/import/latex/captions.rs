//! Numbers the figures and tables, which the text may refer to before they come.

use std::collections::{BTreeMap, VecDeque};

use super::scanner::Scanner;

/// Such as "Figure" and 2.
type Name = (&'static str, usize);

#[derive(Default)]
pub struct Captions {
    /// Of the captions that are yet to be converted.
    coming: VecDeque<Option<Name>>,
    by_label: BTreeMap<String, Name>,
}

impl Captions {
    pub fn find(latex: &str) -> Self {
        let (mut captions, mut scanner) = (Self::default(), Scanner { rest: latex });
        let mut counts = BTreeMap::new();
        // The open figure or table, the labels in it so far, and how many parts of it are open.
        let (mut open, mut labels, mut parts) = (None, Vec::new(), 0usize);
        while !scanner.rest.is_empty() {
            scanner.verbatim_until("\\");
            let command = scanner.command();
            let argument = if ["begin", "end", "label"].contains(&command) { scanner.argument() } else { "" };
            match (command, argument.trim_end_matches('*'), open) {
                ("begin", "figure" | "wrapfigure", _) => open = Some("Figure"),
                ("begin", "table", _) => open = Some("Table"),
                ("begin", "subfigure", _) => parts += 1,
                ("end", "subfigure", _) => parts = parts.saturating_sub(1),
                ("end", "figure" | "wrapfigure" | "table", _) => open = None,
                ("caption", _, Some(kind)) if parts == 0 && !scanner.rest.starts_with('*') => {
                    let count = counts.entry(kind).and_modify(|count| *count += 1).or_insert(1);
                    captions.coming.push_back(Some((kind, *count)));
                    captions.by_label.extend(labels.drain(..).map(|label| (label, (kind, *count))));
                }
                ("caption", ..) => captions.coming.push_back(None),
                ("label", _, Some(kind)) => match captions.coming.back() {
                    Some(Some(name)) if parts == 0 && name.0 == kind => {
                        captions.by_label.insert(argument.into(), *name);
                    }
                    _ => labels.push(argument.to_owned()),
                },
                _ => {}
            }
        }
        captions
    }

    /// What the next caption starts with.
    pub fn next_name(&mut self) -> String {
        self.coming.pop_front().flatten().map(|(kind, number)| format!("{kind} {number}: ")).unwrap_or_default()
    }

    /// Takes the argument only if it is the label of one.
    pub fn named(&self, scanner: &mut Scanner) -> Option<Name> {
        let mut ahead = Scanner { rest: scanner.rest };
        let name = *self.by_label.get(ahead.argument())?;
        *scanner = ahead;
        Some(name)
    }
}
