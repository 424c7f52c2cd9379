//! Every route, as each role.

use std::collections::BTreeSet;

use super::site::{FORM, JSON, MULTIPART, RIGHT, Site, course, multipart, parcel, set_keys};
use crate::support::{assert_has, double};

/// Who may use a route, when it is about Ben or his submission. He is not in the assistant's section.
#[derive(Clone, Copy, PartialEq, Debug)]
enum For {
    Anybody,
    Members,
    Ben,
    BenAndInstructors,
    Staff,
    Instructors,
}

const EDIT: &str = r#"{"text": "", "mode": "examples", "occasion": "reset"}"#;
const ROUTES: &[(&str, &str, &str, For)] = &[
    ("GET", "/health", "", For::Anybody),
    ("GET", "/site.css", "", For::Anybody),
    ("GET", "/site.js", "", For::Anybody),
    ("GET", "/app.css", "", For::Anybody),
    ("GET", "/app.js", "", For::Anybody),
    ("GET", "/sign-in", "", For::Anybody),
    ("POST", "/sign-in", "login=cy&password=a+long+password", For::Anybody),
    ("GET", "/join/{token}", "", For::Anybody),
    ("POST", "/join/{token}", "", For::Anybody),
    ("POST", "/api/join/{token}", "", For::Anybody),
    ("POST", "/sign-out", "", For::Anybody),
    ("POST", "/view-as-self", "", For::Anybody),
    ("GET", "/", "", For::Members),
    ("GET", "/account", "", For::Members),
    ("POST", "/account/password", "password=a+long+password", For::Members),
    ("POST", "/account/link", "", For::Members),
    ("GET", "/assignments/{id}", "", For::Members),
    ("POST", "/assignments/{id}/begin", "", For::Members),
    ("GET", "/assignments/{id}/scoreboard", "", For::Members),
    ("POST", "/problems/{slug}/upload", "", For::Members),
    ("GET", "/editor", "", For::Members),
    ("GET", "/api/problems", "", For::Members),
    ("GET", "/api/problems/{slug}", "", For::Members),
    ("GET", "/api/problems/{slug}/images/{*name}", "", For::Members),
    ("GET", "/api/problems/{slug}/file", "", For::Members),
    ("PUT", "/api/problems/{slug}/file", EDIT, For::Members),
    ("POST", "/api/problems/{slug}/set-aside", EDIT, For::Members),
    ("GET", "/api/problems/{slug}/set-aside/{name}", "", For::Members),
    ("GET", "/api/problems/{slug}/progress", "", For::Members),
    ("GET", "/api/problems/{slug}/attempts", "", For::Members),
    ("POST", "/api/problems/{slug}/hint", "", For::Members),
    ("POST", "/api/problems/{slug}/editorial", "", For::Members),
    ("POST", "/api/problems/{slug}/run", EDIT, For::Members),
    ("GET", "/api/projects", "", For::Members),
    ("POST", "/api/projects", r#"{"files": []}"#, For::Members),
    ("POST", "/api/submissions", "", For::Members),
    ("GET", "/api/attempts/{id}", "", For::Ben),
    ("GET", "/api/submissions/{id}", "", For::Ben),
    ("GET", "/submissions/{id}", "", For::BenAndInstructors),
    ("GET", "/staff/{id}", "", For::Staff),
    ("GET", "/staff/{id}/mistakes", "", For::Staff),
    ("GET", "/staff/{id}/similar", "", For::Staff),
    ("GET", "/staff/{id}/changes", "", For::Staff),
    ("GET", "/staff/{id}/gradebook.csv", "", For::Instructors),
    ("POST", "/staff/{id}/release", "action=withdraw", For::Instructors),
    ("GET", "/staff/{id}/rejudge", "", For::Instructors),
    ("POST", "/staff/{id}/rejudge", "action=discard", For::Instructors),
    ("GET", "/staff/{id}/students/{login}", "", For::Instructors),
    ("POST", "/staff/{id}/students/{login}", "action=mark&points=1", For::Instructors),
    ("POST", "/staff/{id}/students/{login}/view-as", "", For::Instructors),
    ("POST", "/submissions/{id}/comments", "path=double.rs&line=1&text=Hm", For::Instructors),
];

/// The path, the type of the body, and the body.
fn request(route: &str, body: &str, slug: &str) -> (String, (&'static str, &'static str), String) {
    let id = if route.contains("submissions") || route.contains("attempts") { "1" } else { "hw1" };
    let empty_text = format!("{:.12}", blake3::hash(b"").to_hex());
    let path = route.replace("{id}", id).replace("{slug}", slug).replace("{login}", "ben");
    let path = path.replace("{*name}", "map.svg").replace("{name}", &empty_text);
    match route {
        "/problems/{slug}/upload" => (path, MULTIPART, multipart(&[("double.rs", &double(RIGHT))])),
        "/api/submissions" => (path, JSON, parcel("double.rs", &double(RIGHT))),
        _ => (path, if body.starts_with('{') { JSON } else { FORM }, body.into()),
    }
}

fn illustrated(keys: &str) -> crate::support::Workspace {
    let workspace = course(keys);
    let manifest = std::fs::read_to_string(workspace.root.join("problems/double/problem.toml")).unwrap();
    workspace.problem("double", &manifest.replace("Return twice", "![](map.svg) Return twice"));
    workspace.write("problems/double/map.svg", "<svg/>");
    workspace
}

#[test]
fn the_table_has_every_route() {
    let mut routed = BTreeSet::new();
    for line in include_str!("../../../src/course/routes/mod.rs").split(".route(").skip(1) {
        let path = line.split('"').nth(1).unwrap();
        let methods = ["get", "post", "put", "delete", "patch", "any"].into_iter();
        let used = methods.filter(|method| line.split(".fallback").next().unwrap().contains(&format!("{method}(")));
        routed.extend(used.map(|method| (method.to_uppercase(), path)));
    }
    assert_eq!(routed, ROUTES.iter().map(|(method, path, ..)| (method.to_string(), *path)).collect());
}

#[test]
fn each_route_serves_its_own_roles_and_no_other_site() {
    let workspace = illustrated("");
    let site = Site::start(&workspace);
    site.person("ben").submits(RIGHT);
    site.person("cy").post("/account/password", "password=a+long+password").expect(200);
    for login in ["", "ada", "ben", "tam", "ira"] {
        let arrive = || if login.is_empty() { site.stranger() } else { site.person(login) };
        let mut person = arrive();
        for (method, route, body, allowed) in ROUTES {
            let (mut path, kind, body) = request(route, body, "double");
            if path.contains("{token}") {
                path = path.replace("/join/{token}", &site.invitation("cy"));
            }
            if route.ends_with(".csv") {
                site.person("ira").comes_to_read("/staff/hw1", " 0 waiting");
            }
            for foreign in [("origin", "http://other.example"), ("origin", "null"), ("sec-fetch-site", "same-site")] {
                if *method != "GET" {
                    assert_has(
                        &person.send(method, &path, &[kind, foreign], &body).expect(403),
                        &["only from its own pages"],
                    );
                }
            }
            let answer = person.send(method, &path, &[kind, ("origin", &site.url)], &body);
            let may = match allowed {
                For::Anybody => true,
                For::Members => !login.is_empty(),
                For::Ben => login == "ben",
                For::BenAndInstructors => ["ben", "ira"].contains(&login),
                For::Staff => ["tam", "ira"].contains(&login),
                For::Instructors => login == "ira",
            };
            let is_sent_to_sign_in = answer.status == 401 || answer.location.as_deref() == Some("/sign-in");
            let is_as_due = match (may, login) {
                (true, _) => answer.status < 400 && (!is_sent_to_sign_in || *route == "/sign-out"),
                (false, "") => is_sent_to_sign_in,
                (false, _) => answer == person.get(if path.starts_with("/api") { "/api/absent" } else { "/absent" }),
            };
            assert!(is_as_due, "{method} {path} as {login:?}: {answer:?}");
            if answer.cookie.is_some() {
                person = arrive();
            }
        }
    }
}

#[test]
fn an_unopened_problem_is_like_one_that_does_not_exist() {
    let workspace = illustrated("opens = 2060-01-01T00:00:00");
    let site = Site::start(&workspace);
    let ada = site.person("ada");
    for (method, route, body, _) in ROUTES.iter().filter(|(_, route, ..)| route.contains("{slug}")) {
        let [unopened, absent] = ["double", "absent"].map(|slug| {
            let (path, kind, body) = request(route, body, slug);
            ada.send(method, &path, &[kind], &body)
        });
        assert_eq!((unopened.status, &unopened), (404, &absent), "{route}");
    }
    let named = parcel("a.rs", "").replacen('{', "{\"problem\": \"doubel\",", 1);
    let mut told = ada.send("POST", "/api/submissions", &[JSON], &named).expect(422) + &ada.hand_in(RIGHT).expect(422);
    told.extend(
        ["/", "/assignments/hw1", "/assignments/hw1/scoreboard", "/api/problems"].map(|path| ada.get(path).text),
    );
    assert!(!told.to_lowercase().contains("double"), "{told}");
    set_keys(&workspace, "");
    ada.comes_to_read("/assignments/hw1", "Double");
}
