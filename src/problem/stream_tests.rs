//! Reads the tests of a stdin/stdout problem: text in the TOML, named files, or folders of `.in` and `.ans` files.

use super::WrittenTest;
use super::document::Table;
use super::tests_table::TestReader;
use crate::model::stream::{Stream, TokenRules};

/// Where a package keeps them. They are used when the TOML lists no tests of that kind.
const USUAL_FOLDERS: [&str; 2] = ["data/sample", "data/secret"];

/// The flags that every test has unless it gives its own.
pub fn shared_flags(root: &Table) -> String {
    let compare = root.table("compare");
    let tolerance = compare
        .as_ref()
        .and_then(|compare| compare.fraction("tolerance"))
        .map(|error| format!("float_tolerance {error}"));
    [tolerance, compare.and_then(|compare| compare.text("flags"))].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

impl TestReader<'_> {
    pub fn streams(&mut self, root: &Table, has_checker: bool) -> Vec<WrittenTest> {
        let mut tests = Vec::new();
        for ((key, noun, hidden), usual) in
            [("examples", "example", false), ("tests", "test", true)].into_iter().zip(USUAL_FOLDERS)
        {
            let tables = root.tables(key);
            let unlisted = Table { span: None, ..root.clone() };
            for (index, table) in tables.iter().chain(tables.is_empty().then_some(&unlisted)).enumerate() {
                let flags = table.text("flags").unwrap_or_else(|| shared_flags(root));
                if let (Err(cause), false) = (flags.parse::<TokenRules>(), has_checker) {
                    let span = table
                        .get("flags")
                        .map(|flags| flags.span())
                        .or(root.table("compare").and_then(|compare| compare.span_of("flags")));
                    self.faults.add(
                        span,
                        cause,
                        "use case_sensitive, space_change_sensitive, or float_tolerance with a number",
                    );
                    return tests;
                }
                let pairs = match table.text("folder").or(tables.is_empty().then(|| usual.into())) {
                    Some(folder) => self.folder(&folder, hidden, tables.is_empty()),
                    None => self.one(table, hidden).map(|(input, output)| {
                        vec![(table.text("name").unwrap_or_else(|| format!("{noun} {}", index + 1)), input, output)]
                    }),
                };
                let help = "give `input` as text, an `input_file`, or a `folder` of .in and .ans files";
                let pairs = pairs.map_err(|cause| self.faults.add(table.span.clone(), cause, help)).unwrap_or_default();
                let (group, line) = (self.group(table), self.line(table));
                tests.extend(pairs.into_iter().map(|(name, input, output)| WrittenTest {
                    input: input.into_input(&flags),
                    output: output.map(Stream::into_value),
                    explanation: table.text("explanation"),
                    name,
                    group,
                    hidden,
                    line,
                }));
            }
        }
        tests
    }

    fn one(&mut self, table: &Table, hidden: bool) -> Result<(Stream, Option<Stream>), String> {
        let mut read = |key: &str| match (table.get(key), table.text(&format!("{key}_file"))) {
            (Some(_), Some(_)) => Err(format!("`{key}` and `{key}_file` are both given")),
            (Some(_), None) => table
                .text(key)
                .map(|text| Some(Stream::Text(text)))
                .ok_or(format!("without a `signature`, `{key}` must be text in quotes")),
            (None, Some(name)) => {
                self.files.stream(&name, hidden)?.map(Some).ok_or(format!("cannot use `{name}`: there is no such file"))
            }
            (None, None) => Ok(None),
        };
        Ok((read("input")?.ok_or("this test has no input")?, read("output")?))
    }

    fn folder(
        &mut self,
        folder: &str,
        hidden: bool,
        is_usual: bool,
    ) -> Result<Vec<(String, Stream, Option<Stream>)>, String> {
        let names = if is_usual { self.files.list_below(folder) } else { self.files.list(folder) };
        let stems: Vec<_> = names.iter().filter_map(|name| name.strip_suffix(".in")).collect();
        if stems.is_empty() && !is_usual {
            return Err(format!("there is no .in file in `{folder}`"));
        }
        let read = |stem: &str| {
            let input = self.files.stream(&format!("{stem}.in"), hidden)?.ok_or(format!("cannot read `{stem}.in`"))?;
            let output = match self.files.stream(&format!("{stem}.ans"), hidden)? {
                None => self.files.stream(&format!("{stem}.out"), hidden)?,
                answer => answer,
            };
            Ok((stem.trim_start_matches("data/").to_owned(), input, output))
        };
        stems.into_iter().map(read).collect()
    }
}
