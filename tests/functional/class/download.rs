//! Builds downloads, and reads what `grade` made of them.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::{DOUBLE, Workspace};

pub const RIGHT: &[u8] = b"fn double(n: i32) -> i32 { n * 2 }\n";
pub const WRONG: &[u8] = b"fn double(n: i32) -> i32 { n }\n";
pub const TRIPLE: &[u8] = b"fn triple(n: i32) -> i32 { n * 3 }\n";

pub type Files<'a> = [(&'a str, &'a [u8])];

/// The problems `double` and `triple`, each worth 100.
pub fn course() -> Workspace {
    let workspace = Workspace::double();
    workspace.problem("triple", &DOUBLE.replace("double", "triple").replace("42", "63"));
    workspace
}

/// `double` with a hidden test whose data is [`SECRETS`].
pub fn course_with_secrets() -> Workspace {
    let workspace = course();
    workspace.problem("double", &format!("{DOUBLE}[[tests]]\ninput = {{ n = 7654321 }}\noutput = 15308642\n"));
    workspace
}

/// The hidden input, its answer, and what [`TELLTALE`] returns and prints.
pub const SECRETS: [&str; 4] = ["7654321", "15308642", "7654322", "saw 7"];
pub const TELLTALE: &[u8] = b"fn double(n: i32) -> i32 { println!(\"saw {n}\"); if n > 99 { n + 1 } else { n * 2 } }\n";

pub fn zip(files: &Files) -> Vec<u8> {
    zip_with(files, zip::CompressionMethod::Deflated)
}

pub fn zip_with(files: &Files, method: zip::CompressionMethod) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        archive.append(&tar_header(name, bytes.len() as u64, tar::EntryType::Regular), *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

/// The name is written as it is, since the library refuses to write a bad one.
pub fn tar_header(name: &str, size: u64, kind: tar::EntryType) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(size);
    header.set_entry_type(kind);
    header.set_cksum();
    header
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut stream = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    stream.write_all(bytes).unwrap();
    stream.finish().unwrap()
}

pub fn unpack(workspace: &Workspace, folder: &str, files: &Files) {
    files.iter().for_each(|(name, bytes)| drop(workspace.write(&format!("{folder}/{name}"), bytes)));
}

pub fn read(workspace: &Workspace, path: &str) -> String {
    std::fs::read_to_string(workspace.root.join(path)).unwrap()
}

/// The JSON of `grade`.
pub struct Graded(pub Value);

#[track_caller]
pub fn grade(workspace: &Workspace, arguments: &[&str]) -> Graded {
    Graded(workspace.run(&[&["grade", "--format=json"], arguments].concat()).exits(0).json())
}

#[track_caller]
pub fn grade_zip(workspace: &Workspace, files: &Files, flags: &[&str]) -> Graded {
    workspace.write("download.zip", zip(files));
    grade(workspace, &[&["download.zip"], flags].concat())
}

impl Graded {
    pub fn list(&self, key: &str) -> &[Value] {
        self.0[key].as_array().unwrap()
    }

    /// `name score` for each student, or `name status` for one without a score.
    pub fn scores(&self) -> Vec<String> {
        let line = |student: &Value| {
            let score = student["score"].as_f64().map(|score| score.to_string());
            format!(
                "{} {}",
                student["name"].as_str().unwrap(),
                score.as_deref().or(student["status"].as_str()).unwrap()
            )
        };
        self.list("students").iter().map(line).collect()
    }

    /// One field of each student, as JSON text.
    pub fn column(&self, key: &str) -> Vec<String> {
        self.list("students").iter().map(|student| student[key].to_string()).collect()
    }

    /// Why the file whose path ends so is among the `unmatched` or the `ignored`.
    #[track_caller]
    pub fn reason(&self, list: &str, ending: &str) -> &str {
        let file = self.list(list).iter().find(|file| file["path"].as_str().unwrap().ends_with(ending));
        file.unwrap_or_else(|| panic!("{ending} is not in {:#}", self.0[list]))["reason"].as_str().unwrap()
    }

    #[track_caller]
    pub fn assert(&self, layout: &str, scores: &[&str]) {
        assert_eq!(self.scores(), scores, "{:#}", self.0["unmatched"]);
        assert_eq!(self.list("layouts"), [layout]);
    }
}
