//! Archives and links stay inside the package.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use zip::write::SimpleFileOptions;

use super::{Package, assert_refused, import, left_out};
use crate::support::{Workspace, assert_has};

/// The package's files under `prefix`, after the links.
fn zip(package: &Package, prefix: &str, links: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, target) in links {
        archive.add_symlink(format!("{prefix}{path}"), target, options).unwrap();
    }
    for (path, text) in &package.0 {
        archive.start_file(format!("{prefix}{path}"), options).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[track_caller]
fn assert_zip_refused(bytes: &[u8], phrases: &[&str]) {
    let workspace = Workspace::new();
    workspace.write("tiny.zip", bytes);
    workspace.write("private.txt", "mine");
    assert_refused(&workspace, "tiny.zip", phrases);
}

#[test]
fn an_archive_imports_with_or_without_a_top_folder() {
    let workspace = Workspace::new();
    let littered = Package::tiny().with("data/secret/._1.in", "").with("data/secret/-old.in", "");
    workspace.write("download (1).zip", zip(&littered, "wrapped/", &[]));
    workspace.write("flat.kpp", zip(&littered, "", &[]));
    for (archive, slug) in [("download (1).zip", "wrapped"), ("flat.kpp", "flat")] {
        let imported = import(&workspace, archive).exits(0).json();
        assert_eq!((imported["problem"].as_str(), imported["hidden_tests"].as_u64()), (Some(slug), Some(2)));
    }
}

#[test]
fn links_inside_the_package_become_exact_copies() {
    let workspace = Workspace::new();
    let package = Package::tiny().with("data/sample/1.in", "as\r\nsaved");
    let links =
        [("data/secret/again", "../sample"), ("data/secret/3.in", "again/1.in"), ("data/secret/3.ans", "2.ans")];
    workspace.write("tiny.zip", zip(&package, "tiny/", &links));
    assert_eq!(import(&workspace, "tiny.zip").exits(0).json()["hidden_tests"], 4);
    for copy in ["3.in", "again/1.in"] {
        assert_eq!(fs::read(workspace.root.join("problems/tiny/data/secret").join(copy)).unwrap(), b"as\r\nsaved");
    }
}

#[test]
fn nothing_outside_the_package_is_read_or_written() {
    let tiny = Package::tiny();
    assert_zip_refused(&zip(&tiny.clone().with("../../escaped", ""), "", &[]), &["leads outside the archive"]);
    assert_zip_refused(&zip(&tiny.clone().with("up/escaped", ""), "", &[("up", "../..")]), &["up: another entry"]);
    assert_zip_refused(&zip(&tiny, "", &[("include/c/a.h", "../../../../private.txt")]), &["a.h: it"]);
    assert_zip_refused(&zip(&tiny, "", &[("data/secret/loop", "..")]), &["data/secret/loop", "a folder that holds it"]);

    let workspace = tiny.written();
    symlink(workspace.write("private.txt", "mine"), workspace.root.join("tiny/data/secret/3.in")).unwrap();
    assert_refused(&workspace, "tiny", &["data/secret/3.in: it links to a place outside"]);
}

#[test]
fn unused_links_and_odd_names_are_left_out() {
    let odd = ["data/secret/1 copy", "data/secret/a\\b"];
    let package = odd.iter().fold(Package::tiny(), |package, test| {
        package.with(&format!("{test}.in"), "").with(&format!("{test}.ans"), "")
    });
    let links = [("README.md", "/"), ("input_validators/v/shared.h", "../../../nowhere.h"), ("data/secret/1.png", "/")];
    let workspace = Workspace::new();
    workspace.write("tiny.zip", zip(&package.with("input_validators/v/v.cpp", "int main() {}"), "tiny/", &links));
    let outcome = import(&workspace, "tiny.zip").exits(0);
    assert_eq!(outcome.json()["hidden_tests"], 2);
    let unused = ["README.md: it links", "input_validators/v/: shared.h: it cannot be read", "1.png: it links"];
    assert_has(&left_out(&outcome), &unused);
    assert_has(&left_out(&outcome), &["1 copy.in: a name with such", "a\\b.in: a name with such"]);
}

#[test]
fn a_damaged_archive_is_refused() {
    let mut bytes = zip(&Package::tiny(), "", &[]);
    assert_zip_refused(&bytes[..bytes.len() / 2], &["not a folder or a readable zip"]);
    let answer = bytes.windows(3).position(|window| window == b"ok\n").unwrap();
    bytes[answer] = b'O';
    assert_zip_refused(&bytes, &["data/sample/1.ans: it cannot be unpacked"]);
}

#[test]
fn the_limits_on_size_and_entries_are_stated() {
    let mut bytes = zip(&Package::tiny(), "", &[]);
    let declared_size = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + 24;
    bytes[declared_size..][..4].copy_from_slice(&(3u32 << 30).to_le_bytes());
    assert_zip_refused(&bytes, &["limit of 2048 MiB"]);
    bytes[declared_size..][..4].copy_from_slice(&1u32.to_le_bytes());
    assert_zip_refused(&bytes, &["it cannot be unpacked"]);

    assert_zip_refused(&zip(&Package::tiny().with(&"a/".repeat(40), ""), "", &[]), &["limit of 32 folders"]);
    let crowded = (0..50_000).fold(Package::tiny(), |package, index| package.with(&format!(".git/{index}"), ""));
    assert_zip_refused(&zip(&crowded, "", &[]), &["limit of 50,000 entries"]);
}
