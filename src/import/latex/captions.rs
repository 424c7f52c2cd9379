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
        let (mut open, mut open_parts) = (None, 0usize);
        // Of the open figure or table.
        let (mut name, mut labels) = (None, Vec::new());
        while !scanner.rest.is_empty() {
            scanner.verbatim_until("\\");
            let command = scanner.command();
            let argument = if ["begin", "end", "label"].contains(&command) { scanner.argument() } else { "" };
            match (command, argument.trim_end_matches('*'), open) {
                ("begin", "figure" | "wrapfigure", _) => open = Some("Figure"),
                ("begin", "table", _) => open = Some("Table"),
                ("begin", "subfigure", _) => open_parts += 1,
                ("end", "subfigure", _) => open_parts = open_parts.saturating_sub(1),
                ("end", "figure" | "wrapfigure" | "table", _) => {
                    captions.by_label.extend(labels.drain(..).filter_map(|label| Some((label, name?))));
                    (open, name) = (None, None);
                }
                ("caption", _, Some(kind)) if open_parts == 0 && !scanner.rest.starts_with('*') => {
                    name = Some((kind, *counts.entry(kind).and_modify(|count| *count += 1).or_insert(1)));
                    captions.coming.push_back(name);
                }
                ("caption", ..) => captions.coming.push_back(None),
                ("label", _, Some(_)) => labels.push(argument.to_owned()),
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
