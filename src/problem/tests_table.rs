//! Reads the tests of a problem: examples, hidden tests and `[[generate]]` blocks.

use super::document::{Faults, Table, to_value};
use super::{Files, Generate, WrittenTest, rules};
use crate::model::check::check;
use crate::model::constraints::Constraints;
use crate::model::limits::MAX_INPUT_SIZE;
use crate::model::names;
use crate::model::notation;
use crate::model::score::Group;
use crate::model::signature::Signature;
use crate::model::value::{Input, Value, size_of_all};

const DEFAULT_COUNT: usize = 30;

pub struct TestReader<'a> {
    pub signature: &'a Signature,
    pub constraints: &'a Constraints,
    pub groups: &'a [Group],
    pub has_generator: bool,
    /// The offset of each line's end in `problem.toml`.
    pub line_ends: Vec<usize>,
    pub files: &'a mut Files,
    pub faults: &'a mut Faults,
}

impl TestReader<'_> {
    pub fn written(&mut self, root: &Table) -> Vec<WrittenTest> {
        let mut tests = Vec::new();
        for (key, noun, hidden) in [("examples", "example", false), ("tests", "test", true)] {
            for (index, table) in root.tables(key).iter().enumerate() {
                let name = table.text("name").unwrap_or_else(|| format!("{noun} {}", index + 1));
                let group = self.group(table);
                let faults_before = self.faults.0.len();
                let input = self.input(table);
                let output = input.as_ref().and_then(|input| self.output(table, input));
                self.faults.0[faults_before..].iter_mut().for_each(|fault| fault.quotes_hidden = hidden);
                let Some(input) = input else { continue };
                let (explanation, line) = (table.text("explanation"), self.line(table));
                tests.push(WrittenTest { name, group, hidden, input, output, explanation, line });
            }
        }
        tests
    }

    pub fn generated(&mut self, root: &Table) -> Vec<Generate> {
        root.tables("generate").iter().map(|table| self.block(table)).collect()
    }

    fn block(&mut self, table: &Table) -> Generate {
        let faults_before = self.faults.0.len();
        let constraints = rules::read(table.table("constraints"), self.constraints, self.signature, self.faults);
        if !self.has_generator
            && faults_before == self.faults.0.len()
            && let Some((param, key)) = constraints.lack(self.signature)
        {
            let help = format!("under [constraints], give it one: `{param} = {{ {key} = \"1..=100\" }}`");
            self.faults.add(
                table.span.clone(),
                format!("tests cannot be generated, because `{param}` has no `{key}`"),
                help,
            );
        }
        let size = rules::ranges(table, "size", self.faults).and_then(|mut ranges| {
            let is_fixed = |bounds: (i128, i128)| bounds.0 >= 0 && bounds.1 <= i128::from(u32::MAX);
            let size = ranges
                .pop()
                .filter(|size| ranges.is_empty() && size.constant().is_some_and(|size| is_fixed(size.ints())));
            if size.is_none() || !self.has_generator {
                let help = "give one fixed range; without a generator.rs, narrow `constraints` instead";
                self.faults.add(
                    table.span_of("size"),
                    "`size` is the range of sizes that generator.rs is asked for",
                    help,
                );
            }
            size
        });
        Generate {
            name: table.text("name").unwrap_or_else(|| "generated".into()),
            group: self.group(table),
            count: table.integer("count").unwrap_or(DEFAULT_COUNT).min(1000),
            seed: table.integer("seed").unwrap_or(0),
            constraints,
            size,
            line: self.line(table),
        }
    }

    pub(super) fn line(&self, table: &Table) -> usize {
        let start = table.span.as_ref().map_or(0, |span| span.start);
        self.line_ends.partition_point(|end| *end < start) + 1
    }

    pub(super) fn group(&mut self, table: &Table) -> usize {
        let Some(name) = table.text("group") else { return 0 };
        let known: Vec<_> = self.groups.iter().map(|group| group.name.as_str()).collect();
        names::position(&name, &known).unwrap_or_else(|| {
            let help = format!("add it under [[groups]], or {}", names::suggest(&name, &known));
            self.faults.add(table.span_of("group"), format!("there is no group `{name}`"), help);
            0
        })
    }

    /// The text of `input_file` or `output_file`.
    fn file(&mut self, table: &Table, key: &str) -> Option<Result<&str, String>> {
        let name = table.text(&format!("{key}_file"))?;
        if table.get(key).is_some() {
            return Some(Err(format!("`{key}` and `{key}_file` are both given")));
        }
        let text = self.files.read(&name).and_then(|text| text.ok_or_else(|| "there is no such file".into()));
        Some(text.map_err(|cause| format!("cannot use `{name}`: {cause}")))
    }

    fn input(&mut self, table: &Table) -> Option<Input> {
        let span = table.get("input_file").map(|item| item.span()).or(table.span_of("input"));
        let written = match (self.file(table, "input"), table.table("input"), table.text("input")) {
            (Some(text), ..) => text.and_then(notation::parse_arguments),
            (None, Some(inline), _) => inline
                .entries
                .iter()
                .map(|(name, item)| Ok((Some(name.get_ref().to_string()), to_value(item)?)))
                .collect(),
            (None, None, Some(text)) => notation::parse_arguments(&text),
            (None, None, None) => Err("this test needs an `input` that names its values".into()),
        };
        let fields: Vec<_> = self.signature.input_names().iter().map(|name| format!("{name} = ...")).collect();
        let input = written.and_then(|written| self.signature.read_input(written)).map_err(|cause| {
            let help = format!("write `input = {{ {} }}`, to fit\n{}", fields.join(", "), self.signature);
            self.faults.add(span.clone(), cause, help);
        });
        let input = input.ok()?;
        if size_of_all(&input) > MAX_INPUT_SIZE {
            let limit = names::grouped(MAX_INPUT_SIZE as i128);
            self.faults.add(span, format!("this input has more than the limit of {limit} values"), "make it smaller");
        } else if let Err(cause) = check(&input, self.signature, self.constraints) {
            self.faults.add(span, cause, "correct the input, or widen its entry under [constraints]");
        }
        Some(input)
    }

    fn output(&mut self, table: &Table, input: &[Value]) -> Option<Value> {
        let written = match self.file(table, "output") {
            Some(text) => text.and_then(notation::parse),
            None => to_value(table.get("output")?),
        };
        let output = written.and_then(|written| self.signature.read_output(written, input));
        let span = table.get("output_file").map(|item| item.span()).or(table.span_of("output"));
        output.map_err(|cause| self.faults.add(span, cause, format!("correct it to fit\n{}", self.signature))).ok()
    }
}
